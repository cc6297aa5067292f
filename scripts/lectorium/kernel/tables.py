"""A pandas or Polars frame or series as a table of typed cells."""

import itertools
import sys
from collections.abc import Sequence
from typing import Any

from lectorium.core.numbers import Scalar, words
from lectorium.core.results import Table
from lectorium.kernel.scalars import PRECISION, as_scalar, format_columns, is_number, shown_as

GAP: Scalar = {"kind": "gap"}
MOST_ROWS, FEWER_ROWS, MOST_COLUMNS = 60, 10, 20  # pandas' defaults in Jupyter

Heading = tuple[Scalar, int]


def as_table(value: Any) -> Table | None:
    pandas, polars = sys.modules.get("pandas"), sys.modules.get("polars")
    if pandas and isinstance(value, pandas.Series):
        return _pandas_table(value.to_frame("" if value.name is None else value.name), True)
    if pandas and isinstance(value, pandas.DataFrame):
        return _pandas_table(value, not only_counts_rows(value))
    if polars and isinstance(value, polars.Series | polars.DataFrame):
        return _polars_table(polars.DataFrame(value), polars.Config.state())
    return None


def only_counts_rows(frame: Any) -> bool:
    """Whether the index says nothing. Classes 0, 1, 2 look the same, so a sign of them keeps it."""
    default = sys.modules["pandas"].RangeIndex(len(frame))
    are_labels = any(is_number(name) or name in ("count", "proportion") for name in frame.columns)
    return (
        isinstance(frame.index, type(default)) and frame.index.identical(default) and not are_labels
    )


def holds_numbers(values: Sequence[Any]) -> bool:
    """Whether most of a column does: a word such as "undefined" may stand among numbers."""
    present = [value for value in values if as_scalar(value)["kind"] != "missing"]
    return 2 * sum(map(is_number, present)) > len(present)


def _pandas_table(frame: Any, needs_index: bool) -> Table:
    option = sys.modules["pandas"].get_option
    most_columns = option("display.max_columns")  # 0 asks for the width of a terminal
    rows = _shorten(len(frame), option("display.max_rows"), option("display.min_rows"))
    positions = _shorten(frame.shape[1], MOST_COLUMNS if most_columns == 0 else most_columns)
    part = frame.iloc[rows, positions]
    index_names = list(part.index.names) if needs_index or len(rows) < len(frame) else []
    index = [list(part.index.get_level_values(at).array) for at in range(len(index_names))]
    data = [list(series.array) for _, series in part.items()]

    precision = option("display.precision")
    columns = [
        format_columns([level], [name or "id"], precision)[0]
        for level, name in zip(index, index_names, strict=True)
    ]
    columns += format_columns(data, part.columns, precision)
    if float_format := option("display.float_format"):
        for cells, values in zip(columns, index + data, strict=True):
            for row, value in enumerate(values):
                if cells[row]["kind"] == "number" and sys.modules["pandas"].api.types.is_float(
                    value
                ):
                    cells[row] = shown_as(value, str(float_format(value)).strip())

    is_nested = part.columns.nlevels > 1
    labels = [tuple(map(_label, name if is_nested else [name])) for name in part.columns]
    return _table(frame.shape, columns, index + data, labels, part.columns.names, index_names)


def _polars_table(frame: Any, settings: dict[str, Any]) -> Table:
    def limit(name: str, default: int) -> int:
        return max(int(settings.get(f"POLARS_FMT_MAX_{name}") or default), 0)

    rows = _shorten(frame.height, limit("ROWS", MOST_ROWS), limit("ROWS", FEWER_ROWS))
    names = [frame.columns[at] for at in _shorten(frame.width, limit("COLS", MOST_COLUMNS))]
    parts = [frame[name].gather(rows) for name in names]
    data = [list(p.to_numpy()) if p.dtype.is_float() else p.to_list() for p in parts]
    precision = settings.get("set_float_precision")
    columns = format_columns(data, names, PRECISION if precision is None else precision)
    return _table(frame.shape, columns, data, [(words(name),) for name in names], [None], [])


def _label(name: Any) -> Scalar:
    scalar = as_scalar(name)
    return words(str(name)) if scalar["kind"] == "missing" else scalar


def _shorten(count: int, most: int | None, then: int | None = None) -> list[int]:
    """The positions to show, as pandas picks them: all, or as many from each end."""
    half = max(min(then or most, most) // 2, 1) if most and count > most else count
    return list(range(count)) if 2 * half >= count else [*range(half), *range(count - half, count)]


def _table(
    shape: tuple[int, int],
    columns: list[list[Scalar]],
    values: list[list[Any]],
    labels: list[tuple[Scalar, ...]],
    level_names: list[Any],
    index_names: list[Any],
) -> Table:
    """`columns` and their raw `values` begin with the index; `labels` head the others."""
    height, width = len(columns[0]) if columns else shape[0], len(labels)
    numeric = list(map(holds_numbers, values))
    if width < shape[1]:
        columns.insert(len(index_names) + width // 2, [GAP] * height)
        numeric.insert(len(index_names) + width // 2, False)
        labels.insert(width // 2, (GAP,) * len(level_names))
    rows = [list(row) for row in zip(*columns, strict=True)]
    if height < shape[0]:
        rows.insert(height // 2, [GAP] * len(columns))
    return {
        "kind": "table",
        "head": head_rows(labels, level_names, index_names),
        "rows": rows,
        "row_headers": len(index_names),
        "numeric": numeric,
        "caption": "",
        "shown": [height, width],
        "size": list(shape),
    }


def head_rows(
    labels: list[tuple[Scalar, ...]], level_names: list[Any], index_names: list[Any]
) -> list[list[Heading]]:
    """One row for each level of the columns' labels, with equal upper labels joined."""
    head = []
    for level, level_name in enumerate(level_names):
        is_last = level == len(level_names) - 1
        corner = [str(name) if is_last and name is not None else "" for name in index_names]
        if corner and level_name is not None:
            corner[-1] = " \\ ".join(filter(None, [corner[-1], str(level_name)]))
        groups = itertools.groupby(labels, key=lambda label: label[: level + 1])
        cells = [(key[-1], len(list(group))) for key, group in groups]
        if is_last:
            cells = [(label[-1], 1) for label in labels]
        head.append([*((words(name), 1) for name in corner), *cells])
    return head
