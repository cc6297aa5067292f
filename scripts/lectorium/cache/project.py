"""The files of a course as they are now, and whether a recorded dependency still holds.

A dependency is written "kind:target" and has a fingerprint. Files are compared by content,
because sizes and modification times can lie.
"""

import hashlib
import os
import re
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from lectorium.cache.environment import page_environment
from lectorium.cache.libraries import LIBRARIES, library_edits
from lectorium.cache.store import CACHE, Store, digest, key_of

SITE_MARKER = ".lectorium-site"
MISSING = "missing"
FOLDER = "folder"
NOT_THE_COURSE = re.compile(
    r"\.(?:git|hg|svn|cache|\w+_cache|hypothesis|idea|vscode|tox|ipynb_checkpoints|DS_Store)"
    r"|__pycache__|node_modules|\..*\.lectorium|\..*\.sw[a-p]|.*~|#.*#|\.#.*|4913"
)
OUTPUT_MARKERS = frozenset({SITE_MARKER, "pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"})

Dependencies = dict[str, str]
Signature = tuple[int, int, int, int]


def scan(root: Path, skipped: Iterable[Path] = ()) -> dict[str, Signature]:
    """Every file of the course, by its path from the root, with what `stat` says of it."""
    files: dict[str, Signature] = {}
    left_out = {str(path) for path in skipped}
    pending: list[tuple[str, str, tuple[str, ...]]] = [(str(root), "", (str(root),))]
    while pending:
        folder, prefix, links = pending.pop()
        try:
            entries = list(os.scandir(folder))
        except OSError:
            continue
        if prefix and not OUTPUT_MARKERS.isdisjoint(entry.name for entry in entries):
            continue
        for entry in entries:
            if NOT_THE_COURSE.fullmatch(entry.name) or entry.path in left_out:
                continue
            with suppress(OSError):
                if entry.is_file():
                    files[prefix + entry.name] = _signature(entry.stat())
                elif entry.is_dir():
                    target = (os.path.realpath(entry.path),) if entry.is_symlink() else ()
                    if not (target and any(Path(at).is_relative_to(*target) for at in links)):
                        pending.append((entry.path, f"{prefix}{entry.name}/", links + target))
    return files


def signature_of(path: Path) -> Signature | None:
    try:
        return _signature(path.stat())
    except OSError:
        return None


def _signature(status: os.stat_result) -> Signature:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_mode


def fingerprint(root: Path, dependency: str, environment: Mapping[str, str]) -> str:
    kind, _, target = dependency.partition(":")
    if kind == "env":
        return digest(os.fsencode(environment[target])) if target in environment else MISSING
    if kind == "environ":
        return key_of(sorted(environment.items()))
    path = os.path.join(root, target)
    try:
        if kind == "list":
            return key_of(sorted(_listing(path)))
        mode = os.stat(path).st_mode
        if not stat.S_ISREG(mode):
            return FOLDER if stat.S_ISDIR(mode) else "special"
        with open(path, "rb", buffering=0) as file:
            hashed = hashlib.sha256()
            while chunk := file.read(1 << 18):
                hashed.update(chunk)
            return hashed.hexdigest()[:32]
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return MISSING
    except OSError:
        return "unreadable"


def paths_of(dependencies: Dependencies) -> dict[str, str]:
    """The file or folder of each dependency that is on one."""
    kinds = ("file:", "list:", "wrote:")
    return {name: name.partition(":")[2] for name in dependencies if name.startswith(kinds)}


def _listing(folder: str) -> Iterator[tuple[str, bool]]:
    """Without what builds and tools leave behind, which comes and goes whatever the author does."""
    for entry in os.scandir(folder):
        is_site = entry.is_dir() and os.path.exists(os.path.join(entry.path, SITE_MARKER))
        if not (is_site or NOT_THE_COURSE.fullmatch(entry.name)):
            yield entry.name, entry.is_dir()


class Project:
    """One look at the course. Each file is hashed at most once."""

    def __init__(self, root: Path, skipped: Iterable[Path] = ()) -> None:
        self.root = root
        self.skipped = list(skipped)
        self.files = scan(root, self.skipped)
        self.store = Store(root / CACHE)  # knows which library files count
        self._environment = page_environment()
        self._fingerprints: Dependencies = {}

    def fingerprint(self, dependency: str) -> str:
        state = self._fingerprints.get(dependency)
        if state is None and dependency == LIBRARIES:
            state = library_edits(self.store)
        state = state or fingerprint(self.root, dependency, self._environment)
        self._fingerprints[dependency] = state
        return state

    def forget(self, dependencies: Iterable[str]) -> None:
        """For what a page has changed since the look."""
        for dependency in dependencies:
            self._fingerprints.pop(dependency, None)

    def first_change(self, dependencies: Dependencies) -> str | None:
        changed = (name for name, was in dependencies.items() if self.fingerprint(name) != was)
        return next(changed, None)

    def digests(self, paths: Iterable[str]) -> dict[str, str]:
        return {path: self.fingerprint(f"file:{path}") for path in sorted(paths)}

    def has_held(self, paths: Iterable[str], dependencies: Dependencies) -> bool:
        """Whether these files are still as a run found them."""
        return all(
            signature_of(self.root / path) == self.files.get(path, ())
            or fingerprint(self.root, f"file:{path}", {}) == dependencies[f"file:{path}"]
            for path in paths
        )
