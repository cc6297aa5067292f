"""The life of a page's process: it reads a job from a folder and writes its results there."""

import faulthandler
import gc
import io
import json
import os
import sys
import tempfile
import threading
from pathlib import Path

from lectorium.cache.environment import installed, library_folders
from lectorium.core.page import is_page
from lectorium.core.program import Job
from lectorium.kernel.entropy import pin_randomness
from lectorium.kernel.execute import Session
from lectorium.kernel.libraries import set_up_libraries
from lectorium.kernel.outputs import Outputs
from lectorium.kernel.processes import JOB_VARIABLE, end_page
from lectorium.kernel.tracing import Tracer


def run_job(folder: Path) -> None:
    job: Job = json.loads((folder / "job").read_text())
    root = Path(job["root"])
    _redirect_streams(folder)
    outputs = Outputs(folder, root)
    _prepare_libraries(job, root, outputs)
    _enter(root, root / job["folder"])
    (folder / "tmp").mkdir()
    tempfile.tempdir = str(folder / "tmp")  # goes when the page does
    with (folder / "stack").open("w") as stack, (folder / "results").open("w") as results:
        faulthandler.enable(stack)
        faulthandler.dump_traceback_later(job["timeout"], file=stack)
        tracer = Tracer(job, folder)
        os.putenv(JOB_VARIABLE, str(folder))
        session = Session(job, outputs, tracer)
        pin_randomness()
        gc.set_threshold(50_000)  # a page is short-lived, and a figure makes thousands of objects
        gc.enable()
        tracer.start()
        page_process = os.getpid()
        for step in job["steps"]:
            result = session.run(step)
            if os.getpid() != page_process:  # a cell forked, and this is its child
                os._exit(0)
            # Written step by step, so that what came before a crash is still reported.
            print(json.dumps(result), file=results, flush=True)
        print(json.dumps(tracer.finish()), file=results, flush=True)
        os._exit(0)  # without waiting for threads that a cell left running


def _redirect_streams(folder: Path) -> None:
    """Sends the descriptors themselves to files, which also catches what native code prints."""
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for descriptor, name in ((1, "stdout"), (2, "stderr")):
        os.dup2(os.open(folder / name, os.O_WRONLY | os.O_CREAT | os.O_APPEND), descriptor)
        raw = io.FileIO(descriptor, "w", closefd=False)
        text = io.TextIOWrapper(raw, "utf-8", "backslashreplace", "\n", write_through=True)
        setattr(sys, name, text)


def _prepare_libraries(job: Job, root: Path, outputs: Outputs) -> None:
    if "matplotlib" in job["imports"] or (root / "matplotlibrc").exists():
        import matplotlib.pyplot

        if (root / "matplotlibrc").exists():
            matplotlib.rc_file(root / "matplotlibrc", use_default_template=False)
    set_up_libraries()


def _enter(root: Path, folder: Path) -> None:
    """Puts the page's folder and the project where Jupyter would put the first: on the import
    path, after the standard library and before other libraries."""
    os.chdir(folder)
    sys.argv = [""]
    libraries = library_folders()
    first = next((i for i, entry in enumerate(sys.path) if entry in libraries), len(sys.path))
    sys.path.insert(first, str(root))
    own = _modules_in(root)
    if folder != root:
        # A lesson called pandas.py is a page, and must not hide the library.
        namesakes = _modules_in(folder).intersection(installed())
        is_lesson = any(is_page(folder / f"{name}.py") for name in namesakes)
        sys.path.insert(len(sys.path) if is_lesson else first, str(folder))
        own |= set() if is_lesson else namesakes
    # A module of the project hides a library of its name, whether or not that was preloaded.
    if not own.isdisjoint(sys.modules):
        for name in [name for name in sys.modules if name.partition(".")[0] in own]:
            del sys.modules[name]


def _modules_in(folder: Path) -> set[str]:
    names = {name.removesuffix(".py") for name in os.listdir(folder) if name.endswith(".py")}
    return names - sys.stdlib_module_names


def _end_with_the_builder(folder: Path) -> None:
    lifeline = os.dup(0)

    def watch() -> None:
        os.read(lifeline, 1)
        end_page(os.getpid(), folder)

    threading.Thread(target=watch, daemon=True).start()


if __name__ == "__main__":
    _end_with_the_builder(Path(sys.argv[1]))
    run_job(Path(sys.argv[1]))
