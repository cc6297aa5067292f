"""Numbers that only look like results, and `typed_numbers: checked`."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lectorium.compose.agreement import disagreements
from lectorium.core.page import Formula
from lectorium.core.settings import Settings
from lectorium.importer.assumptions import assumptions_in
from lectorium.read.page import read_page
from tests.courses import cell

NOWHERE = Settings(root=Path(__file__).parent, docs=Path(__file__).parent)
CHECKED = "---\ntyped_numbers: checked\n---\n"


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        (r"$N(0,1)$, $[0,1]$, $(-1,1)$, $\{0,1\}$, $i=1,2,3$, N(0,1), [0,1] and (0,1)", ""),
        (
            r"$N(50,1)$, $(1,200)$, $p = 0,5$, $(0{,}5)$, (0,5), [0,7](a.md)",
            "50 1,200 0,5 0,5 0,5 0,7",
        ),
        (r"$10^{-3}$, $10^6$, 10^-3, 10⁻³, 10<sup>6</sup>", ""),
        (r"$2.5 \times 10^{-3}$, $110^2$, $10^\circ$", "2.5 110 10"),
        ("formula (5.7), formula~(5.2), Algorithm 12.1, as in (6.5) and (6.7), cell [15]", ""),
        ("рисунок 10, у таблиці 12, за формулою (5.7), rysunek 10, wzór (5.7), tab. 11", ""),
        ("The error is low (5.7), in (0.25), and the formula gives 5.7", "5.7 0.25 5.7"),
        ("In 1789, June 1793, 1776–1790, from 1789 to 1791, a 64-bit integer", ""),
        ("It is 1789, in 1650 rows, from 1500 to 1700", "1789 1650 1500 1700"),
    ],
)
def test_which_numbers_are_results(text, typed):
    page = read_page("a.md", (cell("1") + text).encode(), NOWHERE)
    assert [problem.cause.split()[2] for problem in page.problems] == typed.split()


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("Let $p_t $ and $ x$ be", ["p_t", "x"]),
        ("Let $H = $ high, $L = $ low", ["H =", "L ="]),
        ("only $5%$ of", [r"5\%"]),
        ("$$\na\n\n% old\n= b\n$$", ["a = b"]),
        ("5$ = 4$ here, or $ and $", []),
    ],
)
def test_formulas_as_jupyter_takes_them(text, formulas):
    page = read_page("a.md", text.encode(), NOWHERE)
    assert not page.problems
    assert [part.tex for part in page.parts if isinstance(part, Formula)] == formulas


def refused(text, printed=""):
    page = read_page("a.md", (CHECKED + text).encode(), NOWHERE)
    assert not page.problems
    problems = disagreements(page, lambda token: [{"kind": "text", "text": printed}])
    return [problem.cause.split()[2] for problem in problems]


@pytest.mark.parametrize(
    ("printed", "right", "wrong"),
    [
        ("0.7312", "0.73, .731, 73%, 73.1 percent, 0,73, $0{,}73$", "0.85, 0.730, 74%, -0.73, 73"),
        ("t=-2.091", "-2.09, −2.1, $a - 2.09$", "2.09"),
        ("(1250, 9)", "1,250, 1250, 1.25k, 1.3 thousand", "1,251, 1.4k"),
        ("134,214.5", r"1.342e+05, $1.3 \times 10^{5}$", r"1.3e4, $1.3 \times 10^{4}$, 134"),
        ("[10 20]", "10-20, 10–20", "15"),
        ("x12 v1.2.34", "", "12, 34"),
    ],
)
def test_a_number_must_agree_to_the_digits_typed(printed, right, wrong):
    assert refused(cell("x") + f"So {right}", printed) == []
    assert len(refused(cell("x") + f"So {wrong}", printed)) == len(wrong.split(", "))


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.floats(-1e6, 1e6), st.integers(1, 5), st.sampled_from(["", ","]))
def test_any_rounding_agrees_and_a_drift_does_not(value, places, group):
    text = cell("x") + f"It is {value:{group}.{places}f}."
    assert not refused(text, repr(value))
    assert refused(text, repr(value + 1.1 * 10**-places))


def test_only_the_cells_next_to_it_count():
    text = (
        f"First 11 12 13.\n\n{cell('11')}{cell('12  # 21')}Then 11 12 13 14.\n\nAlso 12 21 22.\n\n"
        f"{cell('f(13, `22`)'.replace('`', chr(34)))}Last 12 14.\n\n{cell('14', 'caption=14-13')}"
    )
    assert refused(text) == ["13", "14", "21", "22", "12", "13"]


def test_a_notebook_passes_until_its_results_drift(course):
    course.options(typed_numbers="checked").write("data.py", "r = 0.7312")
    course.write(
        "docs/index.py",
        "# %%\nimport pandas as pd\nfrom data import r\n"
        "pd.DataFrame({'r': [r] * 12})\n\n# %% [markdown]\n# In 12 rows it is 0.73.\n",
    )
    course.build_ok("--html-only")
    assert "In 12 rows it is 0.73." in course.text()
    said = course.write("data.py", "r = 0.85").problems("--html-only")
    assert "docs/index.py:7: the number 0.73 agrees with nothing" in said
    assert "The nearest number there is 0.85." in said


@pytest.mark.parametrize(
    ("code", "printed", "text", "wrong"),
    [
        ("x", "507 145", "So 507 + 145 = 652, not 507 + 145 = 653.", "653"),
        ("x", "508 145", "So 507 + 145 = 652.", "507"),
        ("x", "0.5216", r"At 52.2\%, $100-52.2=47.8%$ of 100 fail.", "100"),
        ("x", "-2.154566", "$e^{2.15}=8.62$, $e^{2.15}=8.58$, $e^{2.15}=8.60$", "8.60"),
        ("x", "-2.3", "$e^{2.15}=8.58$", "8.58"),
        ("f(2.5)", "", r"$z = 3 \times 2.5 + 4 \times 5 = 27.5$, so 27.5.", ""),
        ("x", "9 62", r"$\frac{9}{62} \approx 14.5\%$ (or 9/62 = 0.145), 9/62 = 0.15", ""),
        ("x", "0.8", "It is 3/4 = 0.75, and x = 0.7", "0.75 0.7"),
        ("x", "62", "62/0 = 11, $62^{999} = 12$, 62 + = 13, (62)(62 = 14", "12 11 13 14"),
        ("f(alpha=0.05)", "", "A 95% confidence interval; 95% are right.", "95%"),
        ("f(alpha=0.1)", "0.05", "A 95% prediction interval.", "95%"),
        ("np.ones(46)", "", r"Up to 46, up to $t=45$, $t = 0, \ldots, 45$; $k=45$", "45"),
        ("np.ones(47)", "46", "It lasts up to $t=45$.", "45"),
        ("x", "-46.087", "46 fewer riders; it falls by 46; 46 more riders", "46"),
        ("x", "(88, 8)", "88 patients", ""),
        ("x", "0.731", "A strong correlation of 0.85", "0.85"),
    ],
)
def test_numbers_that_follow_from_the_cells(code, printed, text, wrong):
    assert refused(cell(code) + text, printed) == wrong.split()


def refused_among(text, *shown):
    page = read_page("a.md", (CHECKED + text).encode(), NOWHERE)
    outputs = ([{"kind": "text", "text": printed}] for printed in shown)
    return [p.cause.split()[2] for p in disagreements(page, lambda token: next(outputs))]


def test_how_far_a_result_reaches():
    text = f"{cell('a')}Then.\n\n{cell('b')}So 24.47, 0.73, 1,200, 9.99.\n\n{cell('c')}Then.\n\n"
    text += cell("d")
    assert refused_among(text, "24.474 0.731 1200", "5", "", "9.99") == ["0.73", "1,200", "9.99"]
    assert refused_among(text, "24.474 0.731 1200", "", "", "9.99") == ["9.99"]
    assert refused_among(text, "24.48 0.85 1200", "", "", "") == ["24.47", "0.73", "9.99"]
    whole = text.replace("24.47, 0.73, 1,200, 9.99", "256 and 397")
    assert refused_among(whole, "255.7 397", "5", "", "") == ["256"]


def test_given_numbers_are_found_in_lists_and_before_an_escaped_percent_sign():
    text = "---\ngiven: ['0.2', '0.7', '12', '130%']\n---\n" + cell("1")
    page = read_page("a.md", (text + r"$(0.2,0.5,0.7)$, $(12,17)$, 130\%").encode(), NOWHERE)
    assert [problem.cause.split()[2] for problem in page.problems] == ["0.5", "17"]


def test_the_totals_of_a_table_of_counts_agree(course):
    code = "import pandas as pd\npd.DataFrame([[880, 58], [53, 9]])"
    course.write("docs/index.md", CHECKED + cell(code) + "Of 1,000, 62 and 67, but not 63.\n")
    said = course.problems("--html-only")
    assert said.count("agrees with nothing") == 1
    assert "the number 63 " in said


def test_a_framed_formula(course):
    course.write("docs/index.md", r"$$p = \fbox{$a \cdot b$} = \fbox{yes}$$").build_ok()
    assert "fbox" not in course.text()
    assert "$" not in course.text()


def test_import_takes_numbers_among_cells_that_show_none_for_assumptions():
    drawn = f"{cell('plt.plot(x)')}Imagine 50 years.\n\n{cell('y = f(x)')}"
    assert assumptions_in(drawn) == ["50"]
    assert assumptions_in(drawn.replace("y = f(x)", "f(x)")) == []
    assert assumptions_in(f"{cell('f(x)')}So.\n\n{drawn}It was 0.731.") == ["50"]
