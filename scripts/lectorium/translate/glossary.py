"""Puts a translated glossary in the order of its language's alphabet."""

from dataclasses import replace
from itertools import groupby

from turbohtml import Element, Node, Text

from lectorium.core.document import Document
from lectorium.core.locale import Locale
from lectorium.core.nodes import localise, mark, parse


def in_order(document: Document, locale: Locale) -> Document:
    """Sorts the entries within each section. Sections that are mere letters are made anew."""
    root = parse(document.html)
    sections = root.select(":scope > h2")
    by_letter = bool(sections) and all(len(_name(section, locale)) == 1 for section in sections)
    for section in sections if by_letter else []:
        section.extract()
    entries = {heading: _entry(heading) for heading in root.select(":scope > h3")}
    headings: list[dict[str, object]] = []
    within = {heading: heading.xpath("count(preceding::h2)") for heading in entries}
    for _, group in groupby(entries, within.get):
        alphabetical = list(group)
        alphabetical[0].insert_before(end := Text(""))
        alphabetical.sort(key=lambda heading: locale.sort_key(_name(heading, locale)))
        for letter, alike in groupby(
            alphabetical, lambda heading: _name(heading, locale)[:1].upper()
        ):
            if by_letter:
                anchor = f"letter-{len(headings) + 1}"
                end.insert_before(mark(Element("h2", {"id": anchor}, [Text(letter)]), "section"))
                headings.append({"level": 2, "id": anchor, "name": letter, "children": []})
            end.insert_before(*(node for heading in alike for node in entries[heading]))
    top = [{**one, "children": headings} for one in document.headings if one["level"] == 1]
    return replace(
        document, html=root.inner_html, headings=top or headings if by_letter else document.headings
    )


def _name(heading: Element, locale: Locale) -> str:
    return localise(parse(heading.inner_html).remove("[lx-only], small"), locale).text.strip()


def _entry(heading: Element) -> list[Node]:
    nodes: list[Node] = [heading]
    for node in heading.next_siblings:
        if isinstance(node, Element) and node.matches("h1, h2, h3, .footnote"):
            break
        nodes.append(node)
    return nodes
