"""Makes each cell's node from its code, its outputs and its caption."""

from collections.abc import Callable, Iterator
from html import escape

from turbohtml import Element

from lectorium.compose.diagrams import DiagramError, diagram
from lectorium.compose.inline import Inlines
from lectorium.compose.maths import FormulaError
from lectorium.compose.outputs import (
    explorer_html,
    is_figure,
    outputs_html,
    picture_html,
)
from lectorium.core.document import CodeCell, Place
from lectorium.core.nodes import label, of_kind, replace, text_attribute
from lectorium.core.page import Cell, Page, index_of, labels_of, token_of
from lectorium.core.problems import Problem, line_of
from lectorium.core.results import Output


class Cells:
    def __init__(self, inlines: Inlines, place: Place, highlight: Callable[[str], str]) -> None:
        self.inlines, self.place, self.highlight = inlines, place, highlight
        self.results, self.page = inlines.results, inlines.page
        self.tokens = [token for token, part in self.page.tokens() if isinstance(part, Cell)]
        self.states: dict[str, list[str]] = {}
        self.downloads: dict[str, str] = {}
        self.problems: list[Problem] = []
        self.lints: list[Problem] = []

    def fill(self, root: Element) -> None:
        """Each cell's node holds only its caption so far."""
        order = {index_of(token): (index, token) for index, token in enumerate(self.tokens)}
        for node in root.select(of_kind("cell")):
            index, token = order[int(node.attr("lx-part") or "")]
            cell = self.page.part(token)
            assert isinstance(cell, Cell)
            node.attrs.update({"lx-index": str(index), "lx-line": str(cell.line)})
            node.set_inner_html(self._content(token, cell, node.inner_html.strip()))

    def code(self) -> list[CodeCell]:
        return [
            {
                "line": cell.line,
                "code": cell.code if cell.is_in_notebook else "",
                "raises": cell.options.raises,
                "is_hidden": cell.is_hidden,
                "in_solution": cell.in_solution,
                "needs": [(source, names) for source, names in cell.needs.items() if names],
                "check": cell.options.check,
                "digests": self.results.by_token.get(token, {}).get("digests", ""),
            }
            for token, cell in zip(self.tokens, self.page.cells, strict=True)
        ]

    def _report(self, cell: Cell, cause: str, advice: str) -> None:
        self.problems.append(Problem(self.page.path, cell.line, cause, advice))

    def _content(self, token: str, cell: Cell, caption: str) -> str:
        try:
            shown = self._outputs(token, cell, caption)
        except FormulaError as error:
            self._report(cell, f"cannot typeset what the cell shows: {error}", "Print it.")
            shown = ""
        except DiagramError as error:
            self._report(cell, str(error), "Fix its Mermaid code.")
            shown = ""
        if number := self.inlines.numbers.get(token):
            words = (
                f'<span class="lx-caption">{caption}</span>' if cell.options.explore else caption
            )
            words = (
                f'<figcaption><span class="lx-label">{number.label}.</span> {words}</figcaption>'
            )
            facts = f' data-kind="{number.kind}" lx-kind="figure" lx-number="{number.number}"'
            facts += _id(number.anchor) + text_attribute("lx-name", number.label)
            inside = words + shown if number.kind == "table" else shown + words
            shown = f'<figure class="lx-figure"{facts}>{inside}</figure>'
        shown += self._download(token, cell, caption)
        if cell.code and cell.options.code == "show":
            return f'<div class="lx-code" lx-kind="code">{self.highlight(cell.code)}</div>{shown}'
        if cell.code and cell.options.code == "fold":
            summary = label("Code") if shown else label("Code for what follows")
            folded = f"<summary>{summary}</summary>{self.highlight(cell.code)}"
            shown += f'<details class="lx-code" lx-kind="code" lx-only="screen">{folded}</details>'
        return shown

    def _outputs(self, token: str, cell: Cell, caption: str) -> str:
        description = self.inlines.html(escape(cell.alt)) or caption
        outputs, default = self.results.outputs_of(token), self.results.default_state(token)
        result = self.results.by_token.get(token, {})
        if not description and any(map(is_figure, [*outputs, *default])):
            advice = 'Say what it shows with the cell option alt="…" or caption="…".'
            problem = Problem(self.page.path, cell.line, "this figure has no description", advice)
            (self.lints if self.page.may_lack_alt_text else self.problems).append(problem)
        if token in self.inlines.numbers and result.get("outputs") == [] and not default:
            advice = "End the cell with a frame or draw a figure, or remove the option."
            self._report(cell, "the cell has a caption or id but shows nothing", advice)
        html = outputs_html(outputs, description)
        if explorer := result.get("explorer"):
            name = f"explorer-{len(self.states) + 1}"
            self.states[name] = self._states(token, cell, explorer["states"], caption)
            state = outputs_html(default, description)
            html += explorer_html(name, explorer["controls"], labels_of(cell.options), state)
        return html

    def _states(
        self, token: str, cell: Cell, states: list[list[Output]], caption: str
    ) -> list[str]:
        """Where the caption or alt follows the state, each state brings its own."""
        parts = (token_of(index_of(token) + 1 + at) for at in range(cell.caption_parts))
        follows = any("by_state" in self.results.by_token.get(part, {}) for part in parts)
        html = []
        for state, outputs in enumerate(states):
            alt, words = self.inlines.html(escape(cell.alt)), caption
            if follows:
                alt, words = (self.inlines.in_state(text, state) for text in (alt, words))
            brought = f'<span class="lx-next-caption" hidden>{words}</span>'
            html.append(outputs_html(outputs, alt or words) + brought * (follows and bool(words)))
        return html

    def _download(self, token: str, cell: Cell, caption: str) -> str:
        for output in self.results.outputs_of(token):
            if output["kind"] == "download":
                name, path = output["name"], self.place.beside(output["name"])
                if self.downloads.setdefault(path, output["base64"]) != output["base64"]:
                    self._report(cell, f"the page already publishes {name}", "Rename one.")
                link = f'<a href="{self.place.address_of(path)}" download>{escape(name)}</a>'
                facts = f' lx-kind="download"{_id(cell.options.id)}'
                return f'<p class="lx-download"{facts}>{link} {caption}</p>'
        return ""


def draw_diagrams(root: Element, page: Page) -> Iterator[Problem]:
    """Replaces each `mermaid` fence with its picture."""
    line = 0
    for fence in root.select(".mermaid"):
        source = fence.text.strip()
        line = line_of(page.source, source.partition("\n")[0], start=line + 1)
        try:
            picture, description = diagram(source)
        except DiagramError as error:
            yield Problem(page.path, line, str(error), "Fix its Mermaid code.")
        else:
            replace(fence, picture_html(picture, escape(description)))


def _id(anchor: str) -> str:
    return f' id="{escape(anchor)}"' if anchor else ""
