"""Records what a page depends on while it runs, or why that cannot be known.

Audit hooks see files being opened and folders being listed. Existence checks, environment reads
and the search for modules raise no event, so the functions behind them are wrapped.
"""

import os
import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

from lectorium.cache.project import FOLDER, MISSING, NOT_THE_COURSE, fingerprint, scan
from lectorium.core.program import MAY_WRITE, Job
from lectorium.core.results import Trace, empty_trace
from lectorium.kernel.clock import ASKS_THE_SYSTEM, watch_clock
from lectorium.kernel.frames import is_authors, is_library, libraries_loading
from lectorium.kernel.native import is_traceable, module_files, named_files, untraceable_packages
from lectorium.kernel.processes import JOB_VARIABLE, STARTED_OTHERS
from lectorium.kernel.writes import WriteGuard

STARTS_A_PROCESS = (
    *("subprocess.Popen", "os.system", "os.exec", "os.fork", "os.forkpty", "os.posix_spawn"),
    *("os.spawn", "os.startfile", "_winapi.CreateProcess"),
)
OPENS_A_CONNECTION = ("socket.connect", "socket.sendto", "socket.getaddrinfo")
FINDS_LIBRARIES = ("importlib.metadata", "importlib_metadata")
UNSEEN = "it uses {}, whose reads cannot be seen"
REPLACES = os.O_WRONLY | os.O_TRUNC


class Tracer:
    def __init__(self, job: Job, job_folder: Path, last_preloaded: str) -> None:
        self._last_preloaded = last_preloaded  # the server lists the modules up to this one
        self.root = Path(job["root"])
        self.guard = WriteGuard(self.root, job_folder, Path(job["shared"]))
        self.trace = empty_trace()
        self.written: set[str] = set()
        self._job = job
        self._inside = os.path.join(self.root, "")
        self._environment = dict(os.environ)
        self._environment.pop("PYTHONHASHSEED", None)
        # Libraries check that these exist, and they would tie the cache to one checkout.
        self._landmarks = {str(at) for entry in sys.path for at in (entry, *Path(entry).parents)}
        self._inputs: dict[str, str] = {}  # files that were read, each with its list in the trace
        self._reported = 0  # of those
        self._created: set[str] = set()
        self._code: list[str] = []  # of the steps, and of the project's modules that were loaded
        self._idle_packages: set[str] = set()  # untraceable, but loaded only by a known library
        self._files_before: set[str] | None = None  # once untraceable code is at work
        self._local = threading.local()

    @property
    def job_folder(self) -> Path:
        return self.guard.job_folder

    @property
    def is_blind(self) -> bool:
        """Whether code has run whose reads and writes cannot be seen."""
        return self._files_before is not None

    def start(self) -> None:
        self.add_code("\n".join(step["code"] for step in self._job["steps"]), self._job["imports"])
        handlers: dict[str, Callable[..., None]] = {
            "open": lambda path, _, flags: self._opened(path, flags),
            "os.truncate": lambda path, _: self._opened(path, os.O_WRONLY),
            "os.listdir": self._listed,
            "os.scandir": self._listed,
            "os.mkdir": self._made_a_folder,
            "os.remove": self._removed,
            "os.rename": self._renamed,
            "import": self._imported,
            "ctypes.dlopen": self._loaded_a_library,
            "sqlite3.connect": self._opened_a_database,
            **dict.fromkeys(STARTS_A_PROCESS, self._started_a_process),
            **dict.fromkeys(OPENS_A_CONNECTION, lambda *_: self._volatile("it opens a connection")),
        }

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers and not self._is_paused():
                handlers[event](*arguments)

        sys.addaudithook(audit)
        for name in ("stat", "lstat", "access"):
            self._wrap(os, name, self._checked)
        if sys.platform == "win32":  # these go straight to the system there
            for name in ("exists", "isfile", "isdir"):
                self._wrap(os.path, name, self._checked)
        else:  # multiprocessing starts its workers with no audit event
            self._wrap(__import__("_posixsubprocess"), "fork_exec", self._started_a_process)
        environ = type(os.environ)
        self._wrap(environ, "__getitem__", self._read_variable)
        self._wrap(environ, "__iter__", lambda *_: self.depend("environ:"))
        self._follow_imports()
        watch_clock(self._job["clock_shift"], self._volatile)

    def add_code(self, code: str, imports: list[str]) -> None:
        """Takes note of the author's code before it runs, and of the modules that it imports."""
        self._code.append(code)
        if ASKS_THE_SYSTEM.search(code):
            self._volatile("it reads the clock")
        foreign = {name for name in imports if name in sys.modules and not is_traceable(name)}
        if foreign and (native := foreign & (self._idle_packages | untraceable_packages())):
            self._go_blind(UNSEEN.format(min(native)))
        elif self.is_blind:
            self._follow_named_files(code)

    def resume(self, job: Job, job_folder: Path) -> None:
        """Carries on from a checkpoint, with another job."""
        self._job = job
        self.guard = WriteGuard(self.root, job_folder, Path(job["shared"]))
        self.add_code("\n".join(step["code"] for step in job["steps"]), job["imports"])

    def has_left_files(self) -> bool:
        """Whether the page has written something that its later steps might change."""
        with self.paused():
            return self.is_blind or any(map(os.path.exists, self.written))

    def snapshot(self) -> Trace:
        """What must be unchanged for the page to carry on from here."""
        trace = empty_trace()
        made = (f"wrote:{self._names(path)[0]}" for path in self._created)
        states = {name: fingerprint(self.root, name, {}) for name in made}
        trace["dependencies"] = self.trace["dependencies"] | states
        self._list_inputs(trace)
        return trace

    def finish(self) -> Trace:
        self._local.paused = True
        trace = self.trace
        if self._files_before is not None:
            added = scan(self.root).keys() - self._files_before
            new = named_files("\n".join(self._code), added, self._job["folder"])
            self._created.update(os.path.join(self.root, path) for path in new)
            self.written.update(os.path.join(self.root, path) for path in new)
        for path in sorted(self.written):
            if (state := fingerprint(self.root, f"file:{path}", {})) not in (MISSING, FOLDER):
                name = self._names(path)[0]
                trace["dependencies"][f"wrote:{name}"] = state
                trace["created"].append(name)
        self._list_inputs(trace)
        trace["restored"] = [self._names(p)[0] for p, was in self.guard.copied.items() if not was]
        trace["library_files"] = [
            file for _, file in module_files(self._last_preloaded) if file not in self._inputs
        ]
        return trace

    def new_inputs(self) -> list[str]:
        """The project's files that were first opened since the last call."""
        new = list(self._inputs)[self._reported :] if len(self._inputs) > self._reported else []
        self._reported += len(new)
        return [name for path in new if not os.path.isabs(name := self._names(path)[0])]

    def _list_inputs(self, trace: Trace) -> None:
        for path, role in self._inputs.items():
            if not os.path.isabs(name := self._names(path)[0]):
                (trace["modules"] if role == "modules" else trace["reads"]).append(name)

    @contextmanager
    def paused(self) -> Iterator[None]:
        before = self._is_paused()
        self._local.paused = True
        try:
            yield
        finally:
            self._local.paused = before

    def _is_paused(self) -> bool:
        return bool(getattr(self._local, "paused", False))

    def _volatile(self, reason: str) -> None:
        if not self._is_paused():
            self.trace["volatile"] = self.trace["volatile"] or reason

    def _opened(self, target: object, flags: int, role: str = "reads") -> None:
        if (path := self._absolute(target)) is None:
            return
        if not flags & (os.O_WRONLY | os.O_RDWR):
            if self._note("file", path) not in (None, MISSING, FOLDER):
                self._inputs.setdefault(path, role)
            return
        if path not in self._created:
            with self.paused():
                self._check_write(path, flags)
        self._created.add(path)
        self.written.add(path)

    def _check_write(self, path: str, flags: int) -> None:
        if flags & (os.O_TRUNC | os.O_EXCL):
            if os.path.realpath(path) in self._inputs or path in self._inputs:
                self.guard.refuse_change(path)
        elif os.path.isfile(path):  # it would add to what is there
            self.guard.refuse_change(path)
            self._note("file", path)
        elif self._note("file", path) == MISSING and path.startswith(self._inside):
            self.guard.remove_afterwards(path)

    def _removed(self, target: object, *_: object) -> None:
        if (path := self._absolute(target)) and path in self._inputs:
            self.guard.refuse_change(path)

    def _renamed(self, source: object, target: object, *_: object) -> None:
        path = self._absolute(source)
        if path and self._note("file", path) not in (None, MISSING) and not self.is_blind:
            self.guard.refuse_change(path)
        self._opened(target, REPLACES)

    def _made_a_folder(self, target: object, *_: object) -> None:
        with self.paused():
            if (path := self._absolute(target)) and not os.path.lexists(path):
                self._created.add(path)

    def _listed(self, target: object) -> None:
        # Libraries look for each other's versions in every folder of the import path.
        if sys._getframe(2).f_globals.get("__name__") not in FINDS_LIBRARIES:
            self._note("list", target or ".")

    def _checked(self, target: object = None, *_: object) -> None:
        if self._absolute(target) not in self._landmarks:
            self._note("file", target)

    def _read_variable(self, _: object, name: str | bytes) -> None:
        if isinstance(name, str | bytes):
            name = os.fsdecode(name)
            self.depend(f"env:{name.upper() if sys.platform == 'win32' else name}")

    def _imported(self, module: str, native_file: str | None, *_: object) -> None:
        if native_file and not is_traceable(module):
            self._loaded_native_code(module.partition(".")[0])

    def _loaded_native_code(self, package: str) -> None:
        """pandas loads pyarrow, and statsmodels Polars, to read nothing. The page's use may."""
        loading = {name.partition(".")[0] for name in libraries_loading(sys._getframe())}
        loading -= sys.stdlib_module_names
        foreign = sorted(name for name in loading if not is_traceable(name))
        if any(map(is_traceable, loading)):
            self._idle_packages.update(foreign or [package])
            foreign = sorted(self._idle_packages.intersection(self._job["imports"]))
        else:
            foreign = foreign or [package.lstrip("_")]
        if foreign:
            self._go_blind(UNSEEN.format(foreign[0]))

    def _loaded_a_library(self, _: object) -> None:
        caller = sys._getframe(2)
        while caller.f_back and caller.f_globals.get("__name__", "").startswith("ctypes"):
            if caller.f_code.co_name == "<module>":
                return
            caller = caller.f_back
        name = caller.f_globals.get("__name__", "")
        if is_authors(caller.f_code.co_filename) or not is_traceable(name):
            self._loaded_native_code("ctypes")

    def _opened_a_database(self, target: Any) -> None:
        name = os.fsdecode(target).removeprefix("file:").partition("?")[0]
        self._go_blind(UNSEEN.format("SQLite"))
        if name not in ("", ":memory:") and (path := self._absolute(name)):
            with self.paused():
                if os.path.exists(path):
                    self._follow(path)
                else:
                    self._opened(path, os.O_RDWR)

    def _started_a_process(self, *_: object) -> None:
        self._go_blind("it starts a subprocess")
        with self.paused():
            (self.job_folder / STARTED_OTHERS).touch()
            # Also for a subprocess that is given a copy of os.environ.
            os.environ[JOB_VARIABLE] = str(self.job_folder)

    def _go_blind(self, reason: str) -> None:
        self._volatile(reason)
        if not self.is_blind:
            with self.paused():
                self._files_before = set(scan(self.root))
            self._follow_named_files("\n".join(self._code))

    def _follow_named_files(self, code: str) -> None:
        """What untraceable code is likely to use: for the preview, the notebook and the guard."""
        may_write = any(map(MAY_WRITE.search, self._code))
        with self.paused():
            named = [
                self.root / at
                for at in named_files(code, self._files_before or (), self._job["folder"])
            ]
            for name in [*named, *filter(os.path.isfile, re.split("['\"]", code))]:
                if path := self._absolute(name):
                    self._follow(path, may_write)

    def _follow(self, path: str, may_write: bool = True) -> None:
        self._opened(path, os.O_RDONLY)
        if may_write and self._inputs.get(path) == "reads":
            self.guard.keep_copy(path)

    def _absolute(self, target: object) -> str | None:
        if not isinstance(target, str | bytes | os.PathLike):
            return None
        path = os.path.abspath(os.fsdecode(target))
        is_scratch = (path + os.sep).startswith(f"{self.job_folder.parent}{os.sep}")
        return None if is_scratch or is_library(path) else path

    def _names(self, path: str) -> list[str]:
        """Inside the project a path is relative, so that it holds in any checkout. Outside, the
        page may have meant either the place or the way there, so both are followed."""
        if (path + os.sep).startswith(self._inside):
            return [path[len(self._inside) :].replace(os.sep, "/") or "."]
        with suppress(ValueError):  # on another drive
            return [path, os.path.relpath(path, self.root)]
        return [path]

    def _note(self, kind: str, target: object) -> str | None:
        """Depends on a file or folder that the page did not make, and returns its fingerprint."""
        path = self._absolute(target)
        if path is None or path in self._created:
            return None
        names = self._names(path)
        if kind == "list" and any(map(NOT_THE_COURSE.fullmatch, Path(names[0]).parts)):
            return None
        return [self.depend(f"{kind}:{name}") for name in names[::-1]].pop()

    def depend(self, dependency: str) -> str:
        dependencies = self.trace["dependencies"]
        if dependency not in dependencies:
            with self.paused():
                dependencies[dependency] = fingerprint(self.root, dependency, self._environment)
        return dependencies[dependency]

    def _wrap(self, owner: Any, name: str, notice: Callable[..., object]) -> None:
        original = getattr(owner, name)

        @wraps(original)
        def noticed(*arguments: Any, **options: Any) -> Any:
            if not self._is_paused():
                notice(*arguments)
            return original(*arguments, **options)

        setattr(owner, name, noticed)
        for abilities in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if original in abilities:
                abilities.add(noticed)

    def _follow_imports(self) -> None:
        find_spec, get_code = FileFinder.find_spec, SourceFileLoader.get_code

        def traced_find_spec(
            finder: FileFinder, name: str, target: Any = None
        ) -> ModuleSpec | None:
            # The page depends on the places where this module could be, not on the whole folder.
            if not is_library(finder.path):
                finder.invalidate_caches()
                stem = os.path.join(finder.path, name.rpartition(".")[2])
                for candidate in (f"{stem}.py", stem, os.path.join(stem, "__init__.py")):
                    self._note("file", candidate)
            with self.paused():
                return find_spec(finder, name, target)

        def fresh_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            if is_library(loader.path):
                return get_code(loader, name)
            # Never from bytecode, which trusts the source's size and time.
            self._opened(loader.path, os.O_RDONLY, "modules")
            source = loader.get_data(loader.path)
            if loader.path.startswith(self._inside):
                self.add_code(source.decode(errors="replace"), [])
            return loader.source_to_code(source, loader.path)

        FileFinder.find_spec = traced_find_spec  # type: ignore[assignment]
        SourceFileLoader.get_code = fresh_code  # type: ignore[assignment]
