"""Plots, images and the figures that give them captions."""

import re
from base64 import b64decode
from hashlib import sha256
from urllib.parse import unquote, unquote_to_bytes

from turbohtml import Element, Html, Text

from lectorium.core.nodes import elements, has, of_kind, parse
from lectorium.formats.pdf.compiler import is_drawable
from lectorium.formats.pdf.converter import Converter, style_of
from lectorium.formats.pdf.floats import is_unbroken
from lectorium.formats.pdf.fonts import unprintable
from lectorium.formats.pdf.markup import call, content
from lectorium.formats.pdf.prose import FLOAT
from lectorium.formats.pdf.stand_ins import stand_in

PLOT_SCALE = 0.76  # brings a plot's lettering, sized for a screen, below that of the text
# draw.io sets each label in HTML, with a plain copy beside it, and adds a note about that.
HTML_IN_SVG = "switch > foreignObject:has(+ *), switch:has(> g[requiredFeatures] + a)"


def figure(page: Converter, element: Element) -> str:
    parts = elements(element)
    caption = next((part for part in parts if part.tag == "figcaption"), None)
    if caption is None:
        return page.inside(element)
    # An explorer's settings and its sentence join the caption.
    notes = element.select(".lx-default")
    notes += element.select(f"{of_kind('explorer')}:has(svg, img, table) .lx-sentence")
    with page.apart():
        words = " ".join([page.inside(caption), *(page.inside(note.extract()) for note in notes)])
        body = page.nodes(child for child in element.children if child != caption)
    on_top, whole = caption == parts[0], is_unbroken(element)
    markup = page.exhibit(element, call("captioned", content(body), content(words), on_top, whole))
    if place := element.attr(FLOAT):
        return call("floating", content(markup), place == "foot")
    return markup


def drawing(page: Converter, element: Element) -> str:
    """An SVG within the page: a cell's plot, or the author's own."""
    if plot := element.closest(of_kind("plot")):
        file = _keep(page, element.serialize(Html(xml=True)).encode())
        points = (_length(element.attr("width")) or 432) * PLOT_SCALE
        return call("picture", file, plot.attr("aria-label"), points, None, False)
    return _picture(page, element, element.serialize(Html(xml=True)).encode(), "a drawing")


def image(page: Converter, element: Element) -> str:
    address = element.attr("src") or ""
    if address.endswith(("#only-dark", "#gh-dark-mode-only")):
        return ""
    is_inline = address.startswith("data:")
    name = "an image" if is_inline else f"the image {element.attr('lx-target') or unquote(address)}"
    if (found := _content(page, element, address)) is None:
        if has(element, "target"):
            return ""  # a broken link, which stops the build
        advice = "To print it, keep a copy among the course's files."
        return stand_in(page, element, f"{name} is not in the course", advice)
    return _picture(page, element, found, name)


def _picture(page: Converter, element: Element, picture: bytes, name: str) -> str:
    is_svg = b"<svg" in picture[:2000]
    svg = parse(picture.decode(errors="replace")).select_one("svg") if is_svg else None
    if svg and (svg.select_one(HTML_IN_SVG) or unprintable(svg.text)):
        page.spell_out(svg.remove(HTML_IN_SVG), element)
        picture = svg.serialize(Html(xml=True)).encode()
    if not is_drawable(picture):
        advice = "To print it, save it as PNG, JPEG, GIF, WebP, or SVG without HTML inside."
        return stand_in(page, element, f"{name} cannot be printed", advice)
    return _placed(element, _keep(page, picture), element.attr("alt") or element.attr("aria-label"))


def _content(page: Converter, element: Element, address: str) -> bytes | None:
    if address.startswith("data:"):
        kind, _, data = address.partition(",")
        try:
            return b64decode(data) if kind.endswith(";base64") else unquote_to_bytes(data)
        except ValueError:
            return b""  # reported with the other images that cannot be drawn
    target = element.attr("lx-target")
    return page.edition.read(target) if target else None


def _keep(page: Converter, picture: bytes) -> str:
    """Adds a picture to the page's files. Typst tells its format from its content."""
    file = f"picture-{sha256(picture).hexdigest()[:32]}"
    page.result.pictures[file] = picture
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
