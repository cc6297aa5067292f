"""Copies of a git repository, at a revision or as it is now. Nothing in it is written to."""

import os
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from lectorium.cache.project import scan
from lectorium.core.problems import UsageError


class Repository:
    def __init__(self, course: Path) -> None:
        if shutil.which("git") is None:
            raise UsageError("diff needs git, which is not installed.")
        self.top = course
        self.top = Path(self._git("rev-parse", "--show-toplevel").rstrip("\r\n")).resolve()
        self.course = course.relative_to(self.top)

    def commit(self, revision: str) -> str:
        try:
            named = self._git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        except UsageError:
            advice = "Name a branch, a tag or a commit; a new repository needs a commit first."
            raise UsageError(f"git knows no revision {revision}. {advice}") from None
        return named.strip()

    def copy_commit(self, commit: str, copy: Path) -> None:
        # An index of its own; `git archive` would leave out what is marked export-ignore.
        index = {"GIT_INDEX_FILE": f"{copy}.index"}
        self._git("-c", "core.splitIndex=false", "read-tree", commit, **index)
        self._git("checkout-index", "--all", f"--prefix={copy.as_posix()}/", **index)
        # Data that git ignores has no earlier version, so both sides read the same.
        ignored = tuple(self._files("--others", "--ignored", "--directory"))
        self._copy((name for name in self._course_files() if name.startswith(ignored)), copy)

    def copy_working_tree(self, copy: Path) -> None:
        """Cells may write files, so even the present course runs in a copy."""
        # A page may also read the rest of the repository.
        others = [name for name in self._files("--others") if self.course not in Path(name).parents]
        self._copy([*self._course_files(), *self._files("--cached"), *others], copy)

    def _course_files(self) -> list[str]:
        return [(self.course / name).as_posix() for name in scan(self.top / self.course)]

    def _files(self, *which: str) -> list[str]:
        return self._git("ls-files", "-z", "--exclude-standard", *which).split("\0")[:-1]

    def _copy(self, names: Iterable[str], copy: Path) -> None:
        for name in names:
            target = copy / name
            # A link in the copy could lead back into the working tree.
            is_free = not os.path.lexists(target) and target.resolve().is_relative_to(copy)
            if is_free and (self.top / name).is_file():
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(self.top / name, target)

    def _git(self, *arguments: str, **variables: str) -> str:
        done = subprocess.run(
            ["git", *arguments], cwd=self.top, env=os.environ | variables, capture_output=True
        )
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip()
            if "not a git repository" in said:
                said += "\nRun `git init` and commit the course first."
            raise UsageError(f"diff reads the course's history from git, which says:\n{said}")
        return os.fsdecode(done.stdout)
