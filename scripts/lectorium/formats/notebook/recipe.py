"""What a take-home notebook needs besides the page's HTML. It is cached with the page."""

from typing import TypedDict

from lectorium.core.page import Cell
from lectorium.core.program import Results


class CodeCell(TypedDict):
    line: int
    code: str  # empty if the cell is in no notebook
    raises: str
    is_hidden: bool
    in_solution: bool
    needs: list[tuple[int, list[str]]]  # earlier cells by index, and the names taken from each
    check: str  # the expression that the student must get right
    digests: str  # of its value


class Recipe(TypedDict):
    cells: list[CodeCell]
    files: list[str]  # that the page opened or imported


def recipe_of(results: Results) -> Recipe:
    trace = results.run["trace"]
    cells = [(token, part) for token, part in results.page.tokens() if isinstance(part, Cell)]
    # SQLite opens its files in native code, so they are traced only as looked for.
    code = "\n".join(cell.code for _, cell in cells)
    sought = {name[5:] for name in trace["dependencies"] if name.endswith((".db", ".sqlite"))}
    return {
        "cells": [
            {
                "line": cell.line,
                "code": cell.code if cell.is_in_notebook else "",
                "raises": cell.options.raises,
                "is_hidden": cell.is_hidden,
                "in_solution": cell.in_solution,
                "needs": [(source, names) for source, names in cell.needs.items() if names],
                "check": cell.options.check,
                "digests": results.by_token.get(token, {}).get("digests", ""),
            }
            for token, cell in cells
        ],
        "files": sorted(
            {*trace["modules"], *trace["reads"], *filter(code.count, sought)}
            - set(trace["created"])
        ),
    }


def hidden_need(cells: list[CodeCell], solved: bool) -> tuple[CodeCell, str] | None:
    """A hidden cell that the notebook could not run without, and a name that it needs from it."""
    for cell in cells:
        if (cell["code"] and (solved or not cell["in_solution"])) or (cell["check"] and not solved):
            for source, names in cell["needs"]:
                if cells[source]["is_hidden"] and (solved or not cells[source]["in_solution"]):
                    return cells[source], names[0]
    return None
