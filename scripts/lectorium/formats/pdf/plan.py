"""Which PDFs a course has. Every build asks, so nothing heavy is imported until one is made."""

from collections.abc import Iterator, Sequence
from functools import partial
from threading import Lock
from typing import TYPE_CHECKING

from lectorium.core.document import Document
from lectorium.core.edition import Edition, OutputFile
from lectorium.core.problems import Problem

if TYPE_CHECKING:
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
    printed = [document for document in edition.documents if document.metadata.get("handout", True)]
    for document in printed:
        yield file(f"{document.place.stem}.pdf", gettext("Handout"), "handout", [document])
        if document.has_solutions:
            yield file(f"{document.place.stem}-key.pdf", gettext("Answer key"), "key", [document])
    if chapters := [document for document in printed if document.metadata.get("book", True)]:
        yield file("book.pdf", gettext("Whole course"), "book", chapters)
