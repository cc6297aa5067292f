"""Guesses which typed numbers are assumptions, and so need not agree with any cell."""

import re
from bisect import bisect_left
from collections import defaultdict
from pathlib import Path

from lectorium.compose.agreement import agrees, numbers_of
from lectorium.core.page import TypedNumber
from lectorium.core.settings import Settings
from lectorium.read.page import read_page

NEW_SUBJECT = re.compile(r"#{1,6} | *!!! (?:exercise|example)")


def assumptions_in(body: str) -> list[str]:
    """Those that the page's code has as literals, or that never follow a cell in their section.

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

    doubtful: dict[str, list[TypedNumber]] = defaultdict(list)
    for typed in page.typed_numbers:
        if not any(agrees(typed, literals[index]) for index in typed.cells):
            doubtful[typed.text].append(typed)
    return [
        number
        for number, uses in doubtful.items()
        if all(agrees(typed, everywhere) or not follows_a_cell(typed) for typed in uses)
    ]
