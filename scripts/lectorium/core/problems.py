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


def line_of(text: str, *fragments: str, start: int = 1) -> int:
    """The line of the first of the fragments that the text has, or else the line `start`.

    Each is looked for from that line on, and then before it.
    """
    offset = len(text) - len(text.split("\n", start - 1)[-1])
    for fragment in filter(None, fragments):
        for position in (text.find(fragment, offset), text.find(fragment)):
            if position >= 0:
                return text.count("\n", 0, position) + 1
    return start


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
