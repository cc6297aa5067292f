"""Reports a tab that a cell's string would lose, as lines are read without edge tabs."""

import re
from contextlib import suppress

from lectorium.core.code import lines_inside_strings
from lectorium.core.page import Cell, Origin, Page

EDGE_TAB = re.compile(r"^ *\t.*\S|\S.*\t *$")


def note_edge_tabs(page: Page, path: str, rows: list[str], first: int = 1) -> None:
    tabbed = (
        number for number, row in enumerate(rows, first) if "\t" in row and EDGE_TAB.search(row)
    )
    page.edge_tabs.update(Origin(path, number) for number in tabbed)


def check_strings(page: Page, cell: Cell) -> None:
    tabbed = [index for index, origin in enumerate(cell.origins) if origin in page.edge_tabs]
    with suppress(SyntaxError, ValueError):
        # If lines outside strings have tabs too, the author indents with tabs.
        if tabbed and set(tabbed) <= lines_inside_strings(cell.code):
            path, line = cell.origins[tabbed[0]]
            cause = "a tab at the start or end of this line would be lost from its string"
            page.report(line, cause, r"Write it as \t, or move the data to a file.", path=path)
