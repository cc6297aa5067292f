"""What the document tree knows of a page, seen through the files that are written from it."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lectorium.compose.maths import formula_html
from lectorium.core.document import Place
from lectorium.core.locale import Locale
from lectorium.core.nodes import label, localise, parse, text_attribute, value_facts
from lectorium.core.numbers import Marks, number
from lectorium.core.page import token_of
from tests.courses import Course, cell

FORMULAS = {
    "{{ n }}^2 = {{ n**2 }}": "(−3)2=9",
    "2{{ n }}": "2(−3)",
    r"x\,{{ n }}": "x(−3)",
    "{{ p }}{{ p }}": "4(4)",
    "{{ 1e-5 * p:.0e }}^2": "(4e−05)2",
    "{{ n }}!": "(−3)!",
    "{{ p }}^{{ n }}": "4−3",
    "({{ n }})^2": "(−3)2",
    "x = {{ n }}": "x=−3",
    "7 {{ n:+ }} x": "7−3x",
    r"a, \quad {{ n }}": "a,−3",
    r"\frac{ {{ p }} }{ {{ n }} }": "4−3",
    r"\sum_i {{ p }}": "∑i4",
}
LECTURE = (
    cell("n, p = -3, 4")
    + "".join(f"$${tex}$$\n\n" for tex in FORMULAS)
    + """Squared: {{ n }}², {{ n }}<sup>2</sup>, {{ p }}². A residual. [`KFold`](https://example.org/)

!!! exercise
    Askedword.

    ??? solution
        Solvedword.

!!! quiz
    Which?

    - [x] Rightword
        > Becauseword.
    - [ ] No
        > Whynotword.
"""
)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course")).options(glossary="terms.md")
    course.page(LECTURE).page("# Terms\n\n### Residual {#res}\n\nA *miss*.\n", "terms.md")
    course.build_ok("--html-only")
    return course


def test_a_value_is_bracketed_where_it_would_be_misread(site):
    page = parse(site.html())
    assert [formula.text for formula in page.select("math")] == list(FORMULAS.values())
    assert page.select_one("math").attr("data-tex").startswith("{({-3})}^2")
    assert "Squared: (−3)², (−3)2, 4²." in page.text


def test_a_term_with_an_id_of_its_own_is_linked_and_code_can_be_a_links_text(site):
    page = parse(site.html())
    term = page.select_one(".lx-term")
    assert (term.attr("href"), term.attr("title")) == ("terms/#res", "A miss.")
    assert page.select_one('a[href="https://example.org/"]').text == "KFold"


def test_solutions_and_answers_are_not_searched(site):
    index = site.searched().lower()
    assert "askedword" in index
    assert not [word for word in ("solved", "right", "because", "whynot") if f"{word}word" in index]


def test_addresses_are_checked_however_they_are_quoted(course):
    course.page("Text.\n\n<a href=nowhere.html>a</a>\n\nMore\n<IMG\nSRC = 'lost.png' alt=x>")
    said = course.problems("--html-only")
    assert "index.md:3: broken link: nowhere.html does not exist" in said
    assert "index.md:7: broken link: lost.png does not exist" in said


def test_a_locale_reaches_values_labels_attributes_and_formulas():
    share = number(-1234.5, ",.1f")
    value = f"<span{value_facts(share)}></span>"
    html = (
        f"<p>{label('Figure {number}', number='3')} {value}</p><img{text_attribute('alt', value)}>"
    )
    html += formula_html(f"x = {token_of(0)}", False, lambda token: share)
    polish = Locale("pl", Marks(",", " "), {"Figure {number}": "Rysunek {number}"})
    page = localise(parse(html), polish)
    assert page.text == "Rysunek 3 -1 234,5x=−1 234,5"
    assert page.select_one("img").attr("alt") == "-1 234,5"
    assert page.select_one("math").attr("data-tex") == "x = {-1 234{,}5}"
    assert json.loads(page.select_one("mn").attr("lx-value")) == share


names = st.lists(st.sampled_from(["a", "b c", "ґ", "50%", "x.y"]), max_size=3).map("/".join)


@given(names, names, st.sampled_from(["index.html", "p.html"]))
def test_an_address_leads_to_the_file_that_it_was_made_for(here, there, name):
    place, file = Place(f"{here}/{name}".lstrip("/"), ""), f"{there}/f.png".lstrip("/")
    assert place.target_of(place.address_of(file)) == file


def test_reading_time_counts_the_core_and_the_optional_sections_apart(course):
    core, more = "word " * 1500, "word " * 750
    course.page(
        f"---\nreading_time: true\n---\n# T\n\n{core}\n\n## More {{ .optional }}\n\n{more}\n\n"
        f"### Still\n\n{more}\n\n## Summary\n\n{more}\n\n??? note\n    {core}"
    ).build_ok("--html-only")
    assert "About 15 min to read, and 10 min more for the optional sections." in course.text()
    assert "More¶ This section is optional." in " ".join(
        parse(course.html()).text.replace("¶", "¶ ").split()
    )
