"""Marks a page's optional sections, and says how long the page takes to read."""

from turbohtml import Element

from lectorium.core.nodes import elements, label, of_kind, parse
from lectorium.core.numbers import Scalar, number

# For a student who reads with care, perhaps in a second language.
WORDS_A_MINUTE = 150
MINUTES_AN_EXHIBIT = 0.5  # a figure, a table or an equation
CODE_LINES_A_MINUTE = 12
STEP = 5  # minutes; the estimate deserves no finer one
EXHIBITS = of_kind("plot", "image", "table", "equation")
NOT_READ = f"details, [lx-only=screen], {of_kind('exercise', 'question')}"


def mark_optional_sections(root: Element) -> None:
    for heading in root.select(f"{of_kind('section')}.optional"):
        note = f'<p class="lx-optional"><em>{label("This section is optional.")}</em></p>'
        heading.insert_adjacent_html("afterend", note)


def add_reading_time(root: Element) -> None:
    core = optional = 0.0
    optional_from = ""  # the tag of the heading that opened the optional section we are in
    for block in elements(root):
        if block.matches(of_kind("section")) and (not optional_from or block.tag <= optional_from):
            optional_from = block.tag if block.has_class("optional") else ""
        if optional_from:
            optional += _minutes(block)
        else:
            core += _minutes(block)
    note = label("About {minutes} min to read.", minutes=_rounded(core))
    if optional:
        note = label(
            "About {minutes} min to read, and {more} min more for the optional sections.",
            minutes=_rounded(core),
            more=_rounded(optional),
        )
    html = f'<p class="lx-reading-time"><em>{note}</em></p>'
    if title := root.select_one(":scope > h1"):
        title.insert_adjacent_html("afterend", html)
    else:
        root.insert_adjacent_html("afterbegin", html)


def _minutes(block: Element) -> float:
    read = parse(block.html).remove(NOT_READ)
    exhibits = len(read.select(EXHIBITS))
    code = sum(len(listing.text.strip().split("\n")) for listing in read.select("pre"))
    values = len(read.remove(f"pre, {EXHIBITS}").select(of_kind("value")))
    words = len(read.text.split()) + values
    return words / WORDS_A_MINUTE + exhibits * MINUTES_AN_EXHIBIT + code / CODE_LINES_A_MINUTE


def _rounded(minutes: float) -> Scalar:
    return number(max(round(minutes / STEP), 1) * STEP, "")
