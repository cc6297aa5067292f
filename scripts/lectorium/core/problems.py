"""What is wrong with a course, in words for its author."""

from collections.abc import Iterable
from dataclasses import dataclass
from textwrap import indent


@dataclass(frozen=True, order=True)
class Problem:
    path: str  # relative to the folder of mkdocs.yml, with forward slashes
    line: int
    cause: str
    advice: str
    detail: str = ""  # a quoted paragraph or the author's frames of a traceback

    def __str__(self) -> str:
        below = "\n".join(part for part in (self.detail, self.advice) if part)
        return f"{self.path}:{self.line}: {self.cause}\n{indent(below, '    ')}".rstrip()


class CourseError(Exception):
    """The author's mistakes, as opposed to a fault of the builder."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted(set(problems))
        super().__init__("\n".join(map(str, self.problems)))


class UsageError(Exception):
    """A command cannot do what it was asked. The message says why, and what to do."""


def line_of(text: str, *fragments: str) -> int:
    """The line of the first of the fragments that the text contains, or else line 1."""
    for fragment in fragments:
        if fragment and (position := text.find(fragment)) >= 0:
            return text.count("\n", 0, position) + 1
    return 1


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
