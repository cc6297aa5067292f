"""Parts of a document as the HTML of one of Moodle's fields, with the files that it shows."""

import re
from base64 import b64decode
from collections.abc import Callable
from hashlib import sha256
from mimetypes import guess_extension
from posixpath import splitext
from urllib.parse import unquote_to_bytes

from turbohtml import Element, Html, Text

from lectorium.core.nodes import of_kind, parse, replace

KEPT = {"href", "src", "alt", "width", "colspan", "rowspan", "scope", "start", "style", "lang"}
EXHIBITS = f"{of_kind('figure', 'equation')}, .footnote li"
# Moodle's MathJax would take these for the start of a formula.
DELIMITER = re.compile(r"(?<=\\)(?=[(\[]|begin)|(?<=\$)(?=\$)")
WORD_JOINER = "\u2060"


def field_html(
    html: str, page: Element, read: Callable[[str], bytes | None]
) -> tuple[str, dict[str, bytes]]:
    """The HTML, with what it refers to elsewhere on its `page`, and its pictures by file name."""
    root, files = parse(html), dict[str, bytes]()
    _add_exhibits(root, page)
    root.remove("script, style:not(svg *), [hidden]")
    for text in [node for node in root.descendants if isinstance(node, Text)]:
        if DELIMITER.search(text.data) and not text.closest("pre, code, svg, math"):
            text.data = DELIMITER.sub(WORD_JOINER, text.data)
    for equation in root.select(f"{of_kind('equation')}[lx-number]"):
        equation.append(Text(f" ({equation.attr('lx-number')})"))
    for formula in root.select("math[data-tex]"):
        start, end = "[]" if formula.attr("display") == "block" else "()"
        formula.replace_with(Text(f"\\{start}{formula.attr('data-tex')}\\{end}"))
    for picture in root.select("svg:not(svg *), img[lx-target], img[src^='data:']"):
        content, extension = _file(picture, read)
        files[name := sha256(content).hexdigest()[:16] + extension] = content
        described = picture.closest("[alt], [aria-label]")
        alt = (described.attr("alt") or described.attr("aria-label")) if described else ""
        shown = {"src": f"@@PLUGINFILE@@/{name}", "alt": alt or "", "style": "max-width: 100%"}
        width = picture.attr("width") if picture.tag == "img" else None
        picture.replace_with(Element("img", shown | ({"width": width} if width else {})))
    for link in root.select("a[lx-target]"):
        link.unwrap()
    for cell in root.select("td, th"):
        side = "right" if cell.has_class("lx-number") else "left"
        cell.attrs["style"] = f"padding: 0.2em 0.7em; border: 1px solid #ccc; text-align: {side}"
    for node in root.select("*"):
        for attribute in set(node.attrs) - KEPT:
            del node.attrs[attribute]
    return root.strip_tags("span:not([style], [lang])").inner_html.strip(), files


def _add_exhibits(root: Element, page: Element) -> None:
    wanted = {link.attr("lx-anchor") for link in root.select("a[lx-target]")}
    wanted -= {node.attr("id") for node in root.select("[id]")}
    for node in page.select(EXHIBITS) if wanted else []:
        if node.attr("id") in wanted and not node.closest(of_kind("solution")):
            root.append(copy := Element("div"))
            replace(copy, node.inner_html if node.tag == "li" else node.html)


def _file(picture: Element, read: Callable[[str], bytes | None]) -> tuple[bytes, str]:
    if picture.tag == "svg":
        return picture.serialize(Html(xml=True)).encode(), ".svg"
    if target := picture.attr("lx-target"):
        return read(target) or b"", splitext(target)[1]
    kind, _, data = (picture.attr("src") or "").removeprefix("data:").partition(",")
    content = b64decode(data) if kind.endswith(";base64") else unquote_to_bytes(data)
    return content, guess_extension(kind.partition(";")[0]) or ""
