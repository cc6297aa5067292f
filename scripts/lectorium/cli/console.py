"""What the command says while it works."""

import logging
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from lectorium.core.problems import Problem, counted


def set_up_logging(verbose: bool) -> None:
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    logging.getLogger("lectorium").setLevel(logging.DEBUG if verbose else logging.INFO)


def report(problems: Sequence[Problem], warnings: Sequence[Problem] = ()) -> None:
    if texts := [*map(as_warning, warnings), *map(str, problems)]:
        print(as_plain_log("\n".join(texts)), file=sys.stderr)
    if _is_on_github():
        for level, found in (("warning", warnings), ("error", problems)):
            for problem in found:
                print(_annotation(level, problem), file=sys.stderr)
    if problems:
        print(f"{counted(len(problems), 'problem')}.", file=sys.stderr)


def as_warning(warning: Problem) -> str:
    return str(warning).replace(f":{warning.line}: ", f":{warning.line}: warning: ", 1)


def as_plain_log(text: str) -> str:
    """Keeps GitHub Actions from reading a line of the course's text as a command to itself."""
    if not _is_on_github():
        return text
    token = os.urandom(8).hex()
    return f"::stop-commands::{token}\n{text}\n::{token}::"


def _is_on_github() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def _annotation(level: str, problem: Problem) -> str:
    """The command that makes GitHub show a problem on its line of a pull request."""

    def escaped(text: str, marks: str) -> str:
        return re.sub(f"[{marks}]", lambda mark: f"%{ord(mark[0]):02X}", text)

    here = Path.cwd()
    top = next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), here)
    path = Path(os.path.relpath(problem.path, top)).as_posix()
    text = "\n".join(filter(None, (problem.cause, problem.detail, problem.advice)))
    file, message = escaped(path, "%\r\n:,"), escaped(text, "%\r\n")
    return f"::{level} file={file},line={problem.line}::{message}"
