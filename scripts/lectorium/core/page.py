"""A page as it was read.

Its `skeleton` is Markdown in which each part (a cell, a value, a formula) stands as one
private-use character, a token. Markdown passes tokens through untouched, so results are put in
afterwards and can never be read as markup.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from lectorium.core import limits
from lectorium.core.problems import CourseError, Problem

FIRST_TOKEN = 0xF0000
CELL_START, CELL_END = "\U000ffffc", "\U000ffffd"  # around a cell's token and its caption
TOKEN = re.compile("[\U000f0000-\U000ffffb]")
RESERVED = re.compile("[\U000f0000-\U000ffffd]")
PERCENT = re.compile(rb"(?:^|^\xef\xbb\xbf|\r)# ?%%+(?:\s|$)", re.MULTILINE)
ROW_TAG = r"\tag{}"
TEXT_WITH_MATHS = r"\\(?:text\w*|[mhf]box) ?\{(?:[^{}$`]|\{[^{}$]*\}|\$[^$`]+\$)*+\}"
FORMULA_BODY = rf"(?:{TEXT_WITH_MATHS}|\\.|\{{\{{ [^{{}}]*? \}}\}}|[^\\$`])++"
DISPLAY_FORMULA = re.compile(rf"\$\$({FORMULA_BODY})\$\$", re.DOTALL)
# As in pandoc, so that "$5 and $10" is text: no space inside, and no amount after the end.
INLINE_FORMULA = re.compile(rf"\$(?!\s)({FORMULA_BODY})(?<![\s(])\$(?!\d|\{{\{{ )", re.DOTALL)


class Line(NamedTuple):
    number: int
    text: str


class Origin(NamedTuple):
    path: str
    line: int


@dataclass
class CellOptions:
    code: str = "show"
    caption: str = ""
    alt: str = ""
    id: str = ""
    raises: str = ""
    warns: str = ""
    explore: str = ""
    labels: str = ""
    download: str = ""
    check: str = ""
    output: str = "show"


@dataclass
class Cell:
    line: int
    code: str  # with its snippets put in
    origins: list[Origin]  # where each line of the code was written
    options: CellOptions
    in_solution: bool
    alt: str = ""  # the option, with tokens for its values and formulas
    caption_parts: int = 0  # how many of the parts after it are in its caption and its alt
    # Earlier cells by index, and the names that it takes from each. Only on a page that has a
    # solution or a hidden cell.
    needs: dict[int, list[str]] = field(default_factory=dict)

    @property
    def is_hidden(self) -> bool:
        return self.options.code == "hide"

    @property
    def is_in_notebook(self) -> bool:
        return not (self.is_hidden or self.options.download)


@dataclass
class Value:
    line: int
    expression: str
    conversion: str = ""  # the r of !r
    format: str = ""
    constant: str | None = None  # the text of a literal, which needs no run


@dataclass
class Claim:
    line: int
    statement: str  # an assert statement, whichever keyword was written
    paragraph: str
    is_about_sample: bool = False  # written with `observe`: it need not hold under another seed


@dataclass
class Formula:
    line: int
    tex: str  # with tokens for its values
    display: bool
    in_solution: bool = False
    label: str = ""
    tag: str = ""
    # If several lines are numbered: the label and tag of each. The LaTeX has ROW_TAG for them.
    rows: list[tuple[str, str]] = field(default_factory=list)


class Cited(NamedTuple):
    key: str
    prefix: str  # like the suffix, with tokens for its values and formulas
    suffix: str
    has_author: bool


@dataclass
class Citation:
    line: int
    works: list[Cited]
    is_in_text: bool = False  # its author is a part of the sentence


@dataclass
class Literal:
    """Text that must reach the page as it is: an escaped `{{`, or a typed number to mark."""

    line: int
    text: str
    is_offender: bool = False


@dataclass
class NotebookCell:
    """Where a cell of a notebook begins."""

    line: int
    is_code: bool
    number: int  # in an .ipynb file, whose lines mean little to someone in Jupyter; else 0


class TypedNumber(NamedTuple):
    """A number in the prose that must agree with the cells next to it."""

    line: int
    text: str
    intervals: list[tuple[float, float]]  # what rounds to it, for each way to read it
    cells: range  # indexes into the page's cells
    before: str  # the text around it
    after: str


Part = Cell | Value | Claim | Formula | Citation | Literal | NotebookCell


@dataclass
class Page:
    path: str
    source: str = ""
    front_matter: str = ""
    skeleton: str = ""
    parts: list[Part] = field(default_factory=list)  # in the order they run
    snippets: dict[str, str] = field(default_factory=dict)  # path: digest of what was read
    # Only on a page that may cite:
    bibliography: dict[str, str] = field(default_factory=dict)  # the text of each file, by path
    citation_style: str = ""  # its name, or the text of a CSL file
    language: str = "en"
    edge_tabs: set[Origin] = field(default_factory=set)  # lines that began or ended with one
    problems: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    lints: list[Problem] = field(default_factory=list)  # these fail `check`, not the build
    used_given: set[str] = field(default_factory=set)  # its own entries and the course's
    typed_numbers: list[TypedNumber] = field(default_factory=list)
    given: list[str] = field(default_factory=list)  # the texts whose numbers need not agree
    file: Path = Path()  # absolute
    chosen_folder: str | None = None  # the setting `folder`
    may_lack_alt_text: bool = False  # then a figure without it fails only `check`
    runnable: bool = True  # false when a cell could not be read, so the rest would only mislead

    @property
    def is_notebook(self) -> bool:
        return is_notebook(self.path)

    @property
    def folder(self) -> str:
        """Where its cells run, from the project's root: a notebook's own folder, as in Jupyter."""
        if self.chosen_folder is not None:
            return self.chosen_folder
        return self.path.rpartition("/")[0] if self.is_notebook else ""

    @property
    def cells(self) -> list[Cell]:
        return [part for part in self.parts if isinstance(part, Cell)]

    def add(self, part: Part) -> str:
        """Adds a part and returns its token."""
        if len(self.parts) >= limits.PAGE_PARTS:
            cause = f"the page has more than {limits.PAGE_PARTS:,} cells, values and formulas"
            raise CourseError([Problem(self.path, part.line, cause, "Split the page.")])
        self.parts.append(part)
        return token_of(len(self.parts) - 1)

    def part(self, token: str) -> Part:
        return self.parts[index_of(token)]

    def tokens(self) -> Iterator[tuple[str, Part]]:
        return ((token_of(index), part) for index, part in enumerate(self.parts))

    def report(self, line: int, cause: str, advice: str, detail: str = "", path: str = "") -> None:
        self.problems.append(Problem(path or self.path, line, cause, advice, detail))


Metadata = dict[str, Any]


def token_of(index: int) -> str:
    return chr(FIRST_TOKEN + index)


def index_of(token: str) -> int:
    return ord(token) - FIRST_TOKEN


def labels_of(options: CellOptions) -> dict[str, str]:
    pairs = (entry.partition(":") for entry in options.labels.split(";") if entry.strip())
    return {name.strip(): label.strip() for name, _, label in pairs}


def is_notebook(path: str) -> bool:
    return path.endswith((".ipynb", ".py"))


def is_percent_format(content: bytes) -> bool:
    """Tells a notebook from a plain module. UTF-16 counts, so that it is refused, not skipped."""
    return PERCENT.search(content.replace(b"\0", b"").removeprefix(b"\xff\xfe")) is not None


def is_page(file: Path) -> bool:
    """Whether a file in the docs folder is published as a page, and not as it is."""
    if file.suffix == ".py":
        return file.is_file() and is_percent_format(file.read_bytes())
    return file.suffix in (".md", ".markdown", ".mdown", ".mkdn", ".mkd", ".ipynb")
