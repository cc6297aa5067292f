"""Plots, images and the figures that give them captions."""

import re
from base64 import b64decode
from hashlib import sha256
from posixpath import basename
from urllib.parse import unquote, unquote_to_bytes

from turbohtml import Element, Html, Text

from lectorium.core.nodes import elements, of_kind, parse
from lectorium.formats.pdf.converter import LEAVE_OUT, Converter, Picture, style_of
from lectorium.formats.pdf.markup import call, content
from lectorium.formats.pdf.prose import is_short

PLOT_SCALE = 0.76  # brings a plot's lettering, sized for a screen, below that of the text


def figure(page: Converter, element: Element) -> str:
    parts = elements(element)
    caption = next((part for part in parts if part.tag == "figcaption"), None)
    with page.apart():
        body = page.nodes(child for child in element.children if child != caption)
        if caption is None:
            return body
        words = page.inside(caption)
    on_top = caption == parts[0]
    whole = is_short(element, 40 if element.select_one("svg, img") else 22)
    return page.exhibit(element, call("captioned", content(body), content(words), on_top, whole))


def drawing(page: Converter, element: Element) -> str:
    """An SVG within the page: a cell's plot, or the author's own."""
    plot = element.closest(of_kind("plot"))
    svg = element.serialize(Html(xml=True))
    file = _keep(page, element, svg.encode(), "a drawing")
    alt = (plot or element).attr("aria-label")
    if plot:
        points = (_length(element.attr("width")) or 432) * PLOT_SCALE
        return call("picture", file, alt, points, None, False)
    return _placed(element, file, alt)


def image(page: Converter, element: Element) -> str:
    address = element.attr("src") or ""
    if address.endswith(("#only-dark", "#gh-dark-mode-only")):
        return ""
    name = (
        "an image"
        if address.startswith("data:")
        else f"the image {element.attr('lx-target') or unquote(address)}"
    )
    found = _content(page, element, address)
    if found is None:
        advice = f"Keep a copy among the course's files and show that, {LEAVE_OUT}"
        page.report(
            element,
            f"{name} is not in the course, so it cannot be printed",
            advice,
            *_hints(element),
        )
        return ""
    return _placed(element, _keep(page, element, found, name), element.attr("alt"))


def _content(page: Converter, element: Element, address: str) -> bytes | None:
    if address.startswith("data:"):
        kind, _, data = address.partition(",")
        try:
            return b64decode(data) if kind.endswith(";base64") else unquote_to_bytes(data)
        except ValueError:
            return b""  # reported with the other images that cannot be drawn
    target = element.attr("lx-target")
    return page.edition.read(target) if target else None


def _hints(element: Element) -> tuple[str, str]:
    address = element.attr("src") or ""
    return address, unquote(basename(address))


def _keep(page: Converter, element: Element, picture: bytes, name: str) -> str:
    """Adds a picture to the chapter's files. Typst tells its format from its content."""
    if b"<svg" in picture[:2000]:
        labels = parse(picture.decode(errors="replace")).select("text")
        page.checked("".join(label.text for label in labels), element)
    advice = f"Save it as PNG, JPEG, GIF, WebP or SVG without HTML inside, {LEAVE_OUT}"
    problem = page.problem(element, f"{name} cannot be printed", advice, *_hints(element))
    file = f"picture-{sha256(picture).hexdigest()[:32]}"
    page.result.pictures[file] = Picture(picture, problem)
    return file


def _placed(element: Element, file: str, alt: str | None) -> str:
    width = style_of(element).get("width") or element.attr("width") or ""
    share = _length(width.removesuffix("%")) if width.endswith("%") else None
    pixels = _length(width)
    around = element.closest("p, li, td, th, h1, h2, h3, h4, h5, h6")
    in_text = around is not None and any(
        isinstance(node, Text) and node.data.strip() and not node.closest("svg")
        for node in around.descendants
    )
    return call("picture", file, alt, pixels and pixels * 0.75, share, in_text)


def _length(text: str | None) -> float | None:
    match = re.fullmatch(r"(\d+(?:\.\d+)?)(?:px|pt)?", text or "")
    return float(match[1]) or None if match else None
