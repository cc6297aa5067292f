"""Exercises and quiz questions.

A solution is marked up as a function, which the template calls only where solutions belong. So a
student's copy cannot hold a trace of one, not even among its tags or its fonts' glyphs.
"""

from turbohtml import Element

from lectorium.formats.pdf.markup import Code, Value, call, content, verbatim
from lectorium.formats.pdf.prose import ANSWERS, is_short, lines_of, split_title, titled_box
from lectorium.formats.pdf.translation import Translation, elements

ANSWER_LINES = {"short": 3, "long": 10}  # two long exercises fit on a page
USUAL_ANSWER_LINES = 6
WHOLE_IN_KEY_LINES = 20


def admonition(page: Translation, element: Element) -> str:
    if not element.matches(".exercise, .quiz"):
        return titled_box(page, element)
    chapter = page.chapter
    name, first = page.new_label(), len(chapter.solutions)
    with page.apart():
        title, body = split_title(page, element)
    # Its solutions have just been gathered, and go to the back of the book under its title.
    solutions, chapter.solutions[first:] = "".join(chapter.solutions[first:]), []
    sizes = [lines for size, lines in ANSWER_LINES.items() if element.has_class(size)]
    room = 0 if element.has_class("quiz") else max(sizes, default=USUAL_ANSWER_LINES)
    in_key = sum(map(lines_of, [element, *element.select(ANSWERS)]))
    whole: Value = [is_short(element), in_key <= WHOLE_IN_KEY_LINES]
    markup = call("exercise", name, title, content(body), room, bool(solutions), whole)
    if solutions:
        page.solved.append((element, markup))
        chapter.solutions.append(call("worked", name, _plain_title(element), content(solutions)))
    return markup


def answer_key(page: Translation) -> str:
    """The whole of a page that is mostly exercises, because its other text sets them up.

    Of a lecture, only the exercises, with the figures, tables and equations that they refer to.
    """
    marks = call("marks", [content(mark) for mark in page.marks])
    if 2 * sum(_printed_length(exercise) for exercise, _ in page.solved) > _printed_length(
        page.root
    ):
        return marks + page.chapter.body
    parts = [part for exercise, _ in page.solved for part in exercise.select("[id], a.lx-ref")]
    wanted = {part.attr("href") for part in parts} - {f"#{part.attr('id')}" for part in parts}
    exhibits = "".join(markup for name, markup in page.exhibits.items() if name in wanted)
    heading = call("subheading", 1, "From the handout") if exhibits else ""
    return marks + "".join(markup for _, markup in page.solved) + heading + exhibits


def _printed_length(element: Element) -> int:
    unprinted = element.select("details.lx-code, svg")
    return len(element.text) - sum(len(part.text) for part in unprinted)


def solution(page: Translation, element: Element) -> str:
    if not element.closest(".admonition.exercise"):
        return titled_box(page, element)
    with page.apart():
        title, body = split_title(page, element)
    return _withheld(page, title, body)


def entry(page: Translation, element: Element) -> str:
    """The blank for a number."""
    unit = element.select_one(".lx-unit")
    return call("blank", content(page.inside(unit) if unit else ""))


def choices(page: Translation, element: Element) -> str:
    """A question's options to choose from, if it has any, and then its key."""
    lettered = element.tag == "ol"
    options: list[Value] = []
    verdicts: list[tuple[bool, Value]] = []
    for position, choice in enumerate(elements(element)):
        letter = chr(ord("A") + position % 26) if lettered else None
        right = choice.attr("data-right") == "true"
        if lettered:
            with page.apart():
                options.append([letter, content(_part(page, choice, ".lx-answer"))])
        with page.apart():
            answer = _part(page, choice, ".lx-answer")
            why = _part(page, choice, ".lx-why")
        if choice.attr("data-other") == "true":
            answer = verbatim("Any other answer")
        verdicts.append((right, [letter, right, content(answer), content(why)]))
        if right and (question := element.closest(".quiz")):
            mark = letter or content(_part(page, choice, ".lx-answer"))
            page.marks.append(call("mark", _plain_title(question).split()[-1], mark))
    key = call("verdicts", [verdict for _, verdict in sorted(verdicts, key=lambda v: not v[0])])
    return (call("options", options) if lettered else "") + _withheld(page, None, key)


def _part(page: Translation, choice: Element, selector: str) -> str:
    part = choice.select_one(selector)
    return page.inside(part) if part else ""


def _plain_title(exercise: Element) -> str:
    """ "Exercise 2", without the words that follow, which may hold links and formulas."""
    title = exercise.select_one(".admonition-title")
    return title.text.partition(". ")[0].strip() if title else "Exercise"


def _withheld(page: Translation, title: Value, body: str) -> str:
    page.chapter.solutions.append(f"\n\n{body}\n\n")
    return call("solution", title, Code(f"()=>[{body}]"))
