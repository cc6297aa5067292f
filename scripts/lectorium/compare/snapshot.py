"""All that a build computed, as plain data."""

import re
from itertools import product
from typing import Any, Literal, NotRequired, TypedDict

from lectorium.compare.sentences import Wording
from lectorium.core.document import Document
from lectorium.core.numbers import Number, scalar_text
from lectorium.core.page import Cell, Claim, Value
from lectorium.core.program import program_of
from lectorium.core.results import Blob, Chart, Output, Plot, Results, Table, Text

FORMAT = 1  # goes up when a snapshot of an earlier builder can no longer be read
# What %time and %timeit print differs in every run, and is no change.
TIMING = re.compile(
    r"(?m)(?:^The slowest run took .*\n)?"
    r"(?:^CPU times: .*\nWall time: .*(?:\n(?:Compiler|Parser) *: .*)*|^.* ± .* per loop \(mean .*)"
)


class ShownTable(TypedDict):
    """A table as text: a digit that readers do not see is no change."""

    kind: Literal["table"]
    head: list[list[tuple[str, int]]]
    rows: list[list[str]]
    numbers: NotRequired[list[list[Number | None]]]  # what stands behind those texts
    row_headers: int
    note: str


ShownOutput = Text | ShownTable | Plot | Blob | Chart


class Shown(TypedDict):
    """What readers get from a cell, a value or a claim."""

    text: str  # a value's, or "true" or "false" for a claim
    outputs: list[ShownOutput]
    states: dict[str, list[ShownOutput]]  # an explorer's, by their settings, with the default first


class Result(TypedDict):
    kind: Literal["cell", "value", "claim"]
    line: int
    code: str
    id: str
    label: str  # "Figure 3"
    words: list[str | int]  # its caption, sentence or paragraph; a number is the result at it
    shown: Shown | None  # None if it could not be computed


class Snapshot(TypedDict):
    format: int
    pages: dict[str, list[Result]] | None  # None if the build could not even begin
    problems: list[tuple[Any, ...]]
    libraries: dict[str, str]  # all that are installed, and Python: name to version
    outdated: NotRequired[dict[str, str]]  # translations: what names each, and where it is


def results_of(results: Results, document: Document) -> list[Result]:
    program = program_of(results.page)
    wording = Wording(results.page, document, [token for token, _ in program])
    found: list[Result] = []
    for token, step in program:
        part = results.page.part(token)
        assert isinstance(part, Cell | Value | Claim)
        found.append(
            {
                "kind": step["kind"],
                "line": part.line,
                "code": step["code"].strip(),
                "id": part.options.id if isinstance(part, Cell) else "",
                "label": wording.labels.get(token, ""),
                "words": wording.around(token),
                "shown": _shown(results, token),
            }
        )
    return found


def _shown(results: Results, token: str) -> Shown | None:
    step = results.by_token.get(token)
    if step is None or step.get("failed"):
        return None
    text = scalar_text(step["value"]) if "value" in step else str(step.get("holds", "")).lower()
    states = {}
    if explorer := step.get("explorer"):
        controls = explorer["controls"]
        settings = [
            [f"{each['name']} = {scalar_text(label)}" for label in each["labels"]]
            for each in controls
        ]
        default = [own[each["default"]] for own, each in zip(settings, controls, strict=True)]
        states[", ".join(default)] = results.default_state(token)
        states |= zip(map(", ".join, product(*settings)), explorer["states"], strict=True)
    return {
        "text": text,
        "outputs": _as_shown(step.get("outputs", [])),
        "states": {name: _as_shown(outputs) for name, outputs in states.items()},
    }


def _as_shown(outputs: list[Output]) -> list[ShownOutput]:
    def as_shown(output: Output) -> ShownOutput:
        if output["kind"] == "table":
            return {
                "kind": "table",
                "head": [[(scalar_text(cell), n) for cell, n in row] for row in output["head"]],
                "rows": [list(map(scalar_text, row)) for row in output["rows"]],
                "numbers": [
                    [cell if cell["kind"] == "number" else None for cell in row]
                    for row in output["rows"]
                ],
                "row_headers": output["row_headers"],
                "note": _note(output),
            }
        if output["kind"] == "text":
            return {**output, "text": TIMING.sub("(a timing)", output["text"])}
        # A figure's ids come from its cell's code, which can change while the figure does not.
        if output["kind"] == "plot" and (own := re.search(r' id="([\w-]+-)\d+"', output["svg"])):
            return {**output, "svg": output["svg"].replace(own[1], "part-")}
        return output

    return list(map(as_shown, outputs))


def library_name(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _note(table: Table) -> str:
    """Its caption, and its size if it is shortened."""
    size = "{:,} rows and {:,} columns in all.".format(*table["size"])
    return f"{table['caption']} {size * (table['shown'] != table['size'])}".strip()
