"""All or nothing: a site is built beside the last good one, then takes its place in one step."""

import ctypes
import os
import shutil
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from lectorium.cache.project import SITE_MARKER
from lectorium.cache.store import digest

# The marker lists the files that the build made, as digests so that it reveals no address.
MANIFEST_HEADER = "files built\n"
LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}  # file managers leave these


class Staging:
    def __init__(self, site: Path, signature: str) -> None:
        """`signature` names a file that the host puts in every site, even one built without us."""
        self.site, self._signature = site.resolve(), signature
        self._scratch = self.site.with_name(f".{self.site.name}.lectorium")
        self._retired = self._scratch / "old"
        self.folder = self._scratch / "new"
        self.is_published = False
        self.added: dict[str, bytes] = {}  # the files that do not come from the host
        self._added_before: dict[str, bytes] | None = None  # while amending

    def open(self) -> None:
        if self._retired.exists() and not self.site.exists():  # killed between two renames
            self._retired.rename(self.site)
        self.discard()
        self.folder.mkdir(parents=True)

    def amend(self, earlier: "Staging") -> None:
        """Stages only what differs from the site that `earlier` published. That is not atomic."""
        self._added_before = earlier.added

    def foreign_files(self) -> list[str]:
        """What publishing would delete, although no build made it."""
        if self.site.is_file():
            return [str(self.site)]
        built = self._manifest()
        if built is None and (self.site / self._signature).exists():
            return []
        return sorted(
            os.path.join(self.site, name)
            for name in _files(self.site)
            if name[0] != "." and _listed(name) not in (built or ())
        )

    def add(self, path: str, content: bytes) -> bool:
        """Adds a file beside the host's. False if another is there already."""
        if (present := self.read(path)) is not None:
            return present == content
        self.added[path] = content
        if (self._added_before or {}).get(path) != content:
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_bytes(content)
        return True

    def read(self, path: str) -> bytes | None:
        """A file of the new site, before or after it is published."""
        if path in self.added:
            return self.added[path]
        return Path(file).read_bytes() if (file := self._find(path)) else None

    def has(self, path: str) -> bool:
        return path in self.added or bool(self._find(path))

    def _find(self, path: str) -> str | None:
        if path.startswith("..") or path in (self._added_before or {}):
            return None
        folders = [self.site] if self.is_published else [self.folder]
        folders += [self.site] * (self._added_before is not None)
        return next(filter(os.path.isfile, (os.path.join(at, path) for at in folders)), None)

    def publish(self) -> None:
        if self._added_before is None:
            self._replace_site()
        else:
            for path in self._added_before.keys() - self.added.keys():
                (self.site / path).unlink()
            for path in _files(self.folder):
                (self.site / path).parent.mkdir(parents=True, exist_ok=True)
                (self.folder / path).replace(self.site / path)
        self.is_published = True

    def _replace_site(self) -> None:
        were_built = self._manifest() or set()
        built = sorted(map(_listed, _files(self.folder)))
        (self.folder / SITE_MARKER).write_bytes((MANIFEST_HEADER + "\n".join(built)).encode())
        # Keep hidden files, such as a .git or .nojekyll, that someone put there.
        for hidden in self.site.glob(".*"):
            copy = self.folder / hidden.name
            inside = [f"{hidden.name}/{name}" for name in _files(hidden)] or [hidden.name]
            if copy.exists() or were_built.issuperset(map(_listed, inside)):
                continue
            if hidden.is_dir():
                shutil.copytree(hidden, copy, symlinks=True)
            else:
                shutil.copy2(hidden, copy, follow_symlinks=False)
        if not self.site.exists():
            self.folder.rename(self.site)
        elif not _exchange(self.folder, self.site):
            self.site.rename(self._retired)
            try:
                self.folder.rename(self.site)
            except OSError:
                self._retired.rename(self.site)
                raise

    def discard(self) -> None:
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _manifest(self) -> set[str] | None:
        marker = self.site / SITE_MARKER
        text = marker.read_text("utf-8", "replace") if marker.is_file() else ""
        return set(text.splitlines()) if text.startswith(MANIFEST_HEADER) else None


def _listed(name: str) -> str:
    return digest(os.fsencode(unicodedata.normalize("NFC", name)))[:16]


def _files(folder: Path | str, prefix: str = "") -> Iterator[str]:
    """The paths of all files and links under a folder."""
    for entry in list(os.scandir(folder)) if os.path.isdir(folder) else []:
        if entry.is_dir(follow_symlinks=False):
            yield from _files(entry.path, f"{prefix}{entry.name}/")
        elif entry.name not in LITTER:
            yield prefix + entry.name


def _exchange(first: Path, second: Path) -> bool:
    """Swaps two folders atomically, where the system can."""
    if sys.platform == "win32":
        return False
    system, paths = ctypes.CDLL(None), (os.fsencode(first), os.fsencode(second))
    here, swap = -100, 2  # AT_FDCWD; RENAME_EXCHANGE on Linux and RENAME_SWAP on macOS
    if hasattr(system, "renameat2"):
        return bool(system.renameat2(here, paths[0], here, paths[1], swap) == 0)
    return hasattr(system, "renamex_np") and system.renamex_np(*paths, swap) == 0
