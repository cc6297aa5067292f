"""Numbers and other single values, kept with their meaning and turned into text only at the end."""

import math
import re
from typing import Literal, NamedTuple, NotRequired, TypedDict

NUMBER = re.compile(r"[-−+]?\.?\d[\d,.]*(?:e[-+]?\d+)?%?")  # one that was typed or given as text
NEGATIVE_ZERO = re.compile(r"-(?=0(?:\.0*)?%?$)")


class Number(TypedDict):
    kind: Literal["number"]
    value: int | float
    format: str  # as in an f-string, such as ",.2f"
    prefix: NotRequired[str]  # what a styler's format puts around it, such as "$" or " ms"
    suffix: NotRequired[str]


class Words(TypedDict):
    """A date is in ISO 8601, with a space before any time. LaTeX is for a formula to typeset."""

    kind: Literal["text", "date", "latex"]
    text: str


class Blank(TypedDict):
    kind: Literal["missing", "gap"]  # a gap stands for the rows or columns that are left out


Scalar = Number | Words | Blank


class Marks(NamedTuple):
    """How a language writes numbers."""

    decimal: str = "."
    group: str = ","
    minus: str = "-"


ENGLISH = Marks()


def number(value: int | float, spec: str) -> Number:
    return {"kind": "number", "value": value, "format": spec}


def words(text: str) -> Words:
    return {"kind": "text", "text": text}


def number_text(shown: Number, marks: Marks = ENGLISH) -> str:
    value = shown["value"]
    if isinstance(value, float) and math.isinf(value):
        digits = "∞" if value > 0 else "-∞"
    else:
        digits = NEGATIVE_ZERO.sub("", format(value, shown["format"]))
    digits = digits.translate(dict(zip(b".,-", marks, strict=True)))
    return shown.get("prefix", "") + digits + shown.get("suffix", "")


def scalar_text(scalar: Scalar, marks: Marks = ENGLISH) -> str:
    if scalar["kind"] == "number":
        return number_text(scalar, marks)
    if scalar["kind"] == "text" or scalar["kind"] == "date" or scalar["kind"] == "latex":
        return scalar["text"]
    return "–" if scalar["kind"] == "missing" else "…"


def is_number(scalar: Scalar) -> bool:
    """Also true of text such as an f-string gives for a number."""
    return scalar["kind"] == "number" or bool(NUMBER.fullmatch(scalar_text(scalar)))
