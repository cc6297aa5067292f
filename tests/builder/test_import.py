"""lectorium import, and the errors that point to it."""

import json
import re
from pathlib import Path
from textwrap import dedent

import pymupdf
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from lectorium.core.settings import Settings
from lectorium.hosts.mkdocs.additions import with_option, with_section
from lectorium.importer.plan import plan
from lectorium.importer.project import project_of
from lectorium.read.page import read_page
from tests.courses import Course, files_under

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><path d="M0 0h9v9z"/></svg>'
BIB = "@book{%s, author={%s, Ann}, title={Tides}, year={1999}, publisher={Harbour}}"
QUARTO = {
    "_quarto.yml": """
        book:
          title: Tides
          chapters:
            - index.qmd
            - part: Data
              chapters: [parts/heights.qmd]
        bibliography: tides.bib
        """,
    "_variables.yml": "port: Gdynia",
    "tides.bib": BIB % ("moon", "Moon"),
    "draft.qmd": "Not in the book.",
    "index.qmd": """
        ---
        title: Preface
        lang: en
        ---
        See Figure @fig-heights, @sec-heights, @eq-mean and @thm-two for {{< var port >}} [@moon].
        A remark.^[In passing.] Templates write {{ name }}.

        {{< include _shared.qmd >}}

        ::: {.content-visible when-format="pdf"}
        Only for paper.
        :::

        ![A *gauge*](img/gauge.svg){#fig-gauge fig-alt="A pole" width=50%}
        """,
    "_shared.qmd": "<!--\nShared words. \\(H_0\\)",
    "img/gauge.svg": SVG,
    "data/heights.csv": "height\n1.5\n2.5\n",
    "parts/units.py": "UNIT = 'metres'",
    "parts/.env": "KEY=1",
    "parts/heights.qmd": """
        # Heights {#sec-heights}

        ```{python}
        #| include: false
        import pandas as pd
        from units import UNIT
        heights, ignored = pd.read_csv("../data/heights.csv").height, ".env"
        print("never " + "shown")
        ```

        The mean is `{python} heights.mean()` `{python} UNIT` in all.

        ::: {.callout-tip collapse="true"}
        ## Look
        ::: {.columns}
        1. First
           ```{python}
           #| label: fig-heights
           #| fig-cap: 'The "high" tides'
           #| fig-width: 3
           heights.plot();
           ```
        2. Second
        :::
        :::

        $$
        m = a
        - b
        $$ {#eq-mean}

        ::: {#thm-two}
        ## Twice
        There are two a day.
        :::

        ::: {#exr-low}
        Find the lowest.
        :::

        ::: {.solution}
        Use the minimum.
        :::

        ```{python}
        #| eval: false
        raise SystemExit
        ```

        | a | b |
        |---|---|
        | x | y |

        : Letters {#tbl-letters}

        ::: {.panel-tabset}
        ## One
        In @tbl-letters.

        ## Two
        Other.
        :::
        """,
}
MYST = {
    "_config.yml": """
        title: Waves
        bibtex_bibfiles: [waves.bib]
        sphinx: {config: {mathjax3_config: {tex: {macros: {Amp: 'A_0'}}}}}
        """,
    "_toc.yml": "root: intro\nchapters: [{file: speed}, {file: lab}, {file: script}]",
    "waves.bib": BIB % ("swell", "Swell"),
    "_static/crest.svg": SVG,
    "intro.md": """
        # Waves

        % A private comment.

        Read {doc}`speed`, {ref}`law`, {numref}`crest`, {eq}`law` and {cite:t}`swell`.
        Ask @ann about {doc}`old notes <unlisted>`, $a \\times b $matrices and {math}`\\Amp`.

        ```{seealso} First words
        and more.
        ```

        ```{graphviz}
        a -> b
        ```
        """,
    "unlisted.md": "# Old",
    "speed.md": """
        # Wave speed

        (law)=
        ## In deep water

        ```{math}
        :label: law

        c = f \\lambda
        ```

        By {eq}`law`.

        ```{figure} /_static/crest.svg
        :name: crest

        A crest
        ```

        ```{exercise-start}
        :label: double
        ```
        Double it.
        ```{exercise-end}
        ```

        ```{solution-start} double
        :class: dropdown
        ```
        ```{code-cell} ipython3
        :tags: [hide-input]
        print("twice" + " as fast")
        ```
        ```{solution-end}
        ```

        ````{exercise}
        :label: halve
        Halve it.
        ````

        ```{code-cell} ipython3
        import matplotlib.pyplot as plt
        plt.plot([1, 2]);
        ```

        :::{solution} halve
        ```{code-cell}
        print("half" + " as fast")
        ```
        :::
        """,
    "script.py": """
        # %% [markdown]
        # # Script
        #
        # ```{caution}
        # Wet floor.
        # ```

        # %% tags=["raises-exception"]
        1 / 0
        """,
    "lab.ipynb": json.dumps(
        {
            "cells": [
                {"cell_type": "markdown", "source": "# Lab\n<img src=_static/crest.svg alt=Top>"},
                {"cell_type": "code", "source": "6 * 7", "metadata": {"tags": ["remove-input"]}},
            ]
        }
    ),
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(dedent(text).lstrip("\n"), encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    top = tmp_path_factory.mktemp("import")
    course = Course(top / "course").page("# Home")
    course.write("mkdocs.yml", "site_name: T\nplugins: [search, lectorium]\nnav:\n  - index.md\n")
    course.said = ""
    for name, files in (("tides", QUARTO), ("waves", MYST)):
        before = files_under(write(top / name, files))
        result = course.run("lectorium", "import", f"../{name}")
        assert result.returncode == 0, result.stdout
        assert files_under(top / name) == before
        course.said += result.stdout
    course.build_ok()
    return course


def printed(file):
    return " ".join(" ".join(page.get_text() for page in pymupdf.open(file)).split())


def test_quarto_references_citations_and_shortcodes(course):
    text = course.text("tides/index.html")
    assert "See Figure 1, Heights, Equation 1 and Theorem 1 for Gdynia (Moon" in text
    for words in ("In passing.", "{{ name }}", "Shared words.", "Figure 1. A gauge"):
        assert words in text
    assert "Only for paper" not in text
    assert 'alt="A pole"' in course.html("tides/index.html")


def test_quarto_cells_run_with_their_options_and_their_files(course):
    text = course.text("tides/parts/heights/index.html")
    assert "The mean is 2 metres" in text or "The mean is 2.0 metres" in text
    for words in (
        'Figure 1. The "high" tides',
        "raise SystemExit",
        "Theorem 1. Twice",
        "In Table 1",
    ):
        assert words in text
    assert "never" not in text
    html = course.html("tides/parts/heights/index.html")
    assert re.search(r"(?s)<details[^>]*tip.*Look.*<li.*<figure.*<li.*Second.*</details>", html)
    assert "tabbed-set" in html


def test_what_cells_read_is_not_published(course):
    inputs = {
        "tides/data/heights.csv",
        "tides/parts/units.py",
        "tides/tides.bib",
        "waves/waves.bib",
    }
    assert {name for name in files_under(course.root / "inputs") if "pyc" not in name} == inputs
    assert not [name for name in files_under(course.site) if name.endswith((".csv", "units.py"))]


def test_myst_roles_and_directives(course):
    text = course.text("waves/intro/index.html")
    assert "Read Wave speed, In deep water, Figure 1, Equation 1 and Swell (1999)" in text
    assert "Ask @ann about old notes," in text
    assert "See also First words and more." in text
    assert "a -> b" in text
    assert "private" not in text and "$" not in text
    assert "By (1)" in course.text("waves/speed/index.html")


def test_solutions_stay_off_the_students_paper(course):
    for page, question, answers in (
        ("waves/speed", "Halve it", ["twice as fast", "half as fast"]),
        ("tides/parts/heights", "Find the lowest", ["Use the minimum"]),
    ):
        handout, key = sorted((course.site / page).glob("*.pdf"), key=lambda pdf: len(pdf.name))
        assert question in printed(handout)
        for answer in answers:
            assert answer in printed(key) and answer not in printed(handout)


def test_notebooks_in_both_formats(course):
    assert "42" in course.text("waves/lab/index.html")
    assert "6 * 7" not in course.text("waves/lab/index.html")
    assert re.search("Caution Wet floor.*ZeroDivisionError", course.text("waves/script/index.html"))


def test_the_contents_become_the_navigation(course):
    assert yaml.safe_load((course.root / "mkdocs.yml").read_text())["nav"] == [
        "index.md",
        {"Tides": ["tides/index.md", {"Data": ["tides/parts/heights.md"]}]},
        {"Waves": [f"waves/{name}.md" for name in ("intro", "speed", "lab", "script")]},
    ]


def test_what_is_lost_is_listed_by_line(course):
    assert set(re.findall(r"(?m)^\.\./(\S+:\d+): ", course.said)) == {
        *("tides/_shared.qmd:1", "tides/index.qmd:3", "tides/index.qmd:10"),
        *("tides/parts/heights.qmd:15", "tides/parts/heights.qmd:17"),
        *("waves/intro.md:6", "waves/intro.md:12", "waves/speed.md:47"),
    }
    assert "heights.qmd:17: the cell option `fig-width` is left out" in course.said


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["../waves"], "would overwrite docs/waves/intro.md"),
        (["docs/index.md"], "out of the docs folder"),
        (["../waves/waves.bib"], "is not a folder, a .qmd"),
        (["../nowhere"], "does not exist"),
        (["../waves", "--into", "../out"], "inside the docs folder"),
    ],
)
def test_a_refusal_changes_nothing(course, arguments, message):
    before = files_under(course.root)
    result = course.run("lectorium", "import", *arguments)
    assert (result.returncode, message in result.stdout) == (2, True), result.stdout
    assert files_under(course.root) == before


@pytest.mark.parametrize(
    "plugins",
    [
        "[search, lectorium]",
        "\n  - lectorium  # ours\n  - search",
        "\r\n  - lectorium:\r\n      given: [a]  # kept\r\n  - search",
        "\n  - lectorium: {given: [a]}",
        "\n  lectorium:\n    bibliography: old.bib",
    ],
)
def test_settings_are_added_in_any_layout(plugins):
    text = f"plugins: {plugins}\nnav: [a.md]\n"
    changed = with_section(with_option(text, "bibliography", ["b.bib"]), {"B": ["b.md"]})
    read = yaml.safe_load(changed)
    assert "'bibliography': ['b.bib']" in str(read["plugins"])
    assert read["nav"] == ["a.md", {"B": ["b.md"]}]
    assert all(words in changed for words in ("# ours", "# kept", "[a]") if words in text)


def problems_of(text, folder):
    return read_page(
        "docs/a.md", text.encode(), Settings(root=folder, docs=folder / "docs")
    ).problems


@pytest.mark.parametrize(
    "text",
    [
        "::: {.callout-note}\nA\n:::",
        "::: callout-note\nA\n:::",
        ":::{note}\nA\n:::",
        "```{note}\nA\n```",
        "```{python}\n1\n```",
        "```{code-cell}\n1\n```",
        "(intro)=\n# A",
        "See {ref}`intro`.",
        "See @fig-one.",
        "See [@fig-one].",
        "$$a$$ {#eq-one}",
        "{{< include a.qmd >}}",
    ],
)
def test_foreign_syntax_is_an_error_that_names_the_command(text, tmp_path):
    first = problems_of(f"Words.\n\n{text}", tmp_path)[0]
    assert first.line == 3 and "lectorium import" in first.advice


def test_what_only_looks_foreign_is_left_alone(tmp_path):
    text = (
        "::: package.module\n\n`::: {.note}`, `{ref}` and `@fig-a` in code; ann@fig-tree.org\n\n"
        "````markdown\n```{note}\n```\n````\n\n```{.python}\n1\n```\n\n$\\mathrm{ab}$`c`"
    )
    assert problems_of(text, tmp_path) == []


@pytest.mark.parametrize("folder", ["..", "missing"])
def test_a_page_runs_only_in_a_folder_of_the_project(folder, tmp_path):
    assert "no folder" in problems_of(f"---\nfolder: {folder}\n---\n", tmp_path)[0].cause


def test_assumptions_are_given_and_results_stay_checked(tmp_path):
    file = tmp_path / "a.qmd"
    cells = [f"```{{python}}\n{code}\n```" for code in ("rate = 1.06", "rate * 2")]
    prose = ["# Plan", "With 25 staff.", cells[0], "Doubled:", cells[1], "At 1.06 it is 2.12."]
    file.write_text("\n\n".join([*prose, "# Next", "Of 40 firms, 2.12 is the best."]))
    made = plan(project_of([file]), [file], Path("docs"), Path(), Path("inputs"))
    assert "given: ['25', '1.06', '40']" in made.pages[Path("docs/a.md")]
    assert made.notes[0].cause.endswith("not checked: 25, 1.06, 40")


def test_what_the_author_kept_back_is_not_imported(tmp_path):
    files = {
        "a.md": "```{exercise}\nAsk.\n```\n```{solution} a\n:hidden:\nSecret\n```",
        "b.qmd": "Say.\n\n::: {.notes}\nSecret\n:::",
        "c.qmd": "---\ndraft: true\n---\nSecret",
    }
    paths = sorted(write(tmp_path, files).iterdir())
    made = plan(project_of(paths), paths, Path("docs"), Path(), Path("inputs"))
    assert list(made.pages.values()) == ["!!! exercise\n    Ask.\n", "Say.\n"]
    assert [note.line for note in sorted(made.notes)] == [4, 3, 1]


@pytest.mark.parametrize(
    ("written", "imported"),
    [
        (r"Pay $ \$ $50,000 or $ \$ $6.", r"Pay \$50,000 or \$6."),
        (r"Get 130\%, or $6\%$.", r"Get 130%, or $6\%$."),
        ("At $ t+1$ and $x $.", "At $t+1$ and $x$."),
        ("From $5 to $ 8, or $ and then $.", None),
        (
            "Cobb--Douglas --- `a--b` <b class='a--b'>c</b>",
            "Cobb–Douglas — `a--b` <b class='a--b'>c</b>",
        ),
        ("| a | b |\n| --- | --- |\n| c | d |", None),
        ("- a\n  - b\n\n    c", "-   a\n\n    -   b\n\n        c"),
    ],
)
def test_prose_means_what_it_meant(written, imported, tmp_path):
    file = write(tmp_path, {"a.md": written}) / "a.md"
    made = plan(project_of([file]), [file], Path("docs"), Path(), Path("inputs"))
    assert made.pages[Path("docs/a.md")] == f"{imported or written}\n"


FRAGMENTS = [
    *(
        "",
        "",
        "",
        "- ",
        "1. ",
        "> ",
        "    ",
        ": ",
        "[^a]: ",
        "# ",
        "(a)=",
        "$$",
        "---",
        ":::",
        "```",
    ),
    *("::: {.callout-note}", "::: {#fig-a}", "::: {.panel-tabset}", "::: {.solution}", "<div>"),
    *("```{figure} a.png", "```{list-table}", "```{exercise-start}", "```{solution} a", "{a}`b`"),
    *("![a](b){#fig-b}", "| a |\n|---|", "<a href>", "{class}` `", "\\begin{a}", "{{< a >}}"),
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12), st.sampled_from(["a.md", "a.qmd"]))
def test_any_mixture_of_syntax_is_imported(tmp_path_factory, fragments, name):
    file = tmp_path_factory.getbasetemp() / name
    file.write_text("\n".join(["First words.", "", *fragments]))
    made = plan(project_of([file]), [file], Path("docs"), Path(), Path("inputs"))
    assert "First words." in made.pages[Path("docs/a.md")]
