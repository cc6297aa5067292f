"""Puts a page's results into the HTML that Markdown made of its skeleton."""

import base64
import json
import re
from html import escape, unescape
from urllib.parse import quote, unquote

from lectorium.compose.markup import without_tags
from lectorium.compose.maths import FormulaError, filled_tex, typeset
from lectorium.compose.numbering import Number, number_parts
from lectorium.compose.outputs import (
    code_html,
    equation_html,
    explorer_html,
    id_attribute,
    is_figure,
    outputs_html,
)
from lectorium.core.page import CELL_END, CELL_START, TOKEN, Cell, Formula, Literal, Value
from lectorium.core.problems import Problem, line_of
from lectorium.core.program import Results
from lectorium.read.fences import labels_of

# One pass over the skeleton, so that nothing in a result is ever looked at again.
PLACE = re.compile(
    rf"(?:<p>)?{CELL_START}(?P<cell>.)(?P<caption>[^{CELL_END}]*){CELL_END}(?:</p>)?"
    r'|<a href="#(?P<reference>[^"]*)"></a>'
    rf"|(?P<tag><[^<>]*{TOKEN.pattern}[^<>]*>)"
    rf"|(?P<token>{TOKEN.pattern})"
)
EQREF = re.compile(r"\\eqref\{([^{}]*)\}")
UNKNOWN = "?"  # for a value that could not be computed; only the preview shows it


class WebPage:
    def __init__(self, results: Results, files_url: str) -> None:
        """`files_url` leads from the page to the folder of its downloads and explorers' states."""
        self.results = results
        self.page = results.page
        self.files_url = files_url
        self.numbers = number_parts(results)
        self.by_anchor = {number.anchor: number for number in self.numbers.values()}
        self.files: dict[str, str] = {}  # name: text, or base64 for a download
        self.downloads: set[str] = set()
        self.problems: list[Problem] = []
        self.lints: list[Problem] = []

    def html(self, skeleton: str) -> str:
        return PLACE.sub(self._fill, skeleton)

    def for_search(self, skeleton: str) -> str:
        """Prose and captions, without code, formulas or outputs."""

        def light(place: re.Match[str]) -> str:
            if place["cell"]:
                return f"<p>{self.for_search(place['caption'])}</p>"
            if place["token"] and isinstance(formula := self.page.part(place["token"]), Formula):
                return "" if formula.display else self.plain(place["token"])
            return self._fill(place) if place["token"] is None else self.plain(place["token"])

        return PLACE.sub(light, re.sub(r"<pre\b.*?</pre>", "", skeleton, flags=re.DOTALL))

    def plain(self, text: str) -> str:
        """Text with its tokens as escaped text, for titles and attributes."""

        def words(token: re.Match[str]) -> str:
            if isinstance(self.page.part(token[0]), Formula):
                return without_tags(self._formula(token[0])).replace('"', "&quot;")
            return escape(self.text_of(token[0]))

        return TOKEN.sub(words, text)

    def text_of(self, token: str) -> str:
        part = self.page.part(token)
        if isinstance(part, Value):
            return UNKNOWN if (text := self.results.text_of(token)) is None else text
        return part.text if isinstance(part, Literal) else ""

    def _report(self, line: int, cause: str, advice: str) -> None:
        self.problems.append(Problem(self.page.path, line, cause, advice))

    def _fill(self, place: re.Match[str]) -> str:
        if place["cell"]:
            return self._cell(place["cell"], place["caption"])
        if place["reference"] is not None:
            number = self._referred_to(unquote(unescape(place["reference"])))
            text = escape(str(number or UNKNOWN))
            return f'<a class="lx-ref" href="#{place["reference"]}">{text}</a>'
        if tag := place["tag"]:
            return self.plain(tag)
        token = place["token"]
        match self.page.part(token):
            case Value():
                return f'<span class="lx-value">{escape(self.text_of(token))}</span>'
            case Formula():
                return self._formula(token)
            case Literal(text=text, is_offender=True):
                return f'<mark class="lx-offender">{escape(text)}</mark>'
        return escape(self.text_of(token))

    def _referred_to(self, anchor: str) -> Number | None:
        if anchor not in self.by_anchor or not anchor:
            line = line_of(self.page.source, f"[](#{anchor})", f"\\eqref{{{anchor}}}")
            advice = "Give a cell that `id` or a formula that \\label, or give the link a text."
            self._report(line, f"no figure, table or equation has the id `{anchor}`", advice)
        return self.by_anchor.get(anchor)

    def _formula(self, token: str) -> str:
        formula = self.page.part(token)
        assert isinstance(formula, Formula)
        try:
            mathml = typeset(self.resolved_tex(formula), formula.display, self.text_of)
        except FormulaError as error:
            tex = filled_tex(formula.tex, self.text_of)
            cause = f"cannot typeset this formula: {error}"
            self.problems.append(
                Problem(self.page.path, formula.line, cause, "Fix the LaTeX.", tex)
            )
            return f'<mark class="lx-offender">{escape(tex)}</mark>'
        if not formula.display:
            return mathml
        number = self.numbers.get(token)
        return (
            equation_html(mathml, number.anchor, number.number) if number else equation_html(mathml)
        )

    def resolved_tex(self, formula: Formula) -> str:
        def equation_number(reference: re.Match[str]) -> str:
            number = self._referred_to(reference[1])
            return f"\\text{{({number.number if number else UNKNOWN})}}"

        return EQREF.sub(equation_number, formula.tex)

    def _cell(self, token: str, caption_skeleton: str) -> str:
        cell = self.page.part(token)
        assert isinstance(cell, Cell)
        caption = self.html(caption_skeleton).strip()
        described = without_tags(caption).replace('"', "&quot;")
        try:
            shown = self._outputs(token, cell, self.plain(escape(cell.alt)) or described)
        except FormulaError as error:
            self._report(cell.line, f"cannot typeset what the cell shows: {error}", "Print it.")
            shown = ""
        if number := self.numbers.get(token):
            label = f'<figcaption><span class="lx-label">{number}.</span> {caption}</figcaption>'
            inside = label + shown if number.kind == "table" else shown + label
            attributes = f'{id_attribute(number.anchor)} data-kind="{number.kind}"'
            shown = f'<figure class="lx-figure"{attributes}>{inside}</figure>'
        shown += self._download(token, cell, caption)
        if cell.code and cell.options.code == "show":
            shown = f'<div class="lx-code">{code_html(cell.code)}</div>{shown}'
        elif cell.code and cell.options.code == "fold":
            summary = f"<summary>{'Code' if shown else 'Code for what follows'}</summary>"
            shown += f'<details class="lx-code">{summary}{code_html(cell.code)}</details>'
        return f'<div class="lx-cell" data-line="{cell.line}">{shown}</div>'

    def _outputs(self, token: str, cell: Cell, description: str) -> str:
        outputs, default = self.results.outputs_of(token), self.results.default_state(token)
        result = self.results.by_token.get(token, {})
        if not description and any(map(is_figure, [*outputs, *default])):
            advice = 'Say what it shows with the cell option alt="…" or caption="…".'
            problem = Problem(self.page.path, cell.line, "this figure has no description", advice)
            (self.lints if self.page.is_notebook else self.problems).append(problem)
        if token in self.numbers and result.get("outputs") == [] and not default:
            advice = "End the cell with a frame or draw a figure, or remove the option."
            self._report(cell.line, "the cell has a caption or id but shows nothing", advice)
        html = outputs_html(outputs, description)
        if explorer := result.get("explorer"):
            name = f"explorer-{len(self.files) - len(self.downloads) + 1}"
            states = [outputs_html(state, description) for state in explorer["states"]]
            self.files[f"{name}.json"] = json.dumps(states, ensure_ascii=False)
            url, state = f"{self.files_url}{name}.json", outputs_html(default, description)
            html += explorer_html(name, url, explorer["controls"], labels_of(cell.options), state)
        return html

    def _download(self, token: str, cell: Cell, caption: str) -> str:
        for output in self.results.outputs_of(token):
            if output["kind"] == "download":
                name = output["name"]
                if self.files.setdefault(name, output["base64"]) != output["base64"]:
                    self._report(cell.line, f"the page already publishes {name}", "Rename one.")
                self.downloads.add(name)
                link = f'<a href="{self.files_url}{quote(name)}" download>{escape(name)}</a>'
                return f'<p class="lx-download"{id_attribute(cell.options.id)}>{link} {caption}</p>'
        return ""


def file_bytes(content: str, is_download: bool) -> bytes:
    return base64.b64decode(content) if is_download else content.encode()
