"""How two versions of a cell's outputs differ."""

import base64
import re
from collections.abc import Iterator
from difflib import unified_diff
from html import unescape
from itertools import chain
from typing import NamedTuple

from lectorium.compare.matching import aligned
from lectorium.compare.sentences import as_formula
from lectorium.compare.snapshot import Shown, ShownOutput, ShownTable
from lectorium.core.numbers import Number, number_text
from lectorium.core.results import Blob, Plot

PRECISION = re.compile(r"\.\d+")  # in a number's format
LONGEST_TEXT_FILE = 200_000  # bytes of a download that are compared line by line


class Edit(NamedTuple):
    """A piece of text before and after, with None where it does not exist."""

    old: str | None
    new: str | None


class Sentence(NamedTuple):
    pieces: list[Edit]


class Lines(NamedTuple):
    lines: list[str]  # each starts with -, + or a space


class Grid(NamedTuple):
    head: list[Edit]
    rows: list[list[Edit]]
    row_names: list[str]  # of the new side


class Figures(NamedTuple):
    old: Plot | Blob | None
    new: Plot | Blob | None
    labels: list[Edit]  # the words and numbers in it that changed


class State(NamedTuple):
    """One of an explorer's."""

    name: str
    details: "list[Detail]"


Detail = str | Sentence | Lines | Grid | Figures | State


def cell_details(old: Shown, new: Shown) -> list[Detail]:
    """Empty if readers see no difference."""
    details = list(_output_details(old["outputs"], new["outputs"]))
    before, after = old["states"], new["states"]
    if before and after and (first := next(iter(before))) != next(iter(after)):
        details.append(Sentence([Edit(*["The default is "] * 2), Edit(first, next(iter(after)))]))
    names = list(after | before)
    states = (
        State(name, list(_output_details(before.get(name, []), after.get(name, []))))
        for name in names
        if before.get(name) != after.get(name)
    )
    if changed := [state for state in states if state.details]:
        details += [f"{len(changed)} of the explorer's {len(names)} states:", *changed]
    return details


def _output_details(old: list[ShownOutput], new: list[ShownOutput]) -> Iterator[Detail]:
    for at_old, at_new in aligned(list(map(repr, old)), list(map(repr, new))):
        before = None if at_old is None else old[at_old]
        after = None if at_new is None else new[at_new]
        if before and after and before["kind"] != after["kind"]:
            yield from chain(_difference(before, None), _difference(None, after))
        elif before != after:
            yield from _difference(before, after)


def _difference(old: ShownOutput | None, new: ShownOutput | None) -> Iterator[Detail]:
    """The two are of one kind, unless one is missing."""
    sides = (old, new)
    tables = [side if side and side["kind"] == "table" else None for side in sides]
    plots = [side if side and side["kind"] == "plot" else None for side in sides]
    pictures = [side if side and side["kind"] == "picture" else None for side in sides]
    downloads = [side if side and side["kind"] == "download" else None for side in sides]
    if any(tables):
        grid = _grid(*tables)
        if any(cell.old != cell.new for row in [grid.head, *grid.rows] for cell in row):
            yield grid
        notes = Edit(*((table and table["note"]) or None for table in tables))
        if notes.old != notes.new:
            yield Sentence([notes])
    elif any(plots):
        yield Figures(plots[0], plots[1], _changed_labels(*plots))
    elif any(pictures):
        yield Figures(pictures[0], pictures[1], [])
    elif any(downloads):
        yield from _download_details(*downloads)
    elif any(side and side["kind"] == "latex" for side in sides):
        texts = (side and as_formula(str(side.get("text")).strip("$ \n")) for side in sides)
        yield Sentence([Edit(*texts)])
    else:
        yield _lines(*(str(side.get("text")) if side else "" for side in sides))


def _lines(old: str, new: str) -> Lines:
    difference = list(unified_diff(old.splitlines(), new.splitlines(), lineterm="", n=1))
    # The space keeps the mark from reading as a number's sign.
    return Lines(
        ["  ..." if line[0] == "@" else f"{line[0]} {line[1:]}" for line in difference[3:]]
    )


def _download_details(old: Blob | None, new: Blob | None) -> Iterator[Detail]:
    contents = [base64.b64decode(side["base64"]) if side else b"" for side in (old, new)]
    names = [
        f"{side['name']}, {len(content):,} bytes" if side else None
        for side, content in zip((old, new), contents, strict=True)
    ]
    what = (
        "Download with other content: " if old and new and len(set(contents)) > 1 else "Download: "
    )
    yield Sentence([Edit(what, what), Edit(*names)])
    if all(b"\0" not in content and len(content) <= LONGEST_TEXT_FILE for content in contents):
        yield _lines(*(content.decode(errors="replace") for content in contents))


def _changed_labels(old: Plot | None, new: Plot | None) -> list[Edit]:
    if not (old and new):
        return []
    before, after = (
        [unescape(text) for text in re.findall(r">([^<>]+)</text>", plot["svg"])]
        for plot in (old, new)
    )
    edits = (Edit(_at(before, i), _at(after, j)) for i, j in aligned(before, after))
    return [edit for edit in edits if edit.old != edit.new]


def _grid(old: ShownTable | None, new: ShownTable | None) -> Grid:
    old_head, new_head = _column_names(old), _column_names(new)
    old_rows, new_rows = (table["rows"] if table else [] for table in (old, new))
    columns = list(aligned(old_head, new_head))
    # Rows are known by their first cell, or first cells under an index of several levels.
    width = max(1, *(table["row_headers"] for table in (old, new) if table))
    names = [[", ".join(row[:width]) for row in rows] for rows in (old_rows, new_rows)]
    are_named = all(len(set(side)) == len(side) for side in names)
    keys = names if are_named else [list(map(repr, rows)) for rows in (old_rows, new_rows)]
    grid = Grid([Edit(_at(old_head, i), _at(new_head, j)) for i, j in columns], [], [])
    for at_old, at_new in aligned(*keys):
        before = [] if at_old is None else old_rows[at_old]
        after = [] if at_new is None else new_rows[at_new]
        cells = [Edit(_at(before, i), _at(after, j)) for i, j in columns]
        for at, (i, j) in enumerate(columns):
            if _only_precision_moved(_number(old, at_old, i), _number(new, at_new, j)):
                cells[at] = Edit(cells[at].new, cells[at].new)
        grid.rows.append(cells)
        name = _at(names[1], at_new) or ""
        is_label = bool(new and new["row_headers"]) or any(map(str.isalpha, name))
        is_telling = name and are_named and len(columns) > 1 and is_label
        grid.row_names.append(name if is_telling else f"Row {(at_new or 0) + 1}")
    return grid


def _number(table: ShownTable | None, row: int | None, column: int | None) -> Number | None:
    numbers = table.get("numbers") if table else None
    return None if not numbers or row is None or column is None else numbers[row][column]


def _only_precision_moved(old: Number | None, new: Number | None) -> bool:
    """Whether the two read the same in either's format, and the formats differ only in digits."""
    if not (old and new):
        return False
    forms = [n | {"value": 0, "format": PRECISION.sub("", n["format"])} for n in (old, new)]
    return forms[0] == forms[1] and all(
        number_text({**one, "value": other["value"]}) == number_text(one)
        for one, other in ((old, new), (new, old))
    )


def _column_names(table: ShownTable | None) -> list[str]:
    head = table["head"] if table else []
    levels = [[label for label, span in row for _ in range(span)] for row in head]
    return [" / ".join(filter(None, labels)) for labels in zip(*levels, strict=True)]


def _at(texts: list[str], position: int | None) -> str | None:
    return None if position is None or not texts else texts[position]
