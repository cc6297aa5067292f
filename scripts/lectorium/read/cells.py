"""A cell's code, with its snippets put in and the origin of every line kept."""

import re
from pathlib import Path
from textwrap import dedent

from lectorium.cache.store import digest
from lectorium.core.page import Line, Origin, Page
from lectorium.core.problems import CourseError
from lectorium.read.fences import FOREIGN_CELL
from lectorium.read.foreign import report_foreign
from lectorium.read.tabs import note_edge_tabs
from lectorium.read.text import decode, numbered, trimmed

INCLUDE = re.compile(r"""(?P<indent> *)-+8<-+ +["'“„‘](?P<target>.+)["'”“’]""")
MARKER = re.compile(r".*-+8<-+ +\[ *(?P<edge>start|end) *: *(?P<name>[\w-]+) *\]")
LINE_RANGE = re.compile(r"(?P<path>[^:]+):(?P<first>\d*)(?::(?P<last>\d*))?")

Written = tuple[Origin, str]


class SnippetError(Exception):
    """A cause and what to do."""


def cell_code(page: Page, root: Path, lines: list[Line]) -> tuple[str, list[Origin]]:
    lines = trimmed(lines)
    if lines and re.match(r"#\| *[\w-]+:", lines[0].text):
        report_foreign(page, lines[0].number, "Quarto", "a cell option", FOREIGN_CELL)
    written = _expand(page, root, page.path, lines, ())
    return "\n".join(text for _, text in written), [origin for origin, _ in written]


def _expand(
    page: Page, root: Path, path: str, lines: list[Line], open_snippets: tuple[str, ...]
) -> list[Written]:
    written: list[Written] = []
    texts = dedent("\n".join(line.text for line in lines)).split("\n")
    for (number, _), text in zip(lines, texts, strict=False):
        origin = Origin(path, number)
        if not re.match(r" *-+8<-", text):
            if not MARKER.match(text):
                written.append((origin, text))
            continue
        try:
            include = INCLUDE.fullmatch(text)
            if include is None:
                raise SnippetError("cannot read this snippet line", 'Write --8<-- "path:region".')
            target = include["target"]
            if target in open_snippets:
                raise SnippetError(f"the snippet {target} includes itself", "Break the circle.")
            inner = _expand(page, root, *_snippet(page, root, target), (*open_snippets, target))
            written += [(at, (include["indent"] + code).rstrip()) for at, code in inner]
        except SnippetError as error:
            page.report(number, error.args[0], error.args[1], path=path)
            page.runnable = False
        except CourseError as error:
            page.problems += error.problems
            page.runnable = False
    return written


def _snippet(page: Page, root: Path, target: str) -> tuple[str, list[Line]]:
    span = LINE_RANGE.fullmatch(target)
    name, _, region = target.replace("\\", "/").partition(":")
    file = (root / name).resolve()
    if not file.is_relative_to(root) or "/" in region:
        advice = "Move the file into the project, and give its path from the folder of mkdocs.yml."
        raise SnippetError(f"the snippet {target} is outside the project", advice)
    try:
        content = file.read_bytes()
    except OSError as error:
        advice = "Give its path from the folder of mkdocs.yml."
        raise SnippetError(f"cannot read the snippet {name}: {error.strerror}", advice) from None
    page.snippets[name] = digest(content)
    path = file.relative_to(root).as_posix()
    text = decode(path, content)
    note_edge_tabs(page, path, text.split("\n"))
    lines = numbered(text)
    if span:
        first = int(span["first"] or 1)
        if not 1 <= first <= len(lines):
            raise SnippetError(f"{name} has no line {first}", "Name a region instead.")
        lines = lines[first - 1 : int(span["last"] or len(lines))]
    elif region:
        lines = _region(name, lines, region)
    return path, trimmed(lines)


def _region(path: str, lines: list[Line], region: str) -> list[Line]:
    markers = [(found, i) for i, line in enumerate(lines) if (found := MARKER.match(line.text))]
    own = [(found["edge"], index) for found, index in markers if found["name"] == region]
    if not own:
        names = ", ".join(sorted({found["name"] for found, _ in markers}))
        advice = f"Its regions are {names}." if names else f"Mark it: # --8<-- [start:{region}]"
        raise SnippetError(f"{path} has no region `{region}`", advice)
    if [edge for edge, _ in own] != ["start", "end"]:
        advice = f"Give it one [start:{region}] line and then one [end:{region}] line."
        raise SnippetError(f"the region `{region}` of {path} is not marked once", advice)
    return lines[own[0][1] + 1 : own[1][1]]
