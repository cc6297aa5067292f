"""Numbers a page's figures, tables, equations, exercises, questions and theorems."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from turbohtml import Element, Text

from lectorium.compose.links import anchors_in
from lectorium.compose.outputs import is_figure
from lectorium.core.locale import N_
from lectorium.core.nodes import has, label, line_of_node, of_kind
from lectorium.core.page import TOKEN, Cell, Formula, token_of
from lectorium.core.problems import Problem
from lectorium.core.results import Results

# Each is the kind of an admonition, as in `!!! lemma`.
STATEMENTS = {
    "theorem": N_("Theorem {number}"),
    "lemma": N_("Lemma {number}"),
    "proposition": N_("Proposition {number}"),
    "corollary": N_("Corollary {number}"),
    "definition": N_("Definition {number}"),
    "assumption": N_("Assumption {number}"),
    "algorithm": N_("Algorithm {number}"),
    "example": N_("Example {number}"),
    "remark": N_("Remark {number}"),
}
NAMES = STATEMENTS | {
    "figure": N_("Figure {number}"),
    "table": N_("Table {number}"),
    "output": N_("Output {number}"),
    "equation": N_("Equation {number}"),
    "exercise": N_("Exercise {number}"),
    "question": N_("Question {number}"),
}
TOPIC = re.compile(r"(\d{1,3})[-_ .]")


class Numbered(NamedTuple):
    kind: str  # a key of NAMES
    number: str
    anchor: str

    @property
    def label(self) -> str:
        return label(NAMES[self.kind], number=self.number)


def topic_prefix(name: str, names: Iterable[str]) -> str:
    """4 for 04-outliers/index.md, and 4H for its homework.md. Names are from the docs folder."""
    path = PurePosixPath(name)
    topic = next((part for part in (path, *path.parents) if TOPIC.match(part.name)), None)
    if topic is None:
        return ""
    stems = {
        other: PurePosixPath(other).relative_to(topic).with_suffix("").as_posix().upper()
        for other in names
        if other.startswith(f"{topic}/") and not other.startswith(f"{topic}/index.")
    }
    own = stems.pop(name, "")
    shared = (n for n in range(len(own)) if any(s[: n + 1] == own[: n + 1] for s in stems.values()))
    return str(int(re.split(r"\D", topic.name)[0])) + own[: len(list(shared)) + 1]


class Numbering:
    """Counts in the order of the page. Solutions count apart, so a handout has no gaps."""

    def __init__(self, root: Element, results: Results, prefix: str) -> None:
        self.results, self.page, self.prefix = results, results.page, prefix
        self.by_token: dict[str, Numbered] = {}  # of cells and formulas
        self.rows: dict[str, list[Numbered]] = {}  # of formulas with several numbered lines
        self.by_anchor: dict[str, Numbered] = {}
        self.problems: list[Problem] = []
        self._counts: Counter[tuple[str, bool]] = Counter()
        self._taken = set(anchors_in(root))
        for node in list(root.descendants):
            if isinstance(node, Text):
                self._number_formulas(node)
            elif isinstance(node, Element) and has(node, "kind"):
                self._number(node)

    def _next(self, kind: str, node: Element | Text) -> tuple[str, str]:
        """Its count on this page, and its number."""
        in_solution = node.closest(of_kind("solution")) is not None
        self._counts[kind, in_solution] += 1
        count = f"{'S' * in_solution}{self._counts[kind, in_solution]}"
        return count, f"{self.prefix}.{count}" if self.prefix else count

    def _claim(self, number: Numbered, line: int) -> Numbered:
        if number.anchor in self._taken:
            cause = f"the id `{number.anchor}` is already used on this page"
            advice = "Choose another; headings have ids too."
            self.problems.append(Problem(self.page.path, line, cause, advice))
        elif number.anchor:
            self._taken.add(number.anchor)
            self.by_anchor[number.anchor] = number
        return number

    def _number_formulas(self, text: Text) -> None:
        for token in TOKEN.findall(text.data):
            if not isinstance(part := self.page.part(token), Formula):
                continue
            for anchor, tag in filter(any, part.rows or [(part.label, part.tag)]):
                number = Numbered("equation", tag or self._next("equation", text)[1], anchor)
                self._claim(number, part.line)
                if part.rows:
                    self.rows.setdefault(token, []).append(number)
                else:
                    self.by_token[token] = number

    def _number(self, node: Element) -> None:
        kind, line = node.attr("lx-kind") or "", line_of_node(node)
        if kind == "cell":
            cell = self.page.part(token := token_of(int(node.attr("lx-part") or "")))
            assert isinstance(cell, Cell)
            if (cell.options.caption or cell.options.id) and not cell.options.download:
                kind = self._kind_of_outputs(token)
                number = Numbered(kind, self._next(kind, node)[1], cell.options.id)
                self.by_token[token] = self._claim(number, cell.line)
        elif kind == "figure":
            kind = node.attr("data-kind") or kind
            number = self._name(
                node, Numbered(kind, self._next(kind, node)[1], node.attr("id") or "")
            )
            self.by_anchor[number.anchor] = number
            caption = node.select(":scope > figcaption")[0]
            caption.insert_adjacent_html(
                "afterbegin", f'<span class="lx-label">{number.label}.</span> '
            )
        elif kind in ("exercise", "question", "statement"):
            if kind == "statement":
                kind = next(filter(node.add_class("lx-statement").has_class, STATEMENTS))
            count, text = self._next(kind, node)
            number = self._name(node, Numbered(kind, text, f"{kind}-{count.lower()}"))
            self.by_anchor[number.anchor] = number
            for anchor in _title_box(node, number):
                self._claim(number._replace(anchor=anchor), line)

    def _name(self, node: Element, number: Numbered) -> Numbered:
        name = json.dumps({"lx-name": number.label})
        node.attrs.update({"lx-number": number.number, "lx-attributes": name})
        if number.anchor:
            node.attrs["id"] = number.anchor
        return number

    def _kind_of_outputs(self, token: str) -> str:
        outputs = [*self.results.outputs_of(token), *self.results.default_state(token)]
        if any(map(is_figure, outputs)):
            return "figure"
        return "table" if any(output["kind"] == "table" for output in outputs) else "output"


def _title_box(box: Element, number: Numbered) -> Iterator[str]:
    """Starts the box's title with its name. Yields the id that the author gave it, if any."""
    title = box.select(f":scope > {of_kind('title')}")[0]
    title.insert_adjacent_html("afterbegin", number.label + ". " * bool(len(title)))
    if anchor := title.attrs.pop("lx-anchor", None):
        title.attrs["id"] = anchor
        yield str(anchor)
