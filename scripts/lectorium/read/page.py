"""Reads one page, whatever its format."""

import os
from dataclasses import replace
from pathlib import Path

from lectorium.core import limits
from lectorium.core.page import CELL_END, CELL_START, Cell, Line, NotebookCell, Page, index_of
from lectorium.core.problems import CourseError, Problem, line_of
from lectorium.core.settings import Settings
from lectorium.read.blocks import Block, BlockReader, CellBlock, ProseBlock, VerbatimBlock
from lectorium.read.cells import cell_code
from lectorium.read.fences import read_options
from lectorium.read.front_matter import given_entries, metadata, split_front_matter
from lectorium.read.inline import InlineReader
from lectorium.read.ipynb import ipynb_cells
from lectorium.read.names import link_cells, unasked_names
from lectorium.read.notebook_cells import options_from_tags, split_options
from lectorium.read.percent import percent_cells
from lectorium.read.tabs import check_strings, note_edge_tabs
from lectorium.read.text import decode, numbered, refuse_reserved, trimmed
from lectorium.read.typed_numbers import TypedNumbers


def read_page(path: str, content: bytes, settings: Settings, lecture: Page | None = None) -> Page:
    """The page, with its problems. Bad input never raises. Only a deck has a `lecture`."""
    page = Page(path, file=settings.root / path)
    try:
        limit = limits.NOTEBOOK_BYTES if path.endswith(".ipynb") else limits.SOURCE_BYTES
        page.source = decode(path, content, limit)
        note_edge_tabs(page, path, page.source.split("\n"))
        _assemble(page, _blocks(page, settings), settings, lecture or Page(path))
    except CourseError as error:
        return Page(path, page.source, problems=error.problems, runnable=False)
    return page


def _blocks(page: Page, settings: Settings) -> list[Block | NotebookCell]:
    if not page.is_notebook:
        lines = numbered(page.source)
        refuse_reserved(page.path, lines)
        return list(
            BlockReader(page, split_front_matter(page, lines), settings.directives).blocks()
        )
    blocks: list[Block | NotebookCell] = []
    for is_code, lines, number, tags in (
        ipynb_cells(page) if page.path.endswith(".ipynb") else percent_cells(page)
    ):
        tagged = options_from_tags(tags)
        if not (lines := trimmed(lines)) or (not is_code and tagged.get("code") == "hide"):
            continue
        refuse_reserved(page.path, lines)
        blocks.append(NotebookCell(lines[0].number, is_code, number))
        if is_code:
            blocks.append(CellBlock(lines[0].number, *split_options(page, lines), tagged=tagged))
        else:
            blocks += BlockReader(page, lines, settings.directives).blocks()
    return blocks


def _assemble(
    page: Page, blocks: list[Block | NotebookCell], settings: Settings, lecture: Page
) -> None:
    given = given_entries(page.front_matter)
    numbers = TypedNumbers([*given, *given_entries(lecture.front_matter), *settings.given])
    own = metadata(lecture.front_matter) | metadata(page.front_matter)
    mode = own.get("typed_numbers", settings.typed_numbers) or "off"
    page.may_lack_alt_text = page.is_notebook or own.get("alt_text") == "later"
    if "folder" in own:
        _choose_folder(page, str(own["folder"]), settings.root)
    has_cells = lecture.cells or any(isinstance(block, CellBlock) for block in blocks)
    page.given = list(numbers.given)
    inline = InlineReader(page, numbers, mode if has_cells else "off", settings)

    lines: list[str] = []
    for block, neighbours in zip(blocks, _neighbours(blocks), strict=True):
        inline.neighbours = neighbours
        match block:
            case VerbatimBlock():
                lines += block.lines
            case ProseBlock():
                lines.append(inline.read(block.lines, block.in_solution))
            case NotebookCell():
                lines += ["", page.add(block), ""]
            case CellBlock():
                gap = block.prefix.rstrip()
                cell = _add_cell(page, block, inline, settings)
                lines += [gap, block.prefix + block.item + cell, gap]
    page.skeleton = "\n".join(lines) + "\n"
    page.used_given = numbers.used
    link_cells(page)
    if (unasked := unasked_names(page)) and metadata(page.front_matter).get("notebook", True):
        page.lints += unasked
        page.warnings += unasked

    if mode != "off":
        for entry in sorted(set(given) - numbers.used):
            cause = f"`{entry}` is given, but the page does not use it"
            line = line_of(page.source, "given:", '"given"')
            page.lints.append(Problem(page.path, line, cause, "Remove it from `given`."))


def _choose_folder(page: Page, name: str, root: Path) -> None:
    folder = Path(os.path.normpath(root / name))
    if folder.is_relative_to(root) and os.path.isdir(folder):
        page.chosen_folder = "/".join(folder.relative_to(root).parts)
    else:
        advice = "Give the path of a folder inside the project, from the folder of mkdocs.yml."
        page.report(line_of(page.source, "folder:"), f"there is no folder {name}", advice)
        page.runnable = False


def _neighbours(blocks: list[Block | NotebookCell]) -> list[range]:
    """For each block, the indexes of the cells in the unbroken runs just before and after it."""
    starts, runs, count, follows_prose = [], [], 0, True  # each run's first cell; each block's run
    for block in blocks:
        if isinstance(block, CellBlock):
            starts += [count] * follows_prose
            count, follows_prose = count + 1, False
        follows_prose |= isinstance(block, ProseBlock)
        runs.append((max(len(starts) - 1, 0), len(starts) + follows_prose))
    starts += [count, count]
    return [range(starts[first], starts[end]) for first, end in runs]


def _add_cell(page: Page, block: CellBlock, inline: InlineReader, settings: Settings) -> str:
    options = read_options(page, block.line, block.options)
    options = replace(
        options, **block.tagged | ({"raises": options.raises} if options.raises else {})
    )
    if options.check and not block.in_solution:
        advice = "Move the cell into an exercise's `??? solution`."
        page.report(block.line, "only a solution's cell can have a check", advice)
        options.check = ""
    cell = Cell(
        block.line, *cell_code(page, settings.root, block.lines), options, block.in_solution
    )
    check_strings(page, cell)
    token = page.add(cell)
    caption = inline.read([Line(block.line, options.caption)], block.in_solution)
    cell.alt = inline.read([Line(block.line, options.alt)], block.in_solution)
    cell.caption_parts = len(page.parts) - 1 - index_of(token)
    return f"{CELL_START}{token}{caption}{CELL_END}"
