"""Checks the answers of a quiz question, and spaces them as Python-Markdown needs."""

import re
from dataclasses import dataclass, field

from lectorium.core.page import Line, Page

ANSWER = re.compile(r"[-*+] +\[(?P<mark>[ xX]?)\] +(?P<text>.+)")
NUMBER = re.compile(r"= *(?:\{\{ |other$)")


@dataclass
class Answer:
    is_right: bool
    text: list[Line]
    why: list[Line] = field(default_factory=list)


def tidy_quiz(page: Page, header: Line, body: list[Line], indent: int) -> list[Line]:
    """The question's lines, with each answer and its explanation as one loose list item."""
    prompt: list[Line] = []
    answers: list[Answer] = []
    follows_a_gap = False
    for line in body:
        text = line.text.strip()
        if answer := ANSWER.fullmatch(line.text[indent:]):
            answers.append(
                Answer(answer["mark"] in ("x", "X"), [Line(line.number, answer["text"])])
            )
        elif not answers:
            prompt.append(line)
        elif text.startswith(">"):
            answers[-1].why.append(Line(line.number, text[1:].removeprefix(" ")))
        elif text and follows_a_gap:
            advice = "Put it before the answers, or start it with `>` if it explains one."
            page.report(line.number, "this text comes after a question's answers", advice)
        elif text and answers[-1].why:
            answers[-1].why.append(Line(line.number, text))
        elif text:
            answers[-1].text.append(Line(line.number, text))
        follows_a_gap = not text
    _check(page, header, answers)

    margin, gap = " " * indent, Line(header.number, "")
    tidy = [*prompt, gap]
    for choice in answers:
        first, *more = choice.text
        tidy.append(
            Line(first.number, f"{margin}- [{'x' if choice.is_right else ' '}] {first.text}")
        )
        tidy += [Line(number, f"{margin}    {text}") for number, text in more]
        tidy += [gap, *(Line(n, f"{margin}    > {text}".rstrip()) for n, text in choice.why), gap]
    return tidy


def _check(page: Page, header: Line, answers: list[Answer]) -> None:
    if len(answers) < 2 or sum(answer.is_right for answer in answers) != 1:
        advice = "List them as `- [ ] wrong` and `- [x] right`, indented by four spaces."
        page.report(header.number, "a question needs one right answer and a wrong one", advice)
        return
    is_numeric = any(answer.text[0].text.startswith("=") for answer in answers)
    others = [answer for answer in answers if re.fullmatch("= *other", answer.text[0].text)]
    for answer in answers:
        line, text = answer.text[0]
        if not answer.is_right and not any(line.text for line in answer.why):
            advice = "Say why it is wrong on the next line, after `>`."
            page.report(line, "this wrong answer has no explanation", advice)
        if is_numeric and not NUMBER.match(text):
            advice = "Write it as `= {{ value:.1f }}`, so that a cell computes it."
            page.report(line, "each answer of a numeric question must be a value", advice)
    if is_numeric and [answer.is_right for answer in others] != [False]:
        advice = "Add `- [ ] = other`, with an explanation for any other number."
        page.report(header.number, "a numeric question needs one answer `= other`", advice)
