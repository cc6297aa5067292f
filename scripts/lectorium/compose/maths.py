"""LaTeX to MathML. Values go in after the LaTeX is parsed, so they can only be text."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from html import escape

from math_core import LatexError, LatexToMathML

from lectorium.core.page import TOKEN

NUMBER = re.compile(r"[-+]?[\d.][\d,.]*(?:e[-+]?\d+)?%?")
LONE_TOKEN = re.compile(rf"<m[io][^>]*>({TOKEN.pattern})</m[io]>|({TOKEN.pattern})")
TEX_ESCAPES = {character: f"\\{character}" for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
}


class FormulaError(Exception):
    pass


def typeset(tex: str, display: bool, text_of: Callable[[str], str] = str) -> str:
    def value(found: re.Match[str]) -> str:
        text = text_of(found[1] or found[2])
        if found[2]:  # already inside \text
            return escape(text)
        if NUMBER.fullmatch(text):
            return f"<mn>{text.replace('-', '−')}</mn>"
        return f"<mtext>{escape(text)}</mtext>"

    mathml = LONE_TOKEN.sub(value, _convert(tex, display))
    return f'<math data-tex="{escape(filled_tex(tex, text_of))}"{mathml.removeprefix("<math")}'


def filled_tex(tex: str, text_of: Callable[[str], str]) -> str:
    """The LaTeX with each value as one escaped group."""

    def group(token: re.Match[str]) -> str:
        text = text_of(token[0])
        escaped = "".join(TEX_ESCAPES.get(character, character) for character in text)
        if re.search(r"\\text\w*\{[^{}]*$", tex[: token.start()]):
            return escaped
        if NUMBER.fullmatch(text):
            return "{" + escaped.replace(",", "{,}") + "}"
        return "{\\text{" + escaped + "}}"

    return TOKEN.sub(group, tex)


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)


@lru_cache(maxsize=4096)
def _convert(tex: str, display: bool) -> str:
    try:
        return _converter().convert_with_local_state(tex, displaystyle=display)
    except LatexError as error:
        raise FormulaError(re.sub(r"^\d+: ", "", str(error))) from None
