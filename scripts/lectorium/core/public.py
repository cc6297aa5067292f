"""The one rule for which of the author's files may be published, in a notebook or elsewhere.

A file is public if the option `public` names it. It is also public if it lies in the docs folder
or in a folder that the option names, unless it is hidden, ignored by git, excluded from the site,
the source of a page, or a link that leads out of that folder.
"""

import json
import os
import subprocess
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from lectorium.core.page import is_page
from lectorium.core.settings import Settings

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

NOT_LISTED = "is not public"
OUTSIDE = "is outside the project"


class PublicFiles:
    """Make one for each build, because it reads each .gitignore once."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.listed = [Path(os.path.normpath(settings.root / name)) for name in settings.public]
        self._rules_in = cache(self._find_rules)
        self.is_ignored = cache(self._is_ignored)
        self.why_private = cache(self._why_private)  # most pages use the same modules and data

    def _why_private(self, path: str) -> str | None:
        """None for a public file, else words to follow its name. The path is from the root."""
        file = Path(os.path.normpath(self.settings.root / path))
        if not file.is_relative_to(self.settings.root):
            return OUTSIDE
        if file in self.listed:
            return None
        folders = [at for at in (*self.listed, self.settings.docs) if file.is_relative_to(at)]
        folder = max(folders, key=lambda at: len(at.parts), default=self.settings.root)
        if not file.resolve().is_relative_to(folder.resolve()):
            return "is a link that leads out of its folder"
        target = folder / file.resolve().relative_to(folder.resolve())
        reason = self._why_withheld(file, folder) or self._why_withheld(target, folder)
        return reason or (None if folders else NOT_LISTED)

    def advice(self, paths: Iterable[str]) -> str:
        """The line of mkdocs.yml that would publish these private files."""
        paths = sorted(paths)
        if any(self.why_private(path) == OUTSIDE for path in paths):
            return "To publish a file, move it into the project and list it under `public`."
        names = json.dumps([*self.settings.public, *paths], ensure_ascii=False)
        return f"If anyone may have them, give the plugin this option: public: {names}"

    def _why_withheld(self, file: Path, folder: Path) -> str | None:
        if any(part.startswith(".") for part in file.relative_to(folder).parts):
            return "is hidden"
        if file.is_relative_to(self.settings.docs):
            if self.settings.is_excluded(file.relative_to(self.settings.docs).as_posix()):
                return "is excluded from the site"
            if is_page(file):
                return "is the source of a page"
        return "is ignored by git" if self.is_ignored(file) else None

    def _is_ignored(self, file: Path) -> bool:
        """As in git, the nearest rule wins, and nothing in an ignored folder is taken back."""
        if file.parent != self.settings.root and self.is_ignored(file.parent):
            return True
        for base, rules in self._rules_in(file.parent):
            name = file.relative_to(base).as_posix() + "/" * file.is_dir()
            if (verdict := rules.check_file(name).include) is not None:
                return verdict
        return False

    def _find_rules(self, folder: Path) -> list[tuple[Path, "GitIgnoreSpec"]]:
        """The rules that hold in a folder, nearest first, with where their paths start."""
        top, personal = _repository(self.settings.root)
        own = [(folder, folder / ".gitignore")]
        own += [(top, source) for source in personal if folder == top]
        found = [(base, rules) for base, source in own if (rules := _ignore_rules(source))]
        return found + (self._rules_in(folder.parent) if top in folder.parents else [])


def _ignore_rules(file: Path) -> "GitIgnoreSpec | None":
    from pathspec import GitIgnoreSpec

    if not file.is_file():
        return None
    return GitIgnoreSpec.from_lines(file.read_text("utf-8-sig", "replace").splitlines())


@cache
def _repository(root: Path) -> tuple[Path, list[Path]]:
    """The top of the course's repository, and the ignore files that are not committed."""

    def ask(*question: str) -> Path | None:
        try:
            answer = subprocess.run(["git", *question], cwd=root, capture_output=True, check=True)
        except (OSError, subprocess.CalledProcessError):
            return None
        return root / os.fsdecode(answer.stdout.strip())

    top = next((at for at in (root, *root.parents) if (at / ".git").exists()), None)
    if top is None:
        return root, []
    default = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git/ignore")
    files = [
        ask("rev-parse", "--git-path", "info/exclude"),
        ask("config", "--path", "core.excludesFile") or default,
    ]
    return top, [file for file in files if file]
