"""All variants of an exam in one PDF: the students' papers, or the keys."""

import json
from importlib.resources import files
from typing import Literal

import typst

from lectorium.core.exam import TASK, Exam, points_of
from lectorium.core.numbers import number
from lectorium.core.problems import CourseError, Problem
from lectorium.formats.pdf.compiler import Typeset, typeset
from lectorium.formats.pdf.converter import TypstPage
from lectorium.formats.pdf.markup import call, content
from lectorium.formats.pdf.writer import IMPORTS, TEMPLATES, template_settings

Kind = Literal["handout", "key"]
AT_ONCE = 40  # variants. Typst takes about 2 MB for each page that it sets in one piece


def exam_pdf(kind: Kind, exam: Exam, pages: list[TypstPage]) -> bytes:
    """Raises CourseError if Typst cannot set it."""

    def problem(message: object) -> Problem:
        cause = f"the exam is not set in full: {message}"
        return Problem(exam.edition.documents[0].path, 1, cause, "Simplify what is named here.")

    try:
        parts = [_part(kind, exam, pages, first) for first in range(0, len(pages), AT_ONCE)]
        pdf = _joined(parts) if parts[1:] else parts[0].pdf
    except typst.TypstError as error:
        raise CourseError([problem(error)]) from None
    warnings = [problem(warning) for part in parts for warning in part.warnings]
    for warning in warnings + [warning for page in pages for warning in page.warnings]:
        exam.edition.warn(warning)
    return pdf


def _part(kind: Kind, exam: Exam, every: list[TypstPage], first: int) -> Typeset:
    """Its facts, if it is not the only part, are the pages on which its variants end."""
    edition, pages = exam.edition, every[first : first + AT_ONCE]
    gettext = edition.locale.gettext
    total = number(sum(map(points_of, exam.trees[0].select(TASK))), "g")
    papers = "".join(
        call(
            "paper",
            page.name,
            content(page.title),
            gettext("Variant {number}", number=str(variant)),
            gettext("Points in all: {points}", points=total),
            content(page.key if kind == "key" else page.body),
        )
        for variant, page in enumerate(pages, first + 1)
    )
    main = f'{IMPORTS}#import "exam.typ": *\n{call("frame", pages[0].name, content(papers))}'
    settings = template_settings(edition, kind, edition.documents[0])
    settings |= {"tight": True, "compact": False}
    project = {name: (files(__package__) / name).read_bytes() for name in (*TEMPLATES, "exam.typ")}
    project |= {name: picture for page in pages for name, picture in page.pictures.items()}
    project |= {"main.typ": main.encode(), "settings.json": json.dumps(settings).encode()}
    return typeset(project, with_facts=len(every) > AT_ONCE)


def _joined(parts: list[Typeset]) -> bytes:
    main = "#set document(date: none)\n#set page(width: auto, height: auto, margin: 0pt)\n"
    for at, part in enumerate(parts):
        for page in range(1, part.facts[-1] + part.facts[-1] % 2 + 1):
            main += f'#page(image("{at}.pdf", page: {page}))\n'
    project = {f"{at}.pdf": part.pdf for at, part in enumerate(parts)}
    return typeset(project | {"main.typ": main.encode()}).pdf
