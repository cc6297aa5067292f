"""Two ways to give a page a process of its own: forking where that is safe, else spawning."""

import json
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, NamedTuple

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
    """The builder's end of a process that forks on order: the server, or a checkpoint."""

    def __init__(
        self, send: Callable[[bytes], object], reports: IO[bytes], close: Callable[[], None]
    ) -> None:
        self._send, self.close = send, close
        self._reports: dict[str, SimpleQueue[int]] = {}
        self._lock = threading.Lock()
        self.is_lost = False
        threading.Thread(target=self._listen, args=(reports,), daemon=True).start()

    @classmethod
    def start_server(cls, scratch: Path, hash_seed: int) -> "Forker":
        server = _python("lectorium.kernel.server", scratch, hash_seed, subprocess.PIPE)
        orders, reports = server.stdin, server.stdout
        assert orders
        assert reports

        def close() -> None:
            server.kill()
            orders.close()
            server.wait()

        return cls(orders.write, reports, close)

    @classmethod
    def over(cls, connection: socket.socket, reports: IO[bytes]) -> "Forker":
        def close() -> None:
            with connection, suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

        return cls(connection.sendall, reports, close)

    def preload(self, modules: list[str], job: str = "") -> None:
        order = json.dumps([job, list(filter(SHAREABLE.match, modules))])
        with self._lock, suppress(OSError, ValueError):
            self._send(order.encode() + b"\n")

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

    def _listen(self, lines: IO[bytes]) -> None:
        with lines, suppress(OSError):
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


def can_fork() -> bool:
    return sys.platform == "linux" and os.environ.get("LECTORIUM_START") != "spawn"


def launcher(scratch: Path, hash_seed: int) -> Forker | Spawner:
    return (Forker.start_server if can_fork() else Spawner)(scratch, hash_seed)
