"""Leaves a forked copy of a page's process, from which the preview can run the rest of the page."""

import faulthandler
import fcntl
import json
import os
import re
import socket
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from lectorium.core import limits
from lectorium.core.program import CHECKPOINT_SOCKET, Job
from lectorium.core.results import CheckpointOffer
from lectorium.kernel.entropy import unmoved_by_forks
from lectorium.kernel.forks import fork_on_order
from lectorium.kernel.tracing import Tracer

SHORTEST_GAP = 0.06  # seconds of work that are worth a checkpoint
BYTES_PER_SECOND = 500e6  # and the memory that each further second is worth


class Checkpointer:
    def __init__(self, tracer: Tracer) -> None:
        self.tracer = tracer
        self._inherited = _descriptors()
        streams = {str(tracer.job_folder / name): name for name in ("stdout", "stderr")}
        self._printed = {fd: streams[at] for fd, at in self._inherited.items() if at in streams}
        self._seconds = 0.0  # of the page's work up to the last checkpoint
        self._since = time.monotonic()
        self._bytes = 0  # that this page's checkpoints hold

    def after(
        self, job: Job, done: int, job_files: tuple[int, ...], set_alarm: Callable[[], None]
    ) -> Path | None:
        """Leaves a checkpoint if that is safe and pays. A resumed copy gets its job's folder."""
        gap, is_asked = time.monotonic() - self._since, done == job["checkpoint_after"]
        if (gap < SHORTEST_GAP and not is_asked) or self.tracer.trace["volatile"]:
            return None
        with self.tracer.paused(), suppress(OSError):
            size = _bytes_since_the_last_fork()
            pays = is_asked or gap > SHORTEST_GAP + size / BYTES_PER_SECOND
            fits = self._bytes + size <= limits.CHECKPOINT_BYTES
            if pays and fits and (files := self._open_files(job_files)) is not None:
                self._seconds, self._bytes = self._seconds + gap, self._bytes + size
                offer = CheckpointOffer(
                    job=self.tracer.job_folder.name,
                    done=done,
                    seconds=self._seconds,
                    bytes=size,
                    trace=self.tracer.snapshot(),
                )
                folder = self._fork(offer, files, set_alarm)
                self._since = time.monotonic()
                return folder
        return None

    def _open_files(self, job_files: tuple[int, ...]) -> dict[int, int] | None:
        """The position in each open file, or None if a fork would not be a true copy."""
        threads = (Path(task.path, "comm").read_text() for task in os.scandir("/proc/self/task"))
        # One thread runs the page and one times it. A memory allocator restarts its own.
        if sum(not name.startswith("jemalloc") for name in threads) > 2:
            return None
        if " rw-s " in Path("/proc/self/maps").read_text():
            return None
        if any((self.tracer.job_folder / "tmp").iterdir()):
            return None
        positions = {}
        for descriptor, target in _descriptors().items():
            is_inherited = self._inherited.get(descriptor) == target
            if descriptor in job_files or (is_inherited and descriptor not in self._printed):
                continue
            is_read = fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY
            is_file = stat.S_ISREG(os.fstat(descriptor).st_mode)
            if not (is_file and (is_read or descriptor in self._printed)):
                return None
            positions[descriptor] = os.lseek(descriptor, 0, os.SEEK_CUR)
        return positions

    def _fork(
        self, offer: CheckpointOffer, files: dict[int, int], set_alarm: Callable[[], None]
    ) -> Path | None:
        scratch = self.tracer.job_folder.parent
        with socket.socket(socket.AF_UNIX) as builder, unmoved_by_forks():
            builder.connect(str(scratch / CHECKPOINT_SOCKET))
            faulthandler.cancel_dump_traceback_later()  # its thread would not be copied
            if pid := os.fork():
                set_alarm()
                os.setpgid(pid, pid)  # so that it outlives the page
                return None
            folder = None
            try:
                builder.sendall(json.dumps(offer).encode() + b"\n")
                line = builder.detach()
                if folder := fork_on_order(line, line, scratch, bool):
                    self._reopen(files, folder)
            except BaseException:
                os._exit(1)
            return folder or os._exit(0)

    def _reopen(self, positions: dict[int, int], folder: Path) -> None:
        """Forks share their position in a file, so each copy needs its own descriptors."""
        for descriptor, position in positions.items():
            link = f"/proc/self/fd/{descriptor}"
            if not os.path.lexists(link):  # matplotlib closes its fonts after a fork
                continue
            flags = fcntl.fcntl(descriptor, fcntl.F_GETFL) & (os.O_ACCMODE | os.O_APPEND)
            if name := self._printed.get(descriptor):  # it now goes to the new job
                with (folder / name).open("ab") as file:
                    file.truncate(position)
                link = str(folder / name)
            fresh = os.open(link, flags)
            os.lseek(fresh, position, os.SEEK_SET)
            os.dup2(fresh, descriptor, os.get_inheritable(descriptor))
            os.close(fresh)


def _descriptors() -> dict[int, str]:
    targets = {}
    for name in os.listdir("/proc/self/fd"):
        with suppress(FileNotFoundError):  # the listing's own
            targets[int(name)] = os.readlink(f"/proc/self/fd/{name}")
    return targets


def _bytes_since_the_last_fork() -> int:
    found = re.search(r"Private_Dirty: +(\d+)", Path("/proc/self/smaps_rollup").read_text())
    return int(found[1]) * 1024 if found else 0
