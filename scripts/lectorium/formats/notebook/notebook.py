"""Writes the .ipynb file."""

import base64
import io
import json
import posixpath
import zipfile
from textwrap import wrap
from typing import Any

from lectorium.cache.store import digest
from lectorium.formats.notebook.recipe import CodeCell
from lectorium.read.strings import lines_inside_strings

SEEDING = """\
import importlib.util
import random

# The site starts every page from these seeds.
random.seed(0)
if importlib.util.find_spec("numpy"):
    importlib.import_module("numpy").random.seed(0)"""

UNPACKING = """\
import base64
import io
import os
import sys
import zipfile

_folder = {folder!r}
_files = '''
{archive}
'''
if os.path.basename(os.getcwd()) != _folder:
    if not os.path.isdir(_folder):  # keeps any changes that you have made
        zipfile.ZipFile(io.BytesIO(base64.b64decode(_files))).extractall(_folder)
    os.chdir(_folder)
    sys.path.insert(0, os.getcwd())"""


def write_notebook(
    name: str,
    prose: list[str],
    cells: list[CodeCell],
    files: dict[str, bytes],
    withheld: list[str],
    libraries: dict[str, str],
) -> bytes:
    """There is one more piece of prose than there are cells."""
    note = ["Run the next cell first."]
    set_up = SEEDING
    if files:
        archive = _archive(files)
        # Named after its content, so that a newer notebook never runs on older files.
        folder = f"{posixpath.basename(name)}-{digest(archive)[:6]}"
        lines = "\n".join(wrap(base64.b64encode(archive).decode(), 4000))
        set_up = f"{UNPACKING.format(folder=folder, archive=lines)}\n\n{SEEDING}"
        note.append(f"It unpacks the code and data that this page uses into the folder `{folder}`.")
    if withheld:
        note.append(f"You will need your own {', '.join(f'`{path}`' for path in withheld)}.")
    if libraries:
        listed = ", ".join(f"{library} {version}" for library, version in libraries.items())
        note.append(f"The site's results come from {listed}.")

    title, _, opening = (
        prose[0].partition("\n") if prose[0].startswith("# ") else ("", "", prose[0])
    )
    hidden = {"cellView": "form", "jupyter": {"source_hidden": True}}
    content = [
        _markdown(f"{title}\n\n{' '.join(note)}"),
        _code(f"# @title Set-up\n{set_up}", hidden),
    ]
    for before, cell in zip([opening, *prose[1:]], [*cells, None], strict=True):
        if before.strip():
            content.append(_markdown(before))
        if cell and cell["code"] and not cell["is_download"]:
            content.append(_code(_caught(cell["code"]) if cell["raises"] else cell["code"], {}))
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


def _archive(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
