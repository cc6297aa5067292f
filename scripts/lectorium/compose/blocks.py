"""Decodes what Markdown's extensions made of tabs, tables, headings and footnotes."""

import re
from collections.abc import Callable

from turbohtml import Element

from lectorium.core.nodes import elements, mark, parse
from lectorium.core.numbers import NUMBER, Scalar, is_number
from lectorium.core.page import TOKEN

QUANTITY = re.compile(rf"{NUMBER.pattern}(?: [A-Z]{{2,3}})?")  # such as 5,200 UAH


def mark_tabs(root: Element) -> None:
    """Off the screen, tabs follow one another, each under its title."""
    for tabs in root.select(".tabbed-set"):
        labels = tabs.select(":scope > label, :scope > .tabbed-labels > label")
        blocks = tabs.select(":scope > .tabbed-content > .tabbed-block") or tabs.select(
            ":scope > .tabbed-content"
        )
        for name, block in zip(labels, blocks, strict=False):
            title = Element("p", None, list(parse(name.inner_html).children))
            mark(block, "tab").insert(0, mark(title, "title", only="off-screen"))
    controls = ".tabbed-set > :is(input, label, .tabbed-labels), .headerlink, .footnote-backref"
    for control in root.select(controls):
        control.attrs["lx-only"] = "screen"


def mark_tables(root: Element, value_of: Callable[[str], Scalar | None]) -> None:
    """Marks Markdown's own tables, and the columns in them that hold nothing but numbers."""

    def is_quantity(text: str) -> bool:
        def digit(token: re.Match[str]) -> str:
            return "0" if (value := value_of(token[0])) and is_number(value) else "?"

        return bool(QUANTITY.fullmatch(TOKEN.sub(digit, text)))

    for table in root.select("table:has(> thead):not([class], :has([colspan], [rowspan]))"):
        mark(table, "table").add_class("lx-typed")
        for column in zip(*map(elements, table.select("tr")), strict=False):
            texts = [text for cell in column[1:] if (text := cell.text.strip())]
            for cell in column if texts and all(map(is_quantity, texts)) else ():
                cell.add_class("lx-number")
