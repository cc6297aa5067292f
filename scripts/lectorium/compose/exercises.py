"""Decodes each question's list of answers."""

import re
from collections.abc import Callable, Iterator

from turbohtml import Element, Node, Text

from lectorium.compose.answers import AnswerError, NumericAnswer, Piece, numeric_answer
from lectorium.core.nodes import elements, label, mark, of_kind
from lectorium.core.numbers import scalar_text
from lectorium.core.page import TOKEN, Page
from lectorium.core.problems import Problem

MARK = re.compile(r"\s*\[([ x])\] ")
IS_COINCIDENCE = "Change the data, or drop it."  # an exam passes over a draw with this advice
PieceOf = Callable[[str], Piece | None]  # a token's value or text; None if it was not computed


def decode_questions(root: Element, page: Page, piece_of: PieceOf) -> Iterator[Problem]:
    for question in root.select(of_kind("question")):
        listing = question.select_one(":scope > ul:last-child")
        choices = [_choice(item) for item in elements(listing)] if listing else []
        if not (listing and choices and all(choices)):
            continue  # the reader has reported it
        decoded = mark(Element("ol", None, filter(None, choices)), "choices")
        listing.replace_with(decoded)
        is_numeric = decoded.text.startswith("=")
        question.attrs["lx-answer"] = "number" if is_numeric else "choice"
        if is_numeric:
            decoded.tag = "ul"
            yield from _decode_numbers(question, decoded, page, piece_of)


def _choice(item: Element) -> Element | None:
    why = [block for quote in item.select(":scope > blockquote") for block in elements(quote)]
    line = item.select_one(":scope > p") or item
    # The tasklist extension makes a box of the mark.
    box = line.select_one("input[type=checkbox]")
    words: list[Node] = list(line.remove("blockquote, .task-list-control, input").children)
    first = words[0] if words and isinstance(words[0], Text) else Text("")
    if not (found := MARK.match(first.data)) and box is None:
        return None
    first.data = first.data[found.end() :] if found else first.data.lstrip()
    answer = mark(Element("span", None, words), "answer")
    explanation = mark(Element("div", None, why), "explanation")
    is_right = found[1] == "x" if found else bool(box and box.checked)
    return mark(Element("li", None, [answer, explanation]), "choice", right=is_right)


def _decode_numbers(
    question: Element, choices: Element, page: Page, piece_of: PieceOf
) -> Iterator[Problem]:
    right: NumericAnswer | None = None
    for choice in sorted(elements(choices), key=lambda choice: not choice.matches("[lx-right]")):
        answer = elements(choice)[0]
        if isinstance(first := next(iter(answer), None), Text):
            first.data = first.data.lstrip("= ")
        if answer.text.strip() == "other":
            mark(choice, "choice", other=True)
            answer.set_inner_html(label("Any other number"))
            continue
        texts = re.split(f"({TOKEN.pattern})", answer.text)
        pieces = [piece_of(text) if index % 2 else text for index, text in enumerate(texts)]
        if None in pieces or len(texts) < 2 or texts[0]:
            continue  # reported when it was read or run
        line = page.part(texts[1]).line
        try:
            meaning = numeric_answer([piece for piece in pieces if piece], right)
        except AnswerError as error:
            yield Problem(page.path, line, str(error), error.advice)
            continue
        choice.attrs.update(meaning.attributes())
        if choice.matches("[lx-right]"):
            right, question.attrs["lx-unit"] = meaning, meaning.label
        elif right and meaning.equals(right):
            shown = "".join(p if isinstance(p, str) else scalar_text(p) for p in pieces if p)
            cause = f"this wrong answer, {shown.strip()}, equals the right one"
            yield Problem(page.path, line, cause, IS_COINCIDENCE)
