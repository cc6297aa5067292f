"""A pandas styler as a table, with the texts and colours that it shows in Jupyter."""

import re
from typing import Any

from lectorium.core.numbers import Scalar, number, words
from lectorium.core.results import CellStyle, Table
from lectorium.kernel.scalars import PRECISION, SMALL, as_scalar, shown_as
from lectorium.kernel.tables import GAP, head_rows, holds_numbers, only_counts_rows

BAR_STOP = re.compile(r"([#\w]+(?:\([^()]*\))?) (\d+(?:\.\d+)?)%")

Cell = dict[str, Any]  # as pandas gives it to a template: value, display_value, class, id


class _Template:
    """Takes the place of a styler's HTML template, to receive each cell's value with its text."""

    def render(self, **table: Any) -> str:
        self.table = table
        return ""


def styler_table(styler: Any) -> Table | None:
    """None if its formats make links, pictures or other markup, which only its HTML can show."""
    styler.template_html = template = _Template()
    try:
        styler.to_html(sparse_index=False, sparse_columns=False)
    finally:
        del styler.template_html
    head, body = (
        [[cell for cell in row if cell.get("is_visible", True)] for row in template.table[part]]
        for part in ("head", "body")
    )
    body = list(filter(None, body))
    # pandas' row of dots has too few cells under an index of several levels.
    body = [row[:1] * len(body[0]) if _has(row[0], "row_trim") else row for row in body]
    if any(_markup(cell) and _markup(cell).select("*") for row in head + body for cell in row):
        return None
    levels = [row for row in head if any(_has(cell, "col_heading") for cell in row)]
    names = next((row for row in head if row and row not in levels), [])
    row_headers = sum(cell["type"] == "th" for cell in body[0]) if body else 0
    if not styler.concatenated and only_counts_rows(styler.data) and row_headers:
        is_relabelled = any(str(row[0]["value"]) != str(row[0]["display_value"]) for row in body)
        if not is_relabelled:
            body, row_headers = [row[1:] for row in body], 0

    labels = [[_scalar(c, True) for c in row if _has(c, "col_heading")] for row in levels]
    level_names = [next(filter(None, map(_name, row)), None) for row in levels]
    index_names = [*map(_name, names), *[None] * row_headers][:row_headers]
    if any(index_names) and not levels:  # the columns' labels are hidden, but not the index's name
        labels, level_names = [[words("")] * (len(body[0]) - row_headers)], [None]
    rows = [[_scalar(cell, cell["type"] == "th") for cell in row] for row in body]
    values = [[None if _is_gap(cell) else cell["value"] for cell in row] for row in body]
    shown = [
        sum(not _is_gap(row[0]) for row in body),
        sum(not _is_gap(cell) for cell in body[0][row_headers:]) if body else 0,
    ]
    size = shown.copy()
    for axis, hidden in enumerate((styler.hidden_rows, styler.hidden_columns)):
        if any(_has(cell, ("row_trim", "col_trim")[axis]) for row in body for cell in row):
            size[axis] = styler.data.shape[axis] - len(hidden)
    caption = styler.caption or ""
    table: Table = {
        "kind": "table",
        "head": head_rows(list(zip(*labels, strict=True)), level_names, index_names),
        "rows": rows,
        "row_headers": row_headers,
        "numeric": [holds_numbers(column) for column in zip(*values, strict=True)]
        or [False] * len(labels[0] if labels else []),
        "caption": (caption if isinstance(caption, str) else caption[0]).strip(),
        "shown": shown,
        "size": size,
    }
    if any(map(any, styles := _styles(template.table, body))):
        table["styles"] = styles
    return table


def _has(cell: Cell, role: str) -> bool:
    return role in cell["class"].split()


def _is_gap(cell: Cell) -> bool:
    return _has(cell, "row_trim") or _has(cell, "col_trim")


def _name(cell: Cell) -> str | None:
    text = str(cell["display_value"])
    return text if _has(cell, "index_name") and text != "&nbsp;" else None


def _scalar(cell: Cell, is_label: bool) -> Scalar:
    if _is_gap(cell):
        return GAP
    value, text = cell["value"], str(cell["display_value"])
    plain = as_scalar(value)
    if text == str(value) or (plain["kind"] == "missing" and re.search(r"\bnan\b", text)):
        return words(text) if is_label and plain["kind"] == "missing" else plain
    if plain["kind"] == "number" and text == f"{value:.{PRECISION}f}":  # pandas' own format
        if is_label:
            return plain
        if abs(value) < SMALL and float(text) != value:
            return number(plain["value"], ".2e")
    return shown_as(value, markup.text if (markup := _markup(cell)) else text)


def _markup(cell: Cell) -> Any:
    """What a formatter gives is HTML. The data's own text stays text."""
    text = str(cell["display_value"])
    if text == str(cell["value"]) or not re.search("[<&]", text):
        return None
    from turbohtml import parse_fragment

    return parse_fragment(text)


def _styles(table: dict[str, Any], body: list[list[Cell]]) -> list[list[CellStyle]]:
    by_id = {
        selector: _style({name.lower(): str(value) for name, value in rule["props"]})
        for rule in table["cellstyle"] + table["cellstyle_index"]
        for selector in rule["selectors"]
    }
    return [[by_id.get(cell.get("id"), {}) for cell in row] for row in body]


def _style(css: dict[str, str]) -> CellStyle:
    style = CellStyle()
    if background := _hex(css.get("background-color") or css.get("background", "")):
        style["background"] = background
    if colour := _hex(css.get("color", "")):
        style["colour"] = colour
    stops = [(_hex(name), float(at)) for name, at in BAR_STOP.findall(css.get("background", ""))]
    if bar := [(name, at) for name, at in stops if name]:
        style["bar"] = (bar[0][0], bar[0][1] if len(bar) > 1 else 0, bar[-1][1])
    if re.fullmatch("bold(er)?|[6-9]00", css.get("font-weight", "")):
        style["bold"] = True
    if css.get("font-style") == "italic":
        style["italic"] = True
    return style


def _hex(colour: str) -> str:
    """A CSS colour as it looks on white, or nothing if it is not one."""
    from PIL.ImageColor import getrgb

    colour, opacity = colour.removesuffix("!important").strip(), 1.0
    if translucent := re.fullmatch(r"(rgb|hsl)a\((.*),\s*(\d*\.?\d+)\)", colour):
        colour, opacity = f"{translucent[1]}({translucent[2]})", float(translucent[3])
    try:
        channels = (*getrgb(colour), 255)
    except ValueError:
        return ""
    opacity = min(opacity, 1) * channels[3] / 255
    return "#" + bytes(round(255 - opacity * (255 - min(c, 255))) for c in channels[:3]).hex()
