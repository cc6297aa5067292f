"""Gives the blocks of a converted skeleton their kinds, source lines and stable ids."""

import re
from bisect import bisect_right
from collections import Counter
from itertools import accumulate
from zlib import crc32

from turbohtml import Element

from lectorium.compose.numbering import STATEMENTS
from lectorium.core.nodes import Kind, mark
from lectorium.core.page import TOKEN, Cell, Citation, Formula, Page, Value

KINDS: dict[Kind, str] = {
    "section": "h1, h2, h3, h4, h5, h6",
    "paragraph": "p, li:not(:has(> p)), dt, dd:not(:has(> p)), tr, figcaption",
    "title": ".admonition-title, summary",
    "exercise": ".admonition.exercise",
    "solution": ".admonition.exercise details.solution",
    "question": ".admonition.quiz",
    "statement": f":is(.admonition, details):is(.{', .'.join(STATEMENTS)})",
}
# Markdown copies these characters from the source as they are.
OPENING = re.compile(r"\w[\w ,]{0,30}")
BOXES = ".admonition, details[class]"
LOOK_AHEAD = 20_000  # characters


def mark_blocks(root: Element, page: Page) -> None:
    for kind, selector in KINDS.items():
        for block in root.select(selector):
            mark(block, kind)
    lines, seen = SourceLines(page), Counter[str]()
    for block in root.select("[lx-kind]"):
        source = TOKEN.sub(lambda token: _source_of(page, token[0]), block.text)
        name = f"{block.attr('lx-kind')}-{crc32(source.encode()):08x}"
        seen[name] += 1
        block.attrs["lx-id"] = name if seen[name] == 1 else f"{name}-{seen[name]}"
        block.attrs["lx-line"] = str(lines.next_line(block))


class SourceLines:
    """Markdown keeps no lines, so a block's first words are looked for after the last block."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.starts = [0, *accumulate(len(line) + 1 for line in page.source.split("\n"))]
        self.position = 0

    def next_line(self, block: Element) -> int:
        if block.closest(".footnote"):  # these were moved to the end
            self.position = 0
        token = TOKEN.search(block.text)
        part = self.page.part(token[0]) if token else None
        opening = _opening(block, block.text[: token.start()] if token else block.text)
        end = self._start(part.line + 1) if part else self.position + LOOK_AHEAD
        found = -1 if opening is None else self.page.source.find(opening, self.position, end)
        if found < 0 and not part:
            return bisect_right(self.starts, self.position)
        line = part.line if part and found < 0 else bisect_right(self.starts, found)
        if isinstance(part, Cell) and found < 0:  # its code is no place to look for prose
            own = [origin.line for origin in part.origins if origin.path == self.page.path]
            self.position = self._start(max([line, *own]) + 1)
        elif block.matches(BOXES):  # its title is on the same line
            self.position = self._start(line)
        else:
            self.position = self._start(line + 1 + block.text.count("\n") * (block.tag == "p"))
        return line

    def _start(self, line: int) -> int:
        return self.starts[min(line, len(self.starts)) - 1]


def _opening(block: Element, text: str) -> str | None:
    """What the block's first line has in the source, given its text before any token."""
    if block.matches(f"{BOXES}, :is({BOXES}) > [lx-kind=title]"):
        return "???" if block.matches("details, summary") else "!!!"
    if words := OPENING.search(text):
        return words[0].rstrip()
    image = block.select_one("img[src]")
    return (image.attr("src") or "").rpartition("/")[2][:30] if image else None


def _source_of(page: Page, token: str) -> str:
    match page.part(token):
        case Value(expression=source) | Cell(code=source):
            return source
        case Citation(works=works):
            return " ".join(f"@{work.key}" for work in works)
        case Formula(tex=tex):
            return TOKEN.sub(lambda inner: _source_of(page, inner[0]), tex)
    return ""
