"""Shows a public module as a page, and links names in cells and modules to their definitions.

All listings share one folder, so that one frame from the theme serves them all. A link names its
definition and not a line, so it holds wherever in its module that moves.
"""

import posixpath
import re
from collections import ChainMap
from collections.abc import Iterable
from html import escape
from itertools import accumulate
from urllib.parse import quote

from turbohtml import Element, Text

from lectorium.compose.definitions import Definition, Modules, Scope, Use, definitions_in, parsed
from lectorium.compose.outputs import code_html
from lectorium.core.document import Place
from lectorium.core.nodes import of_kind, parse
from lectorium.core.page import Cell, Page

FOLDER = "source"
Span = tuple[int, int, Element]  # of the code's characters, and what to put around them


def place_of(file: str) -> Place:
    path = f"{FOLDER}/{file.removesuffix('.py').replace('/', '.')}.html"
    return Place(path, quote(path))


class Linker:
    """For the code of one page or listing."""

    def __init__(self, modules: Modules) -> None:
        self.modules = modules
        self.linked: set[str] = set()  # the files that now need a listing

    def link_cells(self, root: Element, page: Page, place: Place) -> None:
        shown = {
            int(cell.attr("lx-index") or ""): code
            for cell in root.select(of_kind("cell"))
            for code in cell.select(f":scope > {of_kind('code')} code")
        }
        scope = Scope(self.modules, page.folder, {})
        for index, cell in enumerate(page.cells):
            included, uses = dict(self._included(cell, page.path)), []
            for statement in parsed(cell.code).body:
                uses += scope.read(statement)
                for (name, line), definition in included.items():
                    if statement.lineno <= line <= (statement.end_lineno or line):
                        scope.names[name] = definition
            rows = cell.code.split("\n")
            uses += [_defining(rows, *where, to) for where, to in included.items()]
            if index in shown:
                _wrap(shown[index], cell.code, self._links(cell.code, uses, place))

    def listing(self, file: str) -> str:
        code, module = (self.modules.text_of(file) or ""), _module_of(file)
        names, lines = self.modules.names_in(module), dict(definitions_in(code))
        uses, rows = [], code.split("\n")
        for statement in parsed(code).body:  # a function may use what is defined after it
            uses += Scope(self.modules, posixpath.dirname(file), ChainMap({}, names)).read(
                statement
            )
        spans = self._links(code, uses, place_of(file))
        own = [_defining(rows, name, at, Definition(module, name)) for name, at in lines.items()]
        for start, end, use in _spans(code, own):
            # Material would take a <span> with an id for a whole line.
            spans.append((start, end, Element("b", {"id": use.definition.name})))
        # Pygments drops blank lines at the start.
        blank = code.removesuffix(code.lstrip("\n"))
        root = parse(code_html(code).replace("<code>", f"<code>{blank}"))
        _wrap(root.select("code")[0], code, spans)
        title = re.sub(r"[/_]+", r"\g<0><wbr>", escape(file))
        contents = " ".join(
            f'<a href="#{quote(name)}"><code>{escape(name)}</code></a>'
            for name in lines
            if "." not in name and name[0] != "_"
        )
        return (
            f'<div class="lx-listing" translate="no"><h1>{title}</h1>'
            f"<p>{contents}</p>{root.inner_html}</div>"
        )

    def _included(self, cell: Cell, path: str) -> Iterable[tuple[tuple[str, int], Definition]]:
        """The names and lines of the definitions that --8<-- brought from a public module."""
        is_own = all(origin.path == path for origin in cell.origins)
        for name, line in () if is_own else definitions_in(cell.code):
            file, origin = cell.origins[line - 1]
            if file != path and (name, origin) in definitions_in(self.modules.text_of(file) or ""):
                yield (name, line), Definition(_module_of(file), name)

    def _links(self, code: str, uses: list[Use], place: Place) -> list[Span]:
        spans = []
        for start, end, use in _spans(code, uses):
            module, name = use.definition
            # An empty __init__.py is not worth a page.
            if (file := self.modules.file_of(module)) and self.modules.text_of(file):
                self.linked.add(file)
                address = place.address_of(place_of(file).file) + f"#{quote(name)}" * bool(name)
                spans.append((start, end, Element("a", {"class": "lx-name", "href": address})))
        return spans


def _module_of(file: str) -> str:
    return file.removesuffix(".py").removesuffix("/__init__")


def _defining(rows: list[str], name: str, line: int, definition: Definition) -> Use:
    text, name = rows[line - 1], name.rpartition(".")[2]
    found = re.search(rf"\b{name}\b", text)
    return Use(line, len(text[: found.end() if found else 0].encode()), name, definition)


def _spans(code: str, uses: list[Use]) -> Iterable[tuple[int, int, Use]]:
    lines = code.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    for use in uses:
        before = lines[use.line - 1].encode()[: use.end].decode(errors="ignore")
        if before.endswith(use.text):  # unless it is written in an unusual way, as in `a . b`
            end = starts[use.line - 1] + len(before)
            yield end - len(use.text), end, use


def _wrap(root: Element, code: str, spans: list[Span]) -> None:
    """Puts each span's element around its text in the highlighted code."""
    pending, position = sorted(spans, key=lambda span: -span[0]), 0
    for text in [node for node in root.descendants if isinstance(node, Text)] if spans else ():
        position += len(text.data)
        while pending and pending[-1][0] < position:
            start, end, element = pending.pop()
            offset = position - len(text.data)
            if start >= offset and text.data[start - offset : end - offset] == code[start:end]:
                element.set_text(code[start:end])
                text.insert_before(Text(text.data[: start - offset]), element)
                text.data = text.data[end - offset :]
