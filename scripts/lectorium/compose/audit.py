"""Finds what Markdown would publish otherwise than its author meant.

It looks at the converted skeleton, so it also catches where Markdown saw a page's structure
differently from the reader.
"""

import re
from collections.abc import Iterator
from html import unescape

from lectorium.compose.links import anchors_in
from lectorium.compose.markup import CODE
from lectorium.compose.numbering import Number
from lectorium.core.page import TOKEN, Literal, Page
from lectorium.core.problems import Problem, line_of

NESTING = "Check the indentation and the backticks around it: nest by four spaces."
LEFT_AS_TEXT = [
    (re.compile(r"\{\{ [^\n<]{0,30}|```+ *\w+ run"), NESTING),
    (re.compile(r"8&lt;(?=--|&ndash;)"), "A snippet belongs inside a ```python run cell."),
    (re.compile(r"&lt;!(?=--|&ndash;)"), "Start a comment of several paragraphs on a new line."),
    (re.compile(r"\[\^[\w-]+\]"), "Define the footnote, as in [^name]: Its text."),
    (
        re.compile(r"(?<![\w\]])\[[^\[\]<>]+\]\[[^\W\d][^\[\]<>]*\]"),
        "Define the link, as in [name]: address, or write [text](address).",
    ),
]
TAG_WITH_TOKEN = re.compile(rf"<[^<>]*{TOKEN.pattern}[^<>]*>")
TEXT_ATTRIBUTE = re.compile(r"""\s(?:alt|title|aria-[\w-]+|data-[\w-]+)=(?:"[^"]*"|'[^']*')""")


def audit(page: Page, skeleton: str, numbers: dict[str, Number]) -> Iterator[Problem]:
    def problem(token: str, cause: str, advice: str) -> Problem:
        return Problem(page.path, page.part(token).line, cause, advice)

    for token in TOKEN.findall("".join(code[0] for code in CODE.finditer(skeleton))):
        if not isinstance(page.part(token), Literal):
            yield problem(token, "Markdown reads this as code", NESTING)

    prose = CODE.sub("", skeleton)
    for syntax, advice in LEFT_AS_TEXT:
        # What the source does not have as such was escaped on purpose.
        texts = (unescape(found) for found in syntax.findall(prose))
        for text in [text for text in texts if text[0] != "[" or text in page.source][:1]:
            cause = f"`{text}` would be published as text"
            yield Problem(page.path, line_of(page.source, text), cause, advice)

    for tag in TAG_WITH_TOKEN.findall(prose):
        for token in TOKEN.findall(TEXT_ATTRIBUTE.sub("", tag)):
            advice = 'Inside a tag, a value can only be in alt="…" or title="…".'
            yield problem(token, "a value cannot be part of an address or a script", advice)

    taken = set(anchors_in(skeleton))
    for token, number in numbers.items():
        if number.anchor in taken:
            cause = f"the id `{number.anchor}` is already used on this page"
            yield problem(token, cause, "Choose another; headings have ids too.")
        taken.update(filter(None, [number.anchor]))
