"""The nodes of a document's tree, and how a locale gives them their text.

The tree is HTML. What a node means is in attributes that start with `lx-`: `lx-kind` is its `Kind`,
`lx-line` its line in the source, and `lx-id` a name that stays while the node's own source does.
Values and labels have no text until `localise` gives them one.
"""

import json
import re
from html import escape
from typing import Literal

from turbohtml import Element, Node, Text, parse_fragment

from lectorium.core.locale import Locale
from lectorium.core.numbers import Scalar, is_number

Kind = Literal[
    "section",  # a heading
    "paragraph",  # any run of prose: also a list's item, or a row of a typed table
    "title",  # of a box, an exercise, a question or a tab
    "value",  # lx-value: a Scalar, as JSON
    "label",  # the builder's own words. lx-message and lx-fields: what Locale.gettext takes
    "formula",  # a <math>, with its LaTeX in data-tex
    "equation",  # a formula on a line of its own, with lx-number if it has one
    "equation-line",  # the last <mtd> of a numbered line, where an equation has several. lx-number
    "citation",
    "references",  # the list of the cited works, each a <p> with an id
    "link",  # within the site, lx-target is the file's path and lx-anchor the place in it
    "reference",  # a link to a numbered node
    "term",  # a link to the glossary
    "image",  # lx-target, as for a link
    "cell",  # its code, outputs, caption and download
    "code",  # a cell's; a <details> if it is folded
    "figure",  # outputs, an image or a table, with a caption. lx-number, and lx-name: "Figure 3"
    "plot",  # an <svg>; has lx-adapts if its colours may be changed for a dark page
    "chart",  # data-library. Holds a picture or a note, and a <script> with its specification
    "table",  # a cell's frame, or a typed table
    "explorer",  # lx-controls: its Controls, as JSON. It holds the default state
    "download",
    "exercise",  # lx-number. Like a question, it may have lx-points
    "solution",
    "withheld",  # where a solution was. It holds only an empty node for each of its cells
    "statement",  # a theorem, a definition or the like. lx-number
    "question",  # lx-number. lx-answer is "choice" or "number"
    "choices",
    "choice",  # an answer and an explanation. Has lx-right if it is right
    "answer",
    "explanation",
    "tab",
    "slide",  # in a deck. What it shows of another page has that page's path in lx-from
    "notes",  # a slide's, for the speaker
    "notebook-cell",  # marks where one starts; has lx-code if it is code
]
DECIMAL = re.compile(r"[\d\s]*\.\d+")  # typed in a formula
TICK = re.compile(r"[−+-]?(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e[−-]?\d+)?[%×]?")
TEX_ESCAPES = {character: f"\\{character}" for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "−": "-",
}


def of_kind(*kinds: Kind) -> str:
    """A CSS selector for nodes of these kinds."""
    return f":is({','.join(f'[lx-kind={kind}]' for kind in kinds)})"


def mark(node: Element, kind: Kind, **facts: object) -> Element:
    """Gives an element its kind and facts. A fact that is True has no value; False is left out."""
    for name, fact in {"kind": kind, **facts}.items():
        if fact is not False:
            node.attrs[f"lx-{name}"] = "" if fact is True else str(fact)
    return node


def has(node: Element, fact: str) -> bool:
    return node.attr(f"lx-{fact}") is not None


def line_of_node(node: Node) -> int:
    holder = node.closest("[lx-line]")
    return int(holder.attr("lx-line") or 1) if holder else 1


def elements(parent: Node) -> list[Element]:
    return [child for child in parent.children if isinstance(child, Element)]


def parse(html: str) -> Element:
    """A <div> that holds the HTML."""
    return parse_fragment(html, positions=False)


def replace(node: Node, html: str) -> None:
    node.replace_with(*parse(html).children)


def label(message: str, /, **fields: str | Scalar) -> str:
    """The HTML of a label."""
    facts = f'lx-message="{escape(message)}" lx-fields="{escape(json.dumps(fields))}"'
    return f'<span lx-kind="label" {facts}></span>'


def value_facts(scalar: Scalar) -> str:
    """The attributes that make an empty element a value."""
    return f' lx-kind="value" lx-value="{escape(json.dumps(scalar))}"'


def text_attribute(name: str, html: str) -> str:
    """An attribute whose text is that of some HTML, which may hold values and labels."""
    if "<" not in html:
        return f' {name}="{html.replace(chr(34), "&quot;")}"'
    return f' lx-attributes="{escape(json.dumps({name: html}))}"'


def localise(root: Element, locale: Locale) -> Element:
    for node in root.select(of_kind("value")):
        scalar = json.loads(node.attr("lx-value") or "")
        text = locale.text(scalar)
        node.set_text(text.replace("-", "−") if node.tag == "mn" else text)
        if node.matches("span:not([class])"):
            node.unwrap()
    for node in root.select(of_kind("label")):
        fields = json.loads(node.attr("lx-fields") or "{}")
        node.replace_with(Text(locale.gettext(node.attr("lx-message") or "", **fields)))
    for node in root.select("[lx-tex]"):
        node.attrs["data-tex"] = filled_tex(json.loads(node.attr("lx-tex") or ""), locale)
    for node in root.select("[lx-attributes]"):
        for name, html in json.loads(node.attr("lx-attributes") or "").items():
            node.attrs[name] = plain_text(html, locale)
    if locale.marks.decimal != ".":
        for node in root.select(f"mn:not([lx-kind]), {of_kind('plot')} text:not(:has(*))"):
            if (DECIMAL if node.tag == "mn" else TICK).fullmatch(node.text):
                node.set_text(locale.digits(node.text))
    root.normalize()
    return root


def plain_text(html: str, locale: Locale) -> str:
    return localise(parse(html), locale).text if re.search("[<&]", html) else html


def filled_tex(pieces: list[str | Scalar], locale: Locale) -> str:
    """LaTeX, with each value between its pieces as one escaped group."""
    tex = ""
    for piece in pieces:
        if isinstance(piece, str):
            tex += piece
            continue
        text = "".join(TEX_ESCAPES.get(character, character) for character in locale.text(piece))
        if re.search(r"\\text\w*\{[^{}]*$", tex):
            tex += text
        else:
            tex += (
                f"{{{text.replace(',', '{,}')}}}" if is_number(piece) else f"{{\\text{{{text}}}}}"
            )
    return tex
