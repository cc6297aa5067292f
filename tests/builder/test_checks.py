"""The student's notebook, the solved one, and the check of an answer."""

import re
from textwrap import indent

import nbformat
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lectorium.core.checks import digests_of, verdict
from lectorium.core.settings import Settings
from lectorium.read.page import read_page
from tests.courses import cell
from tests.notebooks import prose, run_notebook, shown


def exercise(question, solution):
    return f"!!! exercise\n    {question}\n\n    ??? solution\n{indent(solution, ' ' * 8)}\n\n"


PAGE = (
    cell("y = [3, 4, 9]")
    + exercise(
        "Write `mean`.",
        cell("def mean(v):\n    return sum(v) / len(v)  # OURS", 'check="mean(y)"')
        + "OURS is {{ mean(y):.3f }}.[^why]",
    )
    + cell("doubled = 2 * mean(y)")
    + cell("print('doubled', round(doubled, 2))")
    + exercise("Find `gaps`.", cell("gaps = [v - mean(y) for v in y]  # OURS", 'check="gaps"'))
    + "!!! exercise\n    Think.\n\n"
    + "!!! quiz\n    Which?\n\n    - [x] This\n        > OURS\n    - [ ] That\n        > OURS\n\n"
    + "!!! quiz\n    How much?\n\n    - [x] = {{ 16 / 3:.3f }}\n    - [ ] = other\n        > N\n\n"
    + cell("print('the end')")
    + "[^why]: OURS.\n"
)


def test_the_student_gets_questions_and_checks_and_the_key_gets_solutions(course, tmp_path):
    assert "warning" not in course.page(PAGE).build_ok()
    assert 'href="index-key.ipynb"' in course.html()

    text = (course.site / "index.ipynb").read_text()
    assert "OURS" not in text
    assert "5.33" not in text
    blank = run_notebook(course.site / "index.ipynb", tmp_path / "blank")
    assert shown(blank).count("Not answered yet") == 2
    assert "the end" in shown(blank)
    assert "builds on your answer to Exercise 1" in prose(blank)
    assert text.count("This cell needs your answer to Exercise 1") == 2
    assert "That" in prose(blank)

    attempt = nbformat.read(course.site / "index.ipynb", as_version=4)
    first, second, _ = (each for each in attempt.cells if not each.source)
    first.source, second.source = "from numpy import mean", "gaps = [-7 / 3, -4 / 3, 0]"
    nbformat.write(attempt, tmp_path / "attempt.ipynb")
    said = shown(run_notebook(tmp_path / "attempt.ipynb", tmp_path / "attempt"))
    assert "Right: mean(y)" in said
    assert "doubled 10.67" in said
    assert "check 1 of the 3 values of gaps" in said

    solved = run_notebook(course.site / "index-key.ipynb", tmp_path / "solved")
    assert shown(solved).count("Right: ") == 2
    assert "OURS is 5.333" in prose(solved)


@pytest.mark.parametrize(
    ("solution", "later", "needed"),
    [
        ("a = 1", "print(a)", "a"),
        ("import math", "math.pi", "math"),
        ("rows.append(1)", "len(rows)", "rows"),
        ("rows = [2]", "def f(): return rows", "rows"),
        ("a = 1", "for n in rows: a += n", "a"),
        ("open('a.csv', 'w')", "open('a.csv')", "a.csv"),
        ("%time a = 1", "%%time\nprint(a)", "a"),
        ("a = !ls", "!ls\nawait f(a)", "a"),
        ("a = 1", "a = 2\nprint(a)", None),
        ("a = 1", "[a for a in rows]", None),
        ("a = 1", "for a in rows: print(a)", None),
        ("a = 1", "def f(a): return a", None),
        ("import numpy as np\nnp.sort(rows)", "np.pi", None),
        ("asked = 1", "asked", None),
    ],
)
def test_a_later_cell_cannot_silently_need_a_solution(tmp_path, solution, later, needed):
    text = cell("import numpy as np\nrows = []") + exercise("Find `asked`.", cell(solution))
    page = read_page("a.md", (text + cell(later)).encode(), Settings(tmp_path, tmp_path))
    assert [lint.cause.split("`")[1] for lint in page.lints] == ([needed] if needed else [])


def test_a_check_must_depend_on_the_solution(tmp_path):
    for text in (
        cell("a = 1", 'check="a"'),
        cell("a = 1") + exercise("?", cell("b = a", 'check="a"')),
    ):
        (problem,) = read_page("a.md", text.encode(), Settings(tmp_path, tmp_path)).problems
        assert "check" in problem.cause


def is_right(ours, theirs):
    return verdict("a", digests_of("a", ours), {"a": theirs}).startswith("Right")


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.floats(-1e200, 1e200), st.floats(-9e-6, 9e-6), st.sampled_from([-3e-5, 3e-5]))
def test_noise_passes_and_a_real_difference_does_not(number, noise, error):
    assert is_right(number, number * (1 + noise))
    assert not is_right(number, number + error * max(abs(number), 1e-4) * 1.5)


@pytest.mark.parametrize(
    ("ours", "right", "wrong"),
    [
        (1_000_000, np.float32(1e6), 1_000_001),
        (np.int64(3), 0.3 / 0.1, "3"),
        (0.0, 1e-13, 1e-7),
        (2.0, 2, None),
        (np.True_, True, False),
        ("Old", "Old ", "New"),
        (float("nan"), np.nan, 0),
        (np.array([1.5, 2]), pd.Series([1.5, 2], ["a", "b"]), [2, 1.5]),
        (pd.Series([1, 2]), (1, 2), [[1], [2]]),
        (pd.Series({"a": 1, "b": 2}), {"b": 2, "a": 1}, {"a": 2, "b": 1}),
        ({1: [0.5]}, {np.int64(1): np.array([0.5])}, object()),
        ({"a", "b"}, ["a", "b"], ["a"]),
    ],
)
def test_answers_of_every_kind(ours, right, wrong):
    assert is_right(ours, right)
    assert not is_right(ours, wrong)


def test_a_check_cannot_depend_on_a_solutions_draws_from_a_shared_generator(course):
    start = cell("import numpy as np\nrng = np.random.default_rng(1)\nearly = rng.random()")
    draws = exercise("Draw.", cell("def noise(): return rng.random()\nnoise()"))
    pages = {
        "own": exercise("?", cell("a = np.random.rand()", 'check="a"')),
        "later": draws + cell("late = rng.random()") + exercise("?", cell("a = late", 'check="a"')),
        "earlier": draws + cell("rng.random()") + exercise("?", cell("a = early", 'check="a"')),
        "seeded": exercise("?", cell("a = np.random.default_rng(2).random()", 'check="a"')),
    }
    for name, text in pages.items():
        course.page(start + text, f"{name}.md")
    said = course.problems("--html-only")
    assert sorted(re.findall(r"docs/(\w+).md:\d+: this check depends", said)) == ["later", "own"]
