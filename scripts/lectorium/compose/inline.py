"""Puts values, formulas and references where their tokens stand in a page's prose."""

import json
import re
from html import escape
from urllib.parse import unquote

from turbohtml import Element, Text

from lectorium.compose.audit import attributes_with_tokens
from lectorium.compose.maths import (
    FormulaError,
    equation_html,
    formula_html,
    is_one_term,
    source_tex,
    with_numbered_lines,
)
from lectorium.compose.numbering import Numbering
from lectorium.core.nodes import line_of_node, mark, of_kind, parse, replace, value_facts
from lectorium.core.numbers import Scalar, words
from lectorium.core.page import (
    ROW_TAG,
    TOKEN,
    Citation,
    Formula,
    Literal,
    NotebookCell,
    Value,
    index_of,
    token_of,
)
from lectorium.core.problems import Problem, line_of
from lectorium.core.results import Results

EQREF = re.compile(r"\\eqref\{([^{}]*)\}")
UNKNOWN = "?"  # for a value that could not be computed; only the preview shows it
POWER = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]")


class Inlines:
    def __init__(self, results: Results, numbering: Numbering, citations: dict[str, str]) -> None:
        self.results, self.page = results, results.page
        self.numbers, self.by_anchor = numbering.by_token, numbering.by_anchor
        self.rows, self.citations = numbering.rows, citations
        self.problems: list[Problem] = []
        self._state: int | None = None

    def fill(self, root: Element) -> None:
        """Call it before any output is in the tree, so that no result is ever read as a token."""
        texts = [n for n in root.descendants if isinstance(n, Text) and TOKEN.search(n.data)]
        for node, name in attributes_with_tokens(root):
            attributes = json.loads(node.attr("lx-attributes") or "{}")
            attributes[name] = self.html(escape(node.attr(name) or ""))
            node.attrs["lx-attributes"] = json.dumps(attributes)
        for link in root.select('a[href^="#"]:not(pre a)'):  # code may have an anchor for each line
            if not len(link):
                name = self._name_of(unquote(link.attr("href") or "")[1:], line_of_node(link))
                mark(link, "reference").add_class("lx-ref").set_inner_html(name)
        for text in texts:
            after = text.next_sibling
            is_base = isinstance(after, Element) and after.matches("sup:not([id])")
            replace(text, self.html(escape(text.data), ends_in_a_base=is_base))

    def html(self, text: str, ends_in_a_base: bool = False) -> str:
        """HTML that has tokens only in its text, with nodes for them."""

        def node(token: re.Match[str]) -> str:
            is_base = POWER.match(text, token.end()) or (
                ends_in_a_base and token.end() == len(text)
            )
            needs_brackets = is_base and not is_one_term(self.value_of(token[0]))
            return f"({self._node(token[0])})" if needs_brackets else self._node(token[0])

        return TOKEN.sub(node, text)

    def in_state(self, html: str, state: int) -> str:
        """Filled HTML from an explorer's caption, with the values of another of its states."""
        root, self._state = parse(html), state
        for node in root.select("[lx-part]"):
            whole = node.closest(of_kind("equation")) or node
            replace(whole, self._node(token_of(int(node.attr("lx-part") or ""))))
        self._state = None
        return root.inner_html

    def value_of(self, token: str) -> Scalar:
        return self.piece_of(token) or words(UNKNOWN)

    def piece_of(self, token: str) -> Scalar | None:
        """A value's result, if it was computed, or the text of any other part."""
        match self.page.part(token):
            case Value():
                return self.results.value_of(token, self._state)
            case Literal(text=text):
                return words(text)
            case Formula() | Citation():
                return words(parse(self._node(token)).text)
        return words("")

    def _node(self, token: str) -> str:
        match part := self.page.part(token):
            case Value() if self.value_of(token)["kind"] == "latex":
                return self._formula(token, Formula(part.line, token, display=False))
            case Value():
                facts = f' lx-part="{index_of(token)}" lx-line="{part.line}"'
                return f'<span class="lx-value"{facts}{value_facts(self.value_of(token))}></span>'
            case Formula():
                return self._formula(token, part)
            case Citation():
                return self.html(self.citations.get(token, UNKNOWN))
            case Literal(text=text):
                return _offender(text) if part.is_offender else escape(text)
            case NotebookCell(is_code=is_code):
                return (
                    f'<span lx-kind="notebook-cell" lx-only="screen"{" lx-code" * is_code}></span>'
                )
        return ""

    def _formula(self, token: str, formula: Formula) -> str:
        def equation_number(reference: re.Match[str]) -> str:
            self._name_of(reference[1], formula.line)
            number = self.by_anchor.get(reference[1])
            return f"\\text{{({number.number if number else UNKNOWN})}}"

        tex, rows = EQREF.sub(equation_number, formula.tex), self.rows.get(token, [])
        for row in rows:
            tex = tex.replace(ROW_TAG, f"\\tag{{{row.number}}}", 1)
        try:
            html = formula_html(tex, formula.display, self.value_of)
        except FormulaError as error:
            tex, cause = (
                source_tex(formula.tex, self.value_of),
                f"cannot typeset this formula: {error}",
            )
            self.problems.append(
                Problem(self.page.path, formula.line, cause, "Fix the LaTeX.", tex)
            )
            return _offender(tex)
        facts = f'lx-part="{index_of(token)}" lx-line="{formula.line}"'
        html = f"<math {facts}{html.removeprefix('<math')}"
        if rows:
            html = with_numbered_lines(html, [(row.anchor, row.number) for row in rows])
        if number := self.numbers.get(token):
            return equation_html(html, number.anchor, number.number)
        return equation_html(html) if formula.display else html

    def _name_of(self, anchor: str, near: int) -> str:
        if anchor in self.by_anchor:
            return self.by_anchor[anchor].label
        line = line_of(self.page.source, f"[](#{anchor})", f"\\eqref{{{anchor}}}", start=near)
        cause = f"no figure, table, equation, exercise or theorem has the id `{anchor}`"
        advice = "Give a cell that `id` or a formula that \\label, or give the link a text."
        self.problems.append(Problem(self.page.path, line, cause, advice))
        return UNKNOWN


def _offender(text: str) -> str:
    return f'<mark class="lx-offender">{escape(text)}</mark>'
