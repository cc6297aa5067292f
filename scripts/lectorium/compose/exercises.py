"""Turns the `exercise` and `quiz` admonitions into numbered exercises and working questions."""

import re
from xml.etree.ElementTree import Element, SubElement

from markdown.treeprocessors import Treeprocessor

from lectorium.core.page import TOKEN
from lectorium.core.problems import Problem
from lectorium.core.program import Results

MARK = re.compile(r"\[([ x])\] ")


class Exercises(Treeprocessor):
    def __init__(self) -> None:
        self.numeric_answers: list[list[str]] = []  # each question's tokens, the right one first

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
            tokens = [found[0] for text in texts if (found := TOKEN.search(text))]
            self.numeric_answers.append(tokens)
            box.append(_entry(name, unit=TOKEN.split(texts[0], maxsplit=1)[-1].strip()))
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


def check_numeric_answers(results: Results, questions: list[list[str]]) -> list[Problem]:
    problems = []
    for tokens in questions:
        right = None
        for token in tokens:
            if (text := results.text_of(token)) is None:
                continue
            line = results.page.part(token).line
            if not re.fullmatch(r"[-+]?\d[\d,]*(?:\.\d+)?%?", text):
                advice = "Give it a format such as .2f, and put its unit after the value."
                problems.append(
                    Problem(results.page.path, line, f"{text} is not a plain number", advice)
                )
                continue
            number = float(text.replace(",", "").rstrip("%"))
            if number == right:
                cause = f"this wrong answer, {text}, equals the right one"
                problems.append(
                    Problem(results.page.path, line, cause, "Change the data, or drop it.")
                )
            right = number if token == tokens[0] else right
    return problems
