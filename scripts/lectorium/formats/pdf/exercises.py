"""Exercises and quiz questions.

A solution is marked up as a function, which the template calls only where solutions belong. So a
student's copy cannot hold a trace of one, not even among its tags or its fonts' glyphs.
"""

from turbohtml import Element

from lectorium.core.exam import TASK
from lectorium.core.nodes import Kind, elements, has, of_kind
from lectorium.formats.pdf.converter import Converter
from lectorium.formats.pdf.markup import Expression, Value, call, content, verbatim
from lectorium.formats.pdf.prose import ANSWERS, is_short, lines_of, split_title

ANSWER_LINES = {"short": 3, "long": 10}  # two long exercises fit on a page
USUAL_ANSWER_LINES = 6
WHOLE_IN_KEY_LINES = 20


def exercise(page: Converter, element: Element) -> str:
    """An exercise or a quiz's question."""
    result = page.result
    name, first = page.new_label(), len(result.solutions)
    with page.apart():
        title, body = split_title(page, element)
    # Its solutions have just been gathered, and go to the back of the book under its title.
    solutions, result.solutions[first:] = "".join(result.solutions[first:]), []
    sizes = [lines for size, lines in ANSWER_LINES.items() if element.has_class(size)]
    room = 0 if element.matches(of_kind("question")) else max(sizes, default=USUAL_ANSWER_LINES)
    in_key = sum(map(lines_of, [element, *element.select(ANSWERS)]))
    whole: Value = [is_short(element), in_key <= WHOLE_IN_KEY_LINES]
    markup = call("exercise", name, title, content(body), room, bool(solutions), whole)
    if solutions:
        page.solved.append((element, markup))
        result.solutions.append(call("worked", name, element.attr("lx-name"), content(solutions)))
    return markup


def is_worksheet(page: Converter) -> bool:
    tasks = page.root.select(f"{TASK}:not({TASK} *)")
    return 2 * sum(map(_printed_length, tasks)) > _printed_length(page.root)


def answer_key(page: Converter) -> str:
    """The whole of a page that is mostly exercises, because its other text sets them up.

    Of a lecture, only the exercises, with the figures, tables and equations that they refer to.
    """
    marks = call("marks", [content(mark) for mark in page.marks])
    if page.result.is_worksheet:
        return marks + page.result.body
    parts = [
        part
        for exercise, _ in page.solved
        for part in exercise.select(f"[id], {of_kind('reference')}")
    ]
    wanted = {part.attr("href") for part in parts} - {f"#{part.attr('id')}" for part in parts}
    exhibits = "".join(markup for name, markup in page.exhibits.items() if name in wanted)
    heading = (
        call("subheading", 1, page.edition.locale.gettext("From the handout")) if exhibits else ""
    )
    return marks + "".join(markup for _, markup in page.solved) + heading + exhibits


def _printed_length(element: Element) -> int:
    unprinted = element.select("svg")
    return len(element.text) - sum(len(part.text) for part in unprinted)


def solution(page: Converter, element: Element) -> str:
    with page.apart():
        title, body = split_title(page, element)
    return _withheld(page, title, body)


def choices(page: Converter, element: Element) -> str:
    """A question's options to choose from or its blank for a number, and then its key."""
    question = element.closest(of_kind("question"))
    assert question
    lettered = question.attr("lx-answer") == "choice"
    options: list[Value] = []
    verdicts: list[tuple[bool, Value]] = []
    for position, choice in enumerate(elements(element)):
        letter = chr(ord("A") + position % 26) if lettered else None
        right = has(choice, "right")
        if lettered:
            with page.apart():
                options.append([letter, content(_part(page, choice, "answer"))])
        with page.apart():
            answer = _part(page, choice, "answer")
            why = _part(page, choice, "explanation")
        if has(choice, "other"):
            answer = verbatim(page.edition.locale.gettext("Any other answer"))
        verdicts.append((right, [letter, right, content(answer), content(why)]))
        if right:
            mark = letter or content(_part(page, choice, "answer"))
            page.marks.append(call("mark", question.attr("lx-number"), mark))
    key = call("verdicts", [verdict for _, verdict in sorted(verdicts, key=lambda v: not v[0])])
    blank = call("blank", content(verbatim(question.attr("lx-unit") or "")))
    return (call("options", options) if lettered else blank) + _withheld(page, None, key)


def _part(page: Converter, choice: Element, kind: Kind) -> str:
    part = choice.select_one(of_kind(kind))
    return page.inside(part) if part else ""


def _withheld(page: Converter, title: Value, body: str) -> str:
    page.result.solutions.append(f"\n\n{body}\n\n")
    return call("solution", title, Expression(f"()=>[{body}]"))
