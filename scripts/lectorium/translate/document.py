"""Translates a document. The same walk, with no translations, finds its messages."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace as changed
from itertools import groupby
from typing import Any

from turbohtml import Element, Node, Text

from lectorium.core.document import Document, Heading
from lectorium.core.locale import Locale
from lectorium.core.nodes import TICK, line_of_node, of_kind, parse
from lectorium.core.numbers import Scalar, is_number, words
from lectorium.core.problems import Problem
from lectorium.translate.figures import translate_plot
from lectorium.translate.messages import (
    FIXED,
    Outdated,
    Prose,
    TranslationError,
    plural_form,
    refuse_new_numbers,
)
from lectorium.translate.po import Key, Message, Translation

LABEL = "label"  # the context of text that a cell made: in a figure, a table or an explorer
INLINE = "a, abbr, b, cite, code, del, dfn, em, i, ins, kbd, mark, q, s, small, span, strong, sub"
INLINE += ", sup, u"
# These hold a message of their own, or belong to none.
APART = f"[lx-only], .lx-label, .lx-caption, .lx-next-caption, {of_kind('answer', 'label')}"
UNTRANSLATED = "pre, script, style, svg, math, textarea, .lx-html, [translate=no]"
NUMBER = re.compile(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?(?![\d^])")
WORD = re.compile(r"[^\W\d_]{2}")
TEX_TEXT = re.compile(r"(\\text(?:rm|it|bf)?\{)([^{}]*)\}")


class Translator:
    def __init__(
        self,
        translations: Mapping[Key, Translation],
        locale: Locale,
        finish_prose: Callable[[Element], None] = lambda translated: None,
    ) -> None:
        self.translations, self.locale, self._finish_prose = translations, locale, finish_prose
        self.messages: dict[Key, Message] = {}
        self.problems: list[Problem] = []
        self.warnings: list[Problem] = []
        self._where: Element | None = None  # the node in hand

    def document(self, document: Document) -> Document:
        html = self._html(document.html, is_body=True)
        states = {name: list(map(self._html, each)) for name, each in document.states.items()}
        title = document.title and self._html(document.title)
        headings = self._headings(document.headings)
        return changed(document, html=html, states=states, title=title, headings=headings)

    def text(self, text: str, context: str = "", note: str = "") -> str:
        """Plain text, such as a title in the navigation."""
        found = self._find(context, text, lambda: (note,) if note else ())
        return found.text if found else text

    def _html(self, html: str, is_body: bool = False) -> str:
        root = parse(html)
        self._outputs(root)
        for run in list(_runs(root)):
            self._prose(run, is_body)
        return root.inner_html

    def _headings(self, headings: list[Heading]) -> list[Heading]:
        return [
            {**one, "name": self._html(one["name"]), "children": self._headings(one["children"])}
            for one in headings
        ]

    def _find(
        self, context: str, text: str, notes: Callable[[], tuple[str, ...]]
    ) -> Translation | None:
        where = self._where
        # What a deck shows of its lecture is translated there.
        if (context, text) not in self.messages and not (where and where.closest("[lx-from]")):
            line = line_of_node(where) if where else 0
            self.messages[context, text] = Message(
                context, text, line, () if self.translations else notes()
            )
        return self.translations.get((context, text))

    def _prose(self, run: list[Node], is_body: bool) -> None:
        prose, self._where = Prose(run), run[0].closest("*")
        wrapper = Element("span")
        run[0].insert_before(wrapper)
        try:
            if (found := self._find("", prose.text, prose.notes)) is None:
                raise Outdated
            wrapper.set_inner_html(prose.html(found.text, self.locale))
        except (Outdated, TranslationError) as error:
            if found and isinstance(error, TranslationError):
                self.problems.append(Problem(found.path, found.line, *error.args))
            wrapper.extend(run)
            if is_body:
                wrapper.attrs.update({"lang": "en", "class": "lx-untranslated"})
                wrapper.insert(0, Element("small", None, [Text("[EN]\xa0")]))
                return
        else:
            for node in run:
                node.extract()
            if is_body:
                self._finish_prose(wrapper)
        wrapper.unwrap()

    def _outputs(self, root: Element) -> None:
        """All text that is not a run of prose: values, plots, formulas and attributes."""
        for node in root.select(f"{of_kind('value')}, [lx-unit], [lx-controls], .lx-sentence"):
            self._where = node
            if node.has_class("lx-sentence"):
                node.set_text(self._label(node.text))
            if unit := node.attr("lx-unit"):
                node.attrs["lx-unit"] = self._label(unit)
            if '"text"' in (value := node.attr("lx-value") or "") or "fix" in value:
                node.attrs["lx-value"] = json.dumps(self._scalar(json.loads(value)))
            if controls := node.attr("lx-controls"):
                node.attrs["lx-controls"] = json.dumps(
                    list(map(self._control, json.loads(controls)))
                )
        for svg in root.select(f"{of_kind('plot')} > svg"):
            self._where = svg
            self._plot(svg)
        for formula in root.select(f"{of_kind('formula')}:has(mtext, mn)"):
            self._where = formula
            self._formula(formula)
        for node in root.select("[lx-attributes], [alt], [aria-label], :not(a)[title]"):
            self._where = node
            if fragments := json.loads(node.attr("lx-attributes") or "{}"):
                translated = {name: self._html(html) for name, html in fragments.items()}
                node.attrs["lx-attributes"] = json.dumps(translated)
            for name in {"alt", "aria-label", "title"}.intersection(node.attrs) - fragments.keys():
                if not node.closest("[translate=no], .lx-html"):
                    node.attrs[name] = parse(self._html(Text(node.attr(name) or "").html)).text

    def _control(self, control: dict[str, Any]) -> dict[str, Any]:
        labels = list(map(self._scalar, control["labels"]))
        return control | {"title": self._label(control["title"]), "labels": labels}

    def _scalar(self, scalar: Scalar) -> Scalar:
        if scalar["kind"] == "text" and not is_number(scalar):
            return words(self._label(scalar["text"]))
        if scalar["kind"] == "number" and "suffix" in scalar:
            return {**scalar, "suffix": self._label(scalar["suffix"])}
        return scalar

    def _plot(self, svg: Element) -> None:
        origins: dict[str, Translation | None] = {}

        def translated(text: str) -> str:
            if TICK.fullmatch(text):
                return text  # the locale sets it
            origins[new := self._label(text)] = self.translations.get((LABEL, _pattern(text)))
            return new

        for text in translate_plot(svg, translated):
            if found := origins[text]:
                advice = r"Shorten it, or break it with \n."
                cause = "this label is too long for its place in a figure"
                self.warnings.append(Problem(found.path, found.line, cause, advice))

    def _formula(self, formula: Element) -> None:
        def text(inside: str) -> str:
            return self._label(inside.replace("\xa0", " "))

        def tex(source: str) -> str:
            source = re.sub(r"(?<=\d)\{,\}(?=\d{3})", r"\\,", source)
            return TEX_TEXT.sub(
                lambda found: (
                    found[0] if re.search(r"[\\%]", found[2]) else f"{found[1]}{text(found[2])}}}"
                ),
                source,
            )

        for part in formula.select("mtext:not([lx-kind], :has(*))"):
            part.set_text(text(part.text).replace(" ", "\xa0"))
        for part in formula.select("mn:not([lx-kind])"):
            part.set_text(part.text.replace(",", self.locale.marks.group))
        if pieces := json.loads(formula.attr("lx-tex") or "[]"):
            pieces = [tex(one) if isinstance(one, str) else self._scalar(one) for one in pieces]
            formula.attrs["lx-tex"] = json.dumps(pieces)
        else:
            formula.attrs["data-tex"] = tex(formula.attr("data-tex") or "")

    def _label(self, text: str) -> str:
        """Text from a cell. Its numbers are placeholders, so one message serves for any result."""
        inside, numbers = text.strip(), NUMBER.findall(text)

        def notes() -> tuple[str, ...]:
            cell = self._where and self._where.closest(of_kind("cell"))
            is_code = cell and cell.select_one(f"div{of_kind('code')}") and inside.isidentifier()
            hint = ["May be a name in the code above it."] * bool(is_code)
            return (*(f"{{{n}}} {number}" for n, number in enumerate(numbers, 1)), *hint)

        found = self._find(LABEL, pattern := _pattern(text), notes) if WORD.search(text) else None
        if found:
            try:
                return text.replace(inside, self._filled(pattern, found.text, numbers))
            except TranslationError as error:
                self.problems.append(Problem(found.path, found.line, *error.args))
            except Outdated:
                pass
        return NUMBER.sub(lambda number: self.locale.digits(number[0]), text)

    def _filled(self, pattern: str, translation: str, numbers: list[str]) -> str:
        wanted, given = (set(re.findall(r"\{\d+\}", text)) for text in (pattern, translation))
        used = {f"{{{n}}}" for n in re.findall(r"\{(\d+)\|", translation)}
        if unknown := (given | used) - wanted:
            advice = "Use those of the original."
            raise TranslationError(f"{min(unknown)} is not a placeholder of this message", advice)
        if lost := wanted - given:
            raise TranslationError(f"the translation has lost {min(lost)}", "Put it back.")
        refuse_new_numbers(pattern, translation)

        def field(found: re.Match[str]) -> str:
            if (number := "".join(numbers[int(found[1]) - 1 :][:1])) and found[2]:
                return plural_form(number, found[2], self.locale)
            return self.locale.digits(number) or found[0]

        return re.sub(r"\{(\d+)(\|[^{}]*)?\}", field, translation)


def _pattern(text: str) -> str:
    count = iter(range(1, len(text) + 1))
    return NUMBER.sub(lambda _: f"{{{next(count)}}}", text.strip())


def _runs(block: Element) -> Iterator[list[Node]]:
    """Each stretch of words and inline nodes that has a word of the author's in it."""
    for is_inline, group in groupby(block.children, _is_inline):
        nodes = list(group)
        if not is_inline:
            for node in nodes:
                if isinstance(node, Element) and not node.matches(
                    f"{UNTRANSLATED}, .lx-sentence, .lx-default"
                ):
                    yield from _runs(node)
        elif any(map(_has_words, nodes)):
            first = nodes[0]
            # The full stop after "Exercise 1" is not the title's own.
            if isinstance(first, Text) and (lead := re.match(r"\.?\s+", first.data)):
                first.insert_before(Text(lead[0]))
                first.data = first.data[lead.end() :]
            yield nodes


def _is_inline(node: Node) -> bool:
    if not isinstance(node, Element):
        return isinstance(node, Text)
    is_cell = node.matches("td, th") or (
        node.matches("[translate=no]") and not node.matches(INLINE)
    )
    return node.matches(f"{INLINE}, {FIXED}") and not (is_cell or node.matches(APART))


def _has_words(node: Node) -> bool:
    if isinstance(node, Element):
        return not node.matches(f"code, {FIXED}") and any(map(_has_words, node))
    return bool(WORD.search(node.text))
