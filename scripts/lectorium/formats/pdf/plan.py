"""Which PDFs a course has. Every build asks, so nothing heavy is imported until one is made."""

from collections.abc import Iterator, Sequence
from functools import partial
from threading import Lock
from typing import TYPE_CHECKING

from lectorium.core.document import Document
from lectorium.core.edition import Edition, OutputFile
from lectorium.core.problems import Problem

if TYPE_CHECKING:
    from lectorium.formats.pdf.slides import Kind as DeckKind
    from lectorium.formats.pdf.writer import Kind, PdfWriter


def output_files(edition: Edition) -> Iterator[OutputFile]:
    writer: PdfWriter | None = None
    setting_up = Lock()

    def make(kind: "Kind", documents: Sequence[Document]) -> tuple[bytes, list[Problem]]:
        nonlocal writer
        with setting_up:
            if writer is None:
                from lectorium.formats.pdf.writer import PdfWriter

                writer = PdfWriter(edition)
        return writer.pdf(kind, documents)

    def file(path: str, label: str, kind: "Kind", documents: Sequence[Document]) -> OutputFile:
        return OutputFile(path, label, documents, partial(make, kind, documents), kind == "book", 1)

    gettext = edition.locale.gettext
    for deck in (document for document in edition.documents if document.is_deck):
        yield from _deck_files(deck, edition)
    pages = (document for document in edition.documents if not document.is_deck)
    printed = [document for document in pages if document.metadata.get("handout", True)]
    for document in printed:
        yield file(f"{document.place.stem}.pdf", gettext("Handout"), "handout", [document])
        if document.has_solutions:
            yield file(f"{document.place.stem}-key.pdf", gettext("Answer key"), "key", [document])
    if chapters := [document for document in printed if document.metadata.get("book", True)]:
        yield file("book.pdf", gettext("Whole course"), "book", chapters)


def _deck_files(deck: Document, edition: Edition) -> Iterator[OutputFile]:
    def file(suffix: str, label: str, kind: "DeckKind") -> OutputFile:
        def make() -> tuple[bytes, list[Problem]]:
            from lectorium.formats.pdf.slides import deck_pdf

            return deck_pdf(kind, deck, edition)

        path = f"{deck.place.stem}{suffix}.pdf"
        return OutputFile(path, label, [deck], make, rank=1, is_check=kind == "slides")

    gettext = edition.locale.gettext
    yield file("", gettext("PDF"), "slides")
    if deck.metadata.get("handout", True):
        yield file("-handout", gettext("Handout"), "slide-handout")
    if deck.metadata.get("print_notes"):
        yield file("-notes", gettext("Speaker’s notes"), "notes")
