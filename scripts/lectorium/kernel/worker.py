"""The life of a page's process: it reads a job from a folder and writes its results there."""

import faulthandler
import gc
import io
import json
import os
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from lectorium.cache.environment import installed, library_folders
from lectorium.core.effects import has_effects
from lectorium.core.page import is_page
from lectorium.core.program import Job
from lectorium.kernel.entropy import pin_randomness
from lectorium.kernel.execute import Session
from lectorium.kernel.libraries import set_up_libraries
from lectorium.kernel.outputs import Outputs
from lectorium.kernel.processes import JOB_VARIABLE, end_page
from lectorium.kernel.tracing import Tracer

if TYPE_CHECKING:
    from lectorium.kernel.checkpoint import Checkpointer


def run_job(folder: Path, last_preloaded: str = "") -> NoReturn:
    job = _read_job(folder)
    root = Path(job["root"])
    _redirect_streams(folder)
    outputs = Outputs(folder, root)
    _prepare_libraries(job, root, outputs)
    _enter(root, root / job["folder"])
    temporary = tempfile.tempdir = _temporary_folder(job, folder)
    tracer = Tracer(job, folder, last_preloaded)
    session = Session(job, outputs, tracer)
    pin_randomness()
    gc.set_threshold(50_000)  # a page is short-lived, and a figure makes thousands of objects
    gc.enable()
    checkpointer = None
    if job["checkpoint_after"] is not None:
        from lectorium.kernel.checkpoint import Checkpointer

        checkpointer = Checkpointer(tracer)
    tracer.start()
    while True:
        folder = _run_steps(job, folder, session, checkpointer)
        job = _read_job(folder)
        _temporary_folder(job, folder, temporary)
        tracer.resume(job, folder)
        with tracer.paused():
            session.take_job(job)


def _run_steps(
    job: Job, folder: Path, session: Session, checkpointer: "Checkpointer | None"
) -> Path:
    """Ends the process. Only a copy that resumes from a checkpoint returns, with its new job."""
    tracer, page_process = session.tracer, os.getpid()
    deadline = time.monotonic() + job["timeout"] - job["elapsed"]
    os.putenv(JOB_VARIABLE, str(folder))
    with (folder / "stack").open("w") as stack, (folder / "results").open("w") as results:

        def set_alarm() -> None:
            faulthandler.dump_traceback_later(max(deadline - time.monotonic(), 0.01), file=stack)

        faulthandler.enable(stack)
        set_alarm()
        is_as_planned = True
        for done, step in enumerate(job["steps"][job["first"] :], job["first"] + 1):
            result = session.run(step)
            if os.getpid() != page_process:  # a cell forked, and this is its child
                os._exit(0)
            # Written step by step, so that what came before a crash is still reported.
            print(json.dumps(result), file=results, flush=True)
            is_as_planned &= not (
                "had_effects" in result or ("failed" in result and has_effects(step))
            )
            if is_as_planned and checkpointer and has_effects(step):
                own_files = stack.fileno(), results.fileno()
                if resumed := checkpointer.after(job, done, own_files, set_alarm):
                    return resumed
            if is_as_planned and done == job["enough"] and not tracer.has_left_files():
                break
        print(json.dumps(tracer.finish()), file=results, flush=True)
        os._exit(0)  # without waiting for threads that a cell left running


def _read_job(folder: Path) -> Job:
    job: Job = json.loads((folder / "job").read_text())
    return job


def _temporary_folder(job: Job, folder: Path, link: str | Path = "") -> str:
    """Goes when the job does. A page that may resume reaches it by a link, whose path stays."""
    (folder / "tmp").mkdir()
    if job["checkpoint_after"] is None:
        return str(folder / "tmp")
    link = Path(link or f"{folder}-tmp")
    link.unlink(missing_ok=True)
    link.symlink_to(folder / "tmp")
    return str(link)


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
