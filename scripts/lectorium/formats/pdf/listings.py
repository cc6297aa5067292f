"""Code and printed text, line by line, so that a long line wraps under its own indent."""

from turbohtml import Element, Text

from lectorium.formats.pdf.converter import Converter
from lectorium.formats.pdf.markup import Value, call, content, verbatim
from lectorium.formats.pdf.prose import is_short

# By the first letter of a Pygments class. Weight and slant survive a grey printer.
STYLES = {"k": "keyword", "c": "comment", "s": "string-literal"}


def listing(page: Converter, element: Element) -> str:
    lines: list[list[tuple[str, str]]] = [[]]
    for node in element.descendants:
        if isinstance(node, Text):
            style = _style(node)
            first, *others = node.data.expandtabs(4).split("\n")
            _extend(lines[-1], style, first)
            lines += [[(style, text)] for text in others]
        elif isinstance(node, Element) and node.tag == "br":
            lines.append([])
    while lines and not "".join(text for _, text in lines[-1]).strip():
        lines.pop()
    printed = element.has_class("lx-text")
    whole = is_short(element)
    # A figure or a table is too large to take more than a few lines with it to the next page.
    result = "*" if is_short(element, 4) else ".lx-text"
    leads = whole and element.closest(f"div.lx-code:has(+ {result})") is not None
    return call("listing", [_line(line) for line in lines], printed, whole, leads)


def numbered_listing(page: Converter, element: Element) -> str:
    """Pygments sets code with line numbers as a table. Wrapping would put them out of step."""
    return page.nodes(element.select("span.filename, td.code pre"))


def inline_code(page: Converter, element: Element) -> str:
    markup = call("mono", content(page.inside(element)))
    # A box keeps justification from stretching its spaces.
    return (
        call("box", content(markup)) if " " in element.text and len(element.text) < 24 else markup
    )


def _style(node: Text) -> str:
    token = (node.parent.attr("class") or "") if isinstance(node.parent, Element) else ""
    if token == "ow":  # and, in, not
        return "keyword"
    return STYLES.get(token[:1], "") if len(token) <= 3 else ""


def _extend(line: list[tuple[str, str]], style: str, text: str) -> None:
    """Neighbours of one style are joined: Typst's time goes by the number of pieces."""
    if line and line[-1][0] == style:
        text = line.pop()[1] + text
    line.append((style, text))


def _line(pieces: list[tuple[str, str]]) -> Value:
    plain = "".join(text for _, text in pieces)
    markup = "".join(
        call(style, content(verbatim(text))) if style else verbatim(text)
        for style, text in pieces
        if text
    )
    indent = len(plain) - len(plain.lstrip())
    return [min(indent, 24), content(markup or verbatim(" "))]
