"""Two ways to give a page a process of its own: forking where that is safe, else spawning."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import NamedTuple

from lectorium.cache.environment import BUILDER, page_environment
from lectorium.run.imports import SHAREABLE

SERVER_LOST = -999


class Process(NamedTuple):
    pid: int
    wait: Callable[[float | None], int | None]  # the exit code, or None if it is still running


def _python(module: str, folder: Path, hash_seed: int, stdout: int) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, str(folder)],
        stdin=subprocess.PIPE,
        stdout=stdout,
        cwd=BUILDER,  # away from the project's files, which only a page's trace may see
        env=page_environment() | {"PYTHONHASHSEED": str(hash_seed)},
        start_new_session=True,  # outlives a killed builder just long enough to clean up
        bufsize=0,
    )


class Forker:
    def __init__(self, scratch: Path, hash_seed: int) -> None:
        self._server = _python("lectorium.kernel.server", scratch, hash_seed, subprocess.PIPE)
        self._reports: dict[str, SimpleQueue[int]] = {}
        self._lock = threading.Lock()
        self.is_lost = False
        threading.Thread(target=self._listen, daemon=True).start()

    def preload(self, modules: list[str], job: str = "") -> None:
        assert self._server.stdin
        order = json.dumps([job, list(filter(SHAREABLE.match, modules))])
        with self._lock, suppress(OSError, ValueError):
            self._server.stdin.write(order.encode() + b"\n")

    def launch(self, folder: Path, modules: list[str]) -> Process | None:
        reports = self._reports[folder.name] = SimpleQueue()
        self.preload(modules, folder.name)
        pid = SERVER_LOST if self.is_lost else reports.get()

        def wait(timeout: float | None) -> int | None:
            with suppress(Empty):
                code = reports.get(timeout=timeout)
                del self._reports[folder.name]
                return code
            return None

        return None if pid == SERVER_LOST else Process(pid, wait)

    def close(self) -> None:
        """Call it once the pages have been ended."""
        assert self._server.stdin
        self._server.kill()
        self._server.stdin.close()
        self._server.wait()

    def _listen(self) -> None:
        assert self._server.stdout
        with self._server.stdout as lines:
            for line in lines:
                name, _, number = line.decode().partition(" ")
                if name in self._reports:
                    self._reports[name].put(int(number))
        self.is_lost = True
        for reports in list(self._reports.values()):
            reports.put(SERVER_LOST)


class Spawner:
    is_lost = False

    def __init__(self, scratch: Path, hash_seed: int) -> None:
        self.hash_seed = hash_seed

    def preload(self, modules: list[str]) -> None:
        """Each page imports for itself."""

    def launch(self, folder: Path, modules: list[str]) -> Process:
        process = _python("lectorium.kernel.worker", folder, self.hash_seed, subprocess.DEVNULL)

        def wait(timeout: float | None) -> int | None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(timeout)
                assert process.stdin
                process.stdin.close()
                (folder / "ended").touch()
            return process.returncode

        return Process(process.pid, wait)

    def close(self) -> None:
        """Nothing is kept between pages."""


def launcher(scratch: Path, hash_seed: int) -> Forker | Spawner:
    forks = sys.platform == "linux" and os.environ.get("LECTORIUM_START") != "spawn"
    return (Forker if forks else Spawner)(scratch, hash_seed)
