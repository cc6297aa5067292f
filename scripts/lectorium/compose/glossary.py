"""Links the first use of each glossary term on a page to its meaning."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from turbohtml import Element, Text

from lectorium.compose.positions import mark_blocks
from lectorium.core.document import Place
from lectorium.core.inflection import RULES, stem
from lectorium.core.nodes import line_of_node, mark, of_kind, parse
from lectorium.core.page import RESERVED, Page
from lectorium.core.problems import Problem

# Questions are left alone because a meaning can give the answer away.
LEFT_ALONE = "a, code, pre, script, style, svg, math, th, label, abbr, " + of_kind(
    "section", "title", "question"
)
WORD = re.compile(r"\w+(?:[-’ʼ']\w+)*")


@dataclass
class Glossary:
    url: str  # of its page, from the site's root
    terms: dict[str, list[str]]  # by each of its names in lower case, a term's anchor and meaning
    language: str = "en"

    def uses(self, text: str) -> Iterator[tuple[int, int, list[str]]]:
        """Where each use of a term starts and ends, in any of its forms, and the term."""
        if self.language not in RULES:
            for found in self._pattern.finditer(text):
                if term := self.terms.get(_name(found[1])):
                    yield *found.span(), term
            return
        words, end = list(WORD.finditer(text)), 0
        stems = [stem(word[0], self.language) for word in words]
        for at, word in enumerate(words):
            for name, term in self._by_stem.get(stems[at], []) if word.start() >= end else []:
                if stems[at : at + len(name)] == name:
                    yield word.start(), (end := words[at + len(name) - 1].end()), term
                    break

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        names = sorted(self.terms, key=len, reverse=True)
        choices = "|".join(r"\s+".join(map(re.escape, name.split())) for name in names)
        return re.compile(rf"(?<![\w-])({choices or '(?!)'})s?(?![\w-])", re.IGNORECASE)

    @cached_property
    def _by_stem(self) -> dict[str, list[tuple[list[str], list[str]]]]:
        """By the stem of its first word, each name's stems and its term, the longest first."""
        names = defaultdict(list)
        for name in sorted(self.terms, key=len, reverse=True):
            if stems := [stem(word, self.language) for word in WORD.findall(name)]:
                names[stems[0]].append((stems, self.terms[name]))
        return names


def read_terms(page: Page, html: str) -> tuple[dict[str, list[str]], list[Problem]]:
    """In the glossary's HTML each <h3> is a term, and the paragraph after it the meaning."""
    root = parse(html).remove(".headerlink, .footnote-ref")
    mark_blocks(root, page)
    problems = []
    for heading, paragraph in _entries(root):
        if RESERVED.search(heading.text + paragraph.text):
            cause = "a term and its meaning cannot hold a value, a formula or a citation"
            advice = "A tooltip is plain text. Move it to a second paragraph."
            problems.append(Problem(page.path, line_of_node(heading), cause, advice))
            heading.extract()
    return terms_in(root), problems


def terms_in(root: Element) -> dict[str, list[str]]:
    return {
        name: [heading.attr("id") or "", " ".join(paragraph.text.split())]
        for heading, paragraph in _entries(root)
        # "Mean absolute error (MAE)" names the term twice.
        for name in filter(None, map(_name, re.split(r"[(),]", heading.text)))
    }


def _entries(root: Element) -> list[tuple[Element, Element]]:
    return list(zip(root.select("h3:has(+ p)"), root.select("h3 + p"), strict=True))


def link_terms(root: Element, glossary: Glossary, place: Place, linked: set[str]) -> None:
    """Passes over the terms whose anchors are in `linked`, and adds to it."""
    for text in [node for node in root.descendants if isinstance(node, Text)]:
        if len(text.data) < 2 or text.closest(LEFT_ALONE):
            continue
        words, done = text.data, 0
        for start, end, (anchor, meaning) in glossary.uses(words):
            if not anchor or anchor in linked:
                continue
            linked.add(anchor)
            address = f"{place.address_of(glossary.url)}#{anchor}"
            attributes = {"class": "lx-term", "href": address, "title": meaning}
            link = mark(Element("a", attributes, [Text(words[start:end])]), "term", anchor=anchor)
            text.insert_before(Text(words[done:start]), link)
            done = end
        text.data = words[done:]


def _name(text: str) -> str:
    return " ".join(text.lower().split())
