"""The walk over a document's tree that turns it into Typst markup, and what the walk gathers."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from turbohtml import Element, Node, Text

from lectorium.core.document import Document
from lectorium.core.edition import Edition
from lectorium.core.nodes import line_of_node, of_kind
from lectorium.core.problems import Problem, line_of
from lectorium.formats.pdf.fonts import unprintable
from lectorium.formats.pdf.markup import call, verbatim

Rule = Callable[["Converter", Element], str]
LEAVE_OUT = 'put it in an element with class="no-print", or say `handout: false` in front matter.'
_SPACE = re.compile(r"[ \t\n\r\f]+")


@dataclass
class Picture:
    content: bytes
    problem: Problem  # what to report if Typst cannot draw it


@dataclass
class TypstPage:
    """A page in Typst markup, from which its handout, its key and the book are all set."""

    title: str = ""
    name: str = ""  # the title in plain text, for running heads
    body: str = ""
    key: str = ""  # the body of the answer key
    solutions: list[str] = field(default_factory=list)  # alone, for the back of the book
    pictures: dict[str, Picture] = field(default_factory=dict)  # by file name
    problems: list[Problem] = field(default_factory=list)


class Converter:
    """Rules are found by a node's kind ("[name]"), else by a class (".name"), else by its tag."""

    def __init__(self, document: Document, edition: Edition, rules: Mapping[str, Rule]) -> None:
        self.root = document.tree(edition.locale)
        self.document = document
        self.edition = edition
        self.result = TypstPage()
        self.notes: dict[str, str] = {}  # the labels of footnotes that can be referred to again
        self.solved: list[tuple[Element, str]] = []  # exercises with solutions, and their markup
        self.marks: list[str] = []  # each quiz question's right answer, in short
        self.exhibits: dict[str, str] = {}  # figures, tables and equations, by their "#id"
        self._rules = rules
        self._ids: set[str] = set()
        self._serial = 0

    def inside(self, element: Element) -> str:
        return self.nodes(element.children)

    def nodes(self, nodes: Iterable[Node]) -> str:
        return "".join(map(self.node, nodes))

    def node(self, node: Node) -> str:
        if isinstance(node, Text):
            # Spaces at the edges stay markup, which Typst merges and trims as a browser would.
            text = _SPACE.sub(" ", self.checked(node.data, node))
            before, after = " " * text.startswith(" "), " " * text.endswith(" ")
            return before + verbatim(text.strip(" ")) + after
        if not isinstance(node, Element) or node.attr("hidden") is not None:
            return ""
        classes = [f".{name}" for name in (node.attr("class") or "").split()]
        if ".no-print" in classes:
            return self.anchor(node)
        for name in (f"[{node.attr('lx-kind')}]", *classes, node.tag):
            if rule := self._rules.get(name):
                return self.anchor(node) + rule(self, node)
        self.report(node, f"<{node.tag}> cannot be printed", f"Replace it, {LEAVE_OUT}")
        return ""

    def anchor(self, element: Element) -> str:
        """A place for links to lead to, if the element has an id."""
        name = element.attr("id")
        if not name or name in self._ids:
            return ""
        self._ids.add(name)
        return call("anchor", f"{self.document.place.file}#{name}")

    def exhibit(self, element: Element, markup: str) -> str:
        """Keeps a figure or an equation for a key whose exercises may refer to it."""
        if name := element.attr("id"):
            self.exhibits[f"#{name}"] = markup
        return markup

    def new_label(self) -> str:
        self._serial += 1
        return f"{self.document.place.file} {self._serial}"

    @contextmanager
    def apart(self) -> Iterator[None]:
        """For a part that may be printed without the rest, so cannot share its footnotes."""
        outer, self.notes = self.notes, {}
        yield
        self.notes = outer

    def checked(self, text: str, where: Node) -> str:
        """The text, after reporting any character of it that would print as a box."""
        for char in unprintable(text):
            self.report(where, *missing_character(char), char)
        return text

    def report(self, where: Node, cause: str, advice: str, *fragments: str) -> None:
        self.result.problems.append(self.problem(where, cause, advice, *fragments))

    def problem(self, where: Node, cause: str, advice: str, *fragments: str) -> Problem:
        """A problem at the line of the cell that made the node, or else of the node's source."""
        line = line_of_node(where)
        if not where.closest(of_kind("cell", "formula")):
            tag = f"<{where.tag}" if isinstance(where, Element) else ""
            line = line_of(self.edition.source_of(self.document), *fragments, tag, start=line)
        return Problem(self.document.path, line, cause, advice)


def missing_character(char: str) -> tuple[str, str]:
    """The cause and the advice."""
    cause = f"no font for printing has the character {char!r} (U+{ord(char):04X})"
    return cause, f"Use another character, {LEAVE_OUT}"


def style_of(element: Element) -> dict[str, str]:
    pairs = (part.partition(":") for part in (element.attr("style") or "").split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs}
