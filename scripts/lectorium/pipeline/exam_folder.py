"""The folder of an exam's files. It remembers each exam's seed, and which files are ours."""

import json
import os
import secrets
from collections.abc import Iterable
from pathlib import Path

from lectorium.cache.project import SITE_MARKER
from lectorium.cache.store import digest
from lectorium.core.problems import UsageError

MANIFEST, VERSION = ".lectorium-exams.json", 1


class ExamFolder:
    def __init__(self, folder: Path, published: Iterable[Path]) -> None:
        """Raises UsageError if the folder is in one whose files are published."""
        self.folder, real = folder, folder.resolve()
        sites = (above for above in (real, *real.parents) if (above / SITE_MARKER).exists())
        for other in (*published, *sites):
            if real.is_relative_to(other.resolve()):
                cause = f"{folder} is in {other.name}/, so the exam would be published"
                raise UsageError(f"{cause}. Choose a folder outside it.")
        if folder.exists() and not folder.is_dir():
            raise UsageError(f"{folder} is a file. Name a folder.")
        self._seeds: dict[str, str] = {}  # by exam
        self._digests: dict[str, list[str]] = {}  # by file, of the contents that we gave it
        if (folder / MANIFEST).exists():
            try:
                stored = json.loads((folder / MANIFEST).read_bytes())
                self._seeds, self._digests = dict(stored["seeds"]), dict(stored["files"])
            except (ValueError, LookupError, TypeError):
                raise UsageError(f"{folder / MANIFEST} is damaged. Choose a new folder.") from None

    def seed_for(self, exam: str, given: str | None) -> str:
        """A random one by default, since anyone who has the page could repeat a fixed one."""
        known = self._seeds.get(exam)
        if known and given and known != given:
            cause = f"{self.folder} has this exam with another seed, and its keys would be lost"
            raise UsageError(f"{cause}. Choose another folder.")
        return self._seeds.setdefault(exam, given or secrets.token_hex(8))

    def refuse_foreign(self, names: Iterable[str]) -> None:
        for name in names:
            file = self.folder / name
            is_ours = file.is_file() and digest(file.read_bytes()) in self._digests.get(name, [])
            if file.is_symlink() or (file.exists() and not is_ours):
                cause = "has been edited" if name in self._digests else "is not from this command"
                raise UsageError(f"{file} {cause}. Move it, or choose another folder.")

    def write(self, files: dict[str, bytes]) -> None:
        self.refuse_foreign(files)
        if not self.folder.exists():
            self.folder.mkdir(parents=True)
            (self.folder / ".gitignore").write_text("*\n")
        # The manifest goes first, and knows old and new, in case we are stopped in between.
        for name, content in files.items():
            self._digests[name] = sorted({*self._digests.get(name, []), digest(content)})
        manifest = {"format": VERSION, "seeds": self._seeds, "files": self._digests}
        files = {MANIFEST: json.dumps(manifest, indent=1).encode(), **files}
        for name, content in files.items():
            (self.folder / f".{name}.lectorium").write_bytes(content)
        for name in files:
            os.replace(self.folder / f".{name}.lectorium", self.folder / name)
