"""Refuses a check whose value depends on random draws that the student cannot repeat."""

from collections.abc import Mapping

from lectorium.core.page import Cell, Page
from lectorium.core.problems import Problem
from lectorium.core.results import StepResult

ADVICE = (
    "The student's own code draws differently, so a right answer could fail. Give that solution"
    " a generator or a random_state of its own, or remove the check."
)


def unrepeatable_checks(page: Page, results: Mapping[str, StepResult]) -> list[Problem]:
    tokens = [token for token, part in page.tokens() if isinstance(part, Cell)]
    disturbed: dict[int, Cell] = {}  # by shared generator: the first solution that drew from it
    blamed: list[Cell | None] = []  # for each cell, a solution whose draws decide its results
    problems = []
    for token, cell in zip(tokens, page.cells, strict=True):
        drawn_from = results.get(token, {}).get("drawn_from", [])
        for generator in drawn_from if cell.in_solution else ():
            disturbed.setdefault(generator, cell)
        causes = [*map(disturbed.get, drawn_from), *(blamed[source] for source in cell.needs)]
        blamed.append(cause := next(filter(None, causes), None))
        if cause and cell.options.check:
            text = f"this check depends on what the solution at line {cause.line} draws at random"
            problems.append(Problem(page.path, cell.line, text, ADVICE))
    return problems
