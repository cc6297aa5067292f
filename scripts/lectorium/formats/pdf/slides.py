"""Sets a deck, and measures its slides: what does not fit or is too small stops the build."""

import json
import re
from collections.abc import Iterator
from importlib.resources import files
from typing import Any, Literal

import typst
from turbohtml import Element

from lectorium.core import limits
from lectorium.core.document import Document
from lectorium.core.edition import Edition
from lectorium.core.nodes import elements, line_of_node, of_kind, parse, plain_text
from lectorium.core.problems import CourseError, Problem
from lectorium.formats.pdf import pictures, prose
from lectorium.formats.pdf.compiler import Typeset, typeset
from lectorium.formats.pdf.converter import Converter
from lectorium.formats.pdf.fonts import spelled_out
from lectorium.formats.pdf.markup import Expression, Value, call, content
from lectorium.formats.pdf.rules import RULES
from lectorium.formats.pdf.writer import IMPORTS, TEMPLATES, template_settings

Kind = Literal["slides", "slide-handout", "notes"]
SHAPES = ("opening", "beside", "halves")
SHRINKING = (0.95, 0.9, 0.85, 0.8)  # for a translation, whose words are longer
CONTROLS, BUTTONS = 34, 50  # the points that an explorer and a question need more on a screen
LEAST_PICTURE = 120  # points of height
FONT_SIZE = re.compile(r"font(?:-size)?:[^;]*?([\d.]+)px")


def _link(page: Converter, element: Element) -> str:
    """A slide has no room for a footnote with the address."""
    address = element.attr("href")
    if element.attr("lx-target") is not None:
        address = page.edition.online(page.document, address or "")
    return call("link", address, content(page.inside(element))) if address else page.inside(element)


def _image(page: Converter, element: Element) -> str:
    """Unlike a plot, an image keeps a width that its author gave it."""
    return f"#{{let picture=picture.with(keeps-width:true);[{pictures.image(page, element)}]}}"


SLIDE_RULES = {
    **RULES,
    "a": _link,
    "img": _image,
    ".lx-own-caption": prose.wrapped_in("caption-below"),
    ".lx-above": prose.wrapped_in("caption-above"),
    ".lx-source": prose.wrapped_in("small-print"),
}


def deck_pdf(kind: Kind, deck: Document, edition: Edition) -> tuple[bytes, list[Problem]]:
    """Raises CourseError with every slide that fails."""
    page = Converter(deck, edition, SLIDE_RULES)
    slides = page.root.select(of_kind("slide"))
    contents = [_content(page, slide, kind) for slide in slides]
    name = spelled_out(plain_text(deck.title or "", edition.locale))
    project = {
        file: (files(__package__) / file).read_bytes() for file in (*TEMPLATES, "slides.typ")
    }
    project |= page.result.pictures
    project["settings.json"] = json.dumps(template_settings(edition, kind, deck)).encode()

    def attempt(factors: list[float]) -> Typeset:
        listed: list[Value] = [
            [content(call("slide", number, len(slides), *shown, factor)), notes]
            for number, ((shown, notes), factor) in enumerate(
                zip(contents, factors, strict=True), 1
            )
        ]
        main = f'{IMPORTS}#import "slides.typ": *\n{call("deck", name, listed)}'
        try:
            return typeset(project | {"main.typ": main.encode()}, with_facts=True)
        except typst.TypstError as error:
            cause = f"the slides cannot be set: {error}"
            raise CourseError([Problem(deck.path, 1, cause, "Simplify what is named.")]) from None

    factors = [1.0] * len(slides)
    is_translated = edition.settings.is_translation
    least = limits.SLIDE_TEXT * (SHRINKING[-1] if is_translated else 1)
    smaller = iter(SHRINKING if is_translated else ())
    while True:
        result = attempt(factors)
        faults = dict(reversed(list(_faults(result.facts, page.result.pictures, least))))
        if not faults:
            return result.pdf, page.result.warnings
        if (factor := next(smaller, None)) is None:
            raise CourseError(
                Problem(deck.path, line_of_node(slides[index]), *fault)
                for index, fault in faults.items()
            )
        factors = [factor if index in faults else old for index, old in enumerate(factors)]


def _content(page: Converter, slide: Element, kind: Kind) -> tuple[list[Value], Value]:
    """The slide's title, shape and parts, and then its notes if this PDF has them."""
    title, parts = slide.select_one(".lx-slide-title"), list[Value]()
    answered = len(page.marks)
    for part in elements(slide.select(".lx-parts")[0]):
        reserved = CONTROLS * len(part.select(of_kind("explorer")))
        reserved += BUTTONS * len(part.select(of_kind("question")))
        count = len(part.select("svg:not(svg svg), img"))
        body = Expression(f"picture=>[{page.inside(part)}]")
        parts.append({"body": body, "pictures": count, "reserved": reserved})
    shape = next((shape for shape in SHAPES if slide.has_class(f"lx-{shape}")), "stacked")
    shown: list[Value] = [content(page.inside(title)) if title else None, shape, parts]
    if kind != "notes":
        return shown, None
    notes = "".join(map(page.inside, slide.select(of_kind("notes"))))
    return shown, content(f"{notes}\n\n{' '.join(page.marks[answered:])}")


def _faults(
    facts: list[dict[str, Any]], drawn: dict[str, bytes], least: float
) -> Iterator[tuple[int, tuple[str, str]]]:
    """The index of each slide that fails, with the cause and what to do."""
    index = 0
    for fact in facts:
        index = fact.get("slide", index + 1) - 1
        if (excess := fact.get("pictures", 0) * LEAST_PICTURE - fact.get("spare", 0)) > 0.5:
            cause = f"this slide overflows by {max(1, round(excess / 5.4))}% of its height"
            advice = (
                "Split it, or move words into its `!!! notes`.\n"
                "If this file is no deck of slides, say `deck: false` in its front matter."
            )
            yield index, (cause, advice)
        if "picture" in fact:
            fact["figure"] = _smallest_text(drawn[fact["picture"]], fact["width"])
        for name, advice in TOO_SMALL.items():
            if (size := fact.get(name)) is not None and round(size, 1) < least:
                cause = f"the {name} on this slide has text of {size:.1f} points"
                yield index, (f"{cause}, and the back of a room needs {least:g}", advice)


TOO_SMALL = {
    "figure": "Give it more room: shorten the title or the text, or add { .no-caption } to it.\n"
    "Or draw it less tall, or with larger text.",
    "table": "Show fewer columns.",
    "formula": "Break it into lines.",
}


def _smallest_text(picture: bytes, width: float) -> float | None:
    """In points on the slide. An index or an exponent counts as the text that it belongs to."""
    is_svg = b"<svg" in picture[:2000]
    svg = parse(picture.decode(errors="replace")).select_one("svg") if is_svg else None
    if svg is None:
        return None
    sizes = [
        max(map(float, found))
        for text in svg.select("text")
        if (found := FONT_SIZE.findall(text.html) or re.findall(r'font-size="([\d.]+)', text.html))
    ]
    box = (svg.attr("viewBox") or "").replace(",", " ").split()
    return min(sizes) * width / float(box[2]) if sizes and len(box) == 4 else None
