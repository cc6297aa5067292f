"""Tells a deck of slides from an ordinary page that happens to be called slides.md."""

import posixpath
import re
from collections.abc import Container
from typing import NamedTuple

from lectorium.core.page import Page
from lectorium.core.problems import Problem
from lectorium.read.front_matter import metadata, split_front_matter
from lectorium.read.text import numbered

DECK_NAME = "slides.md"
LECTURE_NAMES = ("index.md", "index.ipynb", "index.py", "README.md")
ONLY_IN_DECKS = re.compile(r"(?m)^(?:(?:!!!|\?\?\?\+?) *[Nn]otes\b|!\[\]\([^)#]*#)")
FENCED = re.compile(r"(?ms)^( *(```+|~~~+)[^\n]*)$.*?(?:^ *\2 *$|\Z)")
CELL = re.compile(r"(?m)^[ >]*(?:```|~~~)+ *\w+ run\b")


class Role(NamedTuple):
    is_deck: bool = False
    lecture: str = ""  # the path of a deck's, if it has one
    doubt: Problem | None = None  # a warning for a page that may have been meant as a deck


def role_of(path: str, content: bytes, pages: Container[str], is_listed: bool) -> Role:
    """`is_listed` says that the author put the file in the navigation."""
    folder, name = posixpath.split(path)
    if name != DECK_NAME:
        return Role()
    beside = (posixpath.join(folder, name) for name in LECTURE_NAMES)
    lecture = next((other for other in beside if other in pages), "")
    page = Page(path)
    text = "\n".join(content.decode("utf-8-sig", "replace").splitlines())
    split_front_matter(page, numbered(text))
    stated = metadata(page.front_matter).get("deck")
    if stated is False:
        return Role()
    text = FENCED.sub(r"\1", text)  # an example of a deck does not make one
    if stated or ONLY_IN_DECKS.search(text):
        return Role(True, lecture)
    reasons = {
        "has no lecture beside it": not lecture,
        "has no `##` heading": not re.search(r"(?m)^##[^#]", text),
        "has cells of its own": CELL.search(text),
        "is listed in the navigation": is_listed and "{{" not in text,
    }
    if reason := next((reason for reason, holds in reasons.items() if holds), None):
        cause = f"this file {reason}, so it is published as a page and not as slides"
        advice = "Say `deck: true` or `deck: false` in its front matter."
        return Role(doubt=Problem(path, 1, cause, advice))
    return Role(True, lecture)
