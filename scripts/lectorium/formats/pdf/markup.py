"""Writes Typst source.

Markup, here, is always a run of `#` expressions with spaces between them. Text goes in as string
literals only, so none of Typst's special characters means anything in it.
"""

import re

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"})
_LONG_WORD = re.compile(r"(\S{24,})")
# A combining mark must stay with its letter, so a piece only ends before a plain character.
_PIECE = re.compile(r".{1,16}?(?:[/_,=&?(]+|$)|.{16}[\u0300-\u036f]*")


class Expression(str):
    """A Typst expression, as opposed to text."""


Value = str | bool | int | float | None | list["Value"] | dict[str, "Value"]


def code(value: Value) -> str:
    """Plain data as a Typst expression."""
    match value:
        case Expression():
            return value
        case str():
            return f'"{value.translate(_ESCAPES)}"'
        case None | bool():
            return str(value).lower()
        case list():
            return f"({''.join(f'{code(item)},' for item in value)})"
        case dict():
            return f"({','.join(f'{code(k)}:{code(v)}' for k, v in value.items()) or ':'})"
    return f"{value:g}"


def content(markup: str) -> Expression:
    return Expression(f"[{markup}]")


def call(function: str, *arguments: Value, **named: Value) -> str:
    """Markup that calls a function of Typst's or of the template."""
    parts = [code(argument) for argument in arguments]
    parts += [f"{name.replace('_', '-')}:{code(value)}" for name, value in named.items()]
    return f"#{function}({','.join(parts)})"


def verbatim(text: str) -> str:
    """Markup for exactly this text. A long word may break, so that it never leaves the page."""
    parts = []
    for position, part in enumerate(_LONG_WORD.split(text)):
        pieces = _PIECE.findall(part) if position % 2 else [part]
        parts.append("#box()".join(f"#{code(piece)}" for piece in pieces if piece))
    return "".join(parts)
