"""Joins a claim that stands on several lines, before its lines can be taken for Markdown."""

import re

from lectorium.core import limits
from lectorium.core.page import Line

KEYWORD = r"(?:assert\b|observe(?=\s+(?!\}\})\S|\s*\Z))"  # `observe` alone is a variable
CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)")
OPEN_CLAIM = re.compile(rf"(?<!\\)\{{\{{(?:\s+{KEYWORD}(?!.*\s\}}\}})|$)")
STRING = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*["]"""
STRING_OR_COMMENT = re.compile(rf"({STRING})|#.*?(?=\s\}}\}}|$)")


def join_claim(lines: list[Line], index: int) -> None:
    """If a claim opens on this line and closes on a later one, merges those lines in place."""
    number, text = lines[index]
    while "{{" in text:
        opening = OPEN_CLAIM.search(CODE_SPAN.sub(lambda code: "`" * len(code[0]), text))
        if opening is None:
            return
        quotes = re.split(r"[^ >]", text, maxsplit=1)[0].count(">")
        claim = _without_comment(text[opening.start() :])
        for end in range(index + 1, len(lines)):
            more = re.sub(rf"^(?: *>){{0,{quotes}}} *", " ", lines[end].text)
            if re.match(" (?:```|~~~|{{ )", more) or len(claim) > limits.EXPRESSION_CHARACTERS:
                return
            code, closer, rest = more.partition(" }}")
            claim += _without_comment(code) + closer + rest
            if closer:
                break
        else:
            return
        text = text[: opening.start()] + claim
        lines[index : end + 1] = [Line(number, text)]


def _without_comment(code: str) -> str:
    return STRING_OR_COMMENT.sub(lambda found: found[1] or "", code).rstrip(" \\")
