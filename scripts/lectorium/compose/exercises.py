"""Turns the `exercise` and `quiz` admonitions into numbered exercises and working questions."""

import re
from collections.abc import Callable
from html import escape, unescape
from xml.etree.ElementTree import Element, SubElement

from markdown.treeprocessors import Treeprocessor

from lectorium.compose.answers import AnswerError, Piece, numeric_answer
from lectorium.core.page import TOKEN, Value
from lectorium.core.problems import Problem
from lectorium.core.program import Results

MARK = re.compile(r"\[([ x])\] ")


class Exercises(Treeprocessor):
    def __init__(self) -> None:
        self.numeric_answers: list[list[str]] = []  # each question's answers, the right one first

    def run(self, root: Element) -> None:
        boxes = [(box, box.get("class", "").split()) for box in root.iter("div")]
        for kind, word in (("exercise", "Exercise"), ("quiz", "Question")):
            of_kind = [box for box, classes in boxes if classes[:2] == ["admonition", kind]]
            for number, box in enumerate(of_kind, 1):
                _name(box, kind, f"{word} {number}")
                if kind == "quiz":
                    self._question(box)

    def _question(self, box: Element) -> None:
        listing = box[-1]
        answers = [_answer(item) for item in listing if listing.tag == "ul"]
        if not answers or not all(answers):
            return  # the reader has reported it
        complete = [answer for answer in answers if answer]
        is_numeric = complete[0][1].startswith("=")
        name = box.attrib["id"]
        box.set("data-kind", "number" if is_numeric else "choice")
        box.remove(listing)
        if is_numeric:
            texts = [text for _, text, _ in sorted(complete, key=lambda answer: not answer[0])]
            self.numeric_answers.append([text.lstrip("= ") for text in texts])
            box.append(_entry(name, unit=texts[0].lstrip("= ")[:1]))
        choices = SubElement(box, "ul" if is_numeric else "ol", {"class": "lx-choices"})
        for is_right, text, why in complete:
            item = SubElement(
                choices, "li", {"class": "lx-choice", "data-right": str(is_right).lower()}
            )
            holder = item
            if is_numeric:
                text = text.lstrip("= ")
                if text == "other":
                    item.set("data-other", "true")
                    text = "Any other number"
                else:
                    item.set("data-answer", text[:1])
            else:
                holder = SubElement(item, "label")
                SubElement(holder, "input", type="radio", name=name, autocomplete="off")
            SubElement(holder, "span", {"class": "lx-answer"}).text = text
            SubElement(item, "div", {"class": "lx-why"}).extend(why)
        SubElement(box, "div", {"class": "lx-feedback", "role": "status"})


def _name(box: Element, kind: str, name: str) -> None:
    if not len(box) or box[0].get("class") != "admonition-title":
        box.insert(0, Element("p", {"class": "admonition-title"}))
    title = box[0].text or ""
    box[0].text = name if title.lower() in (kind, "") else f"{name}. {title}"
    box.set("id", name.lower().replace(" ", "-"))


def _answer(item: Element) -> tuple[bool, str, list[Element]] | None:
    """Whether it is right, its text, and the blocks of its explanation."""
    text = (item.text or "").strip() or item.findtext("p") or ""
    mark = MARK.match(text)
    why = [block for quote in item.findall("blockquote") for block in quote]
    return (mark[1] == "x", text[mark.end() :], why) if mark else None


def _entry(name: str, unit: str) -> Element:
    entry = Element("p", {"class": "lx-entry"})
    SubElement(entry, "label", {"for": f"{name}-answer"}).text = "Your answer"
    SubElement(entry, "input", id=f"{name}-answer", type="text", autocomplete="off")
    SubElement(entry, "span", {"class": "lx-unit"}).text = unit
    SubElement(entry, "button", type="button").text = "Check"
    return entry


def with_meanings(
    skeleton: str, results: Results, questions: list[list[str]], plain: Callable[[str], str]
) -> tuple[str, list[Problem]]:
    """Gives numeric answers their data attributes, and each question's field its unit."""
    page, problems = results.page, []

    def piece(text: str) -> Piece | None:
        if TOKEN.fullmatch(text) and isinstance(page.part(text), Value):
            return results.value_of(text)
        return unescape(plain(text))

    for texts in questions:
        right = None
        for text in texts:
            pieces = [piece(part) for part in re.split(f"({TOKEN.pattern})", text)]
            if None in pieces or not (token := TOKEN.match(text)):
                continue
            line = page.part(token[0]).line
            try:
                answer = numeric_answer([part for part in pieces if part], right)
            except AnswerError as error:
                problems.append(Problem(page.path, line, str(error), error.advice))
                continue
            if right and answer.equals(right):
                cause = f"this wrong answer, {unescape(plain(text))}, equals the right one"
                problems.append(Problem(page.path, line, cause, "Change the data, or drop it."))
            right = answer if text == texts[0] else right
            data = " ".join(f'{k}="{escape(v)}"' for k, v in answer.attributes().items())
            skeleton = skeleton.replace(f'data-answer="{token[0]}"', data)
            skeleton = skeleton.replace(f'unit">{token[0]}', f'unit">{escape(answer.label)}')
    return skeleton, problems
