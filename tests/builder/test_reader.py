"""The page reader, on pages as people really write them and on arbitrary input."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lectorium.core.numbers import scalar_text
from lectorium.core.page import Value
from lectorium.core.program import program_of
from lectorium.core.settings import Settings
from lectorium.kernel.values import evaluate_value
from lectorium.read.page import read_page
from tests.courses import cell

NOWHERE = Settings(root=Path(__file__).parent, docs=Path(__file__).parent)

CLEAN = """\
---
given: [iPhone 11]
---
# Ціна і ceny

!!! note
    ```python run caption="Ціна of the iPhone 11" code="fold"
    from ціни import база
    --8<-- "snippets/my part.py:double"
    if база:
        ціна = double(база)
    ціна
    ```

It costs {{ ціна:,.0f }}, so
$x = {{ ціна }}$. {{ assert ціна > 1 }}
"""
SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "tabs": lambda text: text.replace("    ", "\t"),
    "trailing": lambda text: text.replace("\n", "  \n"),
    "blank-first": lambda text: "\n" + text,
    "no-last-newline": lambda text: text.rstrip(),
}
TYPED_AS = {
    "tildes": lambda text: text.replace("```", "~~~"),
    "long": lambda text: text.replace("```", "`````"),
    "py": lambda text: text.replace("python", "py"),
    "Python": lambda text: text.replace("python", " Python"),
    "curly": lambda text: text.replace('"Ціна of the iPhone 11"', "“Ціна of the iPhone 11”"),
    "single": lambda text: text.replace('"', "'"),
}


def test_files_as_people_save_and_type_them_give_the_same_page(course):
    snippet = "# --8<-- [start:double]\ndef double(x):\n    return 2 * x\n# --8<-- [end:double]\n"
    sources = {"snippets/my part.py": snippet, "ціни.py": "база = 700\n"}
    sources["mkdocs.yml"] = "site_name: Курс\nplugins:\n  - search\n  - lectorium\n"
    for path, text in sources.items():
        course.write(path, text)
    course.write("docs/index.md", CLEAN)
    for name, change in (SAVED_AS | TYPED_AS).items():
        course.write(f"docs/тема {name}.md", change(CLEAN))
    course.build_ok()
    expected = course.text().replace("HandoutNotebook", "")
    assert "It costs 1,400, so x=1400." in expected
    for name in SAVED_AS | TYPED_AS:
        assert course.text(f"тема {name}/index.html").replace("HandoutNotebook", "") == expected, (
            name
        )

    for change in SAVED_AS.values():
        for path, text in sources.items():
            course.write(path, change(text))
        course.write("docs/index.md", CLEAN)
        for other in (course.root / "docs").glob("тема*"):
            other.unlink()
        course.build_ok()
        assert course.text().replace("HandoutNotebook", "") == expected


def program(path, text):
    page = read_page(path, text.encode(), NOWHERE)
    assert page.problems == []
    return [step for _, step in program_of(page)]


def test_notebooks_from_jupyter_colab_and_vs_code_read_alike():
    def notebook(split, **metadata):
        sources = [("markdown", "# T\n"), ("code", "x = 1\nx"), ("code", "")]
        sources.append(("markdown", "It is {{ x }}."))
        cells = [
            {"cell_type": kind, "metadata": {}, "source": split(text)} for kind, text in sources
        ]
        return {"cells": cells, "metadata": metadata, "nbformat": 4}

    expected = program("a.md", cell("x = 1\nx") + "{{ x }}")
    by_line = notebook(lambda text: text.splitlines(True), kernelspec={"language": "python"})
    assert program("a.ipynb", json.dumps(by_line, indent=1)) == expected
    assert program("a.ipynb", json.dumps(notebook(str, colab={}))) == expected
    windows = notebook(lambda text: text.replace("\n", "\r\n").splitlines(True))
    assert (
        program("a.ipynb", "\ufeff" + json.dumps(windows, indent=4).replace("\n", "\r\n"))
        == expected
    )
    assert program("a.py", "#%% Set-up\nx = 1\nx\n\n# %% [md]\n# It is {{ x }}.") == expected


def typed_in(text):
    page = read_page(
        "a.md", ("---\ngiven: [100, 5%, Note 10]\n---\n" + cell("1") + text).encode(), NOWHERE
    )
    return [problem.cause.split()[2] for problem in page.problems]


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("It is 0.85, 12, 7%, .5, 1,200 or 0,5 (-30).", "0.85 12 7% .5 1,200 0,5 30"),
        ("**42** and _43_ in a 10-fold split", "42 43 10"),
        ("3.2x and 12.5kg, by step 0.05", "3.2 12.5 0.05"),
        ("15 березня, 31 grudnia 2024, 14:30", ""),
        ("| a |\n|---|\n| 17 |", "17"),
        ("[about 15](https://example.org/16)", "15"),
        (r"$0.5x + 10y \times100.5 + 7\% + 1{,}200$", "0.5 10 100.5 7% 1,200"),
        ("1000 and 100.5 and 100% and 15% and Note 101", "1000 100.5 100% 15% 101"),
        ("It costs 2000 UAH, or $1999, in step 0.5%.", "2000 1999 0.5%"),
        ("15k, 12x, 30ms, 500UAH, 2000k and 2000 customers", "15 12 30 500 2000 2000"),
        ("In 2020 customers paid, and since 2021 users have; 3k, a 10x10 grid.", ""),
        ("One 1, two 2, 100, 5% and the Note 10; $5\\%$ too.", ""),
        ("`12` and {{ 95 }}% and <b data-x='12'>x</b> &#160; x[^12]", ""),
        ("10. item\n\n## 3.1 Heading {#part-12}\n\nTopic 10, chapters 10 to 12, Figure 3.2", ""),
        ("In 1973, the 1970s, 2020–21, on 2027-01-02, 12 May 2027 and May 12.", ""),
        (r"$x^{10} + n_{01} + \frac12 + 2^{-10}$, A52, 10th, X_10, x<sup>10</sup>, UTF-16", ""),
    ],
)
def test_which_numbers_count_as_typed(text, typed):
    assert typed_in(text) == typed.split()


def test_a_page_without_cells_may_have_numbers():
    assert read_page("a.md", b"It is 0.85.", NOWHERE).problems == []


PIECES = [
    *("```", "````", "~~~", "python run", "python", "markdown example", ' caption="', '"', " id=a"),
    *("{{ ", " }}", "{{", "}}", "assert ", "x", ":", ".2f", "!r", "$", "$$", "\\", "\\label{a}"),
    *("\n", "\n\n", "    ", "\t", "\r\n", "> ", "- ", "1. ", "# ", "`", "<!--", "-->", "<pre>"),
    *("---\n", "given: ", "[", "]", "(", ")", "12", "0.5", "%", "ї", "\U000f0000", "--8<-- "),
    *(
        "!!! quiz\n",
        "!!! exercise\n",
        "??? solution\n",
        "- [x] ",
        "- [ ] = ",
        "# %%",
        " [markdown]",
    ),
]
pages = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@settings(max_examples=1500)
@given(pages | st.text(), st.sampled_from(["a.md", "a.py"]), st.booleans())
def test_any_text_is_read_or_refused_at_one_of_its_lines(text, path, with_cell):
    text = cell("x = 1") * with_cell + text
    page = read_page(path, text.encode(), NOWHERE)
    lines = text.count("\n") + text.count("\r") + 1
    for problem in page.problems:
        assert 1 <= problem.line <= lines
        assert problem.cause
        assert problem.advice


json_values = st.recursive(
    st.none() | st.integers() | st.sampled_from(["code", "markdown", "{{ x }}", "1"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["cells", "cell_type", "source", "metadata", "given"]), inner
        )
    ),
)


@settings(max_examples=500)
@given(json_values.map(json.dumps).map(str.encode) | st.binary())
def test_any_notebook_file_is_read_or_refused(content):
    page = read_page("a.ipynb", content, NOWHERE)
    assert page.problems or "cells" in json.loads(content)


@given(pages)
def test_line_endings_and_trailing_spaces_change_nothing(text):
    text = text.replace("\r", "")
    clean = read_page("a.md", text.encode(), NOWHERE)
    messy = read_page("a.md", b"\xef\xbb\xbf" + text.replace("\n", " \r\n").encode(), NOWHERE)
    assert (messy.skeleton, messy.parts, messy.problems) == (
        clean.skeleton,
        clean.parts,
        clean.problems,
    )


@given(
    st.sampled_from(
        ["x", "x + 1", "[x][0:1][0]", "{'a:': x}['a:']", "(lambda: x)()", "x if x != 1 else 2"]
    ),
    st.sampled_from(["", "!r", ":,.0f", ":.1%", ":+.3e", ":>9.2f", "!s:>5"]),
    (st.integers(8, 10**9) | st.integers(-(10**9), -16)).map(lambda eighths: eighths / 8),
)
def test_a_value_is_what_an_f_string_gives(expression, ending, x):
    page = read_page("a.md", f"a {{{{ {expression}{ending} }}}} b".encode(), NOWHERE)
    assert [type(part) for part in page.parts] == [Value]
    ((_, step),) = program_of(page)
    assert scalar_text(evaluate_value(step, "<step 0>", {"x": x})) == eval(
        f'f"{{ {expression}{ending}}}"', {"x": x}
    )
