"""From an exam's page to its files: papers, keys, a marking table and Moodle's questions."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from html import escape
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from lectorium.compose.variants import lead_links_online, prepare_for_marking
from lectorium.core.document import Document
from lectorium.core.edition import Edition
from lectorium.core.exam import Exam
from lectorium.core.locale import Locale
from lectorium.core.nodes import parse
from lectorium.core.page import Page, is_page
from lectorium.core.problems import CourseError, Problem, counted
from lectorium.core.settings import Settings
from lectorium.pipeline.seeds import trial_runner
from lectorium.pipeline.variants import Draws
from lectorium.read.front_matter import metadata
from lectorium.read.page import read_page
from lectorium.translate import po
from lectorium.translate.document import Translator
from lectorium.translate.locales import locale_of

FOLDER = "exams"  # where `lectorium translate` looks for them
FILES = ("papers.pdf", "keys.pdf", "marks.xlsx", "moodle.xml")  # how their names end
DRAWS_FOR_MESSAGES = 10


class Course(NamedTuple):
    """What an exam needs of the host."""

    settings: Settings
    convert: Callable[[str], str]  # Markdown to HTML
    online: Callable[[str], str | None]  # the web address of a file, by its path from the root


def read_exam(file: Path, settings: Settings) -> Page:
    path = Path(os.path.relpath(file.resolve(), settings.root)).as_posix()
    page = read_page(path, file.read_bytes(), settings)
    for cell in page.cells:
        if cell.options.download:
            page.report(cell.line, "an exam cannot have a download", "Show its data in a table.")
    if page.problems:
        raise CourseError(page.problems)
    return page


def exam_of(
    page: Page, variants: list[Document], course: Course, language: str, warnings: set[Problem]
) -> Exam:
    """The variants in a language, ready for the formats. Raises CourseError."""
    settings, locale = course.settings, locale_of(course.settings, language)
    title = escape(str(metadata(page.front_matter).get("title") or PurePosixPath(page.path).stem))
    variants = [replace(variant, title=variant.title or title) for variant in variants]
    if language != settings.language:
        variants = _translated(variants, settings, locale, warnings)
        titles = Translator(_translations(settings, language, po.SITE), locale)
        settings = replace(settings, title=titles.text(settings.title), language=language)

    def prepared(number: int, variant: Document) -> Document:
        root = parse(variant.html)
        prepare_for_marking(root)
        lead_links_online(root, variant.place.file, course.online)
        place = variant.place._replace(file=f"{number}.html")  # keeps the papers' labels apart
        return replace(variant, html=root.inner_html, place=place)

    documents = [prepared(*numbered) for numbered in enumerate(variants, 1)]
    edition = Edition(
        replace(settings, site_url=""),  # the exam itself is not online
        locale,
        documents,
        read=cache(lambda path: po.content_of(settings.root, path) or None),
        source_of=lambda _: page.source,
        warn=warnings.add,
    )
    return Exam(edition, [document.tree(locale).remove(".no-print") for document in documents])


def exam_files(exam: Exam) -> dict[str, bytes]:
    from lectorium.formats.moodle.questions import moodle_xml
    from lectorium.formats.pdf.exam import exam_pdf
    from lectorium.formats.pdf.rules import convert
    from lectorium.formats.spreadsheet.marks import marking_table

    pages = [convert(document, exam.edition) for document in exam.edition.documents]
    with ThreadPoolExecutor() as pool:  # Typst works without the interpreter's lock
        papers = pool.submit(exam_pdf, "handout", exam, pages)
        keys = pool.submit(exam_pdf, "key", exam, pages)
        others = marking_table(exam), moodle_xml(exam)
    return dict(zip(FILES, (papers.result(), keys.result(), *others), strict=True))


def exam_messages(course: Course) -> Iterator[tuple[str, list[po.Message]]]:
    """Each exam's path and messages. Several draws are read, in case a value is a word."""
    settings = course.settings
    if not (files := sorted(filter(is_page, (settings.root / FOLDER).glob("[!.]*")))):
        return
    with trial_runner(settings) as runner:
        for page in (read_exam(file, settings) for file in files if file.stem.upper() != "README"):
            if metadata(page.front_matter).get("translate", True):
                draws, finder = Draws(page, course.convert, runner), Translator({}, Locale())
                for document in draws.distinct(DRAWS_FOR_MESSAGES, "") or draws.variants(1, ""):
                    finder.document(document)
                yield page.path, sorted(finder.messages.values(), key=lambda one: one.line or 1e9)


def _translated(
    variants: list[Document], settings: Settings, locale: Locale, warnings: set[Problem]
) -> list[Document]:
    path = variants[0].path
    if path.startswith("../"):  # kept apart from the course
        path = f"{FOLDER}/{PurePosixPath(path).name}"
    translator = Translator(_translations(settings, locale.language, path), locale)
    variants = list(map(translator.document, variants))
    if translator.problems:
        raise CourseError(translator.problems)
    warnings.update(translator.warnings)
    if left := translator.messages.keys() - translator.translations.keys():
        cause = f"the exam has {counted(len(left), 'message')} left in English"
        advice = "Run `lectorium translate`, and fill in this file."
        warnings.add(Problem(po.po_path(settings, locale.language, path), 1, cause, advice))
    return variants


def _translations(settings: Settings, language: str, page: str) -> dict[po.Key, po.Translation]:
    path = po.po_path(settings, language, page)
    return po.read_translations(path, po.content_of(settings.root, path))
