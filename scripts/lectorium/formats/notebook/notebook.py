"""Writes the .ipynb file."""

import json
from collections.abc import Iterator
from typing import Any

from lectorium.core.code import lines_inside_strings
from lectorium.formats.notebook.pieces import Piece, Workspace
from lectorium.formats.notebook.recipe import CodeCell, Recipe
from lectorium.formats.notebook.set_up import set_up_cell

COLLAPSED = {"cellView": "form", "jupyter": {"source_hidden": True}}  # for Colab and for Jupyter
MAY_FAIL = {"tags": ["raises-exception"]}  # Jupyter's "Run all" goes on past such a cell


def write_notebook(
    stem: str,
    pieces: list[Piece],
    recipe: Recipe,
    files: dict[str, bytes],
    libraries: dict[str, str],
) -> bytes:
    """The first piece is Markdown."""
    set_up, folder = set_up_cell(stem, files, any(cell["check"] for cell in recipe["cells"]))
    note = ["Run the next cell first."]
    if folder:
        note.append(f"It unpacks the code and data that this page uses into the folder `{folder}`.")
    if libraries:
        listed = ", ".join(f"{library} {version}" for library, version in libraries.items())
        note.append(f"The site's results come from {listed}.")

    first = str(pieces[0])
    title, _, opening = first.partition("\n") if first.startswith("# ") else ("", "", first)
    content = [
        _markdown(f"{title}\n\n{' '.join(note)}"),
        _code(f"# @title Set-up\n{set_up}", COLLAPSED),
        *_notebook_cells([opening, *pieces[1:]], recipe["cells"]),
    ]
    notebook = {
        "cells": [{"id": f"cell-{index}", **cell} for index, cell in enumerate(content)],
        "metadata": {
            "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
            "language_info": {"name": "python"},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode() + b"\n"


def _notebook_cells(pieces: list[Piece], cells: list[CodeCell]) -> Iterator[dict[str, Any]]:
    waits_for: dict[int, list[str]] = {}  # by cell: the exercises whose answers it stands for

    def exercises_behind(indexes: list[int]) -> list[str]:
        sources = (source for index in indexes for source, _ in cells[index]["needs"])
        return list(dict.fromkeys(name for at in sources for name in waits_for.get(at, [])))

    for piece in pieces:
        if isinstance(piece, Workspace):
            if earlier := [
                name for name in exercises_behind(piece.cells) if name != piece.exercise
            ]:
                yield _markdown(f"*This builds on your answer to {', '.join(earlier)}.*")
            waits_for |= {index: [piece.exercise] for index in piece.cells}
            yield _code("", {})
            yield from (_check(cells[index]) for index in piece.cells if cells[index]["check"])
        elif isinstance(piece, int):
            cell = cells[piece]
            code = _caught(cell["code"]) if cell["raises"] and cell["code"] else cell["code"]
            waits_for[piece] = earlier = exercises_behind([piece])
            if code and earlier:
                note = f"# This cell needs your answer to {', '.join(earlier)}."
                lines = [code, note] if code.startswith("%%") else [note, code]
                yield _code("\n".join(lines), MAY_FAIL)
            elif code:
                yield _code(code, {})
            if code and cell["check"]:
                yield _check(cell)
        elif piece.strip():
            yield _markdown(piece)


def _check(cell: CodeCell) -> dict[str, Any]:
    expression = json.dumps(cell["check"], ensure_ascii=False)
    return _code(f'check_answer({expression}, "{cell["digests"]}")', {})


def _markdown(text: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "metadata": {}, "source": text.strip().splitlines(True)}


def _code(code: str, metadata: dict[str, Any]) -> dict[str, Any]:
    return {
        "cell_type": "code",
        "metadata": metadata,
        "execution_count": None,
        "outputs": [],
        "source": code.splitlines(True),
    }


def _caught(code: str) -> str:
    """Code that fails on purpose, made to print its error so that "Run all" goes on."""
    try:
        in_strings = lines_inside_strings(code)
    except SyntaxError:
        code, in_strings = f"exec({code!r})", set()
    lines = (
        line if index in in_strings or not line else f"    {line}"
        for index, line in enumerate(code.split("\n"))
    )
    return (
        "try:  # this cell fails on purpose\n"
        + "\n".join(lines)
        + '\nexcept BaseException as _error:\n    print(f"{type(_error).__name__}: {_error}")'
    )
