"""The book's markup: its chapters, their solutions and the index."""

from collections.abc import Sequence

from lectorium.core.document import Document
from lectorium.core.edition import Edition
from lectorium.core.nodes import of_kind
from lectorium.formats.pdf.converter import TypstPage
from lectorium.formats.pdf.fonts import spelled_out
from lectorium.formats.pdf.markup import Value, call, content


def book_body(edition: Edition, documents: Sequence[Document], pages: Sequence[TypstPage]) -> str:
    chapters, solutions = [], []
    previous: tuple[str, ...] = ()
    for document, page in zip(documents, pages, strict=True):
        sections: list[Value] = [
            [spelled_out(title), document.sections[:depth] != previous[:depth]]  # starts here?
            for depth, title in enumerate(document.sections, 1)
        ]
        previous = document.sections
        is_compact = document.metadata.get("handout") == "compact"
        place, title, body = f"{document.place.file}#", content(page.title), content(page.body)
        chapters.append(call("chapter", place, page.name, title, sections, is_compact, body))
        if page.solutions:
            solutions.append(call("solutions-of", page.name, content("".join(page.solutions))))
    appendix = call("appendix", content("".join(solutions))) if solutions else ""
    entries = _index_entries(edition)
    return "".join(chapters) + appendix + (call("index", entries) if entries else "")


def _index_entries(edition: Edition) -> list[Value]:
    """Each term of the glossary, its anchor, and the places to which its entry links."""
    path = edition.settings.path_of(edition.settings.glossary)
    entries: list[tuple[str, str, list[Value]]] = []
    for glossary in (document for document in edition.documents if document.path == path):
        for node in glossary.tree(edition.locale).select(f"h3[id], h3 ~ * {of_kind('link')}"):
            target = node.attr("lx-target")
            if node.tag == "h3":
                entries.append((spelled_out(node.text), node.attr("id") or "", []))
            elif target and target != glossary.place.file:
                entries[-1][2].append(f"{target}#{node.attr('lx-anchor')}")
    return [
        list(entry)
        for entry in sorted(entries, key=lambda entry: edition.locale.sort_key(entry[0]))
    ]
