"""Formulas, from the MathML of the web page, so that one LaTeX parser serves web and paper.

Typst is left no choices of its own: every operator's space and every bracket's size is spelt out
as MathML Core defines them. The functions named `m-…` are in formulas.typ.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence

from turbohtml import Element

from lectorium.core.nodes import elements, of_kind
from lectorium.formats.pdf.converter import Converter, style_of
from lectorium.formats.pdf.markup import Expression, Value, call, content, verbatim

THIN, MEDIUM, THICK = 3 / 18, 4 / 18, 5 / 18
LONG_PART = 24  # characters
INVISIBLE = "\u2061\u2062\u2063\u2064"
LARGE = "∑∏∐⋀⋁⋂⋃⨀⨁⨂⨃⨄⨅⨆⨉∫∬∭∮∯∰∱∲∳⨌⨍⨎⨏"
BARS = "|‖⦀"
PRIMES = "′″‴⁗"
# The space on each side of an operator that states none, in ems. Any other is a relation.
SPACES = {
    **dict.fromkeys("+−±∓÷/∖∧∨∩∪⊎⊓⊔⊕⊖⊘∔∸⊞⊟⊻⊼⊽⋎⋏⋒⋓", (MEDIUM, MEDIUM)),
    **dict.fromkeys(LARGE + "*.@×·⋅∗∘∙⊗⊙⊚⊛⊠⊡⊺⋄⋆⋇⋉⋊⋋⋌≀•⨯⨿", (THIN, THIN)),
    **dict.fromkeys(",;:", (0.0, THIN)),
    **dict.fromkeys(INVISIBLE + BARS + PRIMES + "!&%'\\¬∀∃∄∂∇°", (0.0, 0.0)),
}
ACCENTS = dict(zip("ˆ^¯˜~˙¨ˇ˘´`˚→←↔", "̂̂̄̃̃̇̈̌̆́̀̊⃗⃖⃡", strict=True))
BRACES = {"⏞": "brace", "⏟": "brace", "⎴": "bracket", "⎵": "bracket", "⏜": "paren", "⏝": "paren"}
SCRIPTS = {
    "msub": ("br",),
    "msup": ("tr",),
    "msubsup": ("br", "tr"),
    "munder": ("b",),
    "mover": ("t",),
    "munderover": ("b", "t"),
}
ENCLOSURES = {"box", "updiagonalstrike", "downdiagonalstrike", "horizontalstrike"}
EMS = {"em": 1.0, "rem": 1.0, "ex": 0.45, "pt": 0.1, "px": 0.075, "": 1.0}


class Unprintable(Exception):
    """Names a part of a formula that paper has no form for."""


def formula(page: Converter, element: Element) -> str:
    try:
        body = _row(element)
    except Unprintable as error:
        cause = f"{error} in a formula cannot be printed, so paper has its LaTeX"
        page.warn(element, cause, "Write the formula without it.")
        return call("mono", content(verbatim(element.attr("data-tex") or element.text)))
    alt = element.attr("data-tex") or element.text
    display = element.attr("display") == "block"
    markup = call("m-formula", content(body), alt, display)
    # A formula in a sentence wraps at its operators, but not within a bracket or a fraction.
    if not display and any(len(part.text) > LONG_PART for part in elements(element)):
        return call("m-unbroken", content(markup))
    return markup


def equation(page: Converter, element: Element) -> str:
    """A formula on a line of its own, with its number if it has one."""
    body, number = page.inside(element), element.attr("lx-number")
    if lines := element.select(of_kind("equation-line")):
        markup = call("m-numbered-lines", Expression(f"slack => {content(body)}"))
        return "".join(map(page.anchor, lines)) + [page.exhibit(x, markup) for x in lines][-1]
    shown = content(verbatim(f"({number})")) if number else None
    return page.exhibit(element, call("m-display", content(body), shown))


def _node(element: Element) -> str:
    if element.tag not in _RULES:
        raise Unprintable(f"<{element.tag}>")
    markup = _RULES[element.tag](element)
    style = style_of(element)
    if level := _level(element):
        markup = call(f"math.{level}", content(markup))
    if re.fullmatch(r"#[0-9a-fA-F]{6}", colour := style.get("color", "")):
        markup = call("m-coloured", colour, content(markup))
    if (size := style.get("font-size", "")).endswith("%"):
        markup = call("m-sized", float(size[:-1]) / 100, content(markup))
    return markup


def _level(element: Element) -> str | None:
    """The size that \\displaystyle, \\tfrac and their kin ask for."""
    if element.tag == "mtable":
        return None
    sizes = {"1": "script", "2": "sscript", "true": "display", "false": "inline"}
    return sizes.get(element.attr("scriptlevel") or "") or sizes.get(
        element.attr("displaystyle") or ""
    )


def _parts(element: Element, count: int) -> list[Element]:
    parts = elements(element)
    if len(parts) != count:
        raise Unprintable(f"<{element.tag}> with {len(parts)} parts")
    return parts


def _ems(length: str | None) -> float:
    match = re.fullmatch(r"(-?[\d.]+)(\w*)", length or "0")
    if not match or match[2] not in EMS:
        raise Unprintable(f"the length {length}")
    return float(match[1]) * EMS[match[2]]


def _gap(ems: float) -> str:
    return f"#h({ems:.4f}em)" if ems else ""


def _row(element: Element) -> str:
    children = elements(element)
    stretches = [child.tag == "mo" and _stretches(child) for child in children]
    # A row that is all one operator is spaced by the row around it.
    spaced = element.tag != "mrow" or _operator_of(element) is None
    gaps = [_spaces(child) if spaced else (0.0, 0.0) for child in children]
    last = len(children) - 1
    markup = ""
    for position, child in enumerate(children):
        before, after = gaps[position]
        piece = _node(child)
        if stretches[position] and last:
            side = "opening" if position == 0 else "closing" if position == last else "middle"
            piece = call("m-bracket", side, child.text)
        elif child.tag == "mo" and before > THIN and after > THIN:
            piece = call("m-breakable", content(piece))
        markup += _gap(before) * (position > 0) + piece + _gap(after) * (position < last)
    if any(stretches):
        markup = call("m-fenced", content(markup))
    return _gap(gaps[0][0]) + markup + _gap(gaps[-1][1]) if children else ""


def _is_bracket(text: str) -> bool:
    return len(text) == 1 and (text in BARS or unicodedata.category(text) in ("Ps", "Pe"))


def _stretches(operator: Element) -> bool:
    if operator.attr("minsize") or len(operator.text) != 1:
        return False
    stretchy = operator.attr("stretchy")
    return stretchy == "true" or (stretchy is None and _is_bracket(operator.text))


def _operator_of(element: Element) -> Element | None:
    """The operator that gives this element its spacing, as a sum with limits has its sign."""
    if element.tag == "mo":
        return element
    children = elements(element)
    if element.tag in (*SCRIPTS, "mmultiscripts") or (element.tag, len(children)) == ("mrow", 1):
        return _operator_of(children[0]) if children else None
    return None


def _spaces(element: Element) -> tuple[float, float]:
    operator = _operator_of(element)
    if operator is None:
        return 0.0, 0.0
    sign = operator.text
    tight = _is_bracket(sign) or (operator.attr("form") == "prefix" and sign not in LARGE)
    before, after = (0.0, 0.0) if tight else SPACES.get(sign, (THICK, THICK))
    left, right = operator.attr("lspace"), operator.attr("rspace")
    return _ems(left) if left else before, _ems(right) if right else after


def _identifier(element: Element) -> str:
    text = element.text.rstrip("\ufe00")  # the calligraphic form is the font's default
    if len(element.text) == 1 and element.attr("mathvariant") != "normal":
        return call("m-letter", text) if text.isalpha() else call("m-sign", text)
    return call("m-word", text)


def _operator(element: Element) -> str:
    sign = element.text.strip(INVISIBLE)
    if len(sign) != 1:
        return call("m-word", sign) if sign else ""
    if size := element.attr("minsize"):
        return call("m-big", sign, _ems(size))
    return call("m-large" if sign in LARGE else "m-sign", sign)


def _text(element: Element) -> str:
    styles = [inner.tag for inner in element.select("*")]
    return call("m-text", element.text, list(styles))


def _space(element: Element) -> str:
    return _gap(_ems(element.attr("width")) + _ems(style_of(element).get("margin-left")))


def _fraction(element: Element) -> str:
    above, below = (content(_node(part)) for part in _parts(element, 2))
    ruled = _ems(element.attr("linethickness") or "1") > 0
    return call("math.frac" if ruled else "m-stack", above, below)


def _root(element: Element) -> str:
    radicand, index = (content(_node(part)) for part in _parts(element, 2))
    return call("math.root", index, radicand)


def _scripts(element: Element) -> str:
    places = SCRIPTS[element.tag]
    base, *scripts = _parts(element, 1 + len(places))
    if "true" in (element.attr("accent"), element.attr("accentunder")) and len(scripts) == 1:
        return _accent(base, scripts[0].text, over=element.tag == "mover")
    attached: dict[str, Value] = {
        place: content(_node(script)) for place, script in zip(places, scripts, strict=True)
    }
    body = content(_node(base))
    if element.tag.startswith("ms"):
        return call("math.attach", body, **attached)
    if base.tag == "mo" and len(base.text) == 1 and "ARROW" in unicodedata.name(base.text, ""):
        body = content(call("m-arrow", base.text))
    # As in MathML, the limits of a sum move to its side in a line of text.
    movable = base.attr("movablelimits") or str(base.text in LARGE[:14]).lower()
    fixed = base.tag != "mo" or movable != "true"
    return call("m-limits", body, fixed, **attached)


def _accent(base: Element, mark: str, over: bool) -> str:
    body, side = content(_node(base)), "over" if over else "under"
    if mark in "\u0332\u0305‾_":
        return call(f"math.{side}line", body)
    if mark in BRACES:
        return call(f"math.{side}{BRACES[mark]}", body)
    if len(mark) != 1:
        raise Unprintable(f"the accent {mark}")
    accent = ACCENTS.get(mark, mark)
    if unicodedata.combining(accent) and over:
        return call("math.accent", body, accent)
    return call("m-limits", body, True, **{"t" if over else "b": content(call("m-arrow", mark))})


def _multiscripts(element: Element) -> str:
    base, *scripts = elements(element)
    places = iter(("br", "tr"))
    attached: dict[str, Value] = {}
    for script in scripts:
        if script.tag == "mprescripts":
            places = iter(("bl", "tl"))
        elif place := next(places, None):
            attached[place] = content(_node(script))
        else:
            raise Unprintable("a second pair of scripts")
    return call("m-scripts", content(_node(base)), **attached)


def _padded(element: Element) -> str:
    style = style_of(element)
    body = _row(element)
    flat = [side for side in ("width", "height") if element.attr(side) == "0"]
    if flat:
        body = call("m-flat", content(body), list(flat))
    return _gap(_ems(style.get("padding-left"))) + body + _gap(_ems(style.get("padding-right")))


def _enclosed(element: Element) -> str:
    notations = (element.attr("notation") or "").split()
    if unknown := set(notations) - ENCLOSURES:
        raise Unprintable(f"the enclosure {min(unknown)}")
    return call("m-enclosed", content(_row(element)), list(notations))


def _table(element: Element) -> str:
    rows = [elements(row) for row in elements(element)]
    styles = [[style_of(cell) for cell in row] for row in rows]
    display = element.attr("displaystyle") == "true"
    size = "display" if display else "script" if element.attr("scriptlevel") == "1" else "inline"
    cells: list[Value] = [_table_row(row, size) for row in rows]
    across = {y for y, row in enumerate(styles) for style in row if "border-top" in style}
    down = {
        x + shift
        for row in styles
        for x, style in enumerate(row)
        for shift, side in enumerate(("border-left", "border-right"))
        if side in style
    }
    if any("border-bottom" in style for row in styles[-1:] for style in row):
        across.add(len(rows))
    return call("m-table", cells, display, [*sorted(across)], [*sorted(down)])


def _table_row(cells: Sequence[Element], size: str) -> list[Value]:
    row: list[Value] = []
    is_numbered = any(cell.closest(f"math:has({of_kind('equation-line')})") for cell in cells[:1])
    for position, cell in enumerate(cells):
        style = style_of(cell)
        left = _ems(style.get("padding-left", "0.4em")) if position else 0
        right = _ems(style.get("padding-right", "0.4em")) if position < len(cells) - 1 else 0
        body = call(f"math.{size}", content(_row(cell)))
        body = "#h(slack)" * (style.get("width") == "50%" and is_numbered) + body
        row.append([content(_gap(left) + body + _gap(right)), style.get("text-align", "center")])
    return row


_RULES: dict[str, Callable[[Element], str]] = {
    **dict.fromkeys(("mrow", "mstyle", "semantics"), _row),
    **dict.fromkeys(SCRIPTS, _scripts),
    "annotation": lambda element: "",
    "mi": _identifier,
    "mn": lambda element: call("m-word", element.text),
    "mo": _operator,
    "mtext": _text,
    "mspace": _space,
    "mfrac": _fraction,
    "msqrt": lambda element: call("math.sqrt", content(_row(element))),
    "mroot": _root,
    "mmultiscripts": _multiscripts,
    "mpadded": _padded,
    "mphantom": lambda element: call("hide", content(_row(element))),
    "menclose": _enclosed,
    "mtable": _table,
}
