"""Fits tables, formulas and plots to a screen of any width, light or dark."""

import re
from collections.abc import Callable

from turbohtml import Element, Text

from lectorium.core.nodes import elements, has, of_kind
from lectorium.formats.web.colours import adapt

RELATIONS = frozenset("=≈≤≥<>⇒⟹⇔⟺")
OPERATORS = frozenset("+−×")
PUNCTUATION = re.compile(r"[.,:;!?)]+")
LONG = 16  # characters of a formula, from which it may go on in the next line
SCROLLS = {"tabindex": "0"}  # a keyboard can scroll only what it can reach


def fit_to_screen(root: Element) -> Element:
    for plot in root.select(of_kind("plot")):
        adapt(plot) if has(plot, "adapts") else plot.add_class("lx-fixed")
    for table in root.select(of_kind("table")):
        table.wrap(Element("div", {"class": "lx-table", **SCROLLS}))
    for text in root.select("pre.lx-text"):
        text.attrs.update(SCROLLS)
    for equation in root.select(of_kind("equation")):
        equation.wrap_children(Element("span", {"class": "lx-formula", **SCROLLS}))
        if number := equation.attr("lx-number"):
            equation.append(Element("span", {"class": "lx-equation-number"}, [Text(f"({number})")]))
    # Chromium enlarges the bracket of `\bigr)^2` only if it has a row to itself.
    for bracket in root.select(":is(msub, msup, msubsup) > mo[minsize]:first-child"):
        bracket.wrap(Element("mrow"))
    # Without a strut, the radical sign of a low letter hangs far below the line.
    for radical in root.select("msqrt"):
        radical.append(Element("mspace", {"height": "0.8em"}))
    for formula in root.select(of_kind("formula")):
        if formula.attr("display") != "block":
            _break_inline(formula)
        elif len(formula.text) >= LONG:
            _break_displayed(formula)
    return root


def _break_inline(formula: Element) -> None:
    """Browsers never break a line inside a formula, but do between it and its full stop."""
    last = _cut(formula, _is_operator)[-1] if len(formula.text) >= LONG else formula
    after = last.next_sibling
    if isinstance(after, Text) and (found := PUNCTUATION.match(after.data)):
        after.data = after.data[found.end() :]
        last.wrap(Element("span", {"class": "lx-unbroken"})).append(Text(found[0]))


def _break_displayed(formula: Element) -> None:
    """Cuts it into statements, their sides and their terms. CSS breaks the larger parts first."""
    pieces = [formula]
    for is_break in (_is_wide_space, _is_relation, _is_operator):
        uncut, pieces = pieces, []
        for piece in uncut:
            if any(map(is_break, elements(piece)[1:-1])):
                piece.wrap(Element("span", {"class": "lx-pieces"}))
            pieces += _cut(piece, is_break)


def _cut(formula: Element, is_break: Callable[[Element], bool]) -> list[Element]:
    """Splits a formula in place, after each term at which a line may break."""
    pieces, terms = [formula], elements(formula)
    display = {"display": "block"} if formula.attr("display") == "block" else {}
    for index, term in enumerate(terms):
        if len(pieces) > 1:
            pieces[-1].append(term)
        if 0 < index < len(terms) - 1 and is_break(term):
            if term.tag == "mo":
                term.attrs["form"] = "infix"
            pieces[-1].insert_after(piece := Element("math", display))
            pieces.append(piece)
    return pieces


def _is_wide_space(term: Element) -> bool:
    return term.tag == "mspace" and term.attr("width") in ("1em", "2em")


def _is_relation(term: Element) -> bool:
    return term.tag == "mo" and term.text in RELATIONS


def _is_operator(term: Element) -> bool:
    """A sign, as in `= -1` or `(-1)`, is no place for a break."""
    before = term.previous_sibling
    if term.tag != "mo" or term.text not in RELATIONS | OPERATORS or before is None:
        return False
    is_operand = not (isinstance(before, Element) and before.tag == "mo") or before.text in ")]}|!"
    return is_operand and term.attr("form") != "prefix"
