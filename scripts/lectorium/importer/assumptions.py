"""Guesses which typed numbers are assumptions, and so need not agree with any cell."""

import ast
import re
from bisect import bisect_left
from collections import defaultdict
from pathlib import Path

from lectorium.compose.agreement import agrees, is_distinctive, numbers_of
from lectorium.core.page import TypedNumber
from lectorium.core.settings import Settings
from lectorium.read.page import read_page

NEW_SUBJECT = re.compile(r"#{1,6} | *!!! (?:exercise|example)")
DRAWING = re.compile(r"(?:plt|fig|ax|axs|axes|ax\d)\b")


def assumptions_in(body: str) -> list[str]:
    """Those that the page's code has as literals, or that stand where no result is shown.

    That is before the first cell of their section, or among cells that only define or draw.
    One that agrees with a literal next to it wherever it stands is left to be checked.
    """
    text = f"---\ntyped_numbers: checked\n---\n{body}"
    page = read_page("page.md", text.encode(), Settings(root=Path.cwd(), docs=Path.cwd()))
    cells = page.cells
    literals = [set(numbers_of(cell.code, [])) for cell in cells]
    everywhere = set[float]().union(*literals)
    in_code = {origin.line for cell in cells for origin in cell.origins}
    starts = [at for at, line in enumerate(text.split("\n"), 1) if NEW_SUBJECT.match(line)]
    marks = sorted(
        [*((at, False) for at in {0, *starts} - in_code), *((c.line, True) for c in cells)]
    )

    def follows_a_cell(typed: TypedNumber) -> bool:
        return marks[bisect_left(marks, (typed.line + 1,)) - 1][1]

    shows = [_may_show_numbers(cell.code) for cell in cells]

    def may_be_a_result(typed: TypedNumber) -> bool:
        first = 0 if is_distinctive(typed.text) else typed.cells.start
        return follows_a_cell(typed) and any(shows[first : typed.cells.stop])

    doubtful: dict[str, list[TypedNumber]] = defaultdict(list)
    for typed in page.typed_numbers:
        if not any(agrees(typed, literals[index]) for index in typed.cells):
            doubtful[typed.text].append(typed)
    return [
        number
        for number, uses in doubtful.items()
        if all(agrees(typed, everywhere) or not may_be_a_result(typed) for typed in uses)
    ]


def _may_show_numbers(code: str) -> bool:
    """Import runs nothing, so any statement that is a bare expression counts, unless it draws."""
    try:
        nodes = ast.walk(ast.parse(code))
    except (SyntaxError, ValueError):
        return True
    return any(
        isinstance(node, ast.Expr) and not DRAWING.match(ast.unparse(node)) for node in nodes
    )
