"""Glossary entries and quiz answers link to the sections that teach them."""

import re

import pytest

from tests.courses import ROOT

DOCS = ROOT / "docs"
QUIZZES = sorted(DOCS.glob("*/quiz.md"))


def test_every_glossary_entry_links_to_a_section():
    entries = (DOCS / "glossary.md").read_text(encoding="utf-8").split("\n### ")[1:]
    assert len(entries) > 100
    for entry in entries:
        links = re.findall(r"\]\((.*?)\)", entry)
        assert links and all("#" in link for link in links), entry


@pytest.mark.parametrize("quiz", QUIZZES, ids=lambda path: path.parent.name)
def test_every_right_answer_links_to_a_section_of_the_lecture(quiz):
    answers = re.findall(r"- \[x\].*\n((?: {8}.*\n)+)", quiz.read_text(encoding="utf-8"))
    assert len(answers) >= 8
    assert [answer for answer in answers if "index.md#" not in answer] == []
