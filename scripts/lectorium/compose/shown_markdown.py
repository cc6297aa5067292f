"""Markdown that a cell shows, as with `display(Markdown(...))`, with its formulas typeset."""

import re
from collections.abc import Callable

from markdown import Markdown
from markdown.inlinepatterns import InlineProcessor

from lectorium.core.page import DISPLAY_FORMULA, INLINE_FORMULA

AFTER_CODE_BEFORE_ESCAPES = 185


class _Formulas(InlineProcessor):
    def __init__(self, markdown: Markdown, html_of: Callable[[str, bool], str]) -> None:
        super().__init__(
            rf"(?<!\\)(?:{DISPLAY_FORMULA.pattern}|{INLINE_FORMULA.pattern})", markdown
        )
        self.html_of = html_of

    def handleMatch(self, found: re.Match[str], data: str) -> tuple[str, int, int]:  # type: ignore[override]
        html = self.html_of(found[1] or found[2], bool(found[1]))
        return self.md.htmlStash.store(html), *found.span()


def markdown_html(text: str, formula_html: Callable[[str, bool], str]) -> str:
    """`formula_html` is given the LaTeX and whether it stands on a line of its own."""
    markdown = Markdown(extensions=["tables"])
    markdown.ESCAPED_CHARS.append("$")
    formulas = _Formulas(markdown, formula_html)
    markdown.inlinePatterns.register(formulas, "formulas", AFTER_CODE_BEFORE_ESCAPES)
    return markdown.convert(text)
