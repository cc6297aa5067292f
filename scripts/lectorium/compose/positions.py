"""Gives the blocks of a converted skeleton their kinds, source lines and stable ids."""

import re
from bisect import bisect_right
from collections import Counter
from itertools import accumulate
from zlib import crc32

from turbohtml import Element

from lectorium.core.nodes import Kind, mark
from lectorium.core.page import TOKEN, Cell, Formula, Page, Value

KINDS: dict[Kind, str] = {
    "section": "h1, h2, h3, h4, h5, h6",
    "paragraph": "p, li:not(:has(> p)), dt, dd:not(:has(> p)), tr, figcaption",
    "title": ".admonition-title, summary",
    "exercise": ".admonition.exercise",
    "solution": ".admonition.exercise details.solution",
    "question": ".admonition.quiz",
}
# Markdown copies these characters from the source as they are.
OPENING = re.compile(r"\w[\w ,]{0,30}")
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
        text = block.text.lstrip()
        if block.closest(".footnote"):  # these were moved to the end
            self.position = 0
        token = TOKEN.search(text)
        part = self.page.part(token[0]) if token else None
        opening = OPENING.search(text, 0, token.start() if token else len(text))
        end = self._start(part.line + 1) if part else self.position + LOOK_AHEAD
        if block.matches(".admonition, .solution"):
            found = self.page.source.find(
                "???" if block.tag == "details" else "!!!", self.position, end
            )
        elif block.matches(".admonition > .admonition-title, .solution > summary"):
            found = self.position
        else:
            found = (
                self.page.source.find(opening[0].rstrip(), self.position, end) if opening else -1
            )
        if found >= 0:
            self.position = found + 1
        elif part:
            found = self.position = self._start(part.line)
        line = bisect_right(self.starts, found if found >= 0 else self.position)
        if isinstance(part, Cell) and not opening:  # its code is no place to look for prose
            own = [origin.line for origin in part.origins if origin.path == self.page.path]
            self.position = self._start(max([part.line, *own]) + 1)
        return line

    def _start(self, line: int) -> int:
        return self.starts[min(line, len(self.starts)) - 1]


def _source_of(page: Page, token: str) -> str:
    match page.part(token):
        case Value(expression=source) | Cell(code=source):
            return source
        case Formula(tex=tex):
            return TOKEN.sub(lambda inner: _source_of(page, inner[0]), tex)
    return ""
