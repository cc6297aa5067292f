"""Decodes what Markdown's extensions made of boxes, figures, tabs and tables."""

import re
from collections.abc import Callable

from turbohtml import Element, Text

from lectorium.core.locale import N_
from lectorium.core.nodes import elements, has, label, line_of_node, mark, of_kind, parse
from lectorium.core.numbers import NUMBER, Scalar, is_number
from lectorium.core.page import TOKEN

QUANTITY = re.compile(rf"{NUMBER.pattern}(?: [A-Z]{{2,3}})?")  # such as 5,200 UAH
ID = re.compile(r"\s*\{:? *#(\w[\w:.-]*) *\}\s*$")  # as it ends a title or a caption
CAPTION = re.compile(r"(?:Figure|Table): +")
# Markdown's own titles for boxes, which the catalogues have.
TITLES = [N_("Solution"), N_("Proof"), N_("Note"), N_("Abstract"), N_("Info"), N_("Tip")]
TITLES += [N_("Hint"), N_("Warning"), N_("Danger")]
NUMBERED_BOXES = of_kind("exercise", "question", "statement")


def mark_titles(root: Element) -> None:
    """Gives each numbered box a title to hold its name, and makes a label of a default title."""
    for bare in root.select(f"{NUMBERED_BOXES}:not(:has(> {of_kind('title')}))"):
        bare.insert(0, mark(Element("p", {"class": "admonition-title"}), "title"))
    for title in root.select(of_kind("title")):
        box = title.parent
        assert isinstance(box, Element)
        # Markdown makes "Note" from `!!! note`.
        is_default = len(title) == 1 and title.text.isalpha() and box.has_class(title.text.lower())
        if not box.matches(NUMBERED_BOXES):
            if is_default and title.text in TITLES:
                title.set_inner_html(label(title.text))
        elif anchor := _take_id(title):
            title.attrs["lx-anchor"] = anchor
        elif is_default:
            title.clear()


def mark_figures(root: Element) -> None:
    """Makes a figure of an image or table with a caption after it, or a lone image with an id."""
    lone = "p:has(> img:only-child, > a:only-child > img:only-child)"
    for shown in root.select(f"{lone}, table"):
        image = shown.select_one("img")
        after = next((node for node in shown.next_siblings if isinstance(node, Element)), shown)
        if shown.tag == "p" and shown.text.strip():
            continue
        first = next(iter(after), None) if after.tag == "p" else None
        if isinstance(first, Text) and CAPTION.match(first.data) and ID.search(after.text):
            first.data = CAPTION.sub("", first.data, count=1)
            caption, anchor = after, _take_id(after)
            caption.tag = "figcaption"
        elif shown.tag == "p" and image and (anchor := str(image.attrs.pop("id", ""))):
            words = image.attrs.pop("title", None) or image.attr("alt")
            caption = Element("figcaption", None, [Text(str(words or ""))])
        else:
            continue
        kind = "table" if shown.tag == "table" else "figure"
        figure = shown.wrap(
            Element("figure", {"class": "lx-figure", "id": anchor, "data-kind": kind})
        )
        mark(figure, "figure", line=line_of_node(caption if has(caption, "line") else shown))
        figure.insert(0 if kind == "table" else 1, caption)


def _take_id(block: Element) -> str:
    last = block[-1] if len(block) else None
    if not (isinstance(last, Text) and (found := ID.search(last.data))):
        return ""
    last.data = last.data[: found.start()]
    block.normalize()
    return found[1]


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
