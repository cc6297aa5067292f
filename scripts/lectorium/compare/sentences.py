"""The words around a result, so that a change can be shown where a reader meets it."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from html import unescape

from lectorium.compose.numbering import Number
from lectorium.core.page import CELL_END, CELL_START, TOKEN, Cell, Claim, Formula, Page, Value
from lectorium.core.page import Literal as LiteralText

CAPTION = re.compile(f"{CELL_START}(.)([^{CELL_END}]*){CELL_END}")
# A blank line, a table's row, a list's item, or a heading or a block's title with its line's end.
BLOCK = re.compile(r"\n[ >]*\n|\n(?=[ >]*(?:\||[-*+] |\d+[.)] ))|^[ >]*((?:#|!!!|\?\?\?).*)", re.M)
REFERENCE = re.compile(r"\[\]\(#([^()]+)\)")
SENTENCE_END = re.compile(r"(?<=[.!?]) (?![a-zа-яіїєґ\d])")
MARKUP = re.compile(
    r"(?m:^[ >]*(?:#+ |[-*+] (?:\[[ x]\] )?|(?:!!!|\?\?\?)\+? \w+|\| )?)|`| \|(?m:$)"
    r"|(?<!\w)\*+(?=\S)|(?<=\S)\*+(?!\w)|!?\[(?=[^\[\]]+\]\()|(?<!\[)\]\([^()]*\)"
)


class Wording:
    def __init__(self, page: Page, steps: list[str], numbers: Iterable[Number]) -> None:
        """The steps are the tokens of the page's results, in their order."""
        self.page = page
        self.references = {number.anchor: str(number) for number in numbers}
        self.positions = {token: position for position, token in enumerate(steps)}
        self.sentences: dict[str, str] = {}
        self._values: dict[str, list[tuple[int, str]]] = {}  # by expression: lines and tokens
        for token, part in page.tokens():
            if isinstance(part, Value):
                code = " ".join(part.expression.split())
                self._values.setdefault(code, []).append((part.line, token))
        prose = CAPTION.sub(self._take_caption, page.skeleton)
        for block in filter(None, BLOCK.split(prose)):
            for sentence in map(self._expanded, SENTENCE_END.split(_plain(block))):
                self.sentences |= dict.fromkeys(TOKEN.findall(sentence), sentence)

    def around(self, token: str) -> list[str | int]:
        """Text, and for each value in it, its position among the page's results."""
        part = self.page.part(token)
        text = (
            self._paragraph(part) if isinstance(part, Claim) else self.sentences.get(token, token)
        )
        pieces = re.split(f"({TOKEN.pattern})", text)
        return [self.positions.get(piece, piece) for piece in pieces if piece]

    def _paragraph(self, claim: Claim) -> str:
        """A claim keeps its paragraph as it was typed, so its values must be found again."""

        def token_for(typed: re.Match[str]) -> str:
            ends = [mark.start() for mark in re.finditer("[:!]|$", typed[1])]
            for same in filter(None, (self._values.get(typed[1][:end].strip()) for end in ends)):
                at = bisect_left(same, (claim.line, ""))
                nearest = same[max(at - 1, 0) : at + 1]
                return min(nearest, key=lambda value: abs(value[0] - claim.line))[1]
            return typed[0]

        return self._expanded(_plain(re.sub(r"\{\{ (.*?) \}\}", token_for, claim.paragraph)))

    def _take_caption(self, found: re.Match[str]) -> str:
        cell = self.page.part(found[1])
        assert isinstance(cell, Cell)
        self.sentences[found[1]] = self._expanded(_plain(found[2] or cell.alt))
        return f"\n\n{found[2]}\n\n{cell.alt}\n\n"

    def _expanded(self, text: str) -> str:
        """The text with no tokens left but those of computed values."""

        def words(token: re.Match[str]) -> str:
            match self.page.part(token[0]):
                case Value(constant=constant):
                    return token[0] if constant is None else constant
                case Formula(tex=tex):
                    return f"${' '.join(self._expanded(tex).split())}$"
                case LiteralText(text=literal):
                    return literal
            return ""

        text = REFERENCE.sub(lambda found: self.references.get(found[1], found[0]), text)
        return TOKEN.sub(words, text)


def _plain(markdown: str) -> str:
    return " ".join(unescape(MARKUP.sub("", markdown)).split())
