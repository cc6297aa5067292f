"""Forks a process for each job that the builder orders.

Orders and reports are a line each. When the orders end the builder is gone, however it ended, and
so are all its pages.
"""

import json
import os
import select
import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from lectorium.kernel.processes import end_page


def fork_on_order(
    orders: int, reports: int, scratch: Path, prepare: Callable[[list[str]], object]
) -> Path | None:
    """Returns in each new process, with its job's folder, and in this one at the end."""
    wake, waker = os.pipe()
    os.set_blocking(waker, False)
    signal.set_wakeup_fd(waker)
    on_child = signal.signal(signal.SIGCHLD, lambda *_: None)
    pages: dict[int, str] = {}
    unread = b""
    with suppress(ConnectionError):
        while True:
            ready = select.select([orders, wake], [], [])[0]
            if wake in ready:
                os.read(wake, 4096)
            with suppress(ChildProcessError):
                while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                    code = os.waitstatus_to_exitcode(ended[1])
                    os.write(reports, f"{pages.pop(ended[0], '')} {code}\n".encode())
            if orders not in ready:
                continue
            if not (received := os.read(orders, 1 << 16)):
                break
            *lines, unread = (unread + received).split(b"\n")
            for name, modules in map(json.loads, lines):
                prepare(modules)
                if not name:
                    continue
                if (pid := os.fork()) == 0:
                    os.setpgid(0, 0)
                    signal.set_wakeup_fd(-1)
                    signal.signal(signal.SIGCHLD, on_child)
                    for descriptor in {orders, reports, wake, waker}:
                        os.close(descriptor)
                    return scratch / str(name)
                pages[pid] = name
                with suppress(OSError):  # both set it, so that it is set whichever runs first
                    os.setpgid(pid, pid)
                os.write(reports, f"{name} {pid}\n".encode())
    for pid, name in pages.items():
        end_page(pid, scratch / name)
    return None
