import re
import sqlite3

import nbformat

from tests.courses import CONFIG, cell
from tests.notebooks import printed_on, prose, run_notebook, shown

PAGE = r'''
# Draws

```python run code="fold"
import random
import sqlite3
import numpy as np
from snippets.load import prices

rng = np.random.default_rng(3)
print(prices(), random.random(), np.random.rand())
print(sqlite3.connect("shop.db").execute("select * from t").fetchall())
```

A draw is {{ rng.random() + np.random.rand():.2f }}, the text is {{ "*a* $b$ <i>" }} and
$x^{{ 10 }}$ costs $5.[^note] See [](#eq), [the other](other.md) and ![a dot](dot.svg).
{{ assert len(prices()) == 2 }}

$$ y = {{ 0.5:.0% }} \label{eq} $$

!!! note "Mind"
    - An item

        ```python run raises="ValueError"
        text = """a
        b"""
        print(text)
        int("x")
        ```

        After the cell.

=== "First"
    In a tab.

```python run download="made.txt" caption="A file"
open("made.txt", "w").write(str(rng.random()));
```

```python run explore="size=[1, 2, 3]"
def draw(size):
    print(rng.random(size))

draw(size=2)
```

```python run
print(rng.random(), np.random.rand())
```

[^note]: A footnote.
'''


def test_the_notebook_runs_alone_and_gives_the_sites_results(course, tmp_path):
    plugins = CONFIG.replace("lectorium", "lectorium: {public: [snippets, shop.db]}")
    course.write("mkdocs.yml", plugins + "site_url: https://example.org/course/\n")
    course.page(PAGE).page("# Other", "other.md")
    course.write("docs/dot.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    course.write("snippets/prices.txt", "5200 7300")
    course.write(
        "snippets/load.py",
        "from pathlib import Path\n"
        "def prices(): return Path(__file__).with_name('prices.txt').read_text().split()",
    )
    with sqlite3.connect(course.root / "shop.db") as database:
        database.executescript("create table t (x); insert into t values (42);")
    course.build_ok()

    notebook = run_notebook(course.site / "index.ipynb", tmp_path / "empty")

    printed = printed_on(course.html())
    assert len(printed) == 5
    for text in printed:
        assert text in shown(notebook)
    text = prose(notebook)
    assert not re.search(r"\{\{|!!!|===|\[\^|\\label|lx-|assert", text)
    assert r"\*a\* \$b\$ \<i>" in text
    assert r"$x^{10}$ costs \$5.<sup>1</sup> See Equation 1" in text
    assert r"$$y = {50\%} \tag{1}$$" in text
    assert "[the other](https://example.org/course/other/)" in text
    assert "![a dot](data:image/svg+xml;base64," in text
    for words in ("**Mind**", "\nAfter the cell.", "**First**\n\nIn a tab.", "A footnote."):
        assert words in "\n" + text
    assert not any("made.txt" in c.source for c in notebook.cells if c.cell_type == "code")
    assert (course.site / "made.txt").exists()
    assert not (course.root / "made.txt").exists()
    assert 'href="index.ipynb"' in course.html()
    assert not (course.site / "other/other.ipynb").exists()


def test_a_notebooks_take_home_runs_in_its_own_folder_with_its_magics(course, tmp_path):
    course.options(public="[snippets]").write("snippets/shared.py", "three = 3")
    course.write("docs/lab/beside.py", "two = 2").write("docs/lab/one.txt", "1")
    course.write("snippets/four.txt", "4")
    course.write(
        "docs/lab/work.py",
        "# %%\n# %matplotlib inline\nfrom beside import two\nfrom snippets.shared import three\n"
        '\n# %%\n# run raises="ZeroDivisionError"\n# %%time\n1 / 0\n'
        "\n# %%\nprint(open('one.txt').read(), two, three, open('../../snippets/four.txt').read())",
    )
    course.build_ok()
    assert "1 2 3 4" in course.text("lab/work/index.html")
    file = course.site / "lab/work/lab-work.ipynb"
    # The set-up cell may be run twice.
    again = [nbformat.read(file, as_version=4).cells[1].source, "print(open('one.txt').read() * 5)"]
    said = shown(run_notebook(file, tmp_path / "empty", again))
    assert "1 2 3 4" in said
    assert "11111" in said


def test_a_page_can_opt_out_and_html_only_leaves_all_downloads_out(course):
    course.page("---\nnotebook: false\n---\n" + cell("1")).page(cell("2"), "b.md")
    course.build_ok()
    assert [file.name for file in course.site.rglob("*.ipynb")] == ["b.ipynb"]

    course.build_ok("--html-only")
    assert not [*course.site.rglob("*.ipynb"), *course.site.rglob("*.pdf")]
    assert "lx-downloads" not in course.html("b/index.html")
