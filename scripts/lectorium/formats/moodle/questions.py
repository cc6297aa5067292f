"""An exam as Moodle XML: a category for each task, whose questions are that task's variants."""

import re
from base64 import b64encode
from collections.abc import Iterator
from decimal import Decimal
from html import escape
from xml.etree import ElementTree as xml

from turbohtml import Element

from lectorium.core.exam import TASK, Exam, points_of
from lectorium.core.nodes import elements, has, of_kind, parse
from lectorium.formats.moodle.html import field_html

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
NOT_ASKED = f"{TASK}, .no-moodle, {of_kind('solution', 'choices')}"
TYPES = {"choice": "multichoice", "number": "numerical", None: "essay"}
UNIT_NONE = "3"  # `showunits`: the student types only the number


def moodle_xml(exam: Exam) -> bytes:
    gettext = exam.edition.locale.gettext
    pools: dict[str, dict[object, xml.Element]] = {}
    for number, tree in enumerate(exam.trees, 1):
        variant = gettext("Variant {number}", number=str(number))
        for task, context in _with_context(tree):
            name = task.attr("lx-name") or ""
            question = Question(task, context, tree, exam).xml
            # Moodle shuffles the choices itself, so their order makes no new variant.
            content = frozenset(map(xml.tostring, question))
            question.insert(0, _text("name", f"{name}. {variant}"))
            pools.setdefault(name, {}).setdefault(content, question)
    quiz = xml.Element("quiz")
    for name, pool in pools.items():
        path = " / ".join(part.replace("/", "//") for part in (exam.title, name))
        xml.SubElement(quiz, "question", type="category").append(
            _text("category", f"$course$/top/{path}")
        )
        quiz.extend(pool.values())
    xml.indent(quiz)
    text = NOT_IN_XML.sub("", xml.tostring(quiz, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()


def _with_context(tree: Element) -> Iterator[tuple[Element, str]]:
    """Each task, with the text before the first section and that above it in its own."""
    opening: str | None = None
    context = ""
    for block in elements(tree):
        if block.tag == "h2":
            context = opening = context if opening is None else opening
        elif block.matches(TASK):
            yield block, context
            yield from ((task, context + _asked(block)) for task in block.select(TASK))
        elif block.tag != "h1":
            context += parse(block.html).remove(NOT_ASKED).inner_html
            yield from ((task, context) for task in block.select(TASK))


def _asked(task: Element) -> str:
    return _body(task).remove(NOT_ASKED).inner_html


def _body(box: Element) -> Element:
    """A copy of what is in a box, under its title."""
    body = parse(box.inner_html)
    body.select(of_kind("title"))[0].extract()
    return body


class Question:
    def __init__(self, task: Element, context: str, page: Element, exam: Exam) -> None:
        self._page, self._edition = page, exam.edition
        kind, text = task.attr("lx-answer"), context + _asked(task)
        if unit := task.attr("lx-unit"):
            hint = exam.edition.locale.gettext("Type only the number. Unit: {unit}", unit=unit)
            text += f"<p>{escape(hint)}</p>"
        self.xml = xml.Element("question", type=TYPES[kind])
        self._field(self.xml, "questiontext", text)
        self._set(defaultgrade=f"{points_of(task):g}")
        if kind is None:
            solution = "".join(_body(box).inner_html for box in task.select(of_kind("solution")))
            self._field(self.xml, "generalfeedback", solution)
            self._field(self.xml, "graderinfo", solution)
            self._set(responseformat="editor", responserequired="1", attachments="0")
            return
        choices = elements(task.select(of_kind("choices"))[-1])
        if kind == "choice":
            shuffles = "false" if task.has_class("ordered") else "true"
            self._set(single="true", shuffleanswers=shuffles, answernumbering="ABCD")
            for choice in choices:
                self._feedback(self._field(self.xml, "answer", elements(choice)[0].html), choice)
        else:
            # Moodle takes the first answer that matches.
            for choice in sorted(choices, key=lambda c: (not has(c, "right"), has(c, "other"))):
                self._numbers(choice, task.select("[lx-right]")[-1])
            self._set(showunits=UNIT_NONE, unitgradingtype="0")

    def _numbers(self, choice: Element, right: Element) -> None:
        def fact(name: str, of: Element = choice) -> Decimal:
            return Decimal(of.attr(f"data-{name}") or 1)

        scale = fact("scale") / fact("scale", right)  # a slip may be given in thousands, say
        # The unrounded value is for a half, which may be rounded either way.
        values = [f"{(fact(name) * scale).normalize():f}" for name in ("value", "exact")]
        is_half = abs(fact("exact") - fact("value")) > fact("tolerance") * Decimal("0.999999")
        for value in ["*"] if has(choice, "other") else values[: 1 + is_half]:
            self.xml.append(answer := _text("answer", value))
            tolerance = fact("tolerance") * scale * (value != "*")
            xml.SubElement(answer, "tolerance").text = f"{tolerance.normalize():f}"
            self._feedback(answer, choice)

    def _feedback(self, answer: xml.Element, choice: Element) -> None:
        answer.set("fraction", "100" if has(choice, "right") else "0")
        self._field(answer, "feedback", elements(choice)[1].inner_html)

    def _field(self, parent: xml.Element, tag: str, html: str) -> xml.Element:
        text, files = field_html(html, self._page, self._edition.read)
        parent.append(field := _text(tag, text))
        field.set("format", "html")
        for name, content in files.items():
            file = xml.SubElement(field, "file", name=name, path="/", encoding="base64")
            file.text = b64encode(content).decode()
        return field

    def _set(self, **settings: str) -> None:
        for tag, value in settings.items():
            xml.SubElement(self.xml, tag).text = value


def _text(tag: str, text: str) -> xml.Element:
    element = xml.Element(tag)
    xml.SubElement(element, "text").text = text
    return element
