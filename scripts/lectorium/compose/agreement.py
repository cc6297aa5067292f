"""`typed_numbers: checked`: whether a typed number agrees with the cells next to it."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from lectorium.core.page import Cell, Page, TypedNumber
from lectorium.core.problems import Problem
from lectorium.core.results import Output

DIGITS = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
# A minus straight after a number or a name is a dash or a subtraction, not a sign.
SHOWN = re.compile(rf"(?<![\w.])(?:(?<![)\]])[-−])?(?:\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?|{DIGITS})")
LITERAL = re.compile(rf"(?<![\w.])(?:(?<![)\]])-)?{DIGITS}")
ADVICE = (
    "Correct it, or make it a value such as {{ result:.1f }}. If it is an assumption, list it"
    " under `given` in the front matter."
)


def disagreements(page: Page, outputs_of: Callable[[str], list[Output]]) -> list[Problem]:
    """`outputs_of` gives what the cell with that token shows."""
    cells = [(token, part) for token, part in page.tokens() if isinstance(part, Cell)]

    @cache
    def numbers_near(indexes: range) -> set[float]:
        pairs = (cells[index] for index in indexes)
        return {n for token, cell in pairs for n in numbers_of(cell.code, outputs_of(token))}

    problems = []
    for typed in page.typed_numbers:
        numbers = numbers_near(typed.cells)
        if not agrees(typed, numbers):
            cause = f"the number {typed.text} agrees with nothing in the cells next to it"
            problems.append(Problem(page.path, typed.line, cause, ADVICE, _nearest(typed, numbers)))
    return problems


def agrees(typed: TypedNumber, numbers: Iterable[float]) -> bool:
    return any(low <= number <= high for number in numbers for low, high in typed.intervals)


def numbers_of(code: str, outputs: list[Output]) -> Iterator[float]:
    """The literals in a cell's code, and the numbers in the text and tables that it shows."""
    # Comments and strings are typed too, so they go stale with the prose and prove nothing.
    bare = re.sub(r"""(?s)('''|\"\"\").*?\1|'[^'\n]*'|"[^"\n]*"|#[^\n]*""", "", code)
    yield from map(float, LITERAL.findall(re.sub(r"(?<=\d)_(?=\d)", "", bare)))
    for output in outputs:
        if output["kind"] == "table":
            yield from output["size"]
            values = [value for row in output["rows"] for value in row[output["row_headers"] :]]
            for value in values:
                if value["kind"] == "number":
                    yield value["value"]
                elif value["kind"] == "text":
                    yield from _numbers_in(value["text"])
        elif output["kind"] == "html":
            import turbohtml

            html = turbohtml.parse(output["text"])
            for element in html.select("style, script, svg"):
                element.extract()
            yield from _numbers_in(html.to_text())
        elif isinstance(text := output.get("text"), str):
            yield from _numbers_in(text)


def _numbers_in(text: str) -> Iterator[float]:
    return (float(found.replace(",", "").replace("−", "-")) for found in SHOWN.findall(text))


def _nearest(typed: TypedNumber, numbers: set[float]) -> str:
    def distance(number: float) -> float:
        return min(abs(2 * number - low - high) / (high - low) for low, high in typed.intervals)

    if not (numbers and typed.intervals):
        return ""
    return f"The nearest number there is {min(sorted(numbers), key=distance):.6g}."
