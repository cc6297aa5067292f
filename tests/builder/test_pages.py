"""What an author writes, and what a reader then sees."""

import base64
import json
import re

import pytest

from tests.courses import Course, cell, files_under

HOSTILE = "<script>alert(1)</script> *a* _b_ | $x$ `c` [d](e) {{ f }} ґїє ąęł"

PAGES = {
    "index": "# Home\n",
    "values": cell("n, share, word = 1234.5, 0.256, 'ab'")
    + """\
## Heading {{ n:.0f }} here

A {{ n:,.1f }} B {{ share:.1% }} C {{ word!r }} D {{ {'k': 2}['k'] }} E {{ word[0:1] }}
F {{ n:.{1 + 1}f }} G {{ -0.001:.1f }} H {{ 95 }}% `{{ n }}` \\{{ n }}
{{ assert n >
   share }} end.

| Name | Value |
|---|---|
| x | {{ 1 | 2 }} |

$x^{{ 5 + 5 }} = {{ share:.0% }} + \\frac{{a}}{b}$ costs $5 and $9, not \\$2.
"""
    + cell("n = 7", 'code="hide"')
    + "Now {{ n }}.\n\n    {{ indented }}\n\n```text\n{{ fenced }}\n```\n<!-- {{ hidden }} -->\n",
    "text": "# T {{ '</title><b>' }}\n\n"
    + cell(
        f"import pandas as pd\ntext = {HOSTILE!r}\nprint(text)\npd.DataFrame({{text: [text]}})",
        'code="hide" caption="{{ text }}"',
    )
    + "Value {{ text }} and ${{ text }}$.\n",
    "shows": cell(
        """
        import os
        import matplotlib.pyplot as plt
        print("first")
        display("second")
        plt.plot([1, 2])
        plt.show()
        os.write(1, b"third")
        print("", object(), os.getcwd())
        plt.plot([2, 1])
        """,
        'code="hide" alt="A line" id="lines"',
    )
    + cell("'quiet';", 'code="hide"')
    + cell("1 / 0", 'code="fold" raises="ArithmeticError"')
    + cell("import numpy as np\nfloat(np.log(0))", 'code="hide" warns="RuntimeWarning"')
    + cell("import warnings\nwarnings.warn('only' + ' console')")
    + "See [](#lines).\n",
    "tables": cell(
        """
        import pandas as pd
        pd.DataFrame({"Year": [2020, 2021], "Price": [5200, 12000], "Share": [1 / 3, None],
                      "Rounded": [1.5, 2.25], "Name": ["a", "b"]})
        """
    )
    + cell("pd.DataFrame({'x': [0.1234], 'y': [2 / 3]}).style.format({'x': '{:.1%}'})")
    + cell(
        "pd.DataFrame({'x': [0.777]}).style.format(precision=1).relabel_index(['Renamed'], axis=1)"
    )
    + cell("pd.DataFrame({'x': [0.12345], 'y': pd.Series([0.1], dtype='float32'), 'z': [3e-13]})")
    + cell("pd.DataFrame({'x': range(100_000)})"),
    "notebook-habits": cell(
        r"""
        import pandas as pd
        from IPython.display import Markdown
        display(Markdown(r"**Fit** $R^2_{a*b*c}$ costs $5 and $9, `$x$`, \$y\$. $$\bar y$$"))
        pd.DataFrame({"x": [1]}).style.set_caption("In <b>thousands")
        """,
        'code="hide"',
    )
    + "Text: `{x:.2f}`, \\{x:,\\} and {a, b}.\n",
    "dense": cell(
        "import numpy as np, matplotlib.pyplot as plt\nplt.scatter(*np.random.rand(2, 100_000))",
        'alt="Dots"',
    ),
    "nested": """\
- item

  ```python run code="hide"
  print("in a list")
  ```

!!! note
    === "Tab"
        ```python run code="hide"
        print("in a tab")
        ```

> ```python run code="hide"
> print("in a quote")
> ```
""",
    "snippet": cell('--8<-- "snippets/parts.py:double"\ndouble(21)'),
    "example": "````markdown example\n" + cell("6 * 7", 'id="a"') + "````\n",
    "a-spoils": cell("import numpy, random\nnumpy.spoilt = True\nrandom.random()"),
    "b-isolated": cell("import numpy, random\nprint(hasattr(numpy, 'spoilt'), random.random())")
    + cell("print(numpy.random.rand(), hash('a'))"),
    "equations": "$$ a \\label{first} $$\n\n"
    "$$\\begin{align} b &= c \\\\[4pt] d &= e \\tag{A} \\end{align}$$"
    "\n\n[](#first) and $\\eqref{first}$.\n\n$$ a \\\\ b $$\n\n"
    "## Розділ один\n\n[тут](#розділ-один)\n",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("pages"))
    for name, text in PAGES.items():
        course.write(f"docs/{name}.md", text)
    course.write(
        "snippets/parts.py",
        "unseen = 1\n# --8<-- [start:double]\n"
        "def double(x):\n    return 2 * x\n# --8<-- [end:double]\n",
    )
    course.write(
        "docs/percent.py",
        "# ---\n# given: [0.50]\n# ---\n\n# %% [markdown]\n# # Percent\n\n"
        '# %%\n# run code="hide"\nx = 2\nx\n\n'
        "# %% [markdown]\n# Half is 0.50 and x is {{ x }}, $x^2$. {{ assert x == 2 }}\n",
    )
    stale = {"output_type": "stream", "name": "stdout", "text": "stored output"}
    cells = [
        {"cell_type": "markdown", "source": ["# In Jupyter\n", "[Home](index.md)"]},
        {"cell_type": "code", "source": "%matplotlib inline\nprint(3 + 4)", "outputs": [stale]},
    ]
    course.write("docs/jupyter.ipynb", json.dumps({"cells": cells, "metadata": {}}))
    course.write("docs/helper.py", "plain = 'module'\n")
    course.output = course.build_ok("--html-only")
    return course


pytestmark = pytest.mark.xdist_group("pages")


def test_values_format_as_in_f_strings_and_are_inert_in_code(built):
    text = built.text("values/index.html")
    assert (
        "A 1,234.5 B 25.6% C 'ab' D 2 E a F 1234.50 G 0.0 H 95% {{ n }} {{ n }} end. Name Value x 3"
    ) in text
    assert "Now 7. {{ indented }} {{ fenced }}" in text
    assert "hidden" not in built.html("values/index.html")


def test_a_value_is_one_group_in_a_formula_and_prices_are_not_formulas(built):
    html = built.html("values/index.html")
    assert "<msup><mi>x</mi><mn>10</mn></msup><mo>=</mo><mn>26%</mn>" in html
    assert "costs $5 and $9, not $2." in html


def test_anchors_do_not_change_with_values(built):
    assert '<h2 id="heading-here">Heading <span class="lx-value">1234</span>' in built.html(
        "values/index.html"
    )


def test_results_stay_text_everywhere(built):
    page = (built.site / "text/index.html").read_text(encoding="utf-8")
    assert "<script>alert" not in page
    assert "<b>" not in page
    assert built.text("text/index.html").count(HOSTILE) == 6
    assert HOSTILE in built.searched()


def test_a_cell_shows_what_jupyter_would_in_order(built):
    html = built.html("shows/index.html")
    order = re.findall(r"first|second|<svg|third", html)
    assert order == ["first", "second", "<svg", "third", "<svg"]
    text = built.text("shows/index.html")
    assert "third <object object> ." in text
    assert "Line2D" not in text
    assert "quiet" not in text
    assert "ZeroDivisionError: division by zero" in text
    assert "See Figure 1." in text
    ids = re.findall(r' id="([^"]+)"', html)
    assert len(ids) == len(set(ids))


def test_other_warnings_go_to_the_console_only(built):
    assert re.search(r"docs/shows.md:\d+: warning: UserWarning: only console", built.output)
    assert "only console" not in built.text("shows/index.html")


def test_tables_have_sensible_numbers_and_huge_ones_say_they_are_shortened(built):
    html = built.html("tables/index.html")
    numbers = re.findall(r'<td class="lx-number">([^<]*)', html)
    assert numbers[:10] == [
        "2020",
        "5,200",
        "0.333",
        "1.50",
        "2021",
        "12,000",
        "–",
        "2.25",
        "12.3%",
        "0.666667",
    ]
    assert numbers[10:14] == ["0.8", "0.12345", "0.1", "3.00e−13"]
    assert ">Renamed</th>" in html
    assert "<td>a</td>" in html
    assert "Showing 10 of 100,000 rows." in html


def test_shown_markdown_has_formulas_and_a_styler_keeps_its_caption(built):
    html = built.html("notebook-habits/index.html")
    assert re.findall(r'<math data-tex="(.*?)"', html) == ["R^2_{a*b*c}", r"\bar y"]
    assert "costs $5 and $9, <code>$x$</code>, $y$." in html
    assert html.count("lx-equation") == 1
    assert "In &lt;b&gt;thousands." in html
    assert "{x:,} and {a, b}." in html


def test_dense_figures_stay_small(built):
    assert len(built.html("dense/index.html")) < 300_000


def test_cells_run_inside_lists_tabs_and_quotes(built):
    html = " ".join(built.html("nested/index.html").split())
    assert re.search(
        r"<li>.*in a list.*</li>.*tabbed-block.*in a tab.*<blockquote>.*in a quote", html
    )


def test_a_snippet_is_shown_and_run(built):
    assert "def double(x): return 2 * x double(21) 42" in built.text("snippet/index.html")
    assert "unseen" not in built.text("snippet/index.html")


def test_an_example_is_shown_and_run(built):
    assert '```python run id="a" 6 * 7 ``` 6 * 7 42' in built.text("example/index.html")


def test_pages_are_isolated_and_start_from_seed_zero(built):
    text = built.text("b-isolated/index.html")
    assert "False 0.8444218515250481" in text
    assert "0.5488135039273248" in text


def test_equations_are_numbered_and_referred_to(built):
    text = built.text("equations/index.html")
    assert "a(1) b=cd=e(A) Equation 1 and (1)." in text
    assert built.html("equations/index.html").count("<mtr>") == 4


def test_notebooks_are_pages_and_their_stored_outputs_are_ignored(built):
    assert "2 Half is 0.50 and x is 2, x2." in built.text("percent/index.html")
    assert "print(3 + 4) 7" in built.text("jupyter/index.html")
    html = built.html("jupyter/index.html")
    assert "jupyter-wrapper" in html
    course_title = "<title>In Jupyter - Test</title>"
    assert course_title in (built.site / "jupyter/index.html").read_text(encoding="utf-8")
    assert '<a href="../">Home</a>' in html
    assert not re.search("stored output|<style|<script", html)
    assert (built.site / "helper.py").exists()


def test_markdown_as_jupyter_takes_it_works_too(course):
    dot = base64.b64encode(b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    text = (
        "Plan:\n- read\n- group\n  - by town\n- plot\n\nData:\n| a |\n|---|\n| x |\n\n"
        "\\begin{align}\na &= b \\\\\n- c &= d\n\\end{align}\n\n~~old~~ https://example.org/a\n\n"
        "![Dot](attachment:my%20dot.svg)"
    )
    pasted = {"my dot.svg": {"image/svg+xml": dot.decode()}}
    counts = "import pandas as pd\npd.Series([0, 0, 0, 1, 1, 2]).value_counts()"
    cells = [
        {"cell_type": "markdown", "source": text, "attachments": pasted},
        {"cell_type": "code", "source": counts},
        {"cell_type": "code", "source": "pd.Series([0.51234567, 1.234567e-7, 0.0312345])"},
    ]
    course.write("docs/index.ipynb", json.dumps({"cells": cells}, indent=1)).build_ok()
    html = course.html().replace("\n", "")
    assert "<li>read</li><li>group<ul><li>by town</li></ul></li><li>plot</li>" in html
    for part in ("<td>x</td>", "<mtable", "<del>old</del>", 'href="https://example.org/a"'):
        assert part in html
    assert f'src="data:image/svg+xml;base64,{dot.decode()}"' in html
    assert re.findall(r'scope="row"[^>]*>(\d)', html)[:3] == ["0", "1", "2"]
    assert "1.23e−07" in html

    cells[2]["source"] = "open('beside.csv')"
    said = course.write("docs/index.ipynb", json.dumps({"cells": cells}, indent=1)).problems()
    assert "the folder docs, where its cells run. This is in cell 3 of the notebook." in said


def test_search_has_prose_and_no_code(built):
    index = built.searched()
    assert "1,234.5" in index
    assert not re.search("import pandas|stroke|[\U000f0000-\U000ffffd]", index)


@pytest.mark.parametrize(
    ("command", "env"),
    [
        (("lectorium", "build", "--html-only"), {"PYTHONHASHSEED": "5"}),
        (("lectorium", "build", "--html-only"), {"LECTORIUM_START": "spawn"}),
        (
            ("lectorium", "build", "--html-only"),
            {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"},
        ),
    ],
    ids=["forked", "spawned", "ascii-locale"],
)
def test_cold_builds_are_identical_in_any_folder(built, tmp_path, command, env):
    other = Course(tmp_path / "another folder")
    for path, content in files_under(built.root).items():
        if not path.startswith(("site/", ".cache/")):
            other.write(path, content)
    result = other.run(*command, env=env)
    assert result.returncode == 0, result.stdout
    site = files_under(other.site)
    assert site == files_under(built.site)
    assert not any(str(tmp_path).encode() in content for content in site.values())


def test_mkdocs_builds_the_same_site(course):
    course.page(PAGES["values"]).page(PAGES["tables"], "tables.md")
    course.build_ok()
    ours = files_under(course.site)
    for path in (course.root / ".cache").rglob("*-*"):
        path.unlink()
    result = course.run("mkdocs", "build", "--strict", "--site-dir", "../other")
    assert result.returncode == 0, result.stdout
    assert files_under(course.root / "../other") == ours


def test_a_hook_sees_results_and_is_never_skipped(course):
    course.write("mkdocs.yml", "site_name: T\nplugins: [search, lectorium]\nhooks: [hook.py]\n")
    course.page(cell("x = 6 * 7") + "It is {{ x }}.")
    hook = "def on_page_content(html, **_): return html.replace('>42<', '>{}<')"
    for word in ("one", "two"):
        course.write("hook.py", hook.format(word))
        ran = course.pages_run()
        assert f"It is {word}." in course.text()
    assert ran == {}


def test_glossary_terms_explain_themselves_once_a_page(course):
    course.options(glossary="glossary.md")
    course.page("# G\n\n### Mean absolute error (MAE)\n\nThe average *miss*.\n", "glossary.md")
    course.page("# MAE\n\n`MAE` and mean absolute\nerrors and MAE.", "a/b.md")
    course.build_ok("--html-only")
    links = re.findall(r'<a class="lx-term".*?</a>', course.html("a/b/index.html"), re.S)
    assert links == [
        '<a class="lx-term" href="../../glossary/#mean-absolute-error-mae"'
        ' title="The average miss.">mean absolute\nerrors</a>'
    ]
