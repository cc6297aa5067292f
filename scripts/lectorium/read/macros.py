"""Expands LaTeX macros as a page is read, so that a formula stands alone in every format."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from lectorium.core import limits
from lectorium.core.latex import COMMAND, group_at

DEFINITION = r"\\(?:(?:re)?newcommand|providecommand|DeclareMathOperator|def|let)(?![A-Za-z])"
OPTION = re.compile(r"\s*\[((?:[^\]{}]|\{[^{}]*\})*)\]")
PARAMETERS = re.compile(r"\s*(?:#\d\s*)*(?=\{)")
PARAMETER = re.compile(r"(?<!\\)#([#1-9])")


class MacroError(Exception):
    """A cause and what to do."""


class Macro(NamedTuple):
    body: str
    arguments: int = 0
    default: str | None = None  # of the first argument, which is then optional


class Macros:
    """The course's macros, and those that the page has defined so far."""

    def __init__(self, bodies: Mapping[str, str]) -> None:
        self.known = {
            "\\" + name.lstrip("\\"): Macro(
                body, max((int(n) for n in PARAMETER.findall(body) if n != "#"), default=0)
            )
            for name, body in bodies.items()
        }

    def expand(self, tex: str) -> str:
        """The LaTeX without its definitions, and with each macro replaced by what it means."""
        position, budget = 0, limits.MACRO_CHARACTERS
        while found := COMMAND.search(tex, position):
            if re.fullmatch(DEFINITION, found[0]):
                body, end = "", self.define(tex, found.start())
            elif macro := self.known.get(found[0]):
                body, end = _call(macro, tex, found.end())
                if (budget := budget - len(body) - 10) < 0:
                    cause = f"the macro {found[0]} expands without end"
                    raise MacroError(cause, "Define it without using itself.")
            else:
                position = found.end()
                continue
            position = found.start()
            tex = _joined(tex[:position], body, tex[end:])
        return tex

    def define(self, tex: str, start: int) -> int:
        """Reads the definition that begins at `start`, and returns where it ends."""
        command, position = _argument(tex, start)
        star = "*" * tex.startswith("*", position)
        name, position = _argument(tex, position + len(star))
        name, count, default = name.strip(), 0, None
        advice = r"Write \newcommand{\name}[2]{… #1 … #2 …}, with its number of arguments."
        if command == r"\def" and (found := PARAMETERS.match(tex, position)):
            count, position = found[0].count("#"), found.end()
        elif command == r"\let":
            position += len(re.findall(r"^\s*=?", tex[position:])[0])
        elif (found := OPTION.match(tex, position)) and re.fullmatch(r" *\d *", found[1]):
            count, position = int(found[1]), found.end()
            if found := OPTION.match(tex, position):
                default, position = found[1], found.end()
        elif not tex[position:].lstrip().startswith(("{", "\\")):
            raise MacroError(f"cannot read the definition of {name}", advice)
        body, position = _argument(tex, position)
        is_bound = all(n == "#" or int(n) <= count for n in PARAMETER.findall(body))
        if not (COMMAND.fullmatch(name) and is_bound):
            raise MacroError(f"cannot read the definition of {name}", advice)
        if command == r"\DeclareMathOperator":
            body = f"\\operatorname{star}{{{body}}}"
        if command == r"\let" and body in self.known:
            self.known[name] = self.known[body]
        elif command != r"\providecommand" or name not in self.known:
            self.known[name] = Macro(body, count, default)
        return position


def _argument(tex: str, start: int) -> tuple[str, int]:
    if found := group_at(tex, start):
        return found
    cause = f"an argument or its closing brace is missing after `{tex[:start][-30:].strip()}`"
    raise MacroError(cause, "Fix the LaTeX.")


def _call(macro: Macro, tex: str, position: int) -> tuple[str, int]:
    values = []
    if macro.default is not None:
        option = OPTION.match(tex, position)
        values.append(option[1] if option else macro.default)
        position = option.end() if option else position
    while len(values) < macro.arguments:
        value, position = _argument(tex, position)
        values.append(value)
    pieces = PARAMETER.split(macro.body)
    pieces[1::2] = ["#" if n == "#" else values[int(n) - 1] for n in pieces[1::2]]
    return _joined(*pieces), position


def _joined(*pieces: str) -> str:
    """Keeps a command's name apart from a letter that comes to stand after it."""
    tex = ""
    for piece in pieces:
        runs_on = piece[:1].isalpha() and re.search(r"\\[A-Za-z]+\Z", tex[-100:])
        tex += " " * bool(runs_on) + piece
    return tex
