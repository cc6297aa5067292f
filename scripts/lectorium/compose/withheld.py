"""A document without its solutions and quiz answers. No format needs to know of them."""

from dataclasses import replace

from turbohtml import Element

from lectorium.compose.links import anchors_in
from lectorium.core.document import CodeCell, Document, Heading
from lectorium.core.nodes import (
    elements,
    label,
    line_of_node,
    mark,
    of_kind,
    parse,
    value_facts,
)
from lectorium.core.numbers import words
from lectorium.core.problems import Problem

NOTES = "div.footnote > ol > li"
BLANK = "…" * 6


def without_solutions(document: Document) -> tuple[Document, list[Problem]]:
    """Also gives the references that would lead into a solution. It leaves `files_read` alone."""
    root = parse(document.html)
    referred_to = _addresses(root)
    while solution := root.select_one(of_kind("solution")):
        solution.replace_with(_placeholder(solution))
    for question in root.select(f"{of_kind('question')}[lx-answer]"):
        _leave_unanswered(question)
    _drop_notes_and_works(root, referred_to)
    shown = root.select(f"{of_kind('cell')}:not({of_kind('withheld')} *)")
    kept_cells = {int(cell.attr("lx-index") or "") for cell in shown}

    anchors = anchors_in(root)
    gone = set(document.anchors) - set(anchors)
    for way_back in root.select("a.footnote-backref"):
        if way_back.attr("lx-anchor") in gone:
            way_back.extract()
    linked = root.select("[lx-target]")
    places = {(node.attr("lx-target"), node.attr("lx-anchor")) for node in linked}
    lost = [link for link in document.links if (link.target, link.anchor) not in places]
    offered = root.select(f"{of_kind('download')} > a[download]")
    files = {document.place.target_of(link.attr("href") or "") for link in offered}
    cause, advice = "this refers to a withheld solution", "Move what it names out of the solution."
    problems = [
        Problem(document.path, line_of_node(node), cause, advice)
        for node in linked
        if node.attr("lx-target") == document.place.file and node.attr("lx-anchor") in gone
    ]
    return replace(
        document,
        html=root.inner_html,
        headings=_without(document.headings, gone),
        states={name: states for name, states in document.states.items() if name not in gone},
        downloads={path: data for path, data in document.downloads.items() if path in files},
        cells=[one if at in kept_cells else _emptied(one) for at, one in enumerate(document.cells)],
        anchors=anchors,
        names={anchor: name for anchor, name in document.names.items() if anchor not in gone},
        links=[link for link in document.links if (link.target, link.anchor) in places],
        has_solutions=False,
        withheld_anchors=sorted(gone),
        withheld_links=[link for link in lost if link.target not in document.downloads],
    ), problems


def _addresses(root: Element) -> set[str | None]:
    return {link.attr("href") for link in root.select("a.footnote-ref, .lx-citation a")}


def _leave_unanswered(question: Element) -> None:
    """Makes a plain list of its choices, or a blank for its number."""
    choices = question.select(f":scope > {of_kind('choices')}")[0]
    if question.attrs.pop("lx-answer") == "choice":
        options = [Element("li", None, elements(choice)[:1]) for choice in elements(choices)]
        choices.replace_with(Element("ol", {"type": "A"}, options))
    else:
        unit = value_facts(words(str(question.attrs.pop("lx-unit", ""))))
        choices.replace_with(*parse(f"<p>{label('Answer:')} {BLANK} <span{unit}></span></p>"))


def _drop_notes_and_works(root: Element, referred_to: set[str | None]) -> None:
    """Those that only a solution used. The other footnotes close ranks."""
    while unused := [
        node
        for lost in [referred_to - _addresses(root)]
        for node in root.select(f"{NOTES}, {of_kind('references')} > p")
        if f"#{node.attr('id')}" in lost
    ]:
        for node in unused:
            node.extract()
    empty_list = f"{of_kind('references')}:not(:has(p))"
    root.remove(f"div.footnote:not(:has(li)), {empty_list}, h2:has(+ {empty_list})")
    numbers = {f"#{note.attr('id')}": str(at) for at, note in enumerate(root.select(NOTES), 1)}
    for link in root.select("a.footnote-ref"):
        link.set_text(numbers.get(link.attr("href") or "", link.text))


def _placeholder(solution: Element) -> Element:
    """With empty cells, by which a notebook knows the exercise that a later cell depends on."""
    indexes = [cell.attr("lx-index") for cell in solution.select(of_kind("cell"))]
    cells = [mark(Element("div"), "cell", index=index) for index in indexes]
    return mark(Element("div", None, cells), "withheld", only="off-screen")


def _emptied(cell: CodeCell) -> CodeCell:
    """Also without its check, which a program could try answers on."""
    return cell | {"code": "", "raises": "", "needs": [], "check": "", "digests": ""}


def _without(headings: list[Heading], gone: set[str]) -> list[Heading]:
    kept = []
    for heading in headings:
        children = _without(heading["children"], gone)
        kept += children if heading["id"] in gone else [{**heading, "children": children}]
    return kept
