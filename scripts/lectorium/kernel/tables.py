"""A pandas frame, series or styler as a table of text."""

import itertools
import math
import re
import sys
from numbers import Real
from typing import Any

import numpy as np

from lectorium.core.results import Table

MISSING = "–"
GAP = "…"
LABELS_NOT_AMOUNTS = re.compile(
    r"\b(?:year|id|code|postcode|zip|seed|рік|rok)\b|_(?:year|id)$", re.I
)
NUMBER = re.compile(rf"[-+−]?[$€£]?[\d.][\d,. e+-]*(?: ?[^\W\d_]{{1,3}}| ?%|×)?|{MISSING}|{GAP}|")


def as_table(value: Any) -> Table | None:
    pandas = sys.modules.get("pandas")
    if pandas is None:
        return None
    styles = sys.modules.get("pandas.io.formats.style")
    if styles and isinstance(value, styles.Styler):
        return _table(value.data, value)
    if isinstance(value, pandas.Series):
        return _table(
            value.to_frame("" if value.name is None else value.name), may_hide_index=False
        )
    return _table(value) if isinstance(value, pandas.DataFrame) else None


def _table(frame: Any, styler: Any = None, may_hide_index: bool = True) -> Table:
    option = sys.modules["pandas"].get_option
    rows = [i for i in range(len(frame)) if i not in styler.hidden_rows] if styler else None
    all_rows = rows if rows is not None else range(len(frame))
    all_columns = [i for i in range(frame.shape[1]) if not styler or i not in styler.hidden_columns]
    shown_rows, row_gap = _shorten(all_rows, option("display.max_rows"), option("display.min_rows"))
    shown_columns, column_gap = _shorten(all_columns, option("display.max_columns") or 20, None)

    index = frame.index[shown_rows]
    counts_rows = may_hide_index and _only_counts_rows(frame)
    levels = [] if counts_rows and row_gap is None else range(index.nlevels)
    levels = [level for level in levels if not (styler and styler.hide_index_[level])]
    columns = []
    for level in levels:
        values = index.get_level_values(level).tolist()
        places = [(row, level) for row in shown_rows]
        texts = _column(values, index.names[level] or "id")
        columns.append(_styled(styler and styler._display_funcs_index, places, values, texts))
    for position in shown_columns:
        series = frame.iloc[shown_rows, position]
        # Widened, a float32's 0.1 would become 0.10000000149.
        values = (
            [float(str(v)) for v in series.to_numpy()]
            if series.dtype == "float32"
            else series.tolist()
        )
        places = [(row, position) for row in shown_rows]
        texts = _column(values, frame.columns[position])
        columns.append(_styled(styler and styler._display_funcs, places, values, texts))

    headings = []
    for position in shown_columns:
        label = frame.columns[position] if frame.columns.nlevels > 1 else (frame.columns[position],)
        places = [(level, position) for level in range(len(label))]
        formatters = styler and styler._display_funcs_columns
        headings.append(tuple(_styled(formatters, places, label, list(map(str, label)))))
    if column_gap is not None:
        columns.insert(len(levels) + column_gap, [GAP] * len(shown_rows))
        headings.insert(column_gap, (GAP,) * frame.columns.nlevels)
    body = [list(row) for row in zip(*columns, strict=True)]
    if row_gap is not None:
        body.insert(row_gap, [GAP] * len(columns))
    cuts = [
        f"{len(shown):,} of {len(every):,} {what}"
        for shown, every, what in (
            (shown_rows, all_rows, "rows"),
            (shown_columns, all_columns, "columns"),
        )
        if len(shown) < len(every)
    ]
    shortened = f"Showing {' and '.join(cuts)}." if cuts else ""
    return {
        "kind": "table",
        "head": _head(headings, frame.columns.names, [index.names[level] for level in levels]),
        "rows": body,
        "row_headers": len(levels),
        "numeric": [_is_numeric(column) for column in columns],
        "note": " ".join(filter(None, [_caption(styler), shortened])),
    }


def _caption(styler: Any) -> str:
    caption = styler and styler.caption
    text = (caption[0] if isinstance(caption, tuple) else caption or "").strip()  # (full, short)
    return text if not text or text[-1] in ".!?" else f"{text}."


def _only_counts_rows(frame: Any) -> bool:
    """Labels such as the classes 0, 1, 2 look the same, so any sign of those keeps the index."""
    default = sys.modules["pandas"].RangeIndex(len(frame))
    are_labels = any(_is_number(name) or name in ("count", "proportion") for name in frame.columns)
    return (
        isinstance(frame.index, type(default)) and frame.index.identical(default) and not are_labels
    )


def _styled(
    formatters: Any, places: list[tuple[int, int]], values: Any, texts: list[str]
) -> list[str]:
    """The texts, but in a styler's format wherever the author set one.

    pandas has no public way to ask which those are.
    """
    if not formatters:
        return texts
    unset = formatters.default_factory()
    for at, place in enumerate(places):
        formatter = formatters.get(place, unset)
        precision = getattr(formatter, "keywords", {}).get("precision")
        is_plain = getattr(formatter, "func", None) is unset.func
        if not is_plain or precision != unset.keywords["precision"]:
            text = str(formatter(values[at]))
            texts[at] = MISSING if _is_missing(values[at]) and "nan" in text else text
    return texts


def _shorten(positions: Any, most: int | None, then: int | None) -> tuple[list[int], int | None]:
    """The positions to show, as pandas picks them, and where the gap between them is."""
    if not most or len(positions) <= most:
        return list(positions), None
    half = max(min(then or most, most) // 2, 1)
    return [*positions[:half], *positions[-half:]], half


def _head(
    headings: list[tuple[Any, ...]], level_names: list[Any], index_names: list[Any]
) -> list[list[tuple[str, int]]]:
    head = []
    for level, level_name in enumerate(level_names):
        is_last = level == len(level_names) - 1
        corner = [str(name) if is_last and name is not None else "" for name in index_names]
        if corner and level_name is not None:
            corner[-1] = " \\ ".join(filter(None, [corner[-1], str(level_name)]))
        groups = itertools.groupby(headings, key=lambda heading: heading[: level + 1])
        cells = [(str(key[-1]), len(list(group))) for key, group in groups]
        if is_last:
            cells = [(str(heading[-1]), 1) for heading in headings]
        head.append([*((name, 1) for name in corner), *cells])
    return head


def _is_numeric(texts: list[str]) -> bool:
    matches = [bool(NUMBER.fullmatch(text)) for text in texts]
    # A word such as "undefined" may stand among numbers.
    return sum(matches) * 2 > len(texts) and any(re.search(r"\d", text) for text in texts)


def _is_missing(value: Any) -> bool:
    return sys.modules["pandas"].isna(value) is True


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool | np.timedelta64)


def _column(values: list[Any], name: object) -> list[str]:
    finite = [value for value in values if _is_number(value) and math.isfinite(value)]
    noise = 1e-12 * max(map(abs, finite), default=0)
    decimals = _decimals(finite, noise)
    is_label = not decimals and (
        LABELS_NOT_AMOUNTS.search(str(name)) or all(1900 <= value <= 2100 for value in finite)
    )
    return [_cell(value, decimals, "" if is_label else ",", noise) for value in values]


def _decimals(values: list[Any], noise: float) -> int:
    """As many as the author rounded to, or else about four significant digits."""
    for decimals in range(6):
        if all(abs(round(value, decimals) - value) <= noise for value in values):
            return decimals
    sizes = sorted(abs(value) for value in values if abs(value) > noise)
    typical = sizes[len(sizes) // 2]
    digits = 3 if typical < 1 else 4
    return min(max(digits - 1 - math.floor(math.log10(typical)), int(sizes[0] < 10) * 2), 6)


def _cell(value: Any, decimals: int, separator: str, noise: float) -> str:
    if _is_missing(value):
        return MISSING
    if not _is_number(value):
        return str(value).removesuffix(" 00:00:00") if hasattr(value, "hour") else str(value)
    if isinstance(value, int) and not decimals:
        return format(value, separator)
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if abs(value) >= 1e15 or noise < abs(value) < (
        1e-5 if decimals == 6 else 0.1 ** (decimals + 2)
    ):
        return f"{float(value):.2e}"
    return f"{float(value):z{separator}.{decimals}f}"
