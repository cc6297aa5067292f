"""Markdown and LaTeX that a cell shows, as with `display(Markdown(...))`."""

import re
from collections.abc import Callable
from html import escape

from markdown import Markdown
from markdown.inlinepatterns import InlineProcessor

from lectorium.core.page import DISPLAY_FORMULA, INLINE_FORMULA

AFTER_CODE_BEFORE_ESCAPES = 185
FORMULA = re.compile(
    r"(?<!\\)(?:\$\$(.+?)\$\$|\\\[(.+?)\\\]|\$(?P<inline>(?:\\.|[^$\\])+)\$|\\\((?P<bracketed>.+?)\\\)"
    r"|(\\begin\{(?P<environment>[\w*]+)\}.*?\\end\{(?P=environment)\}))",
    re.DOTALL,
)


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
    markdown = Markdown(extensions=["tables", "fenced_code"])
    markdown.ESCAPED_CHARS.append("$")
    formulas = _Formulas(markdown, formula_html)
    markdown.inlinePatterns.register(formulas, "formulas", AFTER_CODE_BEFORE_ESCAPES)
    return markdown.convert(text)


def latex_html(text: str, formula_html: Callable[[str, bool], str]) -> str:
    """LaTeX that a cell shows: one formula, or text with formulas in it."""
    text = text.strip()
    formulas = list(FORMULA.finditer(text))
    if not formulas and re.search(r"\\[A-Za-z]", text):  # a formula without its dollars
        return formula_html(text, True)
    if len(formulas) == 1 and formulas[0][0] == text:
        return formula_html(_tex(formulas[0]), True)
    html, start = "", 0
    for formula in formulas:
        is_display = not (formula["inline"] or formula["bracketed"])
        html += _words(text[start : formula.start()]) + formula_html(_tex(formula), is_display)
        start = formula.end()
    return f"<p>{html}{_words(text[start:])}</p>"


def _tex(formula: re.Match[str]) -> str:
    return next(filter(None, formula.groups()))


def _words(text: str) -> str:
    return escape(re.sub(r"\\([$%&#_{}])", r"\1", text))
