"""Puts pages together as a handout, a key or the book, and has Typst set them."""

import json
from collections import defaultdict
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Literal

import typst

from lectorium.core.document import Document
from lectorium.core.edition import Edition
from lectorium.core.problems import CourseError, Problem
from lectorium.formats.pdf.converter import TypstPage, missing_character
from lectorium.formats.pdf.fonts import FAMILIES, fonts, unprintable
from lectorium.formats.pdf.labels import template_labels
from lectorium.formats.pdf.links import readable
from lectorium.formats.pdf.markup import Value, call, content, verbatim
from lectorium.formats.pdf.rules import convert

TEMPLATES = ("settings.typ", "formulas.typ", "blocks.typ", "exercises.typ", "pages.typ")
IMPORTS = "".join(f'#import "{name}": *\n' for name in TEMPLATES)
Kind = Literal["handout", "key", "book"]


class Refused(Exception):
    """Typst made a PDF, but left something out of it."""


class PdfWriter:
    """Converts each page once, however many PDFs it goes into and from whichever thread."""

    def __init__(self, edition: Edition) -> None:
        self.edition = edition
        self._pages: dict[str, TypstPage] = {}
        self._locks: defaultdict[str, Lock] = defaultdict(Lock)
        self._templates = {name: (files(__package__) / name).read_bytes() for name in TEMPLATES}

    def pdf(self, kind: Kind, documents: Sequence[Document]) -> bytes:
        pages = [self._page(document) for document in documents]
        problems = [problem for page in pages for problem in page.problems]
        if problems := problems + self._problems_of_titles(kind, documents):
            raise CourseError(problems + _damaged([c for c in pages if c.problems]))
        if kind == "book":
            markup = self._book(documents, pages)
        else:
            markup = self._handout(kind, documents[0], pages[0])
        project = {
            "main.typ": (IMPORTS + markup).encode(),
            "settings.json": json.dumps(self._settings(kind, documents)).encode(),
            **self._templates,
            **{name: p.content for page in pages for name, p in page.pictures.items()},
        }
        try:
            return _compile(project)
        except (typst.TypstError, Refused) as error:
            path = self.edition.settings.file if kind == "book" else documents[0].path
            advice = "Simplify what is named here, or say `handout: false` in the front matter."
            otherwise = Problem(path, 1, f"the {kind} cannot be set: {error}", advice)
            raise CourseError(_damaged(pages) or [otherwise]) from error

    def _page(self, document: Document) -> TypstPage:
        with self._locks[document.path]:
            if document.path not in self._pages:
                self._pages[document.path] = convert(document, self.edition)
        return self._pages[document.path]

    def _problems_of_titles(self, kind: Kind, documents: Sequence[Document]) -> list[Problem]:
        course = self.edition.settings
        titles = [course.title, *(title for document in documents for title in document.sections)]
        titles += [course.description, course.author] if kind == "book" else []
        advice = "Use another character in the course's name, description, author and navigation."
        return [
            Problem(self.edition.settings.file, 1, missing_character(char)[0], advice)
            for char in unprintable("".join(titles))
        ]

    def _settings(self, kind: Kind, documents: Sequence[Document]) -> dict[str, object]:
        course, locale = self.edition.settings, self.edition.locale
        language = locale.language.replace("_", "-").partition("-")[0].lower()
        return {
            "kind": kind,
            "compact": kind == "handout" and documents[0].metadata.get("handout") == "compact",
            "course": course.title,
            "author": course.author,
            "language": language if len(language) in (2, 3) else "en",
            "paper": "us-letter" if course.paper == "letter" else "a4",
            "families": FAMILIES,
            "labels": template_labels(locale),
        }

    def _address(self, document: Document | None = None) -> Value:
        url = self.edition.online(document)
        return content(call("address", url, content(verbatim(readable(url))))) if url else None

    def _handout(self, kind: Kind, document: Document, page: TypstPage) -> str:
        body = page.key if kind == "key" else page.body
        return call(
            "handout",
            page.name,
            content(page.title),
            list(document.sections),
            self._address(document),
            content(call("anchor", f"{document.place.file}#") + body),
        )

    def _book(self, documents: Sequence[Document], pages: Sequence[TypstPage]) -> str:
        front, back = [], []
        previous: tuple[str, ...] = ()
        for document, page in zip(documents, pages, strict=True):
            sections: list[Value] = [
                [title, document.sections[:depth] != previous[:depth]]  # whether it starts here
                for depth, title in enumerate(document.sections, 1)
            ]
            previous = document.sections
            title, body = content(page.title), content(page.body)
            front.append(
                call("chapter", f"{document.place.file}#", page.name, title, sections, body)
            )
            if page.solutions:
                back.append(call("solutions-of", page.name, content("".join(page.solutions))))
        appendix = call("appendix", content("".join(back))) if back else ""
        body = content("".join(front) + appendix)
        return call("book", self.edition.settings.description, self._address(), body)


def _damaged(pages: Sequence[TypstPage]) -> list[Problem]:
    """Tries each picture alone. Typst would name a line of our markup, of no use to an author."""
    problems = []
    for picture in (picture for page in pages for picture in page.pictures.values()):
        try:
            _compile({"main.typ": b'#image("picture")', "picture": picture.content})
        except (typst.TypstError, Refused):
            problems.append(picture.problem)
    return problems


def _compile(project: dict[str, bytes]) -> bytes:
    """The PDF. Typst warns where it leaves something out, so a warning is an error too."""
    # From memory Typst takes only text, and a folder of their own is all that images can read.
    with TemporaryDirectory() as folder:
        for name, file in project.items():
            Path(folder, name).write_bytes(file)
        main = str(Path(folder, "main.typ"))
        pdf, warnings = typst.compile_with_warnings(main, root=folder, font_paths=fonts())
    # Typst keeps all that it laid out until it has compiled ten more documents, which for ten
    # lectures is hundreds of megabytes. Empty ones count, and take next to no time.
    for _ in range(11):
        typst.compile(b"", font_paths=fonts(), format="svg")
    if warnings:
        raise Refused(warnings[0].message)
    return pdf
