"""The cells of a .py file in percent format, as Jupytext reads them.

Importing Jupytext takes a fifth of a second, so a file with only the plainest markers is split
here. A test holds the two ways to the same result.
"""

import re
from collections.abc import Iterator

from lectorium.core.page import Line, Page
from lectorium.read.front_matter import split_front_matter
from lectorium.read.notebook_cells import SourceCell
from lectorium.read.text import numbered, tidy, trimmed

MARKER = re.compile(r"\s*#\s*(?:%%+(?:\s.*)?|<codecell>|In\[[0-9 ]*\]:?)")
PLAIN_MARKERS = {"# %%": "code", "# %% [markdown]": "markdown"}
COMMENTED_MAGIC = re.compile(r"\s*#[#\s]*(?:\w+\s*=\s*)?[%!]")


def percent_cells(page: Page) -> list[SourceCell]:
    lines = numbered(page.source)
    first = next((at for at, line in enumerate(lines) if MARKER.fullmatch(line.text)), len(lines))
    header = [line for line in lines[:first] if not re.match("#!|#.*coding[:=]", line.text)]
    after = split_front_matter(page, _uncommented(header))
    code = [line for line in header if after and line.number >= after[0].number]
    body = [Line(1, "# %%"), *code, *lines[first:]]
    return plain_cells(body) or list(jupytext_cells(body))


def plain_cells(lines: list[Line]) -> list[SourceCell] | None:
    """None if the file needs any of Jupytext's finer rules. The first line is a marker."""
    cells: list[SourceCell] = []
    for line in lines:
        if line.text in PLAIN_MARKERS:
            cells.append(SourceCell(PLAIN_MARKERS[line.text] == "code", []))
        elif MARKER.fullmatch(line.text) or (
            COMMENTED_MAGIC.match(line.text) and cells[-1].is_code
        ):
            return None
        else:
            cells[-1].lines.append(line)
    for cell in cells:
        text = "\n".join(line.text for line in cell.lines)
        if any(text.count(pair) % 2 for pair in ('"""', "'''", "```", "~~~")):
            return None
        if not cell.is_code:
            if any(line.text[:1] not in "#" for line in cell.lines):
                return None
            cell.lines[:] = _uncommented(cell.lines)
    return cells


def jupytext_cells(lines: list[Line]) -> Iterator[SourceCell]:
    from jupytext.cell_reader import DoublePercentScriptCellReader

    texts = [line.text for line in lines]
    start = 0
    while start < len(lines):
        cell, length = DoublePercentScriptCellReader({"extension": ".py"}).read(texts[start:])
        marker, *written = lines[start : start + length]
        start += length
        if "cell_marker" in cell.metadata:  # the text stands in triple quotes
            written = trimmed(written)
            written = written[len(written[0].text.lstrip("rR")) == 3 :]
        language = cell.metadata.get("language", "python")
        is_python = cell.cell_type == "code" and language == "python"
        read = [
            tidy(line.number, _code_line(line.text, text) if is_python else text)
            for line, text in zip(written, cell.source.split("\n"), strict=False)
        ]
        if language != "python":
            magic = f"%%{language} {cell.metadata.get('magic_args', '')}"
            read = [Line(marker.number, magic.strip()), *read]
        # From the marker itself, because Jupytext drops tags that are not valid JSON.
        tags = re.findall(r"[\w-]+", marker.text.partition("tags")[2])
        if cell.cell_type != "raw":
            yield SourceCell(cell.cell_type == "code", read, tags=tuple(tags))


def _code_line(written: str, read: str) -> str:
    """Jupytext also takes comments such as `# copy the frame` or `# why?` for commands."""
    is_words = re.fullmatch(
        r"\s*(?:(?:cat|cd|cp|mv|rm|[rm][mk]dir|copy|[dl]dir|echo|ls|ren)\b.*|\?.*|\S*\?)", read
    )
    return written if is_words else read


def _uncommented(lines: list[Line]) -> list[Line]:
    return [tidy(number, re.sub(r"^# ?", "", text)) for number, text in trimmed(lines)]
