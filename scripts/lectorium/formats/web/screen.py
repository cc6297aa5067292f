"""Fits tables, formulas and plots to a screen of any width, light or dark."""

import re

from turbohtml import Element, Text

from lectorium.core.nodes import elements, has, of_kind
from lectorium.formats.web.colours import adapt

BREAKS_AFTER = frozenset("=≈≤≥+−×")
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
    for formula in root.select(f"{of_kind('formula')}:not([display])"):
        _make_breakable(formula)
    return root


def _make_breakable(formula: Element) -> None:
    """Browsers never break a line inside a formula, but do between it and its full stop."""
    terms = elements(formula) if len(formula.text) >= LONG else []
    last = formula
    for index, term in enumerate(terms):
        if last != formula:
            last.append(term)
        is_operator = term.tag == "mo" and term.text in BREAKS_AFTER and not term.attrs
        if is_operator and term.previous_sibling is not None:
            term.attrs["form"] = "infix"
            if index + 1 < len(terms):
                last.insert_after(last := Element("math"))
    after = last.next_sibling
    if isinstance(after, Text) and (found := PUNCTUATION.match(after.data)):
        after.data = after.data[found.end() :]
        last.wrap(Element("span", {"class": "lx-unbroken"})).append(Text(found[0]))
