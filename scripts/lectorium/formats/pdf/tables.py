"""Tables, with headers that repeat and columns that are never narrower than their words.

Typst's own column widths can be, and it finds them by laying out every cell once more. So the
template is handed the few pieces that decide each column's width, and measures only those.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from turbohtml import Element

from lectorium.core.nodes import elements
from lectorium.formats.pdf.converter import Converter, style_of
from lectorium.formats.pdf.markup import Expression, Value, call, content, verbatim
from lectorium.formats.pdf.prose import is_short, value

WIDEST = 120  # characters across, at which the type has shrunk to about seven points
ONE_LINE = 80  # characters across, at which no cell wraps
PART = 95  # characters across each part of a wider table
# Typst takes about 15 kB for each cell, so in a long table one cell holds several rows' texts.
LONG, ROWS_IN_A_CELL = 500, 10
CANDIDATES = 4  # the text with the most characters need not be the widest
_HEX = re.compile(r"#[0-9a-f]{6}")
_WORD = re.compile(r"[^ \t\n]{1,24}")


@dataclass(frozen=True)
class GridCell:
    element: Element
    markup: str
    x: int
    y: int
    across: int
    down: int


def table(page: Converter, element: Element) -> str:
    sections = [part for part in elements(element) if part.tag in ("thead", "tbody", "tfoot")]
    heads = sum(len(elements(part)) for part in sections[:1] if part.tag == "thead")
    caption = page.nodes(part for part in elements(element) if part.tag == "caption")
    rows = [row for section in sections for row in elements(section)]
    cells = [*_placed(page, rows[:heads], 0), *_placed(page, rows[heads:], heads)]
    if not cells:
        return caption
    widths = [
        max((len(word) / cell.across + 2 for word, cell in _longest_words(column)), default=2)
        for column in _columns(cells)
    ]
    if sum(widths) <= WIDEST:
        return caption + _grid(page, cells, heads, len(rows), is_short(element, 20))
    # Each part repeats the columns that name the rows.
    names = max(
        (cell.x + 1 for cell in cells if cell.y == heads and cell.element.tag == "th"), default=0
    )
    return caption + "".join(
        _grid(page, list(_within(cells, part)), heads, len(rows), len(rows) <= 20)
        for part in _parts(widths, names if sum(widths[:names]) < PART / 2 else 0)
    )


def _columns(cells: list[GridCell]) -> list[list[GridCell]]:
    columns: list[list[GridCell]] = [[] for _ in range(max(c.x + c.across for c in cells))]
    for cell in cells:
        for column in columns[cell.x : cell.x + cell.across]:
            column.append(cell)
    return columns


def _parts(widths: list[float], repeated: int) -> list[list[int]]:
    """The columns of each part."""
    parts = [list(range(repeated))]
    for x in range(repeated, len(widths)):
        if len(parts[-1]) > repeated and sum(widths[at] for at in (*parts[-1], x)) > PART:
            parts.append(list(range(repeated)))
        parts[-1].append(x)
    return parts


def _within(cells: list[GridCell], part: list[int]) -> Iterator[GridCell]:
    places = {x: place for place, x in enumerate(part)}
    for cell in cells:
        if own := [places[x] for x in range(cell.x, cell.x + cell.across) if x in places]:
            yield replace(cell, x=own[0], across=len(own))


def _grid(page: Converter, cells: list[GridCell], heads: int, rows: int, whole: bool) -> str:
    columns, body = _columns(cells), [cell for cell in cells if cell.y >= heads]
    if rows > LONG and _has_one_line_cells(columns, rows):
        body = [
            _merged(column[y : y + ROWS_IN_A_CELL], heads)
            for y in range(heads, rows, ROWS_IN_A_CELL)
            for column in columns
        ]
        rows = body[-1].y + 1
    return call(
        "data-table",
        [
            [_unbroken(page, column, _longest_words(column)), _longest_cells(column)]
            for column in columns
        ],
        [_cell(cell) for cell in cells if cell.y < heads],
        [_cell(cell) for cell in body],
        heads,
        rows,
        whole,
    )


def _has_one_line_cells(columns: list[list[GridCell]], rows: int) -> bool:
    """Whether no cell spans or wraps, so that lines stay level across the columns."""
    cells = [cell for column in columns for cell in column]
    is_regular = len(cells) == rows * len(columns) and not any(elements(c.element) for c in cells)
    width = sum(max(len(cell.element.text) for cell in column) + 2 for column in columns)
    return is_regular and width <= ONE_LINE


def _merged(cells: list[GridCell], heads: int) -> GridCell:
    markup = "#linebreak()".join(cell.markup or verbatim("\xa0") for cell in cells)
    return replace(cells[0], markup=markup, y=heads + (cells[0].y - heads) // ROWS_IN_A_CELL)


def _placed(page: Converter, rows: list[Element], top: int) -> Iterator[GridCell]:
    taken: defaultdict[int, set[int]] = defaultdict(set)
    for y, row in enumerate(rows):
        x = 0
        for element in elements(row):
            while x in taken[y]:
                x += 1
            across, down = _span(element, "colspan"), min(_span(element, "rowspan"), len(rows) - y)
            for below in range(y, y + down):
                taken[below].update(range(x, x + across))
            yield GridCell(element, _as_in(element, value(page, element)), x, top + y, across, down)


def _as_in(cell: Element, markup: str) -> str:
    """Markup in the type of this cell."""
    return call("head-cell", content(markup)) if cell.matches("thead th") else markup


def _span(element: Element, name: str) -> int:
    span = element.attr(name) or ""
    return max(int(span), 1) if span.isdecimal() else 1


def _cell(cell: GridCell) -> Value:
    element = cell.element
    side = style_of(element).get("text-align") or element.attr("align")
    if element.has_class("lx-number"):
        side = "right"
    if cell.across > 1 and element.tag == "th":
        side = "center"
    options: dict[str, Value] = {"x": cell.x, "y": cell.y}
    if (cell.across, cell.down) != (1, 1):
        options |= {"colspan": cell.across, "rowspan": cell.down}
    if side in ("right", "center"):
        options["align"] = Expression(side)
    markup, style = cell.markup, style_of(element)
    if _HEX.fullmatch(fill := style.get("background-color", "")):
        options["fill"] = Expression(f'rgb("{fill}")')
    if _HEX.fullmatch(ink := style.get("color", "")):
        markup = call("text", content(markup), fill=Expression(f'rgb("{ink}")'))
    if style.get("font-weight") == "bold":
        markup = call("strong", content(markup))
    if style.get("font-style") == "italic":
        markup = call("emph", content(markup))
    return Expression(call("table.cell", content(markup), **options).removeprefix("#"))


def _longest_words(column: list[GridCell]) -> list[tuple[str, GridCell]]:
    words = {word: cell for cell in column[::-1] for word in _WORD.findall(cell.element.text)}
    return sorted(words.items(), key=lambda pair: -len(pair[0]) / pair[1].across)[:CANDIDATES]


def _unbroken(page: Converter, column: list[GridCell], words: list[tuple[str, GridCell]]) -> Value:
    pieces = {_as_in(cell.element, verbatim(word)): cell.across for word, cell in words}
    for cell in column:
        for part in cell.element.select("math, code"):
            runs = part.text.splitlines() if part.closest("pre") else _WORD.findall(part.text)
            word = max(runs, key=len, default="")[:40]
            markup = page.node(part) if part.tag == "math" else call("mono", word)
            pieces[markup] = cell.across
    return [[content(markup), across] for markup, across in pieces.items()]


def _longest_cells(column: list[GridCell]) -> Value:
    by_length = sorted(column, key=lambda cell: -len(cell.element.text.strip()) / cell.across)
    unusual = [cell for cell in column if cell.element.select_one("math, code, img, svg, strong")]
    pieces = {c.markup: c.across for c in (*column[:1], *by_length[:CANDIDATES], *unusual)}
    return [[content(markup), across] for markup, across in pieces.items()]
