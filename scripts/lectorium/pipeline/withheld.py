"""What students get of a page with `solutions: withheld`, and which of its files go with it."""

import posixpath
import re
from dataclasses import replace
from typing import TYPE_CHECKING

from lectorium.compose.listings import Linker
from lectorium.compose.withheld import without_solutions
from lectorium.core.document import Document
from lectorium.core.nodes import of_kind, parse
from lectorium.core.page import Cell
from lectorium.core.problems import Problem
from lectorium.core.results import Results

if TYPE_CHECKING:
    from lectorium.pipeline.build import Build


def for_students(
    whole: Document, results: Results, build: "Build", linker: Linker | None
) -> tuple[Document, list[Problem]]:
    """`whole` has no links to listings yet, because each link would publish a module."""
    document, problems = without_solutions(whole)
    page, root = results.page, parse(document.html)
    blanked = [
        replace(part, code="", origins=[]) if isinstance(part, Cell) and part.in_solution else part
        for part in page.parts
    ]
    page = replace(page, parts=blanked)
    files = _students_files(document, results, build)
    libraries = build.runner.scanner.libraries("\n".join(cell.code for cell in page.cells), files)
    if linker:
        linker.link_cells(root, page, document.place)
    secret = "\n".join(cell.code for cell in results.page.cells if cell.in_solution)
    written = {path for path in results.run["trace"]["created"] if _names(secret, path)}
    return replace(
        document,
        html=root.inner_html,
        files_read=sorted(files),
        withheld_files=sorted({*whole.files_read, *written} - files),
        libraries=libraries if page.cells else None,
    ), problems


def _students_files(document: Document, results: Results, build: "Build") -> set[str]:
    """Of the files that the page opened, those that its published cells use or its text names."""
    scanner, folder = build.runner.scanner, document.folder
    codes: dict[bool, str] = {True: "", False: ""}  # by whether it is published
    opened = set[str]()
    for token, cell in results.page.tokens():
        if isinstance(cell, Cell):
            is_published = not (cell.in_solution or cell.is_hidden)
            codes[is_published] += f"{cell.code}\n"
            opened.update(results.by_token.get(token, {}).get("opened", []) if is_published else [])
    prose = parse(document.html).remove(of_kind("cell"))
    typed = "\n".join(code.text for code in prose.select("code"))
    linked = {build.settings.path_of(link.target) for link in document.links}

    def is_named(path: str) -> bool:
        here = posixpath.relpath(path, folder or ".")
        name = re.escape(module := here.removesuffix(".py").replace("/", "."))
        # A bare word may be meant for a variable.
        pattern = name if "." in module else rf"(?:import|from) {name}|{name}\.\w+"
        is_module = path.endswith(".py") and re.search(rf"(?<![\w.])(?:{pattern})\b", typed)
        return bool(is_module) or path in linked or _mentions(prose.text, path, here)

    named = set(filter(is_named, document.files_read))
    for path in sorted(path for path in named if path.endswith(".py")):
        codes[True] += f"import {path.removesuffix('.py').replace('/', '.')}\n"
    imported = scanner.files(codes[True], folder)
    public, secret = ("\n".join([codes[on], *scanner.sources(codes[on], folder)]) for on in codes)
    return {
        path
        for path in document.files_read
        if path in named | imported
        or (not path.endswith(".py") and _names(public, path))
        # A native library's reads are guessed from all the page's code, so may seem to come early.
        or (path in opened and not _names(secret, path))
    }


def _names(code: str, path: str) -> bool:
    """Whether a string in the code ends with the file's name."""
    return bool(re.search(rf"""["'/\\]{re.escape(posixpath.basename(path))}["']""", code))


def _mentions(text: str, *paths: str) -> bool:
    return any(re.search(rf"(?<![\w/.-]){re.escape(path)}(?![\w/-])", text) for path in paths)
