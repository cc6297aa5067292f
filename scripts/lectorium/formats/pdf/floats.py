"""Chooses the figures that float, so that text goes on past one that does not fit."""

from turbohtml import Element

from lectorium.core.nodes import elements, of_kind
from lectorium.formats.pdf.prose import FLOAT, is_short, lines_of

HALF_A_PAGE, MOST_OF_A_PAGE = 24, 36  # lines


def is_unbroken(figure: Element) -> bool:
    return is_short(figure, 40 if figure.select_one("svg, img") else 22)


def mark_floats(root: Element) -> None:
    """A float may sink below what follows it. That must not be the title of the book's next page,
    or a picture that stays in place for that reason, whose number is higher."""
    clearance = float(MOST_OF_A_PAGE)
    for block in reversed(elements(root)):
        figure = _picture(block)
        if figure and clearance <= 0:
            figure.attrs[FLOAT] = "foot" if _is_near_heading(block) else "any"
        elif figure:
            clearance = max(clearance - lines_of(block), HALF_A_PAGE / 2)
        elif clearance > 0:
            clearance -= lines_of(block)


def _picture(block: Element) -> Element | None:
    """Tables stay in place, since most are small, and the text beside them reads their numbers."""
    figure = block.select_one("figure") if block.matches(of_kind("cell")) else block
    is_picture = figure and figure.matches("figure:has(figcaption):has(svg, img)")
    return figure if figure and is_picture and is_unbroken(figure) else None


def _is_near_heading(figure: Element) -> bool:
    """Whether its section's heading may be on its page, so that it must not float to the top."""
    lines = 0.0
    for before in (node for node in figure.previous_siblings if isinstance(node, Element)):
        if before.matches("h1, h2") or lines > HALF_A_PAGE:
            break
        lines += 0 if before.select_one("figcaption") else lines_of(before)
    return lines <= HALF_A_PAGE
