"""Bytes of a source file to numbered lines."""

import re

from lectorium.core import limits
from lectorium.core.page import RESERVED, Line
from lectorium.core.problems import CourseError, Problem, line_of


def decode(path: str, content: bytes, limit: int = limits.SOURCE_BYTES) -> str:
    if len(content) > limit:
        cause = f"the file has {len(content):,} bytes, and the limit is {limit:,}"
        raise CourseError([Problem(path, 1, cause, "Split it, or move its data to a data file.")])
    try:
        text = re.sub(r"\r+\n|\r", "\n", content.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line, advice = content.count(b"\n", 0, error.start) + 1, "Save it again as UTF-8."
        raise CourseError([Problem(path, line, "the file is not UTF-8 text", advice)]) from None
    if "\0" in text:  # UTF-16 without a byte-order mark decodes, but with NULs
        cause = "the file has a NUL character, so it is damaged or not UTF-8 text"
        advice = "Remove the character, or save the file again with the encoding UTF-8."
        raise CourseError([Problem(path, line_of(text, "\0"), cause, advice)])
    return text


def numbered(text: str) -> list[Line]:
    return [tidy(number, line) for number, line in enumerate(text.split("\n"), 1)]


def tidy(number: int, text: str) -> Line:
    """A line without trailing space, and with spaces for the tabs that indent it."""
    body = text.strip(" \t")
    indent = text[: len(text) - len(text.lstrip(" \t"))].expandtabs(4) if body else ""
    return Line(number, indent + body)


def refuse_reserved(path: str, lines: list[Line]) -> None:
    for line in lines:
        if found := RESERVED.search(line.text):
            cause = f"the private-use character U+{ord(found[0]):X} cannot be used in a page"
            raise CourseError([Problem(path, line.number, cause, "Remove it.")])


def indent_of(text: str) -> int:
    return len(text) - len(text.lstrip(" "))


def trimmed(lines: list[Line]) -> list[Line]:
    """The lines without blank ones at either end."""
    filled = [index for index, line in enumerate(lines) if line.text]
    return lines[filled[0] : filled[-1] + 1] if filled else []
