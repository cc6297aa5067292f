"""Headings, paragraphs, lists, boxes and the marks within a line."""

import re

from turbohtml import Element

from lectorium.core.nodes import elements, of_kind
from lectorium.formats.pdf.converter import Converter, Rule
from lectorium.formats.pdf.markup import Expression, Value, call, content, verbatim

PARAGRAPH = "\n\n"
PICTURE_LINES = 17
ANSWERS = of_kind("solution", "explanation")
# Before a cell, or the first of the two paragraphs of an entry such as a glossary's.
_INTRODUCTION = ".lx-optional, :has(+ .lx-cell, + [lx-points]), h3 + p:has(+ p + h2, + p + h3)"
FLOAT = "data-float"  # on a figure that floats: to the "foot" of a page, or to "any" end
_NEGATIVE = re.compile(r"-[0-9][0-9,.]*%?")


def lines_of(element: Element) -> float:
    """About how many lines an element takes. Measuring it in Typst would lay it out twice."""
    if element.matches("svg, img"):
        return PICTURE_LINES
    if element.tag == "pre":
        return sum(1 + len(line) // 80 for line in element.text.splitlines())
    children = elements(element)
    if element.tag == "tr":  # each cell may get only its share of the width
        cells = (lines_of(cell) + len(cell.text) * (len(children) - 1) // 80 for cell in children)
        return 1 + max(cells, default=0)
    if element.tag == "math":
        return 2 * element.matches("[display=block]") + 1.5 * len(element.select("mtr"))
    own_text = len(element.text) - sum(len(child.text) for child in children)
    starts_line = element.matches("p, li, br, dt, dd, h2, h3, h4, h5, h6")
    printed = (child for child in children if not child.matches(ANSWERS))
    return starts_line + own_text / 80 + sum(map(lines_of, printed))


def is_short(element: Element, lines: int = 14) -> bool:
    """Whether it is better moved to the next page whole than split."""
    return lines_of(element) <= lines


def nothing(page: Converter, element: Element) -> str:
    return ""


def wrapped_in(function: str) -> Rule:
    return lambda page, element: call(function, content(page.inside(element)))


def division(page: Converter, element: Element) -> str:
    return PARAGRAPH + page.inside(element) + PARAGRAPH


def paragraph(page: Converter, element: Element) -> str:
    leads = element.text.rstrip().endswith(":") or element.matches(":has(+ p > .lx-equation)")
    introduces = element.matches(_INTRODUCTION) and is_short(element, 4)
    is_parted = element.matches(f":has(+ [{FLOAT}], + * [{FLOAT}]):not(:has(+ * pre))")
    if (introduces or (leads and is_short(element, 7))) and not is_parted:
        return call("lead-in", content(page.inside(element)))
    return division(page, element)


def value(page: Converter, element: Element) -> str:
    """A computed value or a table's cell. A negative number gets a true minus sign."""
    if _NEGATIVE.fullmatch(element.text):
        return verbatim("−" + element.text[1:])
    return page.inside(element)


def heading(page: Converter, element: Element) -> str:
    body = page.inside(element)
    if element.tag == "h1" and not page.result.title and element.parent == page.root:
        page.result.title = body
        page.result.name = " ".join(element.text.split())
        return ""
    return call("subheading", max(int(element.tag[1]) - 1, 1), content(body))


def items(page: Converter, element: Element) -> str:
    entries: list[Value] = [content(page.node(item)) for item in elements(element)]
    tight = not any(child.tag == "p" for item in elements(element) for child in elements(item))
    if element.tag == "ul":
        return call("list", *entries, tight=tight)
    start = element.attr("start") or ""
    kind = element.attr("type") or ""
    style = {"numbering": f"{kind}."} if kind in ("a", "A", "i", "I") else {}
    return call(
        "enum", *entries, tight=tight, start=int(start) if start.isdecimal() else 1, **style
    )


def titled_box(page: Converter, element: Element) -> str:
    """An admonition, or a block that folds on the web and is open on paper."""
    title, rest = split_title(page, element)
    kinds: list[Value] = [*(element.attr("class") or "").split()]
    return call("aside", kinds, title, content(rest), is_short(element))


def proof(page: Converter, element: Element) -> str:
    title, rest = split_title(page, element)
    return call("tab", title, content(rest + call("align", Expression("right"), "∎")))


def split_title(page: Converter, element: Element) -> tuple[Value, str]:
    """The title of a box, if it has one, and the markup of the rest."""
    first = next(iter(elements(element)), None)
    title = first if first and first.matches(f"summary, {of_kind('title')}") else None
    heading = content(page.inside(title)) if title else None
    return heading, page.nodes(child for child in element.children if child != title)


def tab(page: Converter, element: Element) -> str:
    title, rest = split_title(page, element)
    return call("tab", title, content(rest))
