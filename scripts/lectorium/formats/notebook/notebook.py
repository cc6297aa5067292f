"""Writes the .ipynb file."""

import json
from collections.abc import Iterator
from typing import Any

from lectorium.core.code import MAGIC, lines_inside_strings
from lectorium.core.document import CodeCell, Document
from lectorium.core.edition import Edition
from lectorium.core.locale import Locale
from lectorium.formats.notebook.pieces import Piece, Workspace
from lectorium.formats.notebook.prose import MarkdownWriter
from lectorium.formats.notebook.set_up import set_up_cell

COLLAPSED = {"cellView": "form", "jupyter": {"source_hidden": True}}  # for Colab and for Jupyter
MAY_FAIL = {"tags": ["raises-exception"]}  # Jupyter's "Run all" goes on past such a cell


def write_notebook(
    document: Document, edition: Edition, files: dict[str, bytes], solved: bool
) -> bytes:
    locale, pieces = edition.locale, MarkdownWriter(document, edition).pieces(solved)
    set_up, folder = set_up_cell(document, files, locale)
    note = [locale.gettext("Run the next cell first.")]
    if folder:
        note.append(
            locale.gettext(
                "It unpacks the code and data that this page uses into the folder `{folder}`.",
                folder=folder,
            )
        )
    if document.libraries:
        names = ", ".join(f"{name} {version}" for name, version in document.libraries.items())
        note.append(locale.gettext("The site's results come from {names}.", names=names))

    first = str(pieces[0])
    title, _, opening = first.partition("\n") if first.startswith("# ") else ("", "", first)
    content = [
        _markdown(f"{title}\n\n{' '.join(note)}"),
        _code(f"# @title {locale.gettext('Set-up')}\n{set_up}", COLLAPSED),
        *_notebook_cells([opening, *pieces[1:]], document.cells, locale),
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


def _notebook_cells(
    pieces: list[Piece], cells: list[CodeCell], locale: Locale
) -> Iterator[dict[str, Any]]:
    waits_for: dict[int, list[str]] = {}  # by cell: the exercises whose answers it stands for

    def exercises_behind(indexes: list[int]) -> list[str]:
        sources = (source for index in indexes for source, _ in cells[index]["needs"])
        return list(dict.fromkeys(name for at in sources for name in waits_for.get(at, [])))

    for piece in pieces:
        if isinstance(piece, Workspace):
            if earlier := [
                name for name in exercises_behind(piece.cells) if name != piece.exercise
            ]:
                names = ", ".join(earlier)
                note = locale.gettext("This builds on your answer to {names}.", names=names)
                yield _markdown(f"*{note}*")
            waits_for |= {index: [piece.exercise] for index in piece.cells}
            yield _code("", {})
            yield from (_check(cells[index]) for index in piece.cells if cells[index]["check"])
        elif isinstance(piece, int):
            cell = cells[piece]
            code, metadata = cell["code"], dict[str, Any]()
            if cell["raises"] and code:
                # A magic works neither inside `exec` nor, as a cell magic, inside `try`.
                code, metadata = (
                    (code, MAY_FAIL) if MAGIC.search(code) else (_caught(code, locale), {})
                )
            waits_for[piece] = earlier = exercises_behind([piece])
            if code and earlier:
                names = ", ".join(earlier)
                note = "# " + locale.gettext("This cell needs your answer to {names}.", names=names)
                lines = [code, note] if code.startswith("%%") else [note, code]
                yield _code("\n".join(lines), MAY_FAIL)
            elif code:
                yield _code(code, metadata)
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


def _caught(code: str, locale: Locale) -> str:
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
        f"try:  # {locale.gettext('this cell fails on purpose')}\n"
        + "\n".join(lines)
        + '\nexcept BaseException as _error:\n    print(f"{type(_error).__name__}: {_error}")'
    )
