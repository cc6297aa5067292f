"""Imports the heavy libraries once, then forks a fresh process for each page."""

import ctypes
import gc
import importlib
import os
import shutil
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from lectorium.kernel.forks import fork_on_order
from lectorium.kernel.native import module_files
from lectorium.kernel.processes import PRELOADED

PR_SET_CHILD_SUBREAPER = 36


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
    folder, last_listed = None, ""

    def prepare(names: list[str]) -> None:
        nonlocal last_listed
        preload(names)
        with (scratch / PRELOADED).open("a") as listing:
            listing.write("".join(f"{file}\n" for _, file in module_files(last_listed)))
        last_listed = next(reversed(sys.modules))

    try:
        from lectorium.kernel.worker import run_job

        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # to bury ended checkpoints
        folder = fork_on_order(os.dup(0), reports, scratch, prepare)
    except OSError as error:  # a full disk, say
        sys.exit(f"lectorium: {error}")
    finally:
        if folder is None:
            shutil.rmtree(scratch, ignore_errors=True)
    if folder:
        try:
            run_job(folder, last_listed)
        finally:
            os._exit(1)


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
    os._exit(0)  # unloading the libraries would take longer than many a build
