"""What stands between `{{` and `}}`: a value or a claim."""

import ast
import re
import warnings
from contextlib import suppress
from difflib import get_close_matches

from lectorium.core import limits
from lectorium.core.page import Claim, Value
from lectorium.read.claims import KEYWORD, STRING

# Strings are matched whole, so that a colon or a bracket inside one is not taken for ours.
PIECE = re.compile(rf"{STRING}|![rsa](?=:|$)|[\[\](){{}}:]")


def read_expression(line: int, text: str, paragraph: str) -> Value | Claim | None:
    """The value or claim that the text is, or None if it is neither."""
    if _has_comment(text):
        return None
    text = re.sub(r"\s*\n\s*", " ", text).strip()
    text = re.sub(rf"({STRING})|\xa0", lambda found: found[1] or " ", text)  # no-break spaces
    if text != "observe" and (keyword := re.match(KEYWORD, text)):
        text = "assert" + text[keyword.end() :]
        tree = _parse(text, "exec")
        is_one_statement = isinstance(tree, ast.Module) and len(tree.body) == 1
        return Claim(line, text, paragraph, keyword[0] == "observe") if is_one_statement else None
    value = Value(line, *_split(text))
    tree = _parse(value.expression, "eval")
    if not isinstance(tree, ast.Expression):
        return None
    if not value.conversion:
        value.constant = _constant(tree, value)
    return value


def is_expression(text: str) -> bool:
    return _parse(text.strip(), "eval") is not None


def _has_comment(text: str) -> bool:
    """With its lines joined, a comment would swallow the rest of the expression."""
    return re.search(r"#.*\n\s*\S", PIECE.sub("", text)) is not None


def advice_for(text: str) -> str:
    if _has_comment(text):
        return "Take the # comment out."
    if "}}" not in text and len(text) >= limits.EXPRESSION_CHARACTERS - 2:
        return f"End it with }}}} within {limits.EXPRESSION_CHARACTERS:,} characters."
    first_word = "".join(text.split()[:1])
    meant = get_close_matches(first_word.lower(), ["assert", "observe"], 1, 0.7)
    if meant and meant != [first_word]:
        return f"Did you mean {{{{ {meant[0]} condition }}}}?"
    if text[:1].strip() or re.search(r"\S\}\}$", text):
        return r"Put a space after {{ and before }}, or write \{{ for two braces as text."
    if re.search("[“”‘’]", text):
        return "Python needs straight quotes, not curly ones."
    return (
        r"Write {{ expression }}, {{ expression:format }} or {{ assert condition }}; \{{ is text."
    )


def _split(text: str) -> tuple[str, str, str]:
    """The expression, conversion and format, divided as an f-string divides them."""
    depth = 0
    for piece in PIECE.finditer(text):
        mark = piece[0]
        if mark in ("(", "[", "{"):
            depth += 1
        elif mark in (")", "]", "}"):
            depth -= 1
        elif depth == 0 and mark[0] in ":!":
            rest = text[piece.end() :]
            return text[: piece.start()].strip(), mark[1:], rest if mark == ":" else rest[1:]
    return text, "", ""


def _parse(source: str, mode: str) -> ast.AST | None:
    with warnings.catch_warnings(), suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        warnings.simplefilter("ignore")
        return ast.parse(source, mode=mode)
    return None


def _constant(tree: ast.Expression, value: Value) -> str | None:
    literal = tree.body.operand if isinstance(tree.body, ast.UnaryOp) else tree.body
    if not isinstance(literal, ast.Constant) or not isinstance(literal.value, int | float | str):
        return None
    if literal.value == float("inf") or re.search(r"\d{3}", value.format):
        return None  # left for the run, which refuses what is infinite or too long
    with suppress(ValueError, TypeError, OverflowError):
        text = format(ast.literal_eval(tree), value.format)
        return None if text.startswith("-0") else text  # the run drops the sign of a zero
    return None
