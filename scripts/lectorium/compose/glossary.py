"""Links the first use of each glossary term on a page to its meaning."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple
from xml.etree.ElementTree import Element

from markdown.treeprocessors import Treeprocessor

from lectorium.core.problems import Problem

ENTRY = re.compile(r"^### +(.+?) *\n+((?:[^#\n].*\n?)+)", re.MULTILINE)
# Questions are left alone because a meaning can give the answer away.
LEFT_ALONE = re.compile(
    r"(?:a|code|pre|h\d|summary|th|label|abbr)\b|.*\b(?:quiz|admonition-title)\b"
)


class Term(NamedTuple):
    anchor: str
    meaning: str


class Glossary:
    """In the glossary's page each `###` heading is a term, and its first paragraph the meaning."""

    def __init__(self, source: str, slugify: Callable[[str], str]) -> None:
        self.terms: dict[str, Term] = {}
        for heading, paragraph in ENTRY.findall(source):
            meaning = re.sub(r"\[([^\]]*)\]\([^)]*\)|[*`]", r"\1", " ".join(paragraph.split()))
            meaning = meaning.replace("{{", "")  # reported for the glossary, not for each page
            # "Mean absolute error (MAE)" names the term twice.
            for name in filter(None, (name.strip() for name in re.split(r"[(),]", heading))):
                self.terms[name.lower()] = Term(slugify(heading), meaning)

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        names = sorted(self.terms, key=len, reverse=True)
        choices = "|".join(r"\s+".join(map(re.escape, name.split())) for name in names)
        return re.compile(rf"(?<![\w\x02-])({choices or '(?!)'})s?(?![\w-])", re.IGNORECASE)


def unfit_meanings(path: str, source: str) -> Iterator[Problem]:
    for entry in ENTRY.finditer(source):
        if re.search(r"\{\{|\$\S[^$]*\$", entry[0]):
            cause = "a term and its meaning cannot hold a value or a formula"
            advice = "A tooltip is plain text. Move it to a second paragraph."
            yield Problem(path, source.count("\n", 0, entry.start()) + 1, cause, advice)


class TermLinks(Treeprocessor):
    def __init__(self, glossary: Glossary, address: str) -> None:
        self.glossary = glossary
        self.address = address
        self.linked: set[Term] = set()

    def run(self, root: Element) -> None:
        if LEFT_ALONE.match(f"{root.tag} {root.get('class', '')}"):
            return
        root.text, children = self._split(root.text)
        for child in root:
            self.run(child)
            child.tail, links = self._split(child.tail)
            children += [child, *links]
        root[:] = children

    def _split(self, text: str | None) -> tuple[str | None, list[Element]]:
        """The text before the first link, and the links, each with the text that follows it."""
        links: list[Element] = []
        head, start = text, 0
        for found in self.glossary.pattern.finditer(text or ""):
            term = self.glossary.terms.get(" ".join(found[1].lower().split()))
            if term is None or term in self.linked:
                continue
            self.linked.add(term)
            before = found.string[start : found.start()]
            if links:
                links[-1].tail = before
            else:
                head = before
            address = f"{self.address}#{term.anchor}"
            links.append(Element("a", {"class": "lx-term", "href": address, "title": term.meaning}))
            links[-1].text, links[-1].tail = found[0], found.string[found.end() :]
            start = found.end()
        return head, links
