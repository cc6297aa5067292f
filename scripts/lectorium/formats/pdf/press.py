"""Puts chapters together as a handout, a key or the book, and has Typst set them."""

import json
from collections import defaultdict
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

import typst

from lectorium.core.problems import CourseError, Problem
from lectorium.formats.pdf.fonts import FAMILIES, fonts, unprintable
from lectorium.formats.pdf.links import online, readable
from lectorium.formats.pdf.markup import Value, call, content, verbatim
from lectorium.formats.pdf.plan import Edition, Kind, Read, Sheet
from lectorium.formats.pdf.rules import translate
from lectorium.formats.pdf.translation import Chapter, missing_character

TEMPLATES = ("settings.typ", "formulas.typ", "blocks.typ", "exercises.typ", "pages.typ")
IMPORTS = "".join(f'#import "{name}": *\n' for name in TEMPLATES)
CONFIGURATION = "mkdocs.yml"


class Refused(Exception):
    """Typst made a PDF, but left something out of it."""


class Press:
    """Translates each page once, however many PDFs it goes into and from whichever thread."""

    def __init__(self, edition: Edition, read: Read) -> None:
        self.edition = edition
        self._read = read
        self._chapters: dict[str, Chapter] = {}
        self._locks: defaultdict[str, Lock] = defaultdict(Lock)
        self._templates = {name: (files(__package__) / name).read_bytes() for name in TEMPLATES}

    def pdf(self, kind: Kind, sheets: Sequence[Sheet]) -> bytes:
        chapters = [self._chapter(sheet) for sheet in sheets]
        problems = [problem for chapter in chapters for problem in chapter.problems]
        if problems := problems + self._problems_of_titles(kind, sheets):
            raise CourseError(problems + _damaged([c for c in chapters if c.problems]))
        if kind == "book":
            markup = self._book(sheets, chapters)
        else:
            markup = self._handout(kind, sheets[0], chapters[0])
        project = {
            "main.typ": (IMPORTS + markup).encode(),
            "settings.json": json.dumps(self._settings(kind, sheets)).encode(),
            **self._templates,
            **{name: p.content for chapter in chapters for name, p in chapter.pictures.items()},
        }
        try:
            return _compile(project)
        except (typst.TypstError, Refused) as error:
            path = CONFIGURATION if kind == "book" else sheets[0].path
            advice = "Simplify what is named here, or say `handout: false` in the front matter."
            otherwise = Problem(path, 1, f"the {kind} cannot be set: {error}", advice)
            raise CourseError(_damaged(chapters) or [otherwise]) from error

    def _chapter(self, sheet: Sheet) -> Chapter:
        with self._locks[sheet.path]:
            if sheet.path not in self._chapters:
                self._chapters[sheet.path] = translate(sheet, self.edition, self._read)
        return self._chapters[sheet.path]

    def _problems_of_titles(self, kind: Kind, sheets: Sequence[Sheet]) -> list[Problem]:
        edition = self.edition
        titles = [edition.title, *(title for sheet in sheets for title in sheet.sections)]
        titles += [edition.description, edition.author] if kind == "book" else []
        advice = "Use another character in the course's name, description, author and navigation."
        return [
            Problem(CONFIGURATION, 1, missing_character(char)[0], advice)
            for char in unprintable("".join(titles))
        ]

    def _settings(self, kind: Kind, sheets: Sequence[Sheet]) -> dict[str, object]:
        edition = self.edition
        language = edition.language.replace("_", "-").partition("-")[0].lower()
        return {
            "kind": kind,
            "compact": kind == "handout" and sheets[0].compact,
            "course": edition.title,
            "author": edition.author,
            "language": language if len(language) in (2, 3) else "en",
            "paper": "us-letter" if edition.paper == "letter" else "a4",
            "families": FAMILIES,
        }

    def _address(self, path: str) -> Value:
        url = online(self.edition.site_url, path)
        return content(call("address", url, content(verbatim(readable(url))))) if url else None

    def _handout(self, kind: Kind, sheet: Sheet, chapter: Chapter) -> str:
        body = chapter.key if kind == "key" else chapter.body
        return call(
            "handout",
            chapter.name,
            content(chapter.title),
            list(sheet.sections),
            self._address(sheet.url),
            content(call("anchor", f"{sheet.url}#") + body),
        )

    def _book(self, sheets: Sequence[Sheet], chapters: Sequence[Chapter]) -> str:
        front, back = [], []
        previous: tuple[str, ...] = ()
        for sheet, chapter in zip(sheets, chapters, strict=True):
            sections: list[Value] = [
                [title, sheet.sections[:depth] != previous[:depth]]  # whether it starts here
                for depth, title in enumerate(sheet.sections, 1)
            ]
            previous = sheet.sections
            title, body = content(chapter.title), content(chapter.body)
            front.append(call("chapter", f"{sheet.url}#", chapter.name, title, sections, body))
            if chapter.solutions:
                back.append(call("solutions-of", chapter.name, content("".join(chapter.solutions))))
        appendix = call("appendix", content("".join(back))) if back else ""
        body = content("".join(front) + appendix)
        return call("book", self.edition.description, self._address(""), body)


def _damaged(chapters: Sequence[Chapter]) -> list[Problem]:
    """Tries each picture alone. Typst would name a line of our markup, of no use to an author."""
    problems = []
    for picture in (picture for chapter in chapters for picture in chapter.pictures.values()):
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
