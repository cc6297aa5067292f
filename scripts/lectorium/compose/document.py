"""Makes a page's document from its converted skeleton and its results."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from turbohtml import Element, Text

from lectorium.compose.agreement import disagreements
from lectorium.compose.audit import audit
from lectorium.compose.blocks import mark_figures, mark_tables, mark_tabs, mark_titles
from lectorium.compose.cells import Cells, draw_diagrams
from lectorium.compose.citations import Citations
from lectorium.compose.draws import unrepeatable_checks
from lectorium.compose.exercises import decode_questions
from lectorium.compose.glossary import Glossary, link_terms
from lectorium.compose.inline import Inlines
from lectorium.compose.links import anchors_in, images_without_text, mark_links
from lectorium.compose.listings import Linker
from lectorium.compose.numbering import Numbering
from lectorium.compose.outputs import code_html
from lectorium.compose.points import show_points, take_points
from lectorium.compose.positions import mark_blocks
from lectorium.compose.reading_time import add_reading_time, mark_optional_sections
from lectorium.core.document import Document, Heading, Place
from lectorium.core.nodes import elements, mark, of_kind, parse
from lectorium.core.page import CELL_END, CELL_START, NotebookCell, Page, index_of
from lectorium.core.problems import Problem
from lectorium.core.results import Results


class Skeleton(NamedTuple):
    """A page's skeleton after the host has converted its Markdown. It still has its tokens."""

    html: str
    title: str | None
    headings: list[Heading]


class Context(NamedTuple):
    """What the course and the page's front matter ask of a document."""

    glossary: Glossary | None = None
    prefix: str = ""  # of its numbers: "4" gives Figure 4.1
    has_reading_time: bool = False
    highlight: Callable[[str], str] = code_html  # a cell's code; the pipeline caches it
    linker: Linker | None = None  # if the page uses modules of the course


def compose(
    results: Results, skeleton: Skeleton, place: Place, context: Context
) -> tuple[Document, list[Problem], list[Problem]]:
    """The document, the problems that stop a build, and those that fail only `check`."""
    page = results.page
    # First what needs the prose as it was written, while each result is still one token.
    root = parse(skeleton.html.replace(CELL_START, "<lx-cell>").replace(CELL_END, "</lx-cell>"))
    problems = [*page.problems, *results.problems(), *audit(page, root)]
    if page.runnable and not any(step.get("failed") for step in results.by_token.values()):
        problems += disagreements(
            page, lambda at: results.outputs_of(at) + results.default_state(at)
        )
        problems += unrepeatable_checks(page, results.by_token)
    mark_blocks(root, page)
    _mark_cells(root)
    problems += take_points(root, page.path)
    mark_titles(root)
    mark_figures(root)
    mark_tabs(root)
    numbering = Numbering(root, results, context.prefix)
    show_points(root)
    citations = Citations(page)
    inlines = Inlines(results, numbering, citations.html)
    cells = Cells(inlines, place, context.highlight)
    mark_tables(root, inlines.piece_of)
    problems += decode_questions(root, page, inlines.piece_of)
    if context.glossary:
        link_terms(root, context.glossary, place, set())
    inlines.fill(root)
    problems += draw_diagrams(root, page)
    for start in root.select(f"p:has(> {of_kind('notebook-cell')}:only-child)"):
        start.unwrap()
    cells.fill(root)
    headings = _filled(skeleton.headings, inlines)
    citations.add_list(root, headings)
    mark_optional_sections(root)
    if context.has_reading_time:
        add_reading_time(root)
    links, link_problems = mark_links(root, page, place)
    if context.linker:
        context.linker.link_cells(root, page, place)

    # A notebook's first heading is not the first thing on its page, where the host looks for it.
    first = next((heading["name"] for heading in skeleton.headings if heading["level"] == 1), None)
    title = first if page.is_notebook else skeleton.title
    trace = results.run["trace"]
    document = Document(
        path=page.path,
        place=place,
        front_matter=page.front_matter,
        html=root.inner_html,
        title=title and inlines.html(title),
        headings=headings,
        states=cells.states,
        downloads=cells.downloads,
        cells=cells.code(),
        files_read=sorted({*trace["modules"], *trace["reads"]} - set(trace["created"])),
        folder=page.folder,
        libraries=results.run["libraries"] if page.cells else None,
        anchors=anchors_in(root),
        names={anchor: number.label for anchor, number in numbering.by_anchor.items()},
        links=links,
        has_solutions=root.select_one(of_kind("solution", "question")) is not None,
    )
    problems += [
        *numbering.problems,
        *citations.problems,
        *inlines.problems,
        *cells.problems,
        *link_problems,
    ]
    lints = [*page.lints, *cells.lints, *images_without_text(root, page)]
    return document, [_with_context(page, one) for one in problems], lints


def _mark_cells(root: Element) -> None:
    """Makes a block of each cell, whose token and caption Markdown took for a paragraph."""
    for cell in root.select("lx-cell"):
        first, around = cell[0], cell.parent
        assert isinstance(first, Text) and isinstance(around, Element)
        token, first.data = first.data[0], first.data[1:]
        cell.tag = "div"
        mark(cell.add_class("lx-cell"), "cell", part=index_of(token))
        if around.tag == "p":
            cell.attrs["lx-id"] = (around.attr("lx-id") or "").replace("paragraph", "cell")
            if elements(around) == [cell] and around.text.strip() == cell.text.strip():
                around.unwrap()
            else:  # a block inside a paragraph would be moved when the tree is read again
                around.tag = "div"


def _filled(headings: list[Heading], inlines: Inlines) -> list[Heading]:
    return [
        {**one, "name": inlines.html(one["name"]), "children": _filled(one["children"], inlines)}
        for one in headings
    ]


def _with_context(page: Page, problem: Problem) -> Problem:
    notes = []
    parts = page.parts if page.is_notebook else []
    starts = [part for part in parts if isinstance(part, NotebookCell) and part.number]
    above = [start for start in starts if start.line <= problem.line]
    if above and problem.path == page.path and starts[0].line < starts[-1].line:
        notes.append(f"This is in cell {above[-1].number} of the notebook.")
    if not page.runnable and problem == page.problems[0]:
        notes.append("The page's cells will run once it can be read.")
    return replace(problem, advice=" ".join([problem.advice, *notes]))
