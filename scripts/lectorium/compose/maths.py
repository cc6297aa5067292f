"""LaTeX to MathML. Values go in after the LaTeX is parsed, so they are only text."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from html import escape

from math_core import LatexError, LatexToMathML
from turbohtml import Element, Text

from lectorium.compose.latex import portable
from lectorium.core.locale import PLAIN
from lectorium.core.nodes import elements, filled_tex, mark, parse
from lectorium.core.numbers import Scalar, is_number, scalar_text
from lectorium.core.page import TOKEN

OPERANDS = "mn, mi, mrow, mfrac, msqrt, mroot, msub, msup, msubsup, mover"
ValueOf = Callable[[str], Scalar]


class FormulaError(Exception):
    pass


def formula_html(tex: str, display: bool, value_of: ValueOf | None = None) -> str:
    """A formula node. `value_of` gives the value of each token in the LaTeX."""
    if value_of:
        tex = TOKEN.sub(lambda token: _as_latex(value_of(token[0])) or token[0], tex)
    tex = portable(tex)
    if not (value_of and TOKEN.search(tex)):
        facts = f'lx-kind="formula" data-tex="{escape(tex)}"'
        return f"<math {facts}{_convert(tex, display).removeprefix('<math')}"
    for token in list(_misread(parse(_convert(tex, display)), value_of)):
        tex = tex.replace(token, f"{{({token})}}")
    root = parse(_convert(tex, display))
    for text in _texts_with_tokens(root):
        _put_values(text, value_of)
    return mark(elements(root)[0], "formula", tex=json.dumps(_pieces(tex, value_of))).html


def equation_html(formula: str, anchor: str = "", number: str = "") -> str:
    """An equation node around a formula's."""
    facts = f' id="{escape(anchor)}"' * bool(anchor) + f' lx-number="{escape(number)}"' * bool(
        number
    )
    return f'<span class="lx-equation" lx-kind="equation"{facts}>{formula}</span>'


def with_numbered_lines(formula: str, lines: list[tuple[str, str]]) -> str:
    """Gives the cell of each line's \\tag its anchor and number."""
    root = parse(formula)
    cells = root.select("math > mtable > mtr > mtd:last-child:has(> *)")
    for cell, (anchor, number) in zip(cells, lines, strict=True):
        mark(cell, "equation-line", number=number).add_class("lx-equation-number")
        cell.attrs.update({"id": anchor} if anchor else {})
    return root.inner_html


def source_tex(tex: str, value_of: ValueOf) -> str:
    """The LaTeX with its values, for a message."""
    return filled_tex(_pieces(tex, value_of), PLAIN)


def is_one_term(scalar: Scalar) -> bool:
    """Whether a power after it would be read as a power of the whole: not so for -3 or 1e-5."""
    return not is_number(scalar) or bool(re.fullmatch(r"[\d.,]+", scalar_text(scalar)))


def _as_latex(scalar: Scalar) -> str:
    """A value with the format `latex` is part of its formula's source."""
    return f"{{{scalar['text']}}}" if scalar["kind"] == "latex" else ""


def _pieces(tex: str, value_of: ValueOf) -> list[str | Scalar]:
    pieces = re.split(f"({TOKEN.pattern})", tex)
    return [value_of(piece) if index % 2 else piece for index, piece in enumerate(pieces)]


def _texts_with_tokens(root: Element) -> list[Text]:
    return [n for n in root.descendants if isinstance(n, Text) and TOKEN.search(n.data)]


def _misread(root: Element, value_of: ValueOf) -> Iterator[str]:
    """The values that need brackets: -3 in n^2 or in 2n would read as -9, or as 2 minus 3."""
    for node in root.select("mi, mo"):
        if not (TOKEN.fullmatch(token := node.text) and is_number(scalar := value_of(token))):
            continue
        is_base = False
        while isinstance(parent := node.parent, Element):
            is_first = elements(parent)[0] == node
            if is_first and parent.tag in ("msup", "msubsup"):
                is_base = True
            elif not (parent.tag == "mrow" and len(parent) == 1):
                break
            node = parent
        is_base |= node.matches(":has(+ mo)") and node.next_sibling.text == "!"  # type: ignore[union-attr]
        if (is_base and not is_one_term(scalar)) or _joins(_factor_before(node), scalar, value_of):
            yield token


def _factor_before(node: Element) -> Element | None:
    """What stands before it in its row with no operator or wide space between."""
    if not node.matches(":is(math, mrow, mtd, msqrt, mstyle) > *"):
        return None
    for before in node.previous_siblings:
        assert isinstance(before, Element)
        if not before.matches('mspace[width^="0."]'):
            is_operator = (
                before.matches(":has(> mo:first-child:not([stretchy]))") and before.tag != "mrow"
            )
            is_factor = before.matches(OPERANDS) or before.text in (")", "]")
            return before if is_factor and not is_operator and before.text not in ".," else None
    return None


def _joins(factor: Element | None, scalar: Scalar, value_of: ValueOf) -> bool:
    """Whether the two would read as a difference, or as one number."""
    is_signed_term = scalar["kind"] == "number" and "+" in scalar["format"]
    if factor is None or is_signed_term or scalar_text(scalar).startswith("+"):
        return False
    if scalar_text(scalar).startswith("-"):
        return True
    if TOKEN.fullmatch(factor.text):
        return is_number(value_of(factor.text))
    return factor.tag == "mn" and factor.text[-1].isdigit()


def _put_values(text: Text, value_of: ValueOf) -> None:
    holder = text.parent
    assert isinstance(holder, Element)
    if holder.tag in ("mi", "mo") and len(text.data) == 1:
        scalar = value_of(text.data)
        node = Element("mn" if is_number(scalar) else "mtext")
        holder.replace_with(mark(node, "value", value=json.dumps(scalar)))
    else:  # inside \text
        text.replace_with(
            *(
                Text(piece)
                if isinstance(piece, str)
                else mark(Element("span"), "value", value=json.dumps(piece))
                for piece in _pieces(text.data, value_of)
            )
        )


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)


@lru_cache(maxsize=4096)
def _convert(tex: str, display: bool) -> str:
    try:
        return _converter().convert_with_local_state(tex, displaystyle=display)
    except LatexError as error:
        raise FormulaError(re.sub(r"^\d+: ", "", str(error))) from None
