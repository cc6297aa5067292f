"""A visible note in the place of what paper cannot show."""

from turbohtml import Element

from lectorium.core.nodes import of_kind
from lectorium.formats.pdf.converter import LEAVE_OUT, Converter
from lectorium.formats.pdf.fonts import spelled_out
from lectorium.formats.pdf.links import printed_address
from lectorium.formats.pdf.markup import call, content, verbatim


def stand_in(page: Converter, element: Element, cause: str = "", advice: str = "") -> str:
    """The element's description and its address, or else the page's. Warns the author."""
    holder = element.select_one("source[src]") or element
    source = holder.attr("src") or holder.attr("data") or ""
    source = "" if source.startswith("data:") else source
    cause = cause or f"<{element.tag}> cannot be printed"
    hints = source, source.rpartition("/")[2]
    page.warn(
        element, f"{cause}, so paper has a note instead", f"{advice} {LEAVE_OUT}".strip(), *hints
    )
    described = (element.attr(name) for name in ("alt", "title", "aria-label", "placeholder"))
    fallback = element.text if element.matches("video, audio, object, canvas") else ""
    words = spelled_out(" ".join((next(filter(None, described), None) or fallback).split()))
    gettext = page.edition.locale.gettext
    note = (
        gettext("On the web: {description}", description=words)
        if words
        else gettext("See the web page.")
    )
    address = page.edition.online(page.document, source) or source
    shown = f" {printed_address(address)}" if address else ""
    return call("stand-in", content(verbatim(note) + shown))


def script(page: Converter, element: Element) -> str:
    """A script in a cell's output draws something. One in the prose may only serve the page."""
    cell = element.closest(of_kind("cell"))
    return stand_in(page, element) if cell and cell.select_one("script") == element else ""


def form_input(page: Converter, element: Element) -> str:
    if element.attr("type") == "checkbox":
        return verbatim("☐ " if element.attr("checked") is None else "☑ ")
    return "" if element.attr("type") == "hidden" else stand_in(page, element)
