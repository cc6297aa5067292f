"""A pandas styler as a table, with the texts and colours that it shows in Jupyter."""

import re
from typing import Any

from lectorium.core.numbers import Scalar, number, words
from lectorium.core.results import Table
from lectorium.kernel.scalars import PRECISION, SMALL, as_scalar, shown_as
from lectorium.kernel.tables import GAP, head_rows, holds_numbers, only_counts_rows

Cell = dict[str, Any]  # as pandas gives it to a template: value, display_value, class, id


class _Template:
    """Takes the place of a styler's HTML template, to receive each cell's value with its text."""

    def render(self, **table: Any) -> str:
        self.table = table
        return ""


def styler_table(styler: Any) -> Table:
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
    return {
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
    if re.search("[<&]", text):  # what a formatter gives is HTML
        from turbohtml import parse_fragment

        text = parse_fragment(text).text
    return shown_as(value, text)
