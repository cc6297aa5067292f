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

JOB_VARIABLE = "LECTORIUM_JOB"  # inherited by all that a page starts, however far it detaches
STARTED_OTHERS = "started-others"
TO_REMOVE = "to-remove"  # names a download that is being made
PRELOADED = "preloaded"  # beside the jobs' folders; lists the files that the server has loaded
UNDO = "undo"  # lists files to remove or to put back


def end_page(pid: int, folder: Path) -> None:
    if (folder / STARTED_OTHERS).exists():
        _end_the_others(pid, folder)
    with suppress(OSError):
        if sys.platform != "win32":
            os.killpg(pid, signal.SIGKILL)
        elif not (folder / "ended").exists():
            os.kill(pid, signal.SIGTERM)
    with suppress(OSError):
        os.unlink((folder / TO_REMOVE).read_bytes())
    with suppress(OSError):
        for line in (folder / UNDO).read_text().splitlines():
            with suppress(OSError, ValueError):
                _undo(*json.loads(line))


def _undo(path: str, copy: str, undone: str) -> None:
    if not copy:
        os.unlink(path)
    elif not os.path.exists(path):
        shutil.copy2(copy, path)
    elif not filecmp.cmp(path, copy, shallow=False):
        # The change may have been the author's, so it is kept too.
        os.makedirs(os.path.dirname(undone), exist_ok=True)
        shutil.copy2(path, undone)
        shutil.copy2(copy, path)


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
