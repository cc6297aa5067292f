"""Keeps a page from changing the files that its results come from."""

import filecmp
import json
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from lectorium.cache.project import Signature, signature_of
from lectorium.cache.store import key_of
from lectorium.core.results import Refusal, Trouble, trouble
from lectorium.kernel.processes import UNDO

CACHE_FOLDER = re.compile(r"(?:^|[/\\])(?:\.[^./\\][^/\\]*|__pycache__|AppData|Library)[/\\]")
UNDONE = ".cache/undone"  # holds the changed version of each file that was put back


class WriteGuard:
    """Writes through Python are refused beforehand. Those of other code are undone afterwards."""

    def __init__(self, root: Path, job_folder: Path, shared_folder: Path) -> None:
        self.root, self.job_folder, self.shared_folder = root, job_folder, shared_folder
        self.copied: dict[str, Signature | None] = {}

    def refuse_change(self, path: str) -> None:
        name = path.removeprefix(os.path.join(self.root, ""))
        if not CACHE_FOLDER.search(name):  # libraries keep their own files up to date
            raise Refusal(
                f"the page would change {name}, and the next build would start from the change",
                "Write to a file of another name. If this page makes the file, delete it once.",
            )

    def remove_afterwards(self, path: str) -> None:
        """For a new file that the next run would add to."""
        self._plan_undo(path, "", "")

    def keep_copy(self, path: str) -> None:
        """Pages share the first copy, which was made before any of them could change the file."""
        if path in self.copied:
            return
        copy, own = self._copy_of(path), self.job_folder / "copy"
        self.copied[path] = signature_of(Path(path))
        with suppress(OSError):
            if not copy.exists():
                shutil.copy2(path, own)
                os.link(own, copy)
        own.unlink(missing_ok=True)
        name = Path(path.removeprefix(os.path.join(self.root, "")))
        self._plan_undo(path, str(copy), str(self.root / UNDONE / name.relative_to(name.anchor)))

    def changes(self) -> list[Trouble]:
        """A warning for each copied file that has changed since the last call."""
        warnings = []
        for path, was in self.copied.items():
            if was and signature_of(Path(path)) != was:
                if os.path.exists(path) and filecmp.cmp(path, self._copy_of(path), shallow=False):
                    continue
                self.copied[path] = None
                cause = f"{os.path.basename(path)} changed while this ran, and is put back"
                advice = f"The changed file is in {UNDONE}. If the page makes it, delete it once."
                warnings.append(trouble(cause, advice))
        return warnings

    def _copy_of(self, path: str) -> Path:
        return self.shared_folder / key_of(path)

    def _plan_undo(self, path: str, copy: str, undone: str) -> None:
        with (self.job_folder / UNDO).open("a") as plan:
            print(json.dumps([path, copy, undone]), file=plan)
