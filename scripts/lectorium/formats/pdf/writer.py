"""Puts pages together as a handout, a key or the book, and has Typst set them."""

import json
from collections import defaultdict
from collections.abc import Sequence
from importlib.resources import files
from threading import Lock
from typing import Literal

import typst

from lectorium.core.document import Document
from lectorium.core.edition import Edition
from lectorium.core.page import is_notebook
from lectorium.core.problems import Problem
from lectorium.formats.pdf.book import book_body
from lectorium.formats.pdf.compiler import Typeset, typeset
from lectorium.formats.pdf.converter import TypstPage
from lectorium.formats.pdf.fonts import FAMILIES, missing_characters, spelled_out
from lectorium.formats.pdf.labels import template_labels
from lectorium.formats.pdf.links import printed_address
from lectorium.formats.pdf.markup import Value, call, content, verbatim
from lectorium.formats.pdf.rules import convert

TEMPLATES = ("settings.typ", "formulas.typ", "blocks.typ", "exercises.typ", "pages.typ", "book.typ")
IMPORTS = "".join(f'#import "{name}": *\n' for name in TEMPLATES)
NEARLY_EMPTY = 0.2  # the share of its height at which the text of such a last page ends
Kind = Literal["handout", "key", "book"]


class PdfWriter:
    """Converts each page once, however many PDFs it goes into and from whichever thread."""

    def __init__(self, edition: Edition) -> None:
        self.edition = edition
        self._pages: dict[str, TypstPage] = {}
        self._locks: defaultdict[str, Lock] = defaultdict(Lock)
        self._templates = {name: (files(__package__) / name).read_bytes() for name in TEMPLATES}

    def pdf(self, kind: Kind, documents: Sequence[Document]) -> tuple[bytes, list[Problem]]:
        """The PDF, and warnings of what it could not show as the web page does."""
        pages, course = [self._page(document) for document in documents], self.edition.settings
        warnings = [warning for page in pages for warning in page.warnings]
        titles = [course.title, course.description, course.author]
        titles += [title for document in documents for title in document.sections]
        if cause := missing_characters("".join(titles)):
            warnings.append(Problem(course.file, 1, cause, "Use others in the course's titles."))
        try:
            result = self._typeset(kind, documents, pages)
        except typst.TypstError as error:
            note = self.edition.locale.gettext("This could not be printed. See the web page.")
            empty = TypstPage(verbatim(pages[0].name), pages[0].name, verbatim(note))
            result = self._typeset("handout", documents[:1], [empty])._replace(
                warnings=[str(error)]
            )
        path = course.file if kind == "book" else documents[0].path
        advice = "Simplify what is named here, or say `handout: false` in the front matter."
        for message in result.warnings:
            warnings.append(Problem(path, 1, f"the {kind} is not set in full: {message}", advice))
        return result.pdf, warnings

    def _page(self, document: Document) -> TypstPage:
        with self._locks[document.path]:
            if document.path not in self._pages:
                self._pages[document.path] = convert(document, self.edition)
        return self._pages[document.path]

    def _typeset(
        self, kind: Kind, documents: Sequence[Document], pages: list[TypstPage]
    ) -> Typeset:
        if kind == "book":
            description = spelled_out(self.edition.settings.description)
            body = content(book_body(self.edition, documents, pages))
            markup = call("book", description, self._address(), body)
        else:
            markup = self._handout(kind, documents[0], pages[0])
        project = {"main.typ": (IMPORTS + markup).encode(), **self._templates}
        project |= {name: picture for page in pages for name, picture in page.pictures.items()}

        def attempt(tight: bool) -> Typeset:
            settings = json.dumps(
                template_settings(self.edition, kind, documents[0]) | {"tight": tight}
            )
            return typeset(project | {"settings.json": settings.encode()}, kind != "book")

        result = attempt(tight=False)
        # Narrower margins may save a sheet that would hold only a few lines.
        for end in result.facts:
            if end["page"] > 1 and end["share"] < NEARLY_EMPTY:
                tighter = attempt(tight=True)
                return tighter if tighter.facts[0]["page"] < end["page"] else result
        return result

    def _address(self, document: Document | None = None) -> Value:
        url = self.edition.online(document)
        return content(printed_address(url)) if url else None

    def _handout(self, kind: Kind, document: Document, page: TypstPage) -> str:
        body = page.key if kind == "key" else page.body
        return call(
            "handout",
            page.name,
            content(page.title),
            [spelled_out(section) for section in document.sections],
            self._address(document),
            kind == "handout" and page.is_worksheet and not is_notebook(document.path),
            content(call("anchor", f"{document.place.file}#") + body),
        )


def template_settings(edition: Edition, kind: str, first: Document) -> dict[str, object]:
    course, locale = edition.settings, edition.locale
    language = locale.language.replace("_", "-").partition("-")[0].lower()
    return {
        "kind": kind,
        "compact": kind == "handout" and first.metadata.get("handout") == "compact",
        "course": spelled_out(course.title),
        "author": spelled_out(course.author),
        "language": language if len(language) in (2, 3) else "en",
        "paper": "us-letter" if course.paper == "letter" else "a4",
        "families": FAMILIES,
        "labels": template_labels(locale),
    }
