"""Finds what Markdown would publish otherwise than its author meant.

It looks at the converted skeleton, so it also catches where Markdown saw a page's structure
differently from the reader.
"""

import re
from collections.abc import Iterator
from copy import deepcopy

from turbohtml import Element

from lectorium.core.page import TOKEN, Literal, Page
from lectorium.core.problems import Problem, line_of

CODE = "code, pre, script, style"
NESTING = "Check the indentation and the backticks around it: nest by four spaces."
LEFT_AS_TEXT = [
    (re.compile(r"\{\{ [^\n]{0,30}|```+ *\w+ run"), NESTING),
    (re.compile(r"8<(?=--|–)"), "A snippet belongs inside a ```python run cell."),
    (re.compile(r"<!(?=--|–)"), "Start a comment of several paragraphs on a new line."),
    (re.compile(r"\[\^[\w-]+\]"), "Define the footnote, as in [^name]: Its text."),
    (
        re.compile(r"(?<![\w\]])\[[^\[\]\n]+\]\[[^\W\d][^\[\]\n]*\]"),
        "Define the link, as in [name]: address, or write [text](address).",
    ),
]
TEXT_ATTRIBUTE = re.compile(r"alt|title|aria-.+|data-.+")


def audit(page: Page, root: Element) -> Iterator[Problem]:
    def problem(token: str, cause: str, advice: str) -> Problem:
        return Problem(page.path, page.part(token).line, cause, advice)

    for token in TOKEN.findall("".join(code.text for code in root.select(CODE))):
        if not isinstance(page.part(token), Literal):
            yield problem(token, "Markdown reads this as code", NESTING)

    prose = "\n".join(deepcopy(root).remove(CODE).strings)
    for syntax, advice in LEFT_AS_TEXT:
        # What the source does not have as such was escaped on purpose.
        for text in syntax.findall(prose):
            if text[:4] in page.skeleton if text[0] == "{" else text in page.source:
                cause = f"`{text}` would be published as text"
                yield Problem(page.path, line_of(page.source, text), cause, advice)
                break

    for node, name in attributes_with_tokens(root):
        for token in (
            [] if TEXT_ATTRIBUTE.fullmatch(name) else TOKEN.findall(f"{name}{node.attr(name)}")
        ):
            advice = 'Inside a tag, a value can only be in alt="…" or title="…".'
            yield problem(token, "a value cannot be part of an address or a script", advice)


def attributes_with_tokens(root: Element) -> list[tuple[Element, str]]:
    return [
        (node, name)
        for node in root.iter_elements()
        for name in node.attrs
        if not name.startswith("lx-") and TOKEN.search(f"{name}{node.attr(name)}")
    ]
