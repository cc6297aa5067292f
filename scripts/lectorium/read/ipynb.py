"""The cells of an .ipynb file, with their lines in that file."""

import json
import re
from typing import Any
from urllib.parse import quote

from lectorium.core import limits
from lectorium.core.page import Line, Page
from lectorium.core.problems import CourseError, Problem, line_of
from lectorium.read.front_matter import (
    OUR_KEYS,
    meant_setting,
    set_front_matter,
    split_front_matter,
)
from lectorium.read.notebook_cells import SourceCell
from lectorium.read.tabs import note_edge_tabs
from lectorium.read.text import tidy

SOURCE_KEY = re.compile(r'(?<!\\)"source"\s*:\s*')


def ipynb_cells(page: Page) -> list[SourceCell]:
    try:
        notebook = json.loads(page.source)
        sources = [(cell["cell_type"], cell["source"]) for cell in notebook["cells"]]
        texts = ["".join(source) for _, source in sources]
        pictures = [_attachments(cell) for cell in notebook["cells"]]
        tags = [_tags(cell) for cell in notebook["cells"]]
        settings = notebook.get("metadata", {})
        language = settings.get("kernelspec", {}).get("language", "python").lower()
    except json.JSONDecodeError as error:
        raise _unreadable(page, error.lineno, f"its JSON is broken ({error.msg})") from None
    except (KeyError, TypeError, AttributeError, RecursionError):
        raise _unreadable(page, 1, "it has no list of cells in format 4") from None
    if language != "python":
        raise _unreadable(page, 1, f"its language is {language}, not Python")
    if sum(map(len, texts)) > limits.SOURCE_BYTES:
        cause = f"the cells hold more than {limits.SOURCE_BYTES:,} characters"
        raise CourseError([Problem(page.path, 1, cause, "Split the notebook.")])
    _read_settings(page, settings)

    cells: list[SourceCell] = []
    places = _source_lines(page.source, [source for _, source in sources])
    for number, ((kind, _), text, (first, step)) in enumerate(
        zip(sources, texts, places, strict=True)
    ):
        for name, address in pictures[number].items():
            text = text.replace(f"attachment:{name}", address)
        rows = text.replace("\r\n", "\n").split("\n")
        note_edge_tabs(page, page.path, rows if step else [], first)
        lines = [tidy(first + step * index, row) for index, row in enumerate(rows)]
        if not cells and kind != "code":
            lines = split_front_matter(page, lines)
        if kind in ("code", "markdown"):
            cells.append(SourceCell(kind == "code", lines, number + 1, tags[number]))
    return cells


def _tags(cell: dict[str, Any]) -> tuple[str, ...]:
    tags = (cell.get("metadata") or {}).get("tags") or []
    return tuple(re.findall(r"\w[\w -]*", str(tags)))


def _attachments(cell: dict[str, Any]) -> dict[str, str]:
    """Pictures pasted into a cell, as addresses that hold them, longest name first."""
    return {
        spelling: f"data:{kind};base64,{''.join(''.join(data).split())}"
        for name in sorted(cell.get("attachments") or {}, key=len, reverse=True)
        for kind, data in cell["attachments"][name].items()
        for spelling in (name, quote(name))
    }


def _read_settings(page: Page, settings: dict[str, Any]) -> None:
    """Takes ours out of the notebook's metadata, with any near misses, which are reported."""
    lines = [
        Line(line_of(page.source, f'"{key}":'), f"{key}: {json.dumps(value, ensure_ascii=False)}")
        for key, value in settings.items()
        if key in (*OUR_KEYS, "title", "description") or meant_setting(key)
    ]
    set_front_matter(page, lines)


def _source_lines(text: str, sources: list[Any]) -> list[tuple[int, int]]:
    """For each cell, the file's line of its first line, and 1 if the rest follow line by line."""
    decoder = json.JSONDecoder()
    keys = SOURCE_KEY.finditer(text)
    places = []
    line, counted = 1, 0
    for source in sources:
        step = 0
        for key in keys:
            if decoder.raw_decode(text, key.end())[0] == source:
                line += text.count("\n", counted, key.end())
                counted = key.end()
                step = int(text.startswith("[\n", key.end()))
                break
        places.append((line + step, step))
    return places


def _unreadable(page: Page, line: int, reason: str) -> CourseError:
    advice = "Open it in Jupyter with a Python kernel and save it again."
    return CourseError([Problem(page.path, line, f"cannot read the notebook: {reason}", advice)])
