"""What a page's process gives back, as plain data that is cached, and `Results`, which reads it.

The data names steps and the lines inside a cell, never a page's lines, so prose can move.
"""

from ast import literal_eval
from dataclasses import dataclass, field
from typing import Literal, NotRequired, TypedDict

from lectorium.core import limits
from lectorium.core.numbers import Scalar, number, scalar_text, words
from lectorium.core.page import Cell, Claim, Origin, Page, Value
from lectorium.core.problems import Problem
from lectorium.core.program import program_of

TOO_MUCH_TEXT = (
    f"the page printed more than {limits.PRINTED_BYTES:,} bytes",
    "Print a summary, or publish the data with the cell option `download`.",
)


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
    by_state: list[Scalar]  # of a value in an explorer's caption that uses an explored keyword
    holds: bool  # of a claim
    drawn_from: list[int]  # the random generators from before a cell that it moved on
    digests: str  # of what a cell's `check` names
    troubles: list[Trouble]
    warnings: list[Trouble]
    opened: list[str]  # the project's files that no step before it had read or imported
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


class CheckpointOffer(TypedDict):
    """What a checkpoint tells the builder about itself."""

    job: str
    done: int  # steps
    seconds: float
    bytes: int
    trace: Trace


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


def add_inputs(trace: Trace, other: Trace) -> None:
    """Makes a trace depend on all that another one read."""
    read = {name: state for name, state in other["dependencies"].items() if name[:6] != "wrote:"}
    trace["dependencies"] = read | trace["dependencies"]
    trace["modules"] = list(dict.fromkeys([*trace["modules"], *other["modules"]]))
    trace["reads"] = list(dict.fromkeys([*trace["reads"], *other["reads"]]))


def is_complete(run: Run) -> bool:
    return not any(step.get("failed") for step in run["steps"])


class Refusal(BaseException):
    """Stops a step with a cause and what to do. A cell's `except Exception` lets it through."""


@dataclass
class Results:
    """A page's results by token, which is all that rendering needs."""

    page: Page
    run: Run
    by_token: dict[str, StepResult] = field(init=False)

    def __post_init__(self) -> None:
        self._tokens = {step["name"]: token for token, step in program_of(self.page)}
        self.by_token = dict(zip(self._tokens.values(), self.run["steps"], strict=False))
        for token, result in self.by_token.items():
            part = self.page.part(token)
            if isinstance(part, Cell) and part.options.output == "hide" and "outputs" in result:
                self.by_token[token] = result = result.copy()
                result["outputs"] = [out for out in result["outputs"] if out["kind"] == "download"]
                result.pop("explorer", None)

    def value_of(self, token: str, state: int | None = None) -> Scalar | None:
        """A value's result, or None if it could not be computed. `state` is its explorer's."""
        value = self.page.part(token)
        assert isinstance(value, Value)
        if value.constant is not None:
            literal = literal_eval(value.expression)
            is_number = type(literal) in (int, float)
            return number(literal, value.format) if is_number else words(value.constant)
        result = self.by_token.get(token, {})
        if state is not None and "by_state" in result:
            return result["by_state"][state]
        return result.get("value")

    def text_of(self, token: str) -> str | None:
        value = self.value_of(token)
        return None if value is None else scalar_text(value)

    def outputs_of(self, token: str) -> list[Output]:
        return self.by_token.get(token, {}).get("outputs", [])

    def default_state(self, token: str) -> list[Output]:
        """What a cell's explorer shows first, if it has one."""
        explorer = self.by_token.get(token, {}).get("explorer")
        if explorer is None:
            return []
        position = 0
        for control in explorer["controls"]:
            position = position * len(control["labels"]) + control["default"]
        return explorer["states"][position]

    def problems(self) -> list[Problem]:
        steps = self.by_token.items()
        return [self.problem(at, t) for at, step in steps for t in step.get("troubles", [])]

    def warnings(self) -> list[Problem]:
        steps = self.by_token.items()
        return [self.problem(at, t) for at, step in steps for t in step.get("warnings", [])]

    def problem(self, token: str, trouble: Trouble) -> Problem:
        part = self.page.part(token)
        places = [self._place(frame, token) for frame in trouble["frames"]]
        own = Origin(self.page.path, part.line)
        if not places or places[0][0].path != own.path:
            places.insert(0, (own, ""))
        detail = [f"{at.path}:{at.line}: {code}".rstrip(": ") for at, code in places]
        if len(places) == 1:
            detail = [places[0][1]] if isinstance(part, Cell) else []
        if isinstance(part, Claim):
            detail.append(f'"{part.paragraph}"')
        detail.append(trouble["detail"])
        text = "\n".join(filter(None, detail))
        return Problem(*places[-1][0], trouble["cause"], trouble["advice"], text)

    def _place(self, frame: Frame, token: str) -> tuple[Origin, str]:
        if "path" in frame:
            return Origin(frame["path"], frame["line"]), frame.get("code", "")
        part = self.page.part(self._tokens.get(frame["step"], token))
        if not isinstance(part, Cell) or not part.origins:
            return Origin(self.page.path, part.line), ""
        index = min(frame["line"], len(part.origins)) - 1
        return part.origins[index], part.code.split("\n")[index].strip()
