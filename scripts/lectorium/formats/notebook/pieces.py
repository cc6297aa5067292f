"""A page in the order of a notebook: Markdown, the places of cells, and places to answer."""

from typing import NamedTuple


class Workspace(NamedTuple):
    """Where a solution stood, in the student's notebook."""

    exercise: str  # "Exercise 2"
    cells: list[int]  # that the solution held


Piece = str | int | Workspace  # a number is an index into the page's cells
