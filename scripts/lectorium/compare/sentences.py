"""The words around a result, so that a change can be shown where a reader meets it."""

import re
from bisect import bisect_right

from turbohtml import Element, Text

from lectorium.core.document import Document
from lectorium.core.locale import PLAIN
from lectorium.core.nodes import elements, line_of_node, of_kind
from lectorium.core.page import (
    TOKEN,
    Cell,
    Citation,
    Claim,
    Formula,
    Literal,
    Page,
    Value,
    token_of,
)

SENTENCE_END = re.compile(r"(?<=[.!?]) (?![a-zа-яіїєґ\d])")
BLOCKS = f"figcaption, {of_kind('paragraph', 'section', 'title', 'answer', 'download')}"
FORMULA_START, FORMULA_END = "\x02", "\x03"  # around LaTeX, since a $ may be money


def as_formula(tex: str) -> str:
    return f"{FORMULA_START}{' '.join(tex.split())}{FORMULA_END}"


class Wording:
    def __init__(self, page: Page, document: Document, steps: list[str]) -> None:
        """The steps are the tokens of the page's results, in their order."""
        self.page = page
        self.positions = {token: position for position, token in enumerate(steps)}
        self.sentences: dict[str, str] = {}
        self.labels: dict[str, str] = {}  # of cells: "Figure 3"
        root = document.tree(PLAIN).remove(".lx-label, a[download], [lx-from]")
        for node in root.select(f"{of_kind('value', 'formula')}[lx-part]"):
            node.replace_with(Text(self._expanded(_token(node))))
        for node in root.select(of_kind("cell")):
            cell, figure = page.part(token := _token(node)), node.select_one(of_kind("figure"))
            assert isinstance(cell, Cell)
            caption = node.select_one(f"figcaption, {of_kind('download')}")
            self.labels[token] = figure.attr("lx-name") or "" if figure else ""
            self.sentences[token] = (caption and _text(caption)) or self._expanded(cell.alt)
            self._add(self._expanded(cell.alt))
        blocks = [(block, _text(block)) for block in root.select(BLOCKS)]
        for _, text in blocks:
            self._add(text)
        prose = (block for block in blocks if block[1] and not block[0].closest(of_kind("cell")))
        self.paragraphs = sorted(((line_of_node(b), text) for b, text in prose), key=lambda p: p[0])

    def around(self, token: str) -> list[str | int]:
        """Text, and for each value in it, its position among the page's results."""
        text = self.sentences.get(token, token)
        if isinstance(claim := self.page.part(token), Claim):
            at = bisect_right(self.paragraphs, claim.line, key=lambda paragraph: paragraph[0])
            text = self.paragraphs[at - 1][1] if at else ""
        pieces = re.split(f"({TOKEN.pattern})", text)
        return [self.positions.get(piece, piece) for piece in pieces if piece]

    def _add(self, text: str) -> None:
        for sentence in SENTENCE_END.split(text):
            self.sentences |= dict.fromkeys(TOKEN.findall(sentence), sentence)

    def _expanded(self, text: str) -> str:
        """The text with no tokens left but those of computed values."""

        def words(token: re.Match[str]) -> str:
            match self.page.part(token[0]):
                case Value(constant=constant):
                    return token[0] if constant is None else constant
                case Formula(tex=tex):
                    return as_formula(self._expanded(tex))
                case Citation(works=works):
                    return f"[{'; '.join(f'@{work.key}' for work in works)}]"
                case Literal(text=literal):
                    return literal
            return ""

        return TOKEN.sub(words, text)


def _token(node: Element) -> str:
    return token_of(int(node.attr("lx-part") or ""))


def _text(block: Element) -> str:
    """Without the blocks inside it, such as a list within an item."""
    if block.tag == "tr":
        return " | ".join(" ".join(cell.text.split()) for cell in elements(block))
    own = (n for n in block.children if not (isinstance(n, Element) and n.matches("ul, ol, div")))
    return " ".join("".join(node.text for node in own).split())
