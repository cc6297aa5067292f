"""An exam's marking table: a sheet for the students' points, and one of the right answers."""

import io
from datetime import datetime
from string import ascii_uppercase

from turbohtml import Element
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range

from lectorium.core.exam import RIGHT_ANSWER, TASK, Exam, points_of
from lectorium.core.nodes import elements, has, of_kind

STUDENTS = 300  # rows, unless there are more variants


def marking_table(exam: Exam) -> bytes:
    """Text goes in through `write_string` alone, so none is taken for a formula or a link."""
    gettext, buffer = exam.edition.locale.gettext, io.BytesIO()
    tasks = exam.trees[0].select(TASK)
    with Workbook(buffer, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # else today's
        bold, text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        head = book.add_format({"bold": True, "bottom": 1, "align": "center", "text_wrap": True})
        centred = book.add_format({"align": "center"})
        marks, answers = (
            book.add_worksheet(gettext("Marks")),
            book.add_worksheet(gettext("Answers")),
        )
        names = [task.attr("lx-name") or "" for task in tasks]
        for sheet, heads in (
            (marks, [gettext("Name"), gettext("Variant"), gettext("Total"), *names]),
            (answers, [gettext("Variant"), *names]),
        ):
            sheet.write_string(0, 0, exam.title, bold)
            sheet.set_column(0, len(heads) - 1, 13, centred)
            sheet.set_landscape()
            sheet.repeat_rows(1)
            for column, words in enumerate(heads):
                sheet.write_string(1, column, words, head)

        marks.set_column(0, 0, 30, text)
        marks.freeze_panes(3, 3)
        marks.write_string(2, 0, gettext("Highest mark"), bold)
        marks.write_row(2, 2, [sum(map(points_of, tasks)), *map(points_of, tasks)], head)
        last = 2 + max(STUDENTS, len(exam.trees))
        for row in range(3, last + 1):
            points = xl_range(row, 3, row, 2 + len(tasks))
            marks.write_formula(row, 2, f'=IF(COUNT({points}),SUM({points}),"")', None, "")
        between = {"criteria": "between", "validate": "integer", "minimum": 1}
        marks.data_validation(3, 1, last, 1, between | {"maximum": len(exam.trees)})
        for column, task in enumerate(tasks, 3):
            limits = {"validate": "decimal", "minimum": 0, "maximum": points_of(task)}
            marks.data_validation(3, column, last, column, between | limits)

        answers.freeze_panes(2, 1)
        for variant, tree in enumerate(exam.trees, 1):
            answers.write_number(variant + 1, 0, variant)
            for column, task in enumerate(tree.select(TASK), 1):
                answers.write_string(variant + 1, column, _answer(task) or gettext("See the key"))
    return buffer.getvalue()


def _answer(task: Element) -> str:
    if task.attr("lx-answer") == "choice":
        choices = elements(task.select(of_kind("choices"))[-1])
        return ascii_uppercase[[has(choice, "right") for choice in choices].index(True) % 26]
    return task.select(RIGHT_ANSWER)[-1].text.strip() if has(task, "answer") else ""
