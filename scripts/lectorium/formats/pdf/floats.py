"""Chooses the figures and tables that float, so that text goes on past one that does not fit."""

from turbohtml import Element

from lectorium.core.nodes import elements, of_kind
from lectorium.formats.pdf.prose import FLOAT, is_short, lines_of

FLOATS_FROM, HALF_A_PAGE, MOST_OF_A_PAGE = 9, 24, 36  # lines


def is_unbroken(figure: Element) -> bool:
    return is_short(figure, 40 if figure.select_one("svg, img") else 22)


def mark_floats(root: Element) -> None:
    """A float may sink below what follows it. That must not be the title of the book's next page,
    or a picture that stays in place for that reason, whose number is higher."""
    clearance = float(MOST_OF_A_PAGE)
    for block in reversed(elements(root)):
        figure = _free_figure(block)
        if figure and clearance <= 0:
            figure.attrs[FLOAT] = "foot" if _is_near_heading(block) else "any"
        elif figure and figure.select_one("svg, img"):
            clearance = max(clearance - lines_of(block), HALF_A_PAGE / 2)
        elif clearance > 0:
            clearance -= lines_of(block)


def _free_figure(block: Element) -> Element | None:
    """A table stays under the code that made it."""
    holds = block.tag == "figure" or block.matches(of_kind("cell"))
    figure = block if block.tag == "figure" else block.select_one("figure")
    if not (holds and figure and figure.select_one("figcaption")):
        return None
    is_bound = elements(figure)[0].tag == "figcaption" and block.select_one(of_kind("code"))
    is_free = not is_bound and is_unbroken(figure) and not is_short(figure, FLOATS_FROM)
    return figure if is_free else None


def _is_near_heading(figure: Element) -> bool:
    """Whether its section's heading may be on its page, so that it must not float to the top."""
    lines = 0.0
    for before in (node for node in figure.previous_siblings if isinstance(node, Element)):
        if before.matches("h1, h2") or lines > HALF_A_PAGE:
            break
        lines += 0 if before.select_one("figcaption") else lines_of(before)
    return lines <= HALF_A_PAGE
