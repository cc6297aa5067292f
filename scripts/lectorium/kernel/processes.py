"""Ends a page's process together with everything that it started."""

import filecmp
import json
import os
import shutil
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

JOB_VARIABLE = "LECTORIUM_JOB"  # inherited by all that a page starts, however far it detaches
STARTED_OTHERS = "started-others"
TO_REMOVE = "to-remove"  # names a download that is being made
PRELOADED = "preloaded"  # beside the jobs' folders; lists the files that the server has loaded
UNDO = "undo"  # lists files to remove or to put back


class PutBack(NamedTuple):
    """A file that changed while a page ran, and has its old content again."""

    path: str
    copy: str  # of the old content, which the pages of a build share
    changed: str  # where the new content is kept; missing if the file was deleted

    def revoke(self) -> None:
        """The copy goes first, or another page would put the file back again as it ends."""
        for target in (self.copy, self.path):
            if os.path.exists(self.changed):
                shutil.copy2(self.changed, target)
            else:
                Path(target).unlink(missing_ok=True)


def end_page(pid: int, folder: Path) -> list[PutBack]:
    if (folder / STARTED_OTHERS).exists():
        _end_the_others(pid, folder)
    with suppress(OSError):
        if sys.platform != "win32":
            os.killpg(pid, signal.SIGKILL)
        elif not (folder / "ended").exists():
            os.kill(pid, signal.SIGTERM)
    with suppress(OSError):
        os.unlink((folder / TO_REMOVE).read_bytes())
    put_back = []
    with suppress(OSError):
        for line in (folder / UNDO).read_text().splitlines():
            with suppress(OSError, ValueError):
                put_back += _undo(*json.loads(line))
    return put_back


def _undo(path: str, copy: str, changed: str) -> list[PutBack]:
    if not copy:
        os.unlink(path)
        return []
    if not os.path.exists(path):
        Path(changed).unlink(missing_ok=True)
    elif filecmp.cmp(path, copy, shallow=False):
        return []
    else:
        os.makedirs(os.path.dirname(changed), exist_ok=True)
        shutil.copy2(path, changed)
    shutil.copy2(copy, path)
    return [PutBack(path, copy, changed)]


def _end_the_others(pid: int, folder: Path) -> None:
    import psutil

    trackers = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.pid != pid and process.environ().get(JOB_VARIABLE) == str(folder):
                if "resource_tracker" in " ".join(process.cmdline()):
                    trackers.append(process)
                else:
                    process.kill()
    # Once the others are gone, these remove their semaphores and shared memory, and exit.
    deadline = time.monotonic() + 2
    for tracker in trackers:
        with suppress(psutil.Error):
            while tracker.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                time.sleep(0.01)
            tracker.kill()
