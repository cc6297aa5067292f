"""Which PDFs a course has, and when a cached one still holds.

Every build and every refresh of the preview plans, so nothing heavy is imported or parsed here
until a PDF has to be made.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from threading import Lock
from typing import TYPE_CHECKING, Literal

from lectorium.cache.environment import cores
from lectorium.cache.store import COURSE, Store, digest, key_of
from lectorium.core.problems import CourseError, Problem

if TYPE_CHECKING:
    from lectorium.formats.pdf.press import Press

Kind = Literal["handout", "key", "book"]
Read = Callable[[str], bytes | None]  # the bytes of a file of the site, if there is one


@dataclass(frozen=True)
class Sheet:
    """A page, as paper needs it."""

    path: str  # "docs/x/index.md"
    url: str  # quoted and relative to the site's root: "x/", "x.html" or ""
    stem: str  # where its PDFs go in the site, without an extension: "x/x"
    title: str
    html: str
    digest: str  # changes when the HTML does
    source: str  # the text of the page's file, to find the line of a problem
    sections: tuple[str, ...]  # the titles of the navigation sections around it
    has_exercises: bool  # solutions or quiz questions
    images: tuple[str, ...]  # the local images it shows, relative to the site's root
    in_book: bool
    compact: bool  # its handout is a dense reference sheet in two columns


@dataclass(frozen=True)
class Edition:
    """What all the PDFs of a course have in common."""

    title: str
    description: str
    author: str
    site_url: str  # empty if the course has no address
    language: str
    paper: str  # "a4" or "letter"
    key: str  # changes with the builder and its libraries


@dataclass(frozen=True)
class Document:
    file: str  # relative to the site's root
    label: str  # the text of a link to it
    page: str  # the path of its page; empty for the book
    make: Callable[[], bytes]  # cached; raises CourseError
    size: int = 0  # a rough measure of the work of making it


def plan(sheets: Sequence[Sheet], edition: Edition, store: Store, read: Read) -> list[Document]:
    """The PDFs of these pages, which are in reading order."""
    press: Press | None = None
    setting_up = Lock()

    def typeset(kind: Kind, content: Sequence[Sheet]) -> bytes:
        nonlocal press
        with setting_up:
            if press is None:
                from lectorium.formats.pdf.press import Press

                press = Press(edition, read)
        return press.pdf(kind, content)

    def make(owner: str, kind: Kind, content: Sequence[Sheet]) -> bytes:
        key = key_of(edition, [_identity(sheet, read) for sheet in content])
        return store.remember(owner, f"pdf-{kind}", key, partial(typeset, kind, content))

    def document(file: str, label: str, kind: Kind, content: Sequence[Sheet]) -> Document:
        owner = COURSE if kind == "book" else content[0].path
        size = sum(len(sheet.html) for sheet in content)
        return Document(file, label, owner, partial(make, owner, kind, content), size)

    documents = []
    for sheet in sheets:
        documents.append(document(f"{sheet.stem}.pdf", "Handout", "handout", [sheet]))
        if sheet.has_exercises:
            documents.append(document(f"{sheet.stem}-key.pdf", "Answer key", "key", [sheet]))
    if chapters := [sheet for sheet in sheets if sheet.in_book]:
        documents.append(document("book.pdf", "Whole course", "book", chapters))
    return documents


def make_all(documents: Sequence[Document]) -> tuple[dict[str, bytes], list[Problem]]:
    """The PDFs that could be made, by file, and the problems of the others."""
    # Threads are enough, because Typst works without the interpreter's lock.
    with ThreadPoolExecutor(cores()) as pool:
        biggest_first = sorted(documents, key=lambda document: -document.size)
        jobs = {document.file: pool.submit(document.make) for document in biggest_first}
    files: dict[str, bytes] = {}
    problems: set[Problem] = set()
    for document in documents:
        try:
            files[document.file] = jobs[document.file].result()
        except CourseError as error:
            problems.update(error.problems)
    return files, sorted(problems)


def _identity(sheet: Sheet, read: Read) -> list[object]:
    """All that a page's PDFs depend on."""
    images = [(image, digest(read(image) or b"")) for image in sheet.images]
    settings = (sheet.has_exercises, sheet.compact)
    return [sheet.path, sheet.url, sheet.title, sheet.digest, sheet.sections, settings, images]
