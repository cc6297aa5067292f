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
from lectorium.formats.pdf.fonts import missing_characters, spelled_out, unprintable
from lectorium.formats.pdf.markup import call, verbatim

Rule = Callable[["Converter", Element], str]
LEAVE_OUT = 'To keep it off paper, put it in an element with class="no-print".'
_SPACE = re.compile(r"[ \t\n\r\f]+")


@dataclass
class TypstPage:
    """A page in Typst markup, from which its handout, its key and the book are all set."""

    title: str = ""
    name: str = ""  # the title in plain text, for running heads
    body: str = ""
    key: str = ""  # the body of the answer key
    solutions: list[str] = field(default_factory=list)  # alone, for the back of the book
    pictures: dict[str, bytes] = field(default_factory=dict)  # by file name
    is_worksheet: bool = False  # mostly exercises or questions
    warnings: list[Problem] = field(default_factory=list)


class Converter:
    """Rules are found by a node's kind ("[name]"), else by a class (".name"), else by its tag."""

    def __init__(self, document: Document, edition: Edition, rules: Mapping[str, Rule]) -> None:
        self.root = document.tree(edition.locale).remove(".no-print, [hidden]")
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
        self.spell_out(self.root)

    def inside(self, element: Element) -> str:
        return self.nodes(element.children)

    def nodes(self, nodes: Iterable[Node]) -> str:
        return "".join(map(self.node, nodes))

    def node(self, node: Node) -> str:
        if isinstance(node, Text):
            # Spaces at the edges stay markup, which Typst merges and trims as a browser would.
            text = _SPACE.sub(" ", node.data)
            before, after = " " * text.startswith(" "), " " * text.endswith(" ")
            return before + verbatim(text.strip(" ")) + after
        if not isinstance(node, Element):
            return ""
        classes = [f".{name}" for name in (node.attr("class") or "").split()]
        for name in (f"[{node.attr('lx-kind')}]", *classes[::-1], node.tag):
            if rule := self._rules.get(name):
                return self.anchor(node) + rule(self, node)
        return self.anchor(node) + self.inside(node)  # as a browser shows a tag it does not know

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

    def spell_out(self, root: Element, where: Node | None = None) -> None:
        """Replaces the characters that would print as boxes, with one warning for them all."""
        if not (cause := missing_characters(root.text)):
            return
        texts = [n for n in root.descendants if isinstance(n, Text) and unprintable(n.data)]
        self.warn(where or texts[0], cause, "Use other characters.", unprintable(texts[0].data)[0])
        for text in texts:
            text.data = spelled_out(text.data)

    def warn(self, where: Node, cause: str, advice: str, *fragments: str) -> None:
        """At the line of the cell that made the node, or else of the node's source."""
        line = line_of_node(where)
        if not where.closest(of_kind("cell", "formula")):
            tag = f"<{where.tag}" if isinstance(where, Element) else ""
            line = line_of(self.edition.source_of(self.document), *fragments, tag, start=line)
        self.result.warnings.append(Problem(self.document.path, line, cause, advice))


def style_of(element: Element) -> dict[str, str]:
    pairs = (part.partition(":") for part in (element.attr("style") or "").split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs}
