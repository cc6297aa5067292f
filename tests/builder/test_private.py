"""Only what the author chose is published."""

import base64
import io
import json
import os
import re
import subprocess
import zipfile

import pytest

from lectorium.core.public import PublicFiles
from lectorium.core.settings import Settings
from lectorium.kernel.native import named_files
from lectorium.read.front_matter import metadata
from lectorium.read.page import read_page
from tests.courses import cell, files_under

FILES = {
    "snippets/data.csv": None,
    "snippets/kept.log": None,
    "snippets/named.log": None,
    ".named": None,
    "docs/data.csv": None,
    "docs/module.py": None,
    "config.py": "is not public",
    "snippets-private/a.csv": "is not public",
    "snippets/../config.py": "is not public",
    "snippets/.env": "is hidden",
    "snippets/.keys/a.txt": "is hidden",
    "snippets/grades.csv": "is ignored by git",
    "snippets/run.log": "is ignored by git",
    "snippets/marks/kept.log": "is ignored by git",
    "snippets/deep/own.txt": "is ignored by git",
    "snippets/mine.txt": "is ignored by git",
    "docs/grades.csv": "is ignored by git",
    "docs/exam.txt": "is excluded from the site",
    "docs/index.md": "is the source of a page",
    "../outside.txt": "is outside the project",
}


def test_which_files_are_public(course):
    for path in FILES:
        course.write(path, "x")
    subprocess.run(["git", "init", "-q"], cwd=course.root, check=True)
    course.write(".gitignore", "\ufeffgrades.csv\r\n*.log\r\n!kept.log\r\nmarks/\r\n")
    course.write("snippets/deep/.gitignore", "/own.txt").write(".git/info/exclude", "mine.txt")
    (course.root / "snippets/link.py").symlink_to("../config.py")
    (course.root / "snippets/alias.csv").symlink_to("grades.csv")
    listed = ("./snippets/", "snippets/named.log", ".named")
    root = course.root.resolve()
    public = PublicFiles(
        Settings(root, root / "docs", public=listed, is_excluded=lambda name: name == "exam.txt")
    )
    assert {path: public.why_private(path) for path in FILES} == FILES
    assert "link" in public.why_private("snippets/link.py")
    assert public.why_private("snippets/alias.csv") == "is ignored by git"


def notebook(*cells, **settings):
    listed = [
        {"cell_type": kind, "source": source, "metadata": {"tags": tags}}
        for kind, source, *tags in cells
    ]
    return json.dumps({"cells": listed, "metadata": settings}, indent=1)


def unpacked(content):
    source = "".join(json.loads(content)["cells"][1]["source"])
    found = re.search(r"_files = '''(.*?)'''", source, re.DOTALL)
    return zipfile.ZipFile(io.BytesIO(base64.b64decode(found[1]))).namelist() if found else []


def test_nothing_private_reaches_the_site(course):
    course.options(public="[snippets]").write(".gitignore", "grades.csv")
    course.write("mkdocs.yml", (course.root / "mkdocs.yml").read_text() + "exclude_docs: exam.txt")
    for path in "snippets/grades.csv", "snippets/sets/answers.txt", "docs/exam.txt", ".env":
        course.write(path, "SECRET")
    course.write("config.py", "key = 'SECRET'").write("snippets/sets/a.csv", "1")
    private = ("snippets/grades.csv", "docs/exam.txt", ".env")
    for number, path in enumerate(private):
        course.page(cell(f"len(open({path!r}).read())"), f"file{number}.md")
    course.page(cell("import config"), "module.md")
    course.page(cell("import glob\n[open(f).read() for f in glob.glob('snippets/sets/*.csv')]"))
    hidden = cell("password = 'SECRET'\nrows = [1]\nprint('shown', 1 + 1)", 'code="hide"')
    course.page(hidden + cell("print(2)") + "{{ len(password) }}", "unneeded.md")
    course.page(hidden + cell("len(rows)"), "needed.md")
    course.page(cell("a = []") + cell("a.append(1)", 'code="hide"') + cell("a"), "changed.md")
    for mark in "-_":
        cells = [
            ("markdown", "SECRET", f"remove{mark}cell"),
            ("code", "n = 7; print('SECRET')", f"remove{mark}cell"),
            ("code", "print('shown', 1 + 1)  # SECRET", f"remove{mark}input"),
            ("code", "print('secret'.upper())", "other", f"remove{mark}output"),
            ("markdown", "It is {{ n }}."),
        ]
        course.write(f"docs/json{mark}.ipynb", notebook(*cells))
        percent = (
            f"# %% {'[markdown] ' * (kind != 'code')}tags={json.dumps(tags)}\n"
            f"{'# ' * (kind != 'code')}{source}\n\n"
            for kind, source, *tags in cells
        )
        course.write(f"docs/percent{mark}.py", "".join(percent))

    said = " ".join(course.build_ok().split())

    site = files_under(course.site)
    assert [path for path, content in site.items() if b"SECRET" in content] == []
    notebooks = {os.path.basename(path): site[path] for path in site if path.endswith(".ipynb")}
    tagged = ["json-", "json_", "percent-", "percent_"]
    assert set(notebooks) == {f"{name}.ipynb" for name in ("index", "unneeded", *tagged)}
    assert unpacked(notebooks["index.ipynb"]) == ["snippets/sets/a.csv"]
    assert b"shown 2" in notebooks["unneeded.ipynb"]
    for name in tagged:
        text = course.text(f"{name}/index.html")
        assert all(words in text for words in ("shown 2", "'secret'.upper()", "It is 7."))
    for path in (*private, "config.py"):
        assert f'public: ["snippets", "{path}"]' in said
    assert "needs `rows` from this hidden cell" in said
    assert "needs `a` from this hidden cell" in said


def read(tmp_path, text, name="a.md"):
    return read_page(name, text.encode(), Settings(tmp_path, tmp_path))


@pytest.mark.parametrize(
    "key", ["notebooks", "Notebook", "note-book", "no_notebook", "handouts", "books", "glosary"]
)
def test_a_near_miss_of_a_setting_is_an_error(tmp_path, key):
    for name, text in {
        "a.md": f"---\n{key}: false\n---\n",
        "a.py": f"# ---\n# jupyter:\n#   {key}: false\n# ---\n# %%\n1",
        "a.ipynb": notebook(("code", "1"), **{key: False}),
    }.items():
        (problem,) = read(tmp_path, text, name).problems
        assert f"`{key}`" in problem.cause
        assert "Did you mean" in problem.advice


def test_settings_are_found_wherever_a_notebook_keeps_them(tmp_path):
    both = notebook(("markdown", "---\nbook: false\n---"), notebook=False, notebookId=3)
    for name, text in ("a.ipynb", both), ("a.py", "# ---\n# jupyter: {notebook: false}\n# ---\n"):
        page = read(tmp_path, text, name)
        assert not page.problems
        assert metadata(page.front_matter)["notebook"] is False
    others = "title hide tags template icon status search date authors readtime links comments"
    settings = "".join(f"{key}: a\n" for key in others.split())
    assert not read(tmp_path, f"---\n{settings}---").problems


QUESTION = "!!! exercise\n    Why?\n\n"


@pytest.mark.parametrize(
    "text",
    [
        QUESTION + "    ??? solution\n    Because.",
        QUESTION + "    ??? solution\n\nBecause.",
        QUESTION + "    ??? solution\n        So.\n\n      Because.",
        QUESTION + "    ??? solution\n        So.\n    Because.",
        QUESTION + "    ??? solution:\n        Because.",
        QUESTION + "    ?? solution\n        Because.",
        QUESTION + "    **Solution.** Because.",
        QUESTION + "    <details><summary>Solution</summary>Because.</details>",
        QUESTION
        + "<details>\n<summary>\n<b>Show the answer</b>\n</summary>\n\nBecause.\n</details>",
        QUESTION + '??? success "Solution to exercise 1"\n    Because.',
        "It is what $R^2 is built on.",
        "Each $x_i is a row, and $y$ too.",
        "With $n = 5 rows.",
    ],
)
def test_what_would_be_published_by_mistake_is_an_error(tmp_path, text):
    assert len(read(tmp_path, text).problems) == 1


def test_what_only_looks_like_those_is_not(tmp_path):
    text = (
        f"{QUESTION}    ??? hint\n        So.\n\n    ??? solution\n        So.\n\n    And now?\n\n"
        '??? note "Why the solution is unique"\n    So.\n\n`<summary>Solution</summary>`\n\n'
        "Set $HOME_DIR or $my_path. It costs $5 or US$ 7, in $k."
    )
    assert not read(tmp_path, text).problems


def test_an_ignored_file_in_the_docs_is_published_only_if_chosen(course):
    course.options(public="[docs/named.csv]").write(".gitignore", "*.csv\n*.css\n*.svg\nexam.md")
    course.write("mkdocs.yml", (course.root / "mkdocs.yml").read_text() + "extra_css: [own.css]")
    chosen = {"named.csv", "linked.csv", "own.css", "img/back.svg", "img/a b.svg", "img/old.svg"}
    for name in (*chosen, "marks/grades.csv"):
        course.write(f"docs/{name}", "p { background: url(img/back.svg) }")
    text = (
        "# Title\n\n[Data](linked.csv), not `marks/grades.csv`.\n\n"
        "<center><img src=img/a%20b.svg width=450 alt=A></center>\n\n"
        '<img src="../img/old.svg" alt=B>'
    )
    course.write("docs/lab.ipynb", notebook(("markdown", text)))

    assert "docs/marks/grades.csv:1: warning: not published" in course.build_ok("--html-only")
    assert chosen <= set(files_under(course.site))
    assert not (course.site / "marks").exists()
    assert 'src="../img/a%20b.svg"' in course.html("lab/index.html")
    assert 'src="../img/old.svg"' in course.html("lab/index.html")

    said = course.page("# Exam", "exam.md").problems("--html-only")
    assert "docs/exam.md:1: git ignores this page" in said


def test_a_file_is_not_taken_as_read_for_a_mention_or_a_product():
    code = 'a = b * c\n"""See README.md here."""\n# not old.csv\nsql(\n    """from \'a.csv\'"""\n)'
    assert named_files(code, [".gitignore", "README.md", "old.csv", "a.csv"], "") == ["a.csv"]
