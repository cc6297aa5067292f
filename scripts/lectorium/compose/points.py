"""The points of an exercise or a question, written `{ points=4 }` at the end of its title."""

import re
from collections.abc import Iterator

from turbohtml import Element, Text

from lectorium.core.exam import TASK, points_of
from lectorium.core.nodes import label, line_of_node, of_kind
from lectorium.core.numbers import number
from lectorium.core.problems import Problem

# The braces may hold an id as well.
POINTS = re.compile(r"\s*\{:? *(#\S+ +)?points *[=:] *([^\s{}]*)( +#[^\s{}]+)? *\}\s*$", re.I)
AMOUNT = re.compile(r"\d{1,4}(?:\.\d\d?)?")


def take_points(root: Element, path: str) -> Iterator[Problem]:
    for task in root.select(TASK):
        title = task.select_one(f":scope > {of_kind('title')}")
        last = title[-1] if title and len(title) else None
        if not (title and isinstance(last, Text) and (found := POINTS.search(last.data))):
            continue
        anchor = found[1] or found[3]
        last.data = last.data[: found.start()] + (f" {{{anchor}}}" if anchor else "")
        title.normalize()
        if AMOUNT.fullmatch(found[2]):
            task.attrs["lx-points"] = found[2]
        else:
            advice = "Write a number, as in { points=4 } or { points=0.5 }."
            yield Problem(path, line_of_node(task), "cannot read these points", advice)


def show_points(root: Element, tasks: str = "[lx-points]") -> None:
    """Ends the title of each of the tasks with its points."""
    for task in root.select(tasks):
        words = label("Points: {points}", points=number(points_of(task), "g"))
        task.select(f":scope > {of_kind('title')}")[0].insert_adjacent_html(
            "beforeend", f' <span class="lx-label lx-points">({words})</span>'
        )
