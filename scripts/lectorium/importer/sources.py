"""Reads a Markdown file or a notebook into its settings and its blocks."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from lectorium.core import limits
from lectorium.core.page import Page
from lectorium.core.problems import Problem
from lectorium.importer.project import as_mapping, load_yaml, lookup
from lectorium.importer.syntax import Block, Where, parse
from lectorium.read.front_matter import split_front_matter
from lectorium.read.ipynb import ipynb_cells
from lectorium.read.notebook_cells import options_from_tags
from lectorium.read.percent import percent_cells
from lectorium.read.text import decode, numbered, trimmed


class Source(NamedTuple):
    file: Path
    settings: dict[str, Any]  # its front matter
    blocks: list[Block]
    is_myst: bool
    notes: list[Problem]


def read_source(file: Path, is_myst: bool) -> Source:
    limit = limits.NOTEBOOK_BYTES if file.suffix == ".ipynb" else limits.SOURCE_BYTES
    page = Page(str(file), decode(str(file), file.read_bytes(), limit))
    if page.is_notebook:
        blocks = _notebook_blocks(page, file, is_myst)
    else:
        blocks = parse(file, split_front_matter(page, numbered(page.source)), is_myst)
    settings = as_mapping(load_yaml(file, page.front_matter))
    if lookup(settings, "jupyter.jupytext.text_representation.format_name") == "markdown":
        for block in blocks:  # in Jupytext's own Markdown, every Python fence is a cell
            if block.kind == "fence" and block.info.split()[:1] == ["python"]:
                block.kind = "cell"
    notes = [note for note in page.problems if "unknown setting" not in note.cause]
    return Source(file, settings, blocks, is_myst, notes)


def _notebook_blocks(page: Page, file: Path, is_myst: bool) -> list[Block]:
    cells = ipynb_cells(page) if file.suffix == ".ipynb" else percent_cells(page)
    stored = json.loads(page.source)["cells"] if file.suffix == ".ipynb" else []
    for number, raw in enumerate(stored[1:], 2):
        if raw["cell_type"] == "raw":
            page.report(1, f"cell {number} is a raw cell, and is left out", "")
    blocks = []
    for is_code, lines, number, tags in cells:
        if not (lines := trimmed(lines)):
            continue
        if is_code:
            metadata = as_mapping(number and stored[number - 1].get("metadata"))
            where = Where(file, lines[0].number)
            blocks.append(Block("cell", where, lines, metadata=metadata | {"tags": list(tags)}))
        elif options_from_tags(tags).get("code") != "hide":
            blocks += parse(file, lines, is_myst)
    return blocks
