"""Runs pages side by side, each in a process that is watched and then ended."""

import itertools
import json
import re
import shutil
import signal
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lectorium.cache.environment import cores
from lectorium.cache.libraries import UNKNOWN
from lectorium.core import limits
from lectorium.core.program import Job
from lectorium.core.results import TOO_MUCH_TEXT, Frame, Run, Trouble, empty_trace, trouble
from lectorium.kernel.frames import authors_frames
from lectorium.kernel.processes import PRELOADED, PutBack, end_page
from lectorium.run.checkpoints import Checkpoints
from lectorium.run.launchers import Forker, Process, Spawner, launcher

LOOK_EVERY = 0.05  # seconds
CONFIRMING_RUNS = 2  # a file that changes in each of these too is taken for the page's work


class Attempt(NamedTuple):
    name: str
    run: Run
    has_begun: bool
    put_back: list[PutBack]


class Pool:
    """Starts no process until one is needed, and can serve one build after another."""

    def __init__(self, hash_seed: int = 0) -> None:
        self.hash_seed = hash_seed
        self._threads = ThreadPoolExecutor(cores())
        self._launcher: Forker | Spawner | None = None
        self._scratch: Path | None = None
        self._names = itertools.count()
        self.libraries = UNKNOWN  # their edits, as of the last run

    def preload(self, modules: list[str]) -> None:
        self._ready().preload(modules)

    def preloaded_files(self) -> str:
        """Those of the libraries that pages share, a line each."""
        return _read(self.scratch / PRELOADED)

    def expect_libraries(self, edits: str) -> None:
        """Drops the preloaded libraries if one of their files has been edited since."""
        if self._launcher and self.libraries not in (UNKNOWN, edits):
            self.checkpoints.clear()
            self._launcher.close()
            self._launcher = None
        self.libraries = edits

    @property
    def scratch(self) -> Path:
        if self._scratch is None:
            self._scratch = Path(tempfile.mkdtemp(prefix="lectorium-")).resolve()
        return self._scratch

    @cached_property
    def checkpoints(self) -> Checkpoints:
        return Checkpoints(self.scratch)

    def submit(
        self,
        job: Job,
        stop: threading.Event,
        then: Callable[[str, Run], None],
        checkpoint: Forker | None = None,
    ) -> Future[Run]:
        """`then` sees the job's name and its run before anyone waiting for it does.

        If it has to run again, the job is changed to begin at the top.
        """
        server = self._ready()

        def attempt(starter: Forker | Spawner) -> Attempt:
            folder = self.scratch / str(next(self._names))
            folder.mkdir()
            try:
                (folder / "job").write_text(json.dumps(job))
                process = None if stop.is_set() else starter.launch(folder, job["imports"])
                ending, files = (
                    _watch(process, folder, job, stop) if process else (_crash(None), [])
                )
                run = _collect(folder, job, ending)
                return Attempt(folder.name, run, (folder / "results").exists(), files)
            finally:
                shutil.rmtree(folder, ignore_errors=True)

        def from_the_top() -> Attempt:
            job["first"] = job["elapsed"] = 0
            return attempt(server)

        def work() -> Run:
            last = attempt(checkpoint or server)
            if checkpoint and not last.has_begun:  # it has died, as under a lack of memory
                last = from_the_top()
            last = _keep_authors_saves(last, from_the_top, stop)
            then(last.name, last.run)
            return last.run

        return self._threads.submit(work)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        if "checkpoints" in vars(self):
            self.checkpoints.close()
        if self._launcher:
            self._launcher.close()
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)

    def _ready(self) -> Forker | Spawner:
        if self._launcher is None or self._launcher.is_lost:
            self._launcher = launcher(self.scratch, self.hash_seed)
        return self._launcher


def _keep_authors_saves(
    last: Attempt, run_again: Callable[[], Attempt], stop: threading.Event
) -> Attempt:
    """Nothing says who changed a file during a run, but a page would change it in every run."""
    for _ in range(CONFIRMING_RUNS):
        if not (suspects := last.put_back):
            break
        last = run_again()
        if not stop.is_set() and (saves := set(suspects) - set(last.put_back)):
            for file in saves:
                file.revoke()
            return _keep_authors_saves(run_again(), run_again, stop)
    return last


def _watch(
    process: Process, folder: Path, job: Job, stop: threading.Event
) -> tuple[Trouble, list[PutBack]]:
    """Waits for the page to end. The trouble is what to say should it turn out unfinished."""
    deadline = time.monotonic() + job["timeout"] - job["elapsed"] + 2 * LOOK_EVERY
    ending = None
    while ending is None and (code := process.wait(LOOK_EVERY)) is None:
        if stop.is_set() or time.monotonic() > deadline:
            advice = "Look for an endless loop, or raise the plugin's `timeout` in mkdocs.yml."
            ending = trouble(f"the page ran for more than {job['timeout']:g} s", advice)
        elif max(_size(folder / "stdout"), _size(folder / "stderr")) > limits.PRINTED_BYTES:
            ending = trouble(*TOO_MUCH_TEXT)
    put_back = end_page(process.pid, folder)
    if ending:
        process.wait(None)
    return ending or _crash(code), put_back


def _crash(code: int | None) -> Trouble:
    how = f"exited with status {code}"
    if code is None or code < 0:
        how = "was killed"
        with suppress(ValueError):
            how = f"crashed ({signal.Signals(-(code or 0)).name})"
    advice = "Look for a call that exits, a fault in native code, or a lack of memory."
    return trouble(f"the page's process {how}", advice)


def _collect(folder: Path, job: Job, ending: Trouble) -> Run:
    *lines, _unfinished = _read(folder / "results").split("\n")
    records = [json.loads(line) for line in lines]
    run: Run = {"steps": records, "trace": empty_trace(), "libraries": {}}
    if records and "dependencies" in records[-1]:
        run["trace"] = records.pop()
        return run
    ending["frames"] = _last_frames(_read(folder / "stack"), Path(job["root"]))
    del run["steps"][len(job["steps"]) - job["first"] - 1 :]
    run["steps"].append({"troubles": [ending], "failed": True})
    return run


def _last_frames(stack: str, root: Path) -> list[Frame]:
    """The author's frames in what faulthandler wrote as the page was ended."""
    places = re.findall(r'File "(.+)", line (\d+)', stack)[::-1]
    escape = re.compile(r"\\(?:x[0-9a-f]{2}|u[0-9a-f]{4})")  # it writes ASCII only
    return authors_frames(
        ((escape.sub(lambda c: chr(int(c[0][2:], 16)), name), int(line)) for name, line in places),
        root,
    )


def _read(path: Path) -> str:
    return path.read_text("utf-8", "replace") if path.exists() else ""


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
