"""What the answers of a numeric question mean: their values, precision, scale and unit."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from lectorium.core.numbers import Scalar, number, number_text, scalar_text
from lectorium.core.units import SCALES

SCALE = re.compile(rf"({'|'.join(sorted(SCALES, key=len, reverse=True))})(?!\w)\.?\s*")
DIGITS = re.compile(r"[-+]?\d[\d,_]*(?:\.\d+)?(?:[eE][-+]?\d+)?(?=%?$)")
FRACTION_DIGITS = 3  # significant digits with which a decimal stands for a fraction

Piece = Scalar | str  # a value, or the text between two values


class NumericAnswer(NamedTuple):
    """`4.25 million UAH` has the value 4.25, the scale 1e6 and the unit "UAH"."""

    value: float  # as it is shown
    exact: float  # before it was rounded
    tolerance: float  # half of the last digit
    scale: float
    unit: str
    label: str  # what stands after the reader's field: "million UAH"

    def attributes(self) -> dict[str, str]:
        """For the answer's element, where the quiz's script reads them."""
        names = ("value", "exact", "tolerance", "scale", "unit")
        return {f"data-{name}": str(getattr(self, name)) for name in names}

    def equals(self, other: "NumericAnswer") -> bool:
        first, second = (Decimal(str(a.value)) * Decimal(str(a.scale)) for a in (self, other))
        return first == second and self.unit == other.unit


class AnswerError(ValueError):
    advice = "Give one number, or a fraction of two, and put its unit after it."


def numeric_answer(pieces: Sequence[Piece], right: NumericAnswer | None = None) -> NumericAnswer:
    """The pieces start with a value. A wrong answer with no unit has that of the `right` one."""
    first, *others = [piece for piece in pieces if piece != ""]
    shown, exact, percent = _digits(first)
    rest = (percent + "".join(map(_text, others))).strip()
    value, tolerance = float(shown), _half_unit(int(shown.as_tuple().exponent))
    if fraction := re.match(r"/\s*(-?\d[\d,]*(?:\.\d+)?)", rest):
        if not (denominator := float(fraction[1].replace(",", ""))):
            raise AnswerError("this answer divides by zero")
        exact = value = value / denominator
        tolerance = _half_unit(Decimal(value).adjusted() + 1 - FRACTION_DIGITS)
        rest = rest[fraction.end() :].strip()
    if re.match(r"[:/]?\s*\d", rest):
        raise AnswerError(f"{''.join(map(_text, pieces)).strip()} is more than one number")
    if right and not rest:
        return right._replace(value=value, exact=exact, tolerance=tolerance)
    scale = SCALE.match(rest)
    unit = rest[scale.end() :] if scale else rest
    return NumericAnswer(value, exact, tolerance, SCALES[scale[1]] if scale else 1, unit, rest)


def _digits(piece: Piece) -> tuple[Decimal, float, str]:
    """A value as it is shown and before rounding, and "%" if its format adds one."""
    raw = piece if not isinstance(piece, str) and piece["kind"] == "number" else None
    text = (number_text(number(raw["value"], raw["format"])) if raw else _text(piece)).strip()
    if not (digits := DIGITS.match(text.replace("−", "-"))):
        raise AnswerError(f"{text} is not a plain number")
    shown, percent = Decimal(digits[0].replace(",", "")), text[digits.end() :]
    return shown, float(raw["value"] * (100 if percent else 1) if raw else shown), percent


def _text(piece: Piece) -> str:
    return piece if isinstance(piece, str) else scalar_text(piece)


def _half_unit(exponent: int) -> float:
    return float(Decimal(5).scaleb(exponent - 1))
