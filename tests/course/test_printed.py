"""Every page of the course against its PDFs."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import pytest
from turbohtml import Element, parse

from tests.paper.reading import (
    beyond_margins,
    formula_symbols,
    longest_blank,
    opened,
    squeezed,
    structure,
    symbols,
    text_of,
)

NOT_ON_PAPER = """details.lx-code, .lx-controls, .lx-downloads, .lx-versions, .lx-entry, .no-print,
    .headerlink, .footnote-ref, .footnote-backref, .md-content__button, style, script"""
ANSWERS = ".solution, .lx-why, ul.lx-choices"
NUMBER = re.compile(r"-?\d+(?:[.,]\d+)*")


@dataclass
class Page:
    name: str
    whole: Element  # with its solutions
    student: Element
    files: dict[str, Path]  # by the label of their link

    @property
    def answers(self):
        return [part for part in self.whole.select(ANSWERS) if not part.parent.closest(ANSWERS)]


def content(file, without):
    article = parse(file.read_text(encoding="utf-8")).select_one("article")
    article.remove(without)
    return article


@pytest.fixture(scope="module")
def pages(built_course):
    found = []
    for file in sorted(built_course.rglob("index.html")):
        links = parse(file.read_text(encoding="utf-8")).select(".lx-downloads a")
        files = {link.text: file.parent / unquote(link.attr("href")) for link in links}
        if "Handout" in files:
            whole, student = (
                content(file, NOT_ON_PAPER),
                content(file, f"{NOT_ON_PAPER}, {ANSWERS}"),
            )
            found.append(Page(file.relative_to(built_course).as_posix(), whole, student, files))
    assert len(found) > 20
    return found


@pytest.fixture(scope="module")
def printings(pages, built_course):
    """Each PDF, with the parts of pages that it must hold."""
    handouts = [(page.files["Handout"], [page.student]) for page in pages]
    keys = [(page.files["Answer key"], page.answers) for page in pages if page.answers]
    chapters = [page.whole for page in pages if re.match(r"\d\d-", page.name)]
    return [*handouts, *keys, (built_course / "book.pdf", chapters)]


def signed(text):
    return text.replace("−", "-")


def test_every_number_of_a_page_is_in_its_pdfs(printings):
    for pdf, parts in printings:
        printed = signed(squeezed(text_of(pdf)))
        texts = (signed(text) for part in parts for text in part.strings)
        numbers = Counter(number for text in texts for number in NUMBER.findall(text))
        missing = [number for number, times in numbers.items() if printed.count(number) < times]
        assert missing == [], pdf.name


def test_every_symbol_of_every_formula_is_in_its_pdfs(printings):
    checked = 0
    for pdf, parts in printings:
        wanted = symbols("".join(math.text for part in parts for math in part.select("math")))
        assert wanted - formula_symbols(pdf) == {}, pdf.name
        checked += wanted.total()
    assert checked > 1000


def test_student_copies_hold_no_trace_of_solutions(pages):
    looked_for = in_keys = 0
    for page in pages:
        if not page.answers:
            continue
        public = squeezed(page.student.text)
        texts = {squeezed(text) for answer in page.answers for text in answer.strings}
        secrets = [text for text in texts if len(text) > 20 and text not in public]
        handout = page.files["Handout"]
        printed = squeezed(text_of(handout) + structure(handout))
        assert [secret for secret in secrets if secret in printed] == [], page.name
        key = squeezed(text_of(page.files["Answer key"]))
        looked_for += len(secrets)
        in_keys += sum(secret in key for secret in secrets)
    # The search does find such passages where they are. A page break hides a few from it.
    assert in_keys > 0.9 * looked_for


def test_nothing_runs_off_a_page(printings):
    for pdf, _ in printings:
        assert beyond_margins(pdf) == [], pdf.name


def test_the_book_wastes_little_paper_and_its_index_leads_to_the_terms(built_course):
    book = opened(built_course / "book.pdf")
    assert sum(longest_blank(page) > 0.25 for page in book) < len(book) / 20
    index = "".join(page.get_text() for page in list(book)[-2:])
    numbers = re.search(r"Outlier, ([\d, ]+)", index)[1].split(",")
    assert all("outlier" in book[int(number) - 1].get_text().lower() for number in numbers)
