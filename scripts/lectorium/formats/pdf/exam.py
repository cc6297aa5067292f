"""All variants of an exam in one PDF: the students' papers, or the keys."""

import json
from importlib.resources import files
from typing import Literal

import typst

from lectorium.core.exam import TASK, Exam, points_of
from lectorium.core.numbers import number
from lectorium.core.problems import CourseError, Problem
from lectorium.formats.pdf.compiler import typeset
from lectorium.formats.pdf.converter import TypstPage
from lectorium.formats.pdf.markup import call, content
from lectorium.formats.pdf.writer import IMPORTS, TEMPLATES, template_settings


def exam_pdf(kind: Literal["handout", "key"], exam: Exam, pages: list[TypstPage]) -> bytes:
    """Raises CourseError if Typst cannot set it."""
    edition, first = exam.edition, exam.edition.documents[0]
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
        for variant, page in enumerate(pages, 1)
    )
    main = f'{IMPORTS}#import "exam.typ": *\n{call("frame", pages[0].name, content(papers))}'
    settings = template_settings(edition, kind, first) | {"tight": True, "compact": False}
    project = {name: (files(__package__) / name).read_bytes() for name in (*TEMPLATES, "exam.typ")}
    project |= {name: picture for page in pages for name, picture in page.pictures.items()}
    project |= {"main.typ": main.encode(), "settings.json": json.dumps(settings).encode()}

    def problem(message: object) -> Problem:
        cause = f"the exam is not set in full: {message}"
        return Problem(first.path, 1, cause, "Simplify what is named here.")

    try:
        result = typeset(project)
    except typst.TypstError as error:
        raise CourseError([problem(error)]) from None
    for warning in [*map(problem, result.warnings), *(w for page in pages for w in page.warnings)]:
        edition.warn(warning)
    return result.pdf
