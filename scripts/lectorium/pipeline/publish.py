"""All or nothing: a site is built beside the last good one, then takes its place in one step."""

import ctypes
import os
import shutil
import sys
from pathlib import Path

from lectorium.cache.project import SITE_MARKER


class Staging:
    def __init__(self, site: Path) -> None:
        self.site = site.resolve()
        self._workshop = self.site.with_name(f".{self.site.name}.lectorium")
        self._retired = self._workshop / "old"
        self.folder = self._workshop / "new"
        self.is_published = False

    def open(self) -> None:
        if self._retired.exists() and not self.site.exists():  # killed between two renames
            self._retired.rename(self.site)
        self.discard()
        self.folder.mkdir(parents=True)

    def write(self, path: str, content: bytes) -> None:
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)

    def read(self, path: str) -> bytes | None:
        """A file of the new site, before or after it is published."""
        file = (self.site if self.is_published else self.folder) / path
        return file.read_bytes() if not path.startswith("..") and file.is_file() else None

    def publish(self) -> None:
        marker = self.site / SITE_MARKER
        were_built = marker.read_bytes().split(b"/") if marker.exists() else []
        built = sorted(os.fsencode(hidden.name) for hidden in self.folder.glob(".*"))
        (self.folder / SITE_MARKER).write_bytes(b"/".join(built))
        # As MkDocs does, keep hidden files such as a .git or .nojekyll that someone put there.
        for hidden in self.site.glob(".*"):
            copy = self.folder / hidden.name
            if copy.exists() or os.fsencode(hidden.name) in were_built:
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
        self.is_published = True

    def discard(self) -> None:
        shutil.rmtree(self._workshop, ignore_errors=True)


def _exchange(first: Path, second: Path) -> bool:
    """Swaps two folders atomically, where the system can."""
    if sys.platform == "win32":
        return False
    system, paths = ctypes.CDLL(None), (os.fsencode(first), os.fsencode(second))
    here, swap = -100, 2  # AT_FDCWD; RENAME_EXCHANGE on Linux and RENAME_SWAP on macOS
    if hasattr(system, "renameat2"):
        return bool(system.renameat2(here, paths[0], here, paths[1], swap) == 0)
    return hasattr(system, "renamex_np") and system.renamex_np(*paths, swap) == 0
