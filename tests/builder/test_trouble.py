"""Trouble stops the build, names the author's line, and leaves the last good site alone."""

import os
import re

import psutil
import pytest

from tests.courses import CONFIG, Course, cell, files_under, wait_until

SLEEPER = f"import time; time.sleep(600)  # stray of {os.getpid()}"
EXPLORED = "def f(x): return 1 / x\nf(x=1)"
FIGURE = "import matplotlib.pyplot as plt\nplt.plot([1])"

# A page's name: its text, the line to be named, and what must be said.
CASES = {
    "exception": (cell("x = 1\nx / 0"), 3, "ZeroDivisionError"),
    "syntax": (cell("x = 1\nx = = 2"), 3, "SyntaxError"),
    "magic": (cell("x = 1\n%nonsense"), 3, "`%nonsense` not found"),
    "exit": (cell("import os\nos._exit(0)"), 1, "exited with status 0"),
    "system-exit": (cell("raise SystemExit"), 2, "SystemExit"),
    "segfault": (cell("import ctypes\nctypes.string_at(0)"), 3, "SIGSEGV"),
    "loop": (
        cell(
            "import subprocess, sys\n"
            f"subprocess.Popen([sys.executable, '-c', {SLEEPER!r}], start_new_session=True)\n"
            "while True: pass"
        ),
        4,
        "ran for more than 10 s",
    ),
    "endless-print": (cell("while True: print('x' * 999)"), 1, "printed more than"),
    "endless-display": (cell("while True: display('x' * 99999)"), 2, "results take more than"),
    "runtime-warning": (cell("import numpy as np\nnp.log(0)"), 3, "RuntimeWarning"),
    "convergence": (
        cell(
            "from sklearn.linear_model import LogisticRegression\n"
            "LogisticRegression(max_iter=1).fit([[0], [9], [3]], [0, 1, 1])"
        ),
        3,
        "ConvergenceWarning",
    ),
    "undefined-metric": (
        cell("from sklearn.metrics import precision_score\nprecision_score([1], [0])"),
        3,
        "UndefinedMetricWarning",
    ),
    "no-raise": (cell("1", 'raises="ValueError"'), 1, "did not raise ValueError"),
    "other-raise": (cell("1 / 0", 'raises="ValueError"'), 2, "ZeroDivisionError"),
    "no-warning": (cell("1", 'warns="RuntimeWarning"'), 1, "gave no RuntimeWarning"),
    "false-claim": (
        cell("a, b = 1, 2") + "So a\nwins. {{ assert a > b }}",
        6,
        'false claim: a > b\n    "So a wins."\n    a = 1\n    b = 2',
    ),
    "array-claim": (cell("a = [1]") + "{{ assert a }}", 5, "one boolean"),
    "misspelt-claim": ("Text {{ asert 1 > 0 }}", 1, "Did you mean {{ assert"),
    "one-brace-value": ("It is {errors.mean():,.1f}.", 1, "{{ errors.mean():,.1f }}"),
    "one-brace-claim": ("Text { assert 1 > 0 }", 1, "two braces"),
    "no-spaces": ("Text\n{{x}}", 2, "cannot read `{{x}}`"),
    "unclosed-value": ("Text {{ x", 1, "cannot read"),
    "nan": ("{{ float('nan') }}", 1, "not a finite number"),
    "infinity": ("{{ [1e999] }}", 1, "not a finite number"),
    "none": ("{{ print() }}", 1, "is None"),
    "format": ("{{ 'a' + 'b':.2f }}", 1, "cannot format"),
    "name": ("\n{{ missing }}", 2, "NameError"),
    "typed": (cell("1") + "It is\n0.85.", 6, "the number 0.85 is typed"),
    "typed-caption": (cell("1", 'caption="Of 90 rows"'), 1, "the number 90 is typed"),
    "formula": ("Text\n$\\fraq{a}{b}$", 2, "Unknown command"),
    "unclosed-formula": ("$\\alpha + 1", 1, "never closed"),
    "comment-in-formula": ("$a = 5% b$", 1, "percent sign"),
    "link": ("Text\n\n[a](nowhere.md)", 3, "nowhere.md does not exist"),
    "anchor": ("Text\n\n[a](index.md#hone)", 3, "Did you mean #home?"),
    "image": ("\n![a](gone.png)", 2, "gone.png does not exist"),
    "raw-link": ('<a href="../gone/">a</a>', 1, "does not exist"),
    "footnote": ("Text\n\n[^a]: Unused.", 3, "never used"),
    "comment-in-claim": ("{{ assert 1 > 0  # why\nand 1 > 5 }}", 1, "1 > 0 and 1 > 5"),
    "comment-in-value": ("{{ 1  # why\n+ 5 }}", 1, "Take the # comment out"),
    "indented-claim": ("Text.\n\n    {{ assert 1 > 5 }}", 3, "never be checked"),
    "stray-backtick": ("A ` b {{ assert 1 > 5 }} `c`", 1, "no partner"),
    "open-comment": ("Text <!-- a\n\nb -->", 1, "published as text"),
    "latex-brackets": (r"Text \(\bar x\)", 1, "between $ and $"),
    "prose-snippet": ('\n--8<-- "a.py"', 2, "inside a ```python run cell"),
    "undefined-footnote": ("Text[^a]", 1, "Define the footnote"),
    "undefined-link": ("See [this][that].", 1, "Define the link"),
    "value-in-title": ('---\ntitle: "A {{ 1 }}"\n---', 2, "cannot hold a value"),
    "value-in-tag": ("<b onclick='{{ 1 }}'>a</b>", 1, "address or a script"),
    "answer-block": ('!!! exercise\n    Q\n\n    ??? note "Answer"\n        A', 4, "??? solution"),
    "after-answers": (
        "!!! quiz\n    - [x] a\n    - [ ] b\n        > c\n\n    More",
        6,
        "comes after",
    ),
    "lost-tab": (cell("text = '''a\tb\n1\t\n'''"), 3, "would be lost"),
    "thread": (
        cell("import threading\nt = threading.Thread(target=lambda: 1 / 0)\nt.start(); t.join()"),
        3,
        "ZeroDivisionError",
    ),
    "subprocess-warning": (
        cell(
            "import subprocess, sys\n"
            "subprocess.run([sys.executable, '-c', 'import numpy; numpy.log(0)'])"
        ),
        1,
        "RuntimeWarning",
    ),
    "dead-download": (
        cell("open('dead.csv', 'w')\n__import__('os')._exit(1)", 'download="dead.csv"'),
        1,
        "exited",
    ),
    "empty-exercise": ("!!! exercise\nWhat is it?", 1, "Indent its text"),
    "exercise-title": ("!!! exercise Sixth one\n    What?", 1, "title in quotes"),
    "missing-space": ("A {{ 1:.3f}}. B {{ 2:.1f }}.", 1, "a space after {{ and before }}"),
    "reference": ("\n[](#gone)", 2, "has the id `gone`"),
    "value-in-link": ("[a](https://example.org/{{ 1 }})", 1, "part of an address"),
    "same-id": (cell("1", 'id="a"') + cell("2", 'id="a"'), 5, "already used"),
    "option": (cell("1", 'captoin="x"'), 1, "Did you mean `caption`?"),
    "option-value": (cell("1", 'code="folded"'), 1, "Use show, fold or hide"),
    "option-quote": (cell("1", 'caption="x'), 1, "cannot read the cell option"),
    "misspelt-run": ("```python rnu\n1\n```", 1, "neither a cell nor plain code"),
    "misspelt-python": ("```pyhton run\n1\n```", 1, "neither a cell nor plain code"),
    "undescribed": (cell(FIGURE), 1, "no description"),
    "unclosed-fence": ("```python run\n1\n\n" + cell("2"), 1, "never closed"),
    "quarto": ("```{python}\n1\n```", 1, "```python run"),
    "quarto-value": ("It is `{python} x`.", 1, "{{ expression }}"),
    "myst": ("```{code-cell} ipython3\n1\n```", 1, "```python run"),
    "myst-value": ("It is {eval}`x`.", 1, "{{ expression }}"),
    "markdown-exec": ('```python exec="on"\n1\n```', 1, "```python run"),
    "front-matter": ("---\ntitle: a\ngiven: a: b\n---\n", 3, "not valid YAML"),
    "open-front-matter": ("---\ngiven: [1]\n# Title", 1, "never closed"),
    "latin-2": ("# A\nzażółć".encode("iso-8859-2"), 2, "not UTF-8"),
    "utf-16": ("# A".encode("utf-16"), 1, "not UTF-8"),
    "huge": ("word " * 300_000, 1, "the limit is 1,000,000"),
    "outside-snippet": (cell('--8<-- "../secret.py"'), 2, "outside the project"),
    "no-region": (cell('--8<-- "snippets/bad.py:nope"'), 2, "Its regions are part"),
    "big-grid": (cell(EXPLORED, 'explore="x=range(1, 10**12)"'), 1, "may have 400 states"),
    "bad-state": (cell(EXPLORED, 'explore="x=[1, 0]"'), 2, "in the state x=0"),
    "no-default": (cell(EXPLORED, 'explore="x=[2, 3]"'), 1, "not among"),
    "no-download": (cell("1", 'download="x.csv"'), 1, "did not make x.csv"),
    "lone-solution": ("??? solution\n    x", 1, "inside an exercise"),
    "unexplained": ("!!! quiz\n    Q\n\n    - [x] a\n    - [ ] b", 5, "no explanation"),
    "same-answer": (
        "!!! quiz\n    Q\n\n    - [x] = {{ 1 }}\n    - [ ] = {{ 1.0 }}\n        > a\n"
        "    - [ ] = other\n        > b",
        5,
        "equals the right one",
    ),
}

pytestmark = pytest.mark.xdist_group("trouble")


def strays():
    return [p for p in psutil.process_iter(["cmdline"]) if SLEEPER in (p.info["cmdline"] or [])]


@pytest.fixture(scope="module", params=["lectorium", "mkdocs"])
def failed(request, tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("trouble")).options(timeout=10).page("# Home")
    course.build_ok("--html-only")
    course.good_site = files_under(course.site)
    for name, (text, _, _) in CASES.items():
        course.write(f"docs/{name}.md", text)
    course.write(
        "snippets/bad.py",
        "def fail():\n    return {}['key']\n"
        "# --8<-- [start:part]\nx = 1\n[][x]\n# --8<-- [end:part]\n",
    )
    course.page(cell("from snippets.bad import *"), "in-module.md")
    course.page("\n" + cell('--8<-- "snippets/bad.py:part"'), "in-snippet.md")
    course.page(
        cell("a = 1 / 0") + "{{ a }}\n\n" + cell("b = a") + cell("b") + cell("[][0]"), "two.md"
    )
    course.write(
        "docs/notebook.ipynb",
        '{"cells": [\n{"cell_type": "code",\n"source": [\n"x = 1\\n",\n"x / 0"\n]}]}',
    )
    course.result = course.run(request.param, "build")
    course.said = re.sub(r"(?m)^(?:ERROR   -  | {11})", "", course.result.stdout)
    return course


def problems_in(failed, path):
    return re.findall(rf"(?m)^{re.escape(path)}:(\d+): (.*(?:\n +.*)+)", failed.said)


@pytest.mark.parametrize("name", CASES)
def test_each_trouble_is_reported_once_at_its_line(failed, name):
    _, line, words = CASES[name]
    found = problems_in(failed, f"docs/{name}.md")
    assert len(found) == 1, found
    assert found[0][0] == str(line), found
    assert words in found[0][1]


def test_the_build_fails_and_the_last_good_site_stays(failed):
    assert failed.result.returncode == 1
    assert files_under(failed.site) == failed.good_site
    assert not [*failed.root.glob(".site*"), *failed.root.glob("*.csv")]


def test_no_frame_of_the_builder_or_a_library_is_shown(failed):
    assert not re.search(r"Traceback|lectorium/[\w/]+\.py|site-packages|<step", failed.said)


def test_errors_name_the_snippets_own_line_and_the_page(failed):
    found = problems_in(failed, "snippets/bad.py")
    assert [line for line, _ in found] == ["5"]
    assert "docs/in-module.md:2" in found[0][1]
    assert "also reached from docs/in-snippet.md:1." in found[0][1]


def test_a_failure_hides_its_consequences_but_not_other_failures(failed):
    assert [line for line, _ in problems_in(failed, "docs/two.md")] == ["2", "16"]


def test_a_notebooks_error_names_its_line_in_the_file(failed):
    assert [line for line, _ in problems_in(failed, "docs/notebook.ipynb")] == ["5"]


def test_no_process_outlives_a_build(failed):
    assert strays() == []


@pytest.mark.parametrize("start", ["fork", "spawn"])
@pytest.mark.parametrize("ending", ["kill", "terminate"])
def test_no_process_outlives_a_build_that_is_ended(course, start, ending):
    course.page(CASES["loop"][0])
    build = course.start("lectorium", "build", env={"LECTORIUM_START": start})
    wait_until(strays)
    family = psutil.Process(build.pid).children(recursive=True)
    getattr(build, ending)()
    build.communicate()

    def is_alive(process):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    wait_until(lambda: not any(map(is_alive, family)))
    assert not course.site.exists()


def test_a_signal_that_lands_in_a_finaliser_still_ends_the_preview(course):
    hook = (
        "import signal\n"
        "class Unlucky:\n"
        "    def __del__(self): signal.raise_signal(signal.SIGTERM)\n"
        "def on_shutdown(): Unlucky()\n"
    )
    course.page("# Home").write("hook.py", hook).write("mkdocs.yml", CONFIG + "hooks: [hook.py]")
    preview = course.start("lectorium", "serve", "-a", "127.0.0.1:0")
    try:
        said, _ = preview.communicate(timeout=60)
    finally:
        preview.kill()
    assert preview.returncode == 0
    assert "Traceback" not in said


def test_spawned_pages_report_crashes_and_time_outs_too(course):
    course.options(timeout=3).page(CASES["segfault"][0]).page(cell("while True: pass"), "b.md")
    said = course.problems(env={"LECTORIUM_START": "spawn"})
    assert "docs/index.md:3: the page's process crashed (SIGSEGV)" in said
    assert re.search(r"docs/b.md:[12]: the page ran for more than 3 s", said)


@pytest.mark.parametrize(("mode", "says"), [("warn", True), ("off", False)])
def test_typed_numbers_can_be_allowed(course, mode, says):
    course.options(typed_numbers=mode).page(cell("1") + "It is 0.85.")
    for _ in ("cold", "cached"):
        assert ("index.md:5: warning: the number 0.85" in course.build_ok("--html-only")) == says
    assert "It is 0.85." in course.html()


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ("site_name: T\nplugins:\n\t- lectorium\n", "mkdocs.yml:3: this is not valid YAML"),
        (
            "site_name: T\nplugins: [search]\n",
            "mkdocs.yml:2: the lectorium plugin is not turned on",
        ),
        ("site_name: T\nplugins:\n- lectorium:\n    timeot: 3\n", "mkdocs.yml:4: "),
        ("site_name: T\nplugins:\n- lectorium:\n    timeout: -3\n", "mkdocs.yml:4: "),
        ("site_name: T\nplugins: [lectorium]\nnav:\n- gone.md\n", "mkdocs.yml:4: broken link"),
        (
            "site_name: Żółć\nplugins: [lectorium]\n".encode("cp1250"),
            "mkdocs.yml:1: the file is not UTF-8",
        ),
    ],
)
def test_bad_settings_are_reported_at_their_line(course, config, words):
    assert words in course.page("# Home").write("mkdocs.yml", config).problems()


def test_a_page_with_a_capital_extension_is_not_published_as_a_file(course):
    assert "docs/A.MD:1: a page's extension" in course.page("# Home").page("", "A.MD").problems()


@pytest.mark.parametrize("program", ["lectorium", "mkdocs"])
@pytest.mark.parametrize("setting", ["hide: true", "template: gone.html"])
def test_front_matter_that_breaks_the_theme_gives_no_traceback(course, program, setting):
    result = course.page(f"---\n{setting}\ndates: {{2027-01-02: a}}\n---\n# A").run(
        program, "build"
    )
    assert result.returncode == 1
    assert "docs/index.md:1: MkDocs cannot build this page" in result.stdout
    assert "Traceback" not in result.stdout


def test_wrong_usage_exits_with_two(course):
    assert course.run("lectorium", "biuld").returncode == 2
    (course.root / "mkdocs.yml").unlink()
    assert course.build().returncode == 2


def test_strict_mkdocs_does_not_publish_after_a_warning(course):
    course.page("# Old").build_ok("--html-only")
    before = files_under(course.site)
    course.page("# New").page("# Clashes with the index", "README.md")
    assert course.run("mkdocs", "build", "--strict").returncode == 1
    assert files_under(course.site) == before
