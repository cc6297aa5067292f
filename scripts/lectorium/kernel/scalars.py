"""Turns Python's values into typed scalars, and chooses the digits that a table shows."""

import datetime
import math
import re
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np

from lectorium.core.numbers import NEGATIVE_ZERO, Number, Scalar, number, number_text, words

PRECISION = 6  # the decimals that pandas shows unless it is told otherwise
RELIABLE_DIGITS = 12  # significant ones; those after them are often rounding error
SMALL, LARGE = 1e-4, 1e15  # beyond these a number has an exponent
LABELS_NOT_AMOUNTS = re.compile(
    r"\b(?:year|id|code|postcode|zip|seed|рік|rok)\b|_(?:year|id)$", re.I
)
FORMATTED = re.compile(
    r"(?P<prefix>\D*?)(?P<sign>[-+]?)(?P<whole>\d+(?:,\d{3})*)(?:\.(?P<decimals>\d+))?"
    r"(?:(?P<exponent>[eE])[-+]\d+|(?P<percent>%))?(?P<suffix>\D*)"
)


def is_number(value: Any) -> bool:
    return isinstance(value, Real | Decimal) and not isinstance(value, bool | np.timedelta64)


def plain_number(value: Any) -> int | float:
    if isinstance(value, np.float32 | np.float16):
        return float(str(value))  # widened directly, 0.1 would become 0.10000000149
    return int(value) if isinstance(value, Integral) else float(value)


def whole_digits(value: float) -> int:
    """The digits before the decimal point, or minus the zeros after it."""
    return math.floor(math.log10(abs(value))) + 1 if value else 1


def as_scalar(value: Any) -> Scalar:
    """The value with the text that `str` gives it."""
    pandas = sys.modules.get("pandas")
    if value is None or (pandas and pandas.isna(value) is True):
        return {"kind": "missing"}
    if isinstance(value, datetime.date):
        return {"kind": "date", "text": str(value).removesuffix(" 00:00:00")}
    if isinstance(value, float | np.floating):
        value = plain_number(value)
        return number(value, unformatted(value)) if value == value else {"kind": "missing"}
    return shown_as(value, str(value))


def unformatted(value: float) -> str:
    """The format that writes a float as Python does, but without its rounding error."""
    digits = whole_digits(value) if math.isfinite(value) else 0
    return f".{RELIABLE_DIGITS if digits > 16 else max(RELIABLE_DIGITS, digits + 2)}"


def shown_as(value: Any, text: str) -> Scalar:
    """A number whose format gives exactly this text, if there is one, and otherwise the text."""
    if is_number(value) and (parts := FORMATTED.fullmatch(text)):
        kind = parts["exponent"] or parts["percent"] or "f"
        spec = parts["sign"].strip("-") + "," * ("," in parts["whole"])
        if parts["decimals"] or kind != "f" or not isinstance(value, Integral):
            spec += f".{len(parts['decimals'] or '')}{kind}"
        found = number(plain_number(value), spec)
        if parts["prefix"] or parts["suffix"]:
            found["prefix"], found["suffix"] = parts["prefix"], parts["suffix"]
        if number_text(found) == NEGATIVE_ZERO.sub("", text):
            return found
    return words(text)


@dataclass
class _Digits:
    """The digits of a column."""

    decimals: int
    mantissa: int  # the decimals of a number with an exponent
    separator: str
    smallest: float  # the least size that is written without an exponent
    has_tiny: bool  # pandas then writes the whole column with exponents, and so with more digits

    def has_exponent(self, value: float) -> bool:
        if isinstance(value, int) or not value:
            return False
        is_exact = _exact_decimals(value, self.decimals) is not None
        return abs(value) >= LARGE or (abs(value) < self.smallest and not is_exact)

    def number(self, value: float) -> Number:
        if self.has_exponent(value):
            return number(value, f".{self.mantissa}e")
        room = max(RELIABLE_DIGITS - whole_digits(value), _exact_decimals(value, 2) or 0)
        decimals = min(self.decimals, room)
        is_whole = isinstance(value, int) and not decimals
        return number(value, self.separator + ("" if is_whole else f".{decimals}f"))

    def in_pandas(self, value: float) -> tuple[float, str]:
        """Values that differ in this are told apart by pandas."""
        decimals = min(PRECISION, max(RELIABLE_DIGITS - whole_digits(value), 0))
        is_large = abs(value) >= LARGE and not isinstance(value, int)
        mantissa = f"{value:z.{PRECISION}e}" if self.has_tiny or is_large else ""
        return (0 if is_large else round(value, decimals)), mantissa


def format_columns(
    columns: Sequence[Sequence[Any]], names: Sequence[object], precision: int = PRECISION
) -> list[list[Scalar]]:
    """A table's columns, with as few digits as keep these promises.

    No number but zero shows as zero. Unless the author set a precision, each number has three
    significant digits, and two in a row or column that pandas tells apart look different.
    """
    finite = [
        {row: plain_number(v) for row, v in enumerate(column) if is_number(v) and _is_finite(v)}
        for column in columns
    ]
    digits = [
        _digits(list(values.values()), name, precision)
        for values, name in zip(finite, names, strict=True)
    ]
    for _ in range(RELIABLE_DIGITS if precision == PRECISION else 0):
        alike = _shown_alike(finite, digits)
        for column, has_exponent in alike:
            digits[column].mantissa += has_exponent
            digits[column].decimals += not has_exponent
        if not alike:
            break
    return [
        [own.number(values[row]) if row in values else as_scalar(v) for row, v in enumerate(column)]
        for column, values, own in zip(columns, finite, digits, strict=True)
    ]


def _is_finite(value: Any) -> bool:
    return isinstance(value, Integral) or math.isfinite(value)


def _digits(values: list[float], name: object, precision: int) -> _Digits:
    is_asked = precision != PRECISION
    smallest = 10.0**-precision if is_asked else SMALL
    exact = {abs(value): _exact_decimals(value, precision) for value in values}
    sizes = [abs(v) for v in values if v and (smallest <= abs(v) < LARGE or exact[abs(v)])]
    if all(exact[size] is not None for size in sizes):  # the author has rounded them
        decimals = max((exact[size] or 0 for size in sizes), default=0)
    elif is_asked:
        decimals = precision
    else:
        typical = sorted(sizes)[len(sizes) // 2]
        usual = (3 if typical < 1 else 4) - whole_digits(typical)
        needed = (min(3 - whole_digits(size), exact[size] or PRECISION) for size in sizes)
        decimals = min(max(usual, 2 * (min(sizes) < 10), *needed), PRECISION)
    are_years = all(1900 <= value <= 2100 for value in values)
    is_label = are_years or (not decimals and LABELS_NOT_AMOUNTS.search(str(name)))
    has_tiny = any(0 < abs(value) < 10.0**-PRECISION for value in values)
    return _Digits(
        decimals, precision if is_asked else 2, "" if is_label else ",", smallest, has_tiny
    )


def _exact_decimals(value: float, most: int) -> int | None:
    """The fewest decimals that hold the whole value apart from rounding error, if `most` do."""
    if isinstance(value, int):
        return 0
    error = max(4e-16 * abs(value), 1e-11 * min(abs(value), 1))
    most = min(most, max(RELIABLE_DIGITS - whole_digits(value), 2))
    return next((n for n in range(most + 1) if abs(round(value, n) - value) <= error), None)


def _shown_alike(columns: list[dict[int, float]], digits: list[_Digits]) -> set[tuple[int, bool]]:
    """The columns that need another digit, and whether in their numbers with exponents."""
    groups: defaultdict[object, list[tuple[int, float]]] = defaultdict(list)
    for column, values in enumerate(columns):
        for row, value in values.items():
            shown = Decimal(format(value, digits[column].number(value)["format"].lstrip(",")))
            groups["column", column, shown].append((column, value))
            groups["row", row, shown].append((column, value))
    return {
        (column, digits[column].has_exponent(value))
        for group in groups.values()
        if len({digits[group[0][0]].in_pandas(value) for _, value in group}) > 1
        for column, value in group
        if digits[column].has_exponent(value)
        or _exact_decimals(value, digits[column].decimals) is None
        or len({own for own, _ in group}) == 1
    }
