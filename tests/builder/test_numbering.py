"""Numbered things, and links that name them on any page, on the web and on paper."""

import json

import pytest

from lectorium.compose.numbering import topic_prefix
from lectorium.core.nodes import parse
from tests.courses import Course
from tests.paper.reading import text_of

DOT = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
LECTURE = """# Lecture

![A dot](dot.svg "The first"){#dot}

| a |
|---|
| b |

Table: Some *letters* $x$ {#letters}

```python run id="frame" caption="Like [](homework.md#hard)"
import pandas as pd
pd.DataFrame({"x": [1]})
```

![Another dot](dot.svg)

Figure: The second {#second}

!!! theorem "Bayes {#bayes}"
    $$ a = b \\label{same} $$

??? proof
    By [](#same).

!!! definition
    Words.

!!! theorem "{#next}"
    See [](#bayes), [](#dot) and [](homework.md#exercise-1).
"""
HOMEWORK = """# Homework

!!! exercise
    Read [](index.md#dot), [](index.md#second), [](index.md#letters), [](index.md#frame).

!!! exercise long "Hard {#hard}"
    Use [](index.md#same) and [](index.md#next).
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course")).options(numbering="topic")
    course.page(LECTURE, "04-a/index.md").page(HOMEWORK, "04-a/homework.md")
    course.page("---\nnumber_prefix: A\n---\n!!! lemma\n    So.").write("docs/04-a/dot.svg", DOT)
    course.build_ok()
    return course


def test_everything_is_numbered_by_topic_alike_on_the_web_and_on_paper(site):
    book = text_of(site.site / "book.pdf")
    for file, texts in {
        "index.html": ["Lemma A.1"],
        "04-a/index.html": [
            "Figure 4.1. The first",
            "Table 4.1. Some letters",
            "Table 4.2. Like Exercise 4H.2",
            "Figure 4.2. The second",
            "Theorem 4.1. Bayes",
            "By Equation 4.1.",
            "Definition 4.1 Words.",
            "See Theorem 4.1, Figure 4.1 and Exercise 4H.1",
        ],
        "04-a/homework/index.html": ["Exercise 4H.2. Hard", "Use Equation 4.1"],
    }.items():
        assert [text for text in texts if text not in site.text(file) or text not in book] == []
    assert "Read Figure 4.1, Figure 4.2, Table 4.1, Table 4.2." in site.text(
        "04-a/homework/index.html"
    )
    homework = parse(site.html("04-a/homework/index.html"))
    assert homework.select("#exercise-2 > #hard")
    assert "Like Exercise 4H.2" in json.dumps(
        json.loads((site.site / "04-a/04-a.ipynb").read_text())
    )
    assert not [file for file in site.site.rglob("*.*") if b"lxref" in file.read_bytes()]


def test_a_reference_follows_a_change_on_the_other_page(course):
    course.page("[](b.md#x)").page('!!! lemma "{#x}"\n    A.', "b.md").build_ok("--html-only")
    assert "Lemma 1" in course.text()
    course.page('!!! lemma\n    B.\n\n!!! lemma "{#x}"\n    A.', "b.md").build_ok("--html-only")
    assert "Lemma 2" in course.text()
    course.page("## X", "b.md")
    assert "index.md:1: that page has nothing numbered with the id `x`" in course.problems()


def test_no_two_pages_of_a_topic_share_a_prefix():
    names = [f"04-a/{name}" for name in ("index.md", "hints.md", "homework.md", "quiz.py")]
    names += ["about.md", "part/7_b.md"]
    assert [topic_prefix(name, names) for name in names] == ["4", "4HI", "4HO", "4Q", "", "7"]
