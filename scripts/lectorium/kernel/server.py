"""Imports the heavy libraries once, then forks a fresh process for each page.

Orders come on standard input and reports go to standard output, a line each. When the input
closes the builder is gone, however it ended, and so are all its pages.
"""

import gc
import importlib
import json
import os
import select
import shutil
import signal
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from lectorium.kernel.processes import end_page


def _draw_a_figure() -> None:
    import matplotlib.pyplot as plt

    from lectorium.kernel.figures import draw

    figure, axes = plt.subplots(layout="constrained")
    axes.plot([0, 1], label="a")
    axes.scatter([0], [1])
    axes.legend()
    draw(figure)


def _validate_a_frame() -> None:
    import pandas as pd
    from sklearn.utils import check_X_y

    check_X_y(pd.DataFrame({"x": [0.0]}), pd.Series([0.0]))


# Libraries load more on first use. Done here once, that is not done again in every page.
WARM_UPS: dict[tuple[str, ...], Callable[[], None]] = {
    ("matplotlib.pyplot",): _draw_a_figure,
    ("pandas", "sklearn"): _validate_a_frame,
}


def preload(names: list[str]) -> None:
    for name in names:
        parent = sys.modules.get(name.rpartition(".")[0])
        if name in sys.modules or (parent and name.rpartition(".")[2] in vars(parent)):
            continue
        # A page that needs a broken module reports that itself, with its line.
        with suppress(Exception):
            importlib.import_module(name)
    for needed, warm_up in list(WARM_UPS.items()):
        if all(name in sys.modules for name in needed):
            del WARM_UPS[needed]
            with suppress(Exception):
                warm_up()
    gc.freeze()  # keeps the collector from copying the shared memory into every page


def serve(scratch: Path) -> None:
    gc.disable()
    warnings.showwarning = lambda *_: None
    reports = os.dup(1)
    os.dup2(2, 1)
    wake, waker = os.pipe()
    os.set_blocking(waker, False)
    signal.set_wakeup_fd(waker)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    pages: dict[int, str] = {}
    try:
        from lectorium.kernel.worker import run_job

        unread = b""
        while True:
            ready = select.select([0, wake], [], [])[0]
            if wake in ready:
                os.read(wake, 4096)
            while pages and (ended := os.waitpid(-1, os.WNOHANG))[0]:
                code = os.waitstatus_to_exitcode(ended[1])
                os.write(reports, f"{pages.pop(ended[0], '')} {code}\n".encode())
            if 0 not in ready:
                continue
            if not (received := os.read(0, 1 << 16)):
                return
            *orders, unread = (unread + received).split(b"\n")
            for name, modules in map(json.loads, orders):
                preload(modules)
                if not name:
                    continue
                if (pid := os.fork()) == 0:
                    try:
                        os.setpgid(0, 0)
                        signal.set_wakeup_fd(-1)
                        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                        for descriptor in (reports, wake, waker):
                            os.close(descriptor)
                        run_job(scratch / name)
                    finally:
                        os._exit(1)
                pages[pid] = name
                with suppress(OSError):  # both set it, so that it is set whichever runs first
                    os.setpgid(pid, pid)
                os.write(reports, f"{name} {pid}\n".encode())
    except BrokenPipeError:
        return
    finally:
        for pid, name in pages.items():
            end_page(pid, scratch / name)
        shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
    os._exit(0)  # unloading the libraries would take longer than many a build
