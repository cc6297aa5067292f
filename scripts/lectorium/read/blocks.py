"""Splits Markdown into prose, cells and text that is left alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import NamedTuple

from lectorium.core.page import Line, Page
from lectorium.read.claims import CODE_SPAN, KEYWORD, join_claim
from lectorium.read.fences import FOREIGN_CELL, cell_options_text, is_example
from lectorium.read.foreign import report_foreign
from lectorium.read.lists import LIST_ITEM, LIST_MARKER, Nesting, interrupts
from lectorium.read.quiz import tidy_quiz
from lectorium.read.text import indent_of

FENCE = re.compile(
    rf"(?P<prefix>[ >]*)(?P<item>{LIST_MARKER})?"
    r"(?P<marker>`{3,}(?=[^`]*$| *\w+ +run )|~{3,}) *(?P<info>.*)"
)
BOX = re.compile(r" *(?:!!!|\?\?\?\+?|===[+!]*) *(?P<kind>[\w-]+|(?=\"))")
ITEM = re.compile(rf" *(?:{LIST_MARKER}|: +|\[\^[^\]]+\]:)")
RAW_HTML = re.compile(r" *<(?:(?P<comment>!--)|(?P<tag>script|style|pre)\b)", re.IGNORECASE)
SOLUTION_LIKE = re.compile(r"(?i)\b(?:so+l+[uti]*o?n|answer|key|розв.яз\w*|rozwiązani\w)s?\"?$")
EXERCISE = re.compile(r' *!!! ?exercise(?: +(?:short|long))?(?: +".*")?', re.IGNORECASE)
SOLUTION = re.compile(r' *\?\?\?\+? ?solution(?: +[\w-]+)*(?: +".*")?', re.IGNORECASE)
ANSWER_TITLE = (
    r"(?:(?:show|see|reveal|view|click|here|to|for|the|a|our|model|sample) )*"
    r"(?:solution|answer|розв.яз\w*|відповідь|rozwiązani\w|odpowiedź)s?"
    r"(?: (?:to|of|for) [\w .]+| [\d.]+)?"
)
# Other ways to fold an answer away on the web, which paper would show to the students.
FOLDED_ANSWER = re.compile(
    rf"<summary\b[^<>]*>(?:<[^<>]*>|\W)*+{ANSWER_TITLE}\W*<"
    rf"|^ *(?:\?{{2,}}\+?|/// *details *\|) *(?:[\w-]+ +(?=\W))?\W?{ANSWER_TITLE}\W*$",
    re.IGNORECASE | re.MULTILINE,
)
SOLUTION_LABEL = re.compile(r" *[*_]{1,2}Solution[.:]?[*_]", re.IGNORECASE)
SOLUTION_ADVICE = "Write `??? solution`, indented by four spaces under `!!! exercise`."
CLOSING_DOLLARS = re.compile(r"(?:[^$]*[^$\s])? *\$\$(?: *\([\w:-]+\))?")
HEADING = re.compile(r" *#{1,6}")


@dataclass
class ProseBlock:
    lines: list[Line]
    in_solution: bool


@dataclass
class VerbatimBlock:
    lines: list[str]


@dataclass
class CellBlock:
    line: int
    options: str
    lines: list[Line]
    prefix: str = ""  # what nests the cell in its list, quote or admonition
    item: str = ""  # the list marker, when the cell opens an item
    in_solution: bool = False
    tagged: dict[str, str] = field(default_factory=dict)  # options from a notebook cell's tags


Block = ProseBlock | VerbatimBlock | CellBlock


class Container(NamedTuple):
    indent: int  # of its marker; its content is indented by four more
    kind: str


class BlockReader:
    def __init__(self, page: Page, lines: list[Line], directives: tuple[str, ...] = ()) -> None:
        self.page = page
        self.directives = directives  # comments that begin so are kept, for the host
        self.lines = list(lines)
        self.position = 0
        self.containers: list[Container] = []

    def blocks(self) -> Iterator[Block]:
        while self.position < len(self.lines):
            text = self.lines[self.position].text
            if not text:
                self.position += 1
                yield VerbatimBlock([""])
            elif fence := FENCE.fullmatch(text):
                yield self._fenced(fence)
            elif raw := RAW_HTML.match(text):
                yield self._raw_html(raw["tag"])
            elif indent_of(text) >= self._enter(indent_of(text)) + 4 and self._follows_a_gap():
                yield self._indented_code()
            else:
                yield self._prose()

    def _enter(self, indent: int) -> int:
        """Leaves the containers that a line so indented is outside; returns the margin there."""
        while self.containers and indent < self.containers[-1].indent + 4:
            self.containers.pop()
        return self.containers[-1].indent + 4 if self.containers else 0

    def _inside(self, kind: str) -> bool:
        return any(container.kind == kind for container in self.containers)

    def _follows_a_gap(self) -> bool:
        return self.position == 0 or not self.lines[self.position - 1].text

    def _indented_code(self) -> VerbatimBlock:
        start = self.position
        margin = self._enter(indent_of(self.lines[start].text)) + 4
        while self.position < len(self.lines):
            text = self.lines[self.position].text
            if text and indent_of(text) < margin:
                break
            if re.search(rf"\{{\{{ +{KEYWORD}", text):
                cause = "this claim is indented as code, so it would never be checked"
                advice = "Indent it as its paragraph is. To show a claim, put it in a fence."
                self.page.report(self.lines[self.position].number, cause, advice)
            self.position += 1
        return VerbatimBlock([line.text for line in self.lines[start : self.position]])

    def _prose(self) -> ProseBlock:
        start = self.position
        in_formula, nesting = False, Nesting()
        while self.position < len(self.lines):
            if in_formula:
                self._close_up_formula()
            line = self.lines[self.position]
            box = BOX.match(line.text)
            stands_alone = not in_formula and (box or HEADING.match(line.text))
            if self.position > start and (
                not line.text
                or stands_alone
                or FENCE.fullmatch(line.text)
                or RAW_HTML.match(line.text)
            ):
                break
            if self.position > start and not in_formula and self._interrupts(start):
                self.lines.insert(self.position, Line(line.number, ""))
                break
            join_claim(self.lines, self.position)
            line = self.lines[self.position]
            if LIST_ITEM.match(line.text) and not in_formula:
                line = self.lines[self.position] = nesting.indented(line)
            self.position += 1
            if box:
                self._open_box(line, box["kind"].lower())
            elif ITEM.match(line.text) and not in_formula:
                self.containers.append(Container(self._enter(indent_of(line.text)), "item"))
            elif line.text.lstrip().startswith(":::") and "{code-cell}" in line.text:
                report_foreign(self.page, line.number, "MyST", "a cell", FOREIGN_CELL)
            if stands_alone:
                break
            in_formula ^= line.text.count("$$") % 2 == 1
        lines = self.lines[start : self.position]
        if not (
            self._inside("solution") or (self._inside("exercise") and BOX.match(lines[0].text))
        ):
            self._check_for_answers(lines)
        return ProseBlock(lines, self._inside("solution"))

    def _close_up_formula(self) -> None:
        """Drops blank lines in a display formula, if its closing `$$` comes before any prose."""
        if self.lines[self.position].text:
            return
        for end, line in enumerate(self.lines[self.position : self.position + 50], self.position):
            if CLOSING_DOLLARS.fullmatch(line.text):
                self.lines[self.position : end] = [
                    x for x in self.lines[self.position : end] if x.text
                ]
                return
            if re.search(r"\$|```|^ *#|(?<![\\{\w])[^\W\d_]{2,} [^\W\d_]{3,} ", line.text):
                return

    def _check_for_answers(self, lines: list[Line]) -> None:
        text = "\n".join(CODE_SPAN.sub("", line.text) for line in lines)
        label = SOLUTION_LABEL.match(text) if self._inside("exercise") else None
        if found := label or FOLDED_ANSWER.search(text):
            line = lines[text.count("\n", 0, found.start())]
            advice = SOLUTION_ADVICE
            self.page.report(line.number, "this would be printed for the students", advice)

    def _check_solution(self, header: Line, indent: int) -> None:
        """What Markdown does not take for a solution's body is part of the question."""
        following = (self.lines[at] for at in range(self.position, len(self.lines)))
        first = next((line for line in following if line.text), header)
        if not SOLUTION.fullmatch(header.text):
            advice = 'Write ??? solution, and then "a title in quotes" if you like.'
            self.page.report(header.number, "cannot read this solution's first line", advice)
        elif indent_of(first.text) < indent + 4:
            cause = "this solution is empty, so what follows would be printed for the students"
            self.page.report(header.number, cause, "Indent its text by four more spaces.")
        else:
            for before, line in pairwise(chain([first], following)):
                depth = indent_of(line.text) - indent
                if line.text and depth < 4:
                    is_run_on = depth == 0 and before.text and not BOX.match(line.text)
                    if depth > 0 or (is_run_on and not LIST_ITEM.match(line.text)):
                        cause = "this line is outside the solution, so the students would see it"
                        advice = "Indent it as the solution is, or as the question after a gap."
                        self.page.report(line.number, cause, advice)
                    break

    def _interrupts(self, start: int) -> bool:
        line, *after = self.lines[self.position : self.position + 2]
        # Only the paragraph's first and last lines are passed on, to keep a long one linear.
        paragraph = [
            self.lines[start],
            *self.lines[max(start + 1, self.position - 20) : self.position],
        ]
        return interrupts(paragraph, line, after[0].text if after else "")

    def _check_exercise(self, header: Line, indent: int) -> None:
        following = (self.lines[at].text for at in range(self.position, len(self.lines)))
        if indent_of(next(filter(None, following), "")) < indent + 4:
            self.page.report(
                header.number, "this exercise is empty", "Indent its text by four spaces."
            )
        if not EXERCISE.fullmatch(header.text):
            advice = 'Write !!! exercise, then short or long if you like, then "a title in quotes".'
            self.page.report(header.number, "cannot read this exercise's first line", advice)

    def _open_box(self, line: Line, kind: str) -> None:
        indent = self._enter(indent_of(line.text))
        folds = line.text.lstrip().startswith("???")
        if kind == "solution" and not (folds and self._inside("exercise")):
            advice = SOLUTION_ADVICE
            self.page.report(line.number, "a solution must unfold inside an exercise", advice)
        elif kind in ("exercise", "quiz") and folds:
            self.page.report(line.number, f"`{kind}` cannot be folded", f"Write `!!! {kind}`.")
        elif kind != "solution" and self._inside("exercise") and SOLUTION_LIKE.search(line.text):
            self.page.report(
                line.number, "this would be printed for the students", "Write `??? solution`."
            )
        elif kind == "solution":
            self._check_solution(line, indent)
        elif kind == "exercise":
            self._check_exercise(line, indent)
        self.containers.append(Container(indent, kind))
        if kind == "quiz":
            end = self.position
            while end < len(self.lines) and not self.lines[end].text[: indent + 4].strip():
                join_claim(self.lines, end)
                end += 1
            body = self.lines[self.position : end]
            self.lines[self.position : end] = tidy_quiz(self.page, line, body, indent + 4)

    def _raw_html(self, tag: str | None) -> VerbatimBlock:
        """Keeps a script, style or pre element as it is. Drops a comment, cells and all."""
        start = self.position
        closer = f"</{tag.lower()}>" if tag else "-->"
        for end in range(start, len(self.lines)):
            number, text = self.lines[end]
            if closer in text.lower():
                break
        else:
            self.page.report(self.lines[start].number, f"`{closer}` is missing", "Close the tag.")
            self.position = len(self.lines)
            return VerbatimBlock([])
        self.position = end + 1
        if tag or self.lines[start].text.lstrip().startswith(self.directives):
            return VerbatimBlock([line.text for line in self.lines[start : end + 1]])
        if rest := text.partition(closer)[2].strip():
            self.position = end
            self.lines[end] = Line(number, " " * indent_of(self.lines[start].text) + rest)
        return VerbatimBlock([])

    def _fenced(self, fence: re.Match[str]) -> Block:
        opening = self.lines[self.position]
        prefix, item, marker = fence["prefix"], fence["item"] or "", fence["marker"]
        width = len(prefix) + len(item)
        body = self._fence_body(opening, marker, width)
        options = cell_options_text(self.page, opening.number, fence["info"])
        if options is not None:
            return CellBlock(
                opening.number, options, body, self._nest(prefix, item), item,
                self._inside("solution"),
            )  # fmt: skip
        margin = prefix + " " * len(item)
        inner = [Line(line.number, (margin + line.text).rstrip()) for line in body]
        first = opening.text
        if is_example(fence["info"]):
            # The source is shown, and then read as part of the page, so the two cannot differ.
            first = f"{prefix}{marker}markdown"
            gap = Line(opening.number, "")
            self.lines[self.position : self.position] = [gap, *inner, gap]
        return VerbatimBlock([first, *(line.text for line in inner), margin + marker])

    def _nest(self, prefix: str, item: str) -> str:
        """The margin for a cell. Two spaces under a list item are enough to put it in the item."""
        if ">" in prefix:
            return prefix
        indent = len(prefix)
        items = [c.indent for c in self.containers if c.kind == "item"]
        if not item and any(start < indent < start + 4 for start in items):
            indent += 3
        margin = self._enter(indent)
        if item:
            self.containers.append(Container(margin, "item"))
        return " " * margin

    def _fence_body(self, opening: Line, marker: str, width: int) -> list[Line]:
        """Moves past a fence, and returns its lines without their margin."""
        quoted = ">" in opening.text[:width]
        body: list[Line] = []
        for self.position in range(self.position + 1, len(self.lines)):  # noqa: B020
            number, text = self.lines[self.position]
            margin = len(text) - len(text.lstrip("> " if quoted else " "))
            inner = text[min(width, margin) :]
            other = FENCE.fullmatch(inner)
            is_like_ours = other and other["marker"].startswith(marker) and len(other["prefix"]) < 4
            if other and is_like_ours and not other["item"] and ">" not in other["prefix"]:
                if not other["info"]:
                    self.position += 1
                    return body
                break  # the next fence opens, so this one lost its end
            body.append(Line(number, inner))
        else:
            self.position = len(self.lines)
        advice = f"End it with a line of {marker}. To show a fence inside it, use a longer one."
        self.page.report(opening.number, "this fence is never closed", advice)
        self.page.runnable = False
        return []
