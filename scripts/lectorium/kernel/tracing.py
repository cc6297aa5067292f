"""Records what a page depends on while it runs.

Audit hooks see files being opened and folders being listed. Existence checks, environment reads
and the search for modules raise no event, so the functions behind them are wrapped.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

from lectorium.cache.project import FOLDER, MISSING, NOT_THE_COURSE, fingerprint
from lectorium.core.results import Trace, empty_trace
from lectorium.kernel.frames import is_library
from lectorium.kernel.processes import JOB_VARIABLE, STARTED_OTHERS

STARTS_A_PROCESS = frozenset(
    [
        "subprocess.Popen",
        "os.system",
        "os.exec",
        "os.fork",
        "os.forkpty",
        "os.posix_spawn",
        "os.spawn",
        "os.startfile",
        "_winapi.CreateProcess",
    ]
)
OPENS_A_CONNECTION = frozenset(["socket.connect", "socket.sendto", "socket.getaddrinfo"])
NAMES_A_FILE = frozenset(["sqlite3.connect", "ctypes.dlopen", "os.rename", "os.remove"])
FINDS_LIBRARIES = ("importlib.metadata", "importlib_metadata")
LISTS_A_FOLDER = frozenset(["os.listdir", "os.scandir"])
WATCHED = STARTS_A_PROCESS | OPENS_A_CONNECTION | NAMES_A_FILE | LISTS_A_FOLDER
WATCHED |= {"open", "os.mkdir"}


class Tracer:
    def __init__(self, root: Path, job_folder: Path) -> None:
        self.root = root
        self.job_folder = job_folder
        self.trace = empty_trace()
        self._environment = dict(os.environ)
        self._environment.pop("PYTHONHASHSEED", None)
        # Libraries check that these exist, and they would tie the cache to one checkout.
        self._landmarks = {str(at) for entry in sys.path for at in (entry, *Path(entry).parents)}
        self._written: set[str] = set()
        self._created: set[str] = set()
        self._local = threading.local()

    def start(self) -> None:
        sys.addaudithook(self._audit)
        for name in ("stat", "lstat", "access"):
            self._wrap(os, name, self._checked)
        if sys.platform == "win32":  # these go straight to the system there
            for name in ("exists", "isfile", "isdir"):
                self._wrap(os.path, name, self._checked)
        else:  # multiprocessing starts its workers with no audit event
            self._wrap(__import__("_posixsubprocess"), "fork_exec", self._started_a_process)
        environ = type(os.environ)
        self._wrap(environ, "__getitem__", self._read_variable)
        self._wrap(environ, "__iter__", lambda *_: self._depend("environ:"))
        self._follow_imports()

    def finish(self) -> Trace:
        with self.paused():
            for path in sorted(self._written):
                state = fingerprint(self.root, f"file:{path}", {})
                if state != MISSING:
                    name = self._names(path)[0]
                    self.trace["dependencies"][f"wrote:{name}"] = state
                    if path in self._created:
                        self.trace["created"].append(name)
        self._local.paused = True
        return self.trace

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

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in WATCHED or self._is_paused():
            return
        if event == "open":
            self._opened(arguments[0], arguments[2])
        elif event in LISTS_A_FOLDER:
            # Libraries look for each other's versions in every folder of the import path.
            if sys._getframe(1).f_globals.get("__name__") not in FINDS_LIBRARIES:
                self._note("list", arguments[0] or ".")
        elif event == "os.mkdir":
            if (path := self._absolute(arguments[0])) and not os.path.lexists(path):
                self._created.add(path)
        elif event in NAMES_A_FILE:
            target = arguments[0]
            if isinstance(target, str) and target.startswith("file:"):
                target = target.removeprefix("file:").partition("?")[0]
            self._note("file", target)
            if event == "os.rename":
                self._opened(arguments[1], os.O_WRONLY | os.O_TRUNC)
        elif event in STARTS_A_PROCESS:
            self._started_a_process()
        else:
            self.trace["volatile"] = "it opens a connection"

    def _opened(self, target: object, flags: int) -> None:
        if (path := self._absolute(target)) is None:
            return
        if flags & (os.O_WRONLY | os.O_RDWR):
            self._written.add(path)
        if flags & (os.O_TRUNC | os.O_EXCL):
            self._created.add(path)
        else:
            self._note("file", path, listed_under="reads")

    def _checked(self, target: object = None, *_: object) -> None:
        if self._absolute(target) not in self._landmarks:
            self._note("file", target)

    def _read_variable(self, _: object, name: str | bytes) -> None:
        if isinstance(name, str | bytes):
            name = os.fsdecode(name)
            self._depend(f"env:{name.upper() if sys.platform == 'win32' else name}")

    def _started_a_process(self, *_: object) -> None:
        self.trace["volatile"] = "it starts a subprocess"
        with self.paused():
            (self.job_folder / STARTED_OTHERS).touch()
            # Also for a subprocess that is given a copy of os.environ.
            os.environ[JOB_VARIABLE] = str(self.job_folder)

    def _absolute(self, target: object) -> str | None:
        if not isinstance(target, str | bytes | os.PathLike):
            return None
        path = os.path.abspath(os.fsdecode(target))
        is_scratch = (path + os.sep).startswith(f"{self.job_folder}{os.sep}")
        return None if is_scratch or is_library(path) else path

    def _names(self, path: str) -> list[str]:
        """Inside the project a path is relative, so that it holds in any checkout. Outside, the
        page may have meant either the place or the way there, so both are followed."""
        file = Path(path)
        if file.is_relative_to(self.root):
            return [file.relative_to(self.root).as_posix()]
        same_drive = file.drive == self.root.drive
        return [path, os.path.relpath(path, self.root)] if same_drive else [path]

    def _note(self, kind: str, target: object, listed_under: str = "") -> None:
        path = self._absolute(target)
        if path is None or path in self._created:
            return
        names = self._names(path)
        if kind == "list" and any(map(NOT_THE_COURSE.fullmatch, Path(names[0]).parts)):
            return
        for name in names:
            self._depend(f"{kind}:{name}")
        exists = self.trace["dependencies"].get(f"file:{names[0]}") not in (MISSING, FOLDER)
        if listed_under and exists and not os.path.isabs(names[0]):
            listed = self.trace["modules"] if listed_under == "modules" else self.trace["reads"]
            if names[0] not in listed and names[0] not in self.trace["modules"]:
                listed.append(names[0])

    def _depend(self, dependency: str) -> None:
        if dependency not in self.trace["dependencies"]:
            with self.paused():
                state = fingerprint(self.root, dependency, self._environment)
            self.trace["dependencies"][dependency] = state

    def _wrap(self, owner: Any, name: str, notice: Callable[..., None]) -> None:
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
            self._note("file", loader.path, listed_under="modules")
            return loader.source_to_code(loader.get_data(loader.path), loader.path)

        FileFinder.find_spec = traced_find_spec  # type: ignore[assignment]
        SourceFileLoader.get_code = fresh_code  # type: ignore[assignment]
