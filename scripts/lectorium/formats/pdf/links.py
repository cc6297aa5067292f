"""Links and footnotes. An outside link's address is printed in a footnote."""

import string
from collections.abc import Callable
from posixpath import splitext
from urllib.parse import quote, unquote

from turbohtml import Element

from lectorium.core.nodes import elements, parse
from lectorium.formats.pdf.converter import Converter
from lectorium.formats.pdf.markup import call, content, verbatim

# Typst can put no footnote in a footnote, and would repeat one from a heading in the bookmarks.
NO_FOOTNOTES = "div.footnote, h1, h2, h3, h4, h5, h6"


def link(page: Converter, element: Element) -> str:
    body, href = page.inside(element), element.attr("href")
    if not href:
        return body
    target, edition = element.attr("lx-target"), page.edition
    address = edition.online(page.document, href)
    if target is None:
        return _outside(page, element, body, address or href)
    if splitext(target)[1] not in ("", ".html"):
        return _outside(page, element, body, address) if address else body
    target = target if target.endswith(".html") else f"{target}/index.html"
    place = f"{target}#{element.attr('lx-anchor')}"
    if target == page.document.place.file:
        return call("here-link", place, content(body))
    return call("page-link", place, f"{target}#", address, content(body))


def term(page: Converter, element: Element) -> str:
    """A glossary's term, with its place for the book's index."""
    return call("indexed", element.attr("lx-anchor")) + page.inside(element)


def references(page: Converter, element: Element) -> str:
    entries = (page.anchor(entry) + page.inside(entry) for entry in elements(element))
    return "".join(call("cited-work", content(entry)) for entry in entries)


def download(page: Converter, element: Element) -> str:
    """A file that a cell published: its link, then its caption."""
    file = elements(element)[0]
    caption = page.nodes(child for child in element.children if child != file)
    return call("download", content(page.node(file)), content(caption))


def _outside(page: Converter, element: Element, body: str, address: str) -> str:
    markup = call("link", address, content(body))
    shown = unquote(address).removeprefix("mailto:")
    if element.text.strip().rstrip("/") in (
        shown.rstrip("/"),
        shown.partition("//")[2].rstrip("/"),
    ):
        return markup
    return markup + _note(page, element, address, lambda: printed_address(address))


def printed_address(address: str) -> str:
    """A link that shows its address as it can be typed from paper."""
    typed = quote(address.removeprefix("mailto:"), safe=string.punctuation)
    return call("address", address, content(verbatim(typed)))


def footnote_mark(page: Converter, element: Element) -> str:
    name = (element.attr("href") or "").removeprefix("#")
    note = next((note for note in _notes(page.root) if note.attr("id") == name), None)
    if note is None:
        return page.inside(element)
    if element.closest("div.footnote"):  # its text stands here, and must not lead back to itself
        note = parse(note.inner_html).strip_tags(".footnote-ref")
    return _note(page, element, name, lambda: _text_of(page, note))


def superscript(page: Converter, element: Element) -> str:
    body = page.inside(element)
    return body if element.select_one(".footnote-ref") else call("super", content(body))


def footnote_list(page: Converter, element: Element) -> str:
    """Only the notes that nothing refers to: the others are at the foot of their pages."""
    used = {mark.attr("href") for mark in page.root.select("a.footnote-ref")}
    unused = (note for note in _notes(page.root) if f"#{note.attr('id')}" not in used)
    return "".join(call("small-print", content(page.inside(note))) for note in unused)


def _notes(root: Element) -> list[Element]:
    return root.select("div.footnote > ol > li")


def _text_of(page: Converter, note: Element) -> str:
    """The first paragraph has to run on from the note's number."""
    blocks = elements(note)
    if not blocks or blocks[0].tag != "p":
        return page.inside(note)
    return page.inside(blocks[0]) + page.nodes(blocks[1:])


def _note(page: Converter, mark: Element, name: str, text: Callable[[], str]) -> str:
    if mark.closest(NO_FOOTNOTES):
        return f" {verbatim('(')}{text()}{verbatim(')')}"
    if name in page.notes:
        return call("note-again", page.notes[name])
    page.notes[name] = page.new_label()
    return call("note", page.notes[name], content(text()))
