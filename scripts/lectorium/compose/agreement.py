"""`typed_numbers: checked`: whether a typed number agrees with the page's cells."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import filterfalse

from lectorium.compose.arithmetic import results_of
from lectorium.core.page import Cell, Page, TypedNumber
from lectorium.core.problems import Problem
from lectorium.core.results import Output, Table

DIGITS = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
# A minus straight after a number or a name is a dash or a subtraction, not a sign.
SHOWN = re.compile(rf"(?<![\w.])(?:(?<![)\]])[-−])?(?:\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?|{DIGITS})")
LITERAL = re.compile(rf"(?<![\w.])(?:(?<![)\]])-)?{DIGITS}")
COMPLEMENT = re.compile(r"\s*[-−]\s*[\d.,]+\\?%?\s*=")
LEVEL = re.compile(r"\$?\s+(?:confidence|prediction|credible|CI)")
ALPHA = re.compile(r"\balpha *= *(0?\.\d+)")
LAST_INDEX = re.compile(r"(?:(?:up to|through|until)\s+\$?[a-z] *=|\b0 *,[ 1,]*\\[lc]?dots *,) *\Z")
LENGTH = re.compile(r"\b(?:a?range|ones|zeros)\( *(\d+) *\)")
MOST_CLASSES = 4
ADVICE = (
    "Correct it, or make it a value such as {{ result:.1f }}. If it is an assumption, list it"
    " under `given` in the front matter."
)


def disagreements(page: Page, outputs_of: Callable[[str], list[Output]]) -> list[Problem]:
    """`outputs_of` gives what the cell with that token shows."""
    if not page.typed_numbers:
        return []
    evidence = Evidence(page, outputs_of)
    # The second round may rest on numbers that the first accepted.
    doubtful = [typed for typed in page.typed_numbers if not evidence.accepts(typed)]
    problems = []
    for typed in filterfalse(evidence.accepts, doubtful):
        cause = f"the number {typed.text} agrees with nothing in the cells next to it"
        nearest = _nearest(typed, evidence.near(typed.cells))
        problems.append(Problem(page.path, typed.line, cause, ADVICE, nearest))
    return problems


class Evidence:
    """What a page's typed numbers may agree with."""

    def __init__(self, page: Page, outputs_of: Callable[[str], list[Output]]) -> None:
        cells = [(token, part) for token, part in page.tokens() if isinstance(part, Cell)]
        self.code = [cell.code for _, cell in cells]
        self.shown = [set(numbers_of("", outputs_of(token))) for token, _ in cells]
        self.first_cell: dict[float, int] = {}
        for index, shown in enumerate(self.shown):
            self.first_cell.update(dict.fromkeys(shown.difference(self.first_cell), index))
        self.in_order = sorted(number for number in self.first_cell if math.isfinite(number))
        self.given = {abs(number) for entry in page.given for number in _numbers_in(entry)}
        self.accepted: set[tuple[float, float]] = set()
        self.near = cache(self._near)

    def supports(self, typed: TypedNumber) -> bool:
        if agrees(typed, self.near(typed.cells)) or self._is_implied(typed):
            return True
        if is_distinctive(typed.text) and self._is_repeated(typed):
            return True
        return agrees(typed, results_of(typed.before, partial(self._unrounded, typed)))

    def accepts(self, typed: TypedNumber) -> bool:
        """Whether it is supported. If so, it may then be repeated elsewhere on the page."""
        if (is_supported := self.supports(typed)) and is_distinctive(typed.text):
            self.accepted.update(typed.intervals)
        return is_supported

    def _near(self, cells: range) -> set[float]:
        numbers = {n for index in cells for n in numbers_of(self.code[index], [])}
        # A cell that only draws or defines does not part a result from its prose.
        if cells and cells.start and not any(self.shown[index] for index in cells):
            cells = range(cells.start - 1, cells.stop)
        return numbers.union(*(self.shown[index] for index in cells))

    def _above(self, typed: TypedNumber, low: float, high: float) -> list[float]:
        within = self.in_order[bisect_left(self.in_order, low) : bisect_right(self.in_order, high)]
        return [number for number in within if self.first_cell[number] < typed.cells.stop]

    def _is_repeated(self, typed: TypedNumber) -> bool:
        """Whether it repeats an accepted number, or a result further up the page."""
        above = [number for ends in typed.intervals for number in self._above(typed, *ends)]
        if re.fullmatch(r"\d{3}", typed.text):  # some entry of a long table would round to it
            above = [number for number in above if number % 1 == 0]
        return bool(above or self.accepted.intersection(typed.intervals))

    def _is_implied(self, typed: TypedNumber) -> bool:
        """Whether it is the 100 of a percentage, or follows from a setting in the code."""
        if typed.text in ("100", "100%") and COMPLEMENT.match(typed.after):
            return True
        code = "\n".join(self.code[index] for index in typed.cells)
        if typed.text.endswith("%") and LEVEL.match(typed.after):
            return agrees(typed, (1 - float(alpha) for alpha in ALPHA.findall(_bare(code))))
        if typed.text.isdecimal() and LAST_INDEX.search(typed.before):
            return agrees(typed, (float(length) - 1 for length in LENGTH.findall(_bare(code))))
        return False

    def _unrounded(self, typed: TypedNumber, operand: str) -> list[float]:
        """An operand as typed, and the results that round to it. A whole number is exact.

        Outside an exponent it is also checked as a typed number in its own right.
        """
        value, places = float(operand), len(operand.partition(".")[2])
        if not places or value in self.given:
            return [value]
        low, high = value - 0.500001 * 10**-places, value + 0.500001 * 10**-places
        numbers = [*self.near(typed.cells)]
        if is_distinctive(operand):
            numbers += self._above(typed, low, high) + self._above(typed, -high, -low)
            numbers += [(first + last) / 2 for first, last in self.accepted]
        sizes = {abs(number) * scale for number in numbers for scale in (1, 100)}
        found = sorted(size for size in sizes if low <= size <= high)
        return [value, *found] if found else []


def is_distinctive(typed: str) -> bool:
    """Whether it has three significant digits, so that agreement by chance is rare."""
    digits = re.sub(r"[eE].*|[^\d.]", "", typed)
    return len((digits if "." in digits else digits.rstrip("0")).replace(".", "").lstrip("0")) >= 3


def agrees(typed: TypedNumber, numbers: Iterable[float]) -> bool:
    return any(low <= number <= high for number in numbers for low, high in typed.intervals)


def numbers_of(code: str, outputs: list[Output]) -> Iterator[float]:
    """The literals in a cell's code, and the numbers in the text and tables that it shows."""
    yield from map(float, LITERAL.findall(re.sub(r"(?<=\d)_(?=\d)", "", _bare(code))))
    for output in outputs:
        if output["kind"] == "table":
            yield from output["size"]
            yield from _totals(output)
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


def _bare(code: str) -> str:
    """Comments and strings are typed too, so they go stale with the prose and prove nothing."""
    return re.sub(r"""(?s)('''|\"\"\").*?\1|'[^'\n]*'|"[^"\n]*"|#[^\n]*""", "", code)


def _totals(table: Table) -> list[float]:
    """The sums of the rows and columns of a small table of counts, such as a confusion matrix."""
    rows = [row[table["row_headers"] :] for row in table["rows"]]
    counts = [[value["value"] for value in row if value["kind"] == "number"] for row in rows]
    whole = [count for row in counts for count in row if count >= 0 and count % 1 == 0]
    if max(table["size"]) > MOST_CLASSES or len(whole) != math.prod(table["size"]):
        return []
    return [*map(sum, counts), *map(sum, zip(*counts, strict=False)), sum(whole)]


def _numbers_in(text: str) -> Iterator[float]:
    return (float(found.replace(",", "").replace("−", "-")) for found in SHOWN.findall(text))


def _nearest(typed: TypedNumber, numbers: set[float]) -> str:
    def distance(number: float) -> float:
        return min(abs(2 * number - low - high) / (high - low) for low, high in typed.intervals)

    if not (numbers and typed.intervals):
        return ""
    return f"The nearest number there is {min(sorted(numbers), key=distance):.6g}."
