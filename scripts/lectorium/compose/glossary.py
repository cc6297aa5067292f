"""Links the first use of each glossary term on a page to its meaning."""

import re
from dataclasses import dataclass
from functools import cached_property

from turbohtml import Element, Text

from lectorium.compose.positions import mark_blocks
from lectorium.core.document import Place
from lectorium.core.nodes import line_of_node, mark, of_kind, parse
from lectorium.core.page import RESERVED, Page
from lectorium.core.problems import Problem

# Questions are left alone because a meaning can give the answer away.
LEFT_ALONE = "a, code, pre, script, style, svg, math, th, label, abbr, " + of_kind(
    "section", "title", "question"
)


@dataclass
class Glossary:
    url: str  # of its page, from the site's root
    terms: dict[str, list[str]]  # by each of its names in lower case, a term's anchor and meaning

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        names = sorted(self.terms, key=len, reverse=True)
        choices = "|".join(r"\s+".join(map(re.escape, name.split())) for name in names)
        return re.compile(rf"(?<![\w-])({choices or '(?!)'})s?(?![\w-])", re.IGNORECASE)


def read_terms(page: Page, html: str) -> tuple[dict[str, list[str]], list[Problem]]:
    """In the glossary's HTML each <h3> is a term, and the paragraph after it the meaning."""
    root = parse(html).remove(".headerlink, .footnote-ref")
    mark_blocks(root, page)
    terms, problems = {}, []
    for heading, paragraph in zip(root.select("h3:has(+ p)"), root.select("h3 + p"), strict=True):
        if RESERVED.search(heading.text + paragraph.text):
            cause = "a term and its meaning cannot hold a value, a formula or a citation"
            advice = "A tooltip is plain text. Move it to a second paragraph."
            problems.append(Problem(page.path, line_of_node(heading), cause, advice))
            continue
        # "Mean absolute error (MAE)" names the term twice.
        for name in filter(None, map(_name, re.split(r"[(),]", heading.text))):
            terms[name] = [heading.attr("id") or "", " ".join(paragraph.text.split())]
    return terms, problems


def link_terms(root: Element, glossary: Glossary, place: Place) -> None:
    linked: set[str] = set()
    for text in [node for node in root.descendants if isinstance(node, Text)]:
        if len(text.data) < 2 or text.closest(LEFT_ALONE):
            continue
        words, start = text.data, 0
        for found in glossary.pattern.finditer(words):
            anchor, meaning = glossary.terms.get(_name(found[1]), ("", ""))
            if not anchor or anchor in linked:
                continue
            linked.add(anchor)
            address = f"{place.address_of(glossary.url)}#{anchor}"
            attributes = {"class": "lx-term", "href": address, "title": meaning}
            link = mark(Element("a", attributes, [Text(found[0])]), "term")
            text.insert_before(Text(words[start : found.start()]), link)
            start = found.end()
        text.data = words[start:]


def _name(text: str) -> str:
    return " ".join(text.lower().split())
