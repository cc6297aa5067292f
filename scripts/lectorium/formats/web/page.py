"""A document as the content of a web page. The host puts its theme around it."""

from collections.abc import Callable
from copy import deepcopy
from html import escape
from typing import NamedTuple

from turbohtml import Element

from lectorium.core.document import Document, Heading
from lectorium.core.locale import Locale
from lectorium.core.nodes import has, localise, of_kind, parse, plain_text
from lectorium.formats.web.assets import data_script
from lectorium.formats.web.charts import LOADER, connect_charts
from lectorium.formats.web.controls import add_explorer_controls, add_question_controls
from lectorium.formats.web.progress import add_score
from lectorium.formats.web.screen import fit_to_screen
from lectorium.formats.web.search import Section, sections_of

# The HTML before and after a whole "notebook", a "text" cell and a "code" cell.
NotebookLayout = dict[str, list[str]]
NotebookFrame = Callable[[], NotebookLayout]  # called only for a notebook


class WebPage(NamedTuple):
    html: str
    title: str | None  # escaped text, as the headings' names are
    headings: list[Heading]
    sections: list[Section]  # for the search
    questions: list[str]  # the keys of those that count towards a score
    downloads: list[list[str]]  # the name and address of each file that a cell offers
    files: dict[str, str]  # explorers' states, by path in the site
    scripts: list[str]  # the paths of those of `charts.SCRIPTS` that it needs


def web_page(document: Document, locale: Locale, frame: NotebookFrame) -> WebPage:
    root, place, files = document.tree(locale, on_screen=True), document.place, {}
    sections, questions = sections_of(deepcopy(root)), add_score(root, place.url)
    offered = root.select(f"{of_kind('download')}:not({of_kind('solution')} *) > a[download]")
    downloads = [[link.text, link.attr("href") or ""] for link in offered]
    scripts = set[str]()

    def for_screen(tree: Element) -> Element:
        return connect_charts(fit_to_screen(tree.remove("[lx-only=off-screen]")), place, scripts)

    for explorer in root.select(of_kind("explorer")):
        name = explorer.attr("id") or ""
        states = [
            _html(for_screen(localise(parse(state), locale))) for state in document.states[name]
        ]
        files[path := place.beside(f"{name}.js")] = data_script(states)
        add_explorer_controls(explorer, place.address_of(path), locale)
    for question in root.select(f"{of_kind('question')}[lx-answer]"):
        add_question_controls(question, locale)
    for cell in root.select(of_kind("cell")):
        cell.attrs["data-line"] = cell.attr("lx-line")
    for_screen(root)
    if scripts:
        root.insert(0, Element("script", {"src": place.address_of(LOADER), "defer": ""}))
    title = document.title and escape(plain_text(document.title, locale))
    headings = _named(document.headings, locale)
    return WebPage(
        _framed(root, frame),
        title,
        headings,
        sections,
        questions,
        downloads,
        files,
        sorted(scripts),
    )


def _html(root: Element) -> str:
    """Without the facts, which only the builder reads."""
    for node in root.select("[lx-kind], [lx-only], [lx-attributes]"):
        for name in [name for name in node.attrs if name.startswith("lx-")]:
            del node.attrs[name]
    return root.inner_html


def _framed(root: Element, frame: NotebookFrame) -> str:
    starts = root.select(of_kind("notebook-cell"))
    if not starts or any(start.parent != root for start in starts):  # inside an unclosed tag
        return _html(root.remove(of_kind("notebook-cell")))
    layout, html = frame(), ""
    for start in reversed(starts):
        content = _html(Element("div", None, list(start.next_siblings)))
        html = content.join(layout["code" if has(start, "code") else "text"]) + html
        start.extract()
    return _html(root) + html.join(layout["notebook"])


def _named(headings: list[Heading], locale: Locale) -> list[Heading]:
    return [
        {
            **heading,
            "name": escape(plain_text(heading["name"], locale)),
            "children": _named(heading["children"], locale),
        }
        for heading in headings
    ]
