"""A finished page: all that the site needs of it, as plain data that can be cached."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import astuple, dataclass, field, replace
from typing import Any, NamedTuple, TypedDict
from urllib.parse import quote, unquote

from lectorium.cache.project import Dependencies
from lectorium.cache.store import digest
from lectorium.compose.audit import audit
from lectorium.compose.exercises import with_meanings
from lectorium.compose.links import addresses_in, anchors_in, empty_links, site_path
from lectorium.compose.markup import CODE
from lectorium.compose.web import WebPage, file_bytes
from lectorium.core.page import NotebookCell, Page
from lectorium.core.problems import Problem
from lectorium.core.program import Results
from lectorium.formats.notebook.recipe import Recipe, recipe_of
from lectorium.formats.web.screen import for_screen
from lectorium.hosts.mkdocs import notebook_frame

Heading = dict[str, Any]  # level, id, name and children


class Place(NamedTuple):
    """Where a page is published."""

    file: str  # "topic/index.html"
    url: str  # "topic/"
    base: str = "/"  # the site's path on its host

    @property
    def stem(self) -> str:
        """The path of the page's other files, without an extension: "topic/topic"."""
        folder, name = posixpath.split(self.file.removesuffix(".html"))
        if name == "index" and folder and self.url.endswith("/"):
            name = folder.replace("/", "-")  # still tells what it is once downloaded
        return posixpath.join(folder, name)

    @property
    def files_url(self) -> str:
        """From the page to its downloads. Pages that share a folder get a prefix each."""
        name = posixpath.basename(self.file).removesuffix(".html")
        return "" if name == "index" else quote(f"{name}-")


@dataclass
class Converted:
    """What Markdown made of a page's skeleton."""

    html: str
    title: str | None
    headings: list[Heading]
    numeric_answers: list[list[str]] = field(default_factory=list)


class Finished(TypedDict):
    front_matter: str
    title: str | None
    headings: list[Heading]
    html: str
    bare_html: str  # without what only a screen needs, such as a notebook's frame
    digest: str
    search: str
    anchors: list[str]
    addresses: list[str]
    images: list[str]
    has_exercises: bool
    files: dict[str, tuple[str, bool]]  # by path in the site: content, and whether it is base64
    libraries: dict[str, str] | None
    recipe: Recipe
    dependencies: Dependencies
    warnings: list[tuple[Any, ...]]
    lints: list[tuple[Any, ...]]


def finish(
    results: Results, converted: Converted, place: Place, layout: Callable[[list[bool]], str]
) -> tuple[Finished, list[Problem]]:
    page, skeleton = results.page, converted.html
    web = WebPage(results, place.files_url)
    skeleton, answer_problems = with_meanings(
        skeleton, results, converted.numeric_answers, web.plain
    )
    starts = {token: part for token, part in page.tokens() if isinstance(part, NotebookCell)}
    pieces = re.split(f"<p>[{''.join(starts)}]</p>", skeleton) if starts else [skeleton]
    filled = [web.html(piece) for piece in pieces]
    html = bare_html = "".join(filled)
    if starts and len(filled) == len(starts) + 1:
        shape = layout([start.is_code for start in starts.values()])
        html = filled[0] + notebook_frame.framed(shape, filled[1:])

    # With what cells show, which may have links and images too. References have been checked.
    prose = re.sub(r'(?s)<svg xmlns.*?</svg>|<a class="lx-ref"[^>]*>', "", CODE.sub("", bare_html))
    images = (site_path(place.file, url, place.base) for url in addresses_in(prose, "img"))
    folder = posixpath.dirname(place.file)
    # A notebook's first heading is not the first thing on its page, where MkDocs looks for it.
    first = next((heading["name"] for heading in converted.headings if heading["level"] == 1), None)
    title = first if page.is_notebook else converted.title
    finished: Finished = {
        "front_matter": page.front_matter,
        "title": title and web.plain(title),
        "headings": _filled_headings(converted.headings, web),
        "html": for_screen(html),
        "bare_html": bare_html,
        "digest": digest(html.encode()),
        "search": web.for_search(skeleton),
        "anchors": anchors_in(prose),
        "addresses": addresses_in(prose),
        "images": list(filter(None, images)),
        "has_exercises": bool(re.search(r'class="(?:solution|admonition quiz)\b', prose)),
        "files": {
            posixpath.join(folder, unquote(place.files_url) + name): (
                content,
                name in web.downloads,
            )
            for name, content in web.files.items()
        },
        "libraries": results.run["libraries"] if page.cells else None,
        "recipe": recipe_of(results),
        "dependencies": results.run["trace"]["dependencies"]
        | {f"file:{path}": state for path, state in page.snippets.items()},
        "warnings": [astuple(warning) for warning in page.warnings + results.warnings()],
        "lints": [astuple(lint) for lint in page.lints + web.lints],
    }
    problems = [
        *page.problems,
        *results.problems(),
        *web.problems,
        *audit(page, skeleton, web.numbers),
        *answer_problems,
        *empty_links(page.path, page.source, prose),
    ]
    return finished, [_with_context(page, problem) for problem in problems]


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


def files_of(finished: Finished) -> dict[str, bytes]:
    return {path: file_bytes(*content) for path, content in finished["files"].items()}


def _filled_headings(headings: list[Heading], web: WebPage) -> list[Heading]:
    return [
        {
            **heading,
            "name": web.plain(heading["name"]),
            "children": _filled_headings(heading["children"], web),
        }
        for heading in headings
    ]
