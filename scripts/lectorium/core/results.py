"""What passes between the builder and a page's process: plain data, which is also what is cached.

Results name steps and the lines inside a cell, never a page's lines, so prose can move freely.
"""

import re
from typing import Literal, NotRequired, TypedDict

from lectorium.core import limits
from lectorium.core.numbers import Scalar

TOO_MUCH_TEXT = (
    f"the page printed more than {limits.PRINTED_BYTES:,} bytes",
    "Print a summary, or publish the data with the cell option `download`.",
)
# Code that looks as if it writes files. It decides only what is waited for and what is backed up.
MAY_WRITE = re.compile(
    r"""(?im)write|sink_|save|dump|copy_?(?:file|2)|to_(?!numpy|frame|list|dict|num|date|str)\w+\("""
    r"""|["'][wax]b?\+?["']|\b(?:insert|update|delete|create|drop|alter|copy)\s|subprocess|system\("""
    r"|^\s*(?:!|%%)"
)


class Step(TypedDict):
    name: str  # made from its code, so the same wherever it stands
    kind: Literal["cell", "value", "claim"]
    code: str
    options: dict[str, str]  # only those that change what happens


class Job(TypedDict):
    root: str
    steps: list[Step]
    imports: list[str]
    timeout: float
    clock_shift: float
    shared: str  # a folder that all pages of the build share


class Blob(TypedDict):
    kind: Literal["picture", "download"]
    name: str  # a picture's media type, or a download's file name
    base64: str
    width: NotRequired[int]  # in pixels, where the author gave one


class Text(TypedDict):
    kind: Literal["text", "sentence", "html", "markdown", "latex", "mermaid"]
    text: str
    bundle: NotRequired[dict[str, str]]  # the other texts of its MIME bundle, by media type
    still: NotRequired[Blob]  # a picture of it, for paper


class Chart(TypedDict):
    """Drawn in the reader's browser."""

    kind: Literal["chart"]
    library: Literal["plotly", "vega"]
    text: str  # its specification, in JSON
    still: NotRequired[Blob]


class CellStyle(TypedDict, total=False):
    """What a styler gives a cell of a table. Colours are written #rrggbb."""

    background: str
    colour: str
    bar: tuple[str, float, float]  # its colour, and its two ends in percent of the cell
    bold: bool
    italic: bool


class Table(TypedDict):
    kind: Literal["table"]
    head: list[list[tuple[Scalar, int]]]  # rows of (label, columns spanned)
    rows: list[list[Scalar]]
    row_headers: int  # how many leading columns are the index
    numeric: list[bool]  # for each column, whether its values are numbers
    caption: str  # a styler's
    shown: list[int]  # the rows and columns of data that are shown,
    size: list[int]  # and those that there are
    styles: NotRequired[list[list[CellStyle]]]  # in the shape of `rows`


class Plot(TypedDict):
    kind: Literal["plot"]
    svg: str
    adapts: bool  # false with a colour map, whose colours must stay as they are in the dark


Output = Text | Table | Plot | Blob | Chart


class Control(TypedDict):
    name: str
    labels: list[Scalar]
    is_slider: bool
    default: int


class Explorer(TypedDict):
    controls: list[Control]
    states: list[list[Output]]  # the last control varies fastest


class Frame(TypedDict):
    """A place in the author's code: a line of a step's code, or of a module."""

    step: NotRequired[str]  # its name
    path: NotRequired[str]
    line: int
    code: NotRequired[str]


class Trouble(TypedDict):
    cause: str
    advice: str
    frames: list[Frame]  # innermost last; none means the step itself
    detail: str


class StepResult(TypedDict, total=False):
    outputs: list[Output]
    explorer: Explorer
    value: Scalar
    holds: bool  # of a claim
    digests: str  # of what a cell's `check` names
    troubles: list[Trouble]
    warnings: list[Trouble]
    had_effects: bool  # although its code looks as if it has none
    existing_download: str  # the path of a download that the page did not write
    failed: bool  # it did not run to its end


class Trace(TypedDict):
    dependencies: dict[str, str]  # "kind:target", each with its fingerprint
    volatile: str  # why the page must run every time, if it must
    modules: list[str]  # the project's, as paths
    reads: list[str]  # other files of the project that were opened for reading
    created: list[str]  # files that the page wrote
    restored: list[str]  # inputs that its untraceable code changed, and that were put back
    library_files: NotRequired[list[str]]  # of the loaded modules; not kept in the cache


class Run(TypedDict):
    steps: list[StepResult]
    trace: Trace
    libraries: dict[str, str]  # those that the page and its modules import: name to version


def trouble(
    cause: str, advice: str, frames: list[Frame] | None = None, detail: str = ""
) -> Trouble:
    return {"cause": cause, "advice": advice, "frames": frames or [], "detail": detail}


def empty_trace() -> Trace:
    return Trace(dependencies={}, volatile="", modules=[], reads=[], created=[], restored=[])


def is_complete(run: Run) -> bool:
    return not any(step.get("failed") for step in run["steps"])


class Refusal(BaseException):
    """Stops a step with a cause and what to do. A cell's `except Exception` lets it through."""
