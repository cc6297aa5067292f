"""Numbers a page's figures, tables and equations."""

from collections import Counter
from typing import NamedTuple

from lectorium.compose.outputs import is_figure
from lectorium.core.nodes import label
from lectorium.core.page import Cell, Formula
from lectorium.core.results import Results


class Numbered(NamedTuple):
    kind: str  # figure, table, output or equation
    number: str
    anchor: str

    @property
    def label(self) -> str:
        match self.kind:
            case "figure":
                return label("Figure {number}", number=self.number)
            case "table":
                return label("Table {number}", number=self.number)
            case "equation":
                return label("Equation {number}", number=self.number)
        return label("Output {number}", number=self.number)


def number_parts(results: Results) -> dict[str, Numbered]:
    """By token. Solutions count apart, so that a copy without them has no gaps."""
    counts: Counter[tuple[str, bool]] = Counter()
    numbers = {}
    for token, part in results.page.tokens():
        if isinstance(part, Formula) and part.tag:
            numbers[token] = Numbered("equation", part.tag, part.label)
            continue
        if isinstance(part, Formula) and part.label:
            kind, anchor = "equation", part.label
        elif isinstance(part, Cell) and (part.options.caption or part.options.id):
            if part.options.download:
                continue
            kind, anchor = _kind(results, token), part.options.id
        else:
            continue
        counts[kind, part.in_solution] += 1
        number = f"{'S' if part.in_solution else ''}{counts[kind, part.in_solution]}"
        numbers[token] = Numbered(kind, number, anchor)
    return numbers


def _kind(results: Results, token: str) -> str:
    outputs = [*results.outputs_of(token), *results.default_state(token)]
    if any(map(is_figure, outputs)):
        return "figure"
    return "table" if any(output["kind"] == "table" for output in outputs) else "output"
