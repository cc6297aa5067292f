import shutil
import subprocess

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from lectorium.hosts.mkdocs.navigation import with_topic
from tests.courses import CONFIG, PROGRAMS, ROOT, files_under

NUMBERED = """\
# Settings of the course
site_name: Test
plugins: [search, lectorium]   # enough

nav:
  - Home: index.md
  - "9. Outliers":
      - 09-outliers/index.md
      - Test: 09-outliers/quiz.md  # short
      # - Extra: 09-outliers/extra.md
{}
  # For look-up
  - Glossary: glossary.md
  - Manual:
      - manual/index.md

extra: {{a: 1}}
"""
SECTION = """\
  - "10. Decision trees":
      - 10-decision-trees/index.md
      - Practice: 10-decision-trees/practice.py
      - Homework: 10-decision-trees/homework.md
      - Test: 10-decision-trees/quiz.md
"""


def new(course, *name):
    return course.run("lectorium", "new", *name)


@pytest.fixture
def numbered(course):
    for name in ("index", "glossary", "manual/index", "09-outliers/index", "09-outliers/quiz"):
        course.page("# Page", f"{name}.md")
    return course.write("mkdocs.yml", NUMBERED.format(""))


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize("name", [["decision", "trees"], ["10. Decision trees"]])
def test_a_topic_follows_the_last_one_and_all_else_stays(numbered, start, newline, name):
    numbered.write("mkdocs.yml", start + NUMBERED.format("").replace("\n", newline))
    assert new(numbered, *name).returncode == 0
    expected = start + NUMBERED.format(SECTION).replace("\n", newline)
    assert (numbered.root / "mkdocs.yml").read_bytes() == expected.encode()
    assert (numbered.root / "snippets/decision_trees.py").is_file()


def test_awkward_names_pass_check_ruff_and_mypy(numbered):
    names = ["Дерева рішень", '95% of "Bayes\'" <b>rule</b>: $a$ {{ x }} *', "class", "w" * 60]
    for name in names:
        assert new(numbered, name).returncode == 0
    checked = numbered.run("lectorium", "check")
    assert checked.returncode == 0, checked.stdout

    numbered.build_ok("--html-only")
    assert f"Quiz: {names[1]}" in numbered.text("11-95-of-bayes-b-rule-b-a-x/quiz/index.html")
    assert "The amounts span" in (numbered.site / "12-class/slides/index.html").read_text("utf-8")
    assert "<b>rule" not in (numbered.site / "index.html").read_text("utf-8")
    for page, others in {"": "practice/", "quiz/": "../homework/", "practice/": "../quiz/"}.items():
        assert f'href="{others}"' in numbered.html(f"10-дерева-рішень/{page}index.html")

    numbered.write("pyproject.toml", (ROOT / "pyproject.toml").read_bytes())
    if (ROOT / ".mypy_cache").exists():  # spares it reading pandas's types again
        shutil.copytree(ROOT / ".mypy_cache", numbered.root / ".mypy_cache")
    for command in ("ruff check docs snippets", "ruff format --check snippets", "mypy snippets"):
        program, *arguments = command.split()
        subprocess.run([PROGRAMS / program, *arguments], cwd=numbered.root, check=True)


def test_without_a_nav_the_topic_is_listed_all_the_same(course):
    course.page("# Home")
    assert new(course, "Trees").returncode == 0
    assert (course.root / "mkdocs.yml").read_text() == CONFIG
    course.build_ok("--html-only")
    home = (course.site / "index.html").read_text("utf-8")
    assert all(f'href="trees/{page}"' in home for page in ("", "practice/", "homework/", "quiz/"))


@pytest.mark.parametrize("name", ["Outliers", "taken", "?!", " ", "a\x1bb", "NUL", "x" * 61])
def test_a_name_that_will_not_do_changes_nothing(numbered, name):
    numbered.write("snippets/taken.py", "mine = 1\n")
    before = files_under(numbered.root)
    result = new(numbered, name)
    assert (result.returncode, result.stdout[:11]) == (2, "lectorium: ")
    assert files_under(numbered.root) == before


def test_a_failure_half_way_leaves_nothing(numbered):
    numbered.write("snippets", "a file where the folder must go")
    before = sorted(numbered.root.rglob("*")), files_under(numbered.root)
    assert new(numbered, "Trees").returncode == 1
    assert (sorted(numbered.root.rglob("*")), files_under(numbered.root)) == before


def test_a_nav_that_is_kept_elsewhere_is_left_to_the_author(course):
    course.page("# Home").write("base.yml", "nav: [index.md]")
    course.write("mkdocs.yml", f"INHERIT: base.yml\n{CONFIG}")
    assert "Add the pages to `nav` yourself" in new(course, "Trees").stdout


@given(
    title=st.text(st.characters(categories=["L", "N", "P"], exclude_characters="&"), min_size=1),
    topics=st.lists(st.sampled_from(["a", "b", "c"]), unique=True),
    in_part=st.booleans(),
    front=st.sampled_from([[], ["index.md"]]),
    back=st.sampled_from([[], [{"Glossary": "glossary.md"}, {"Manual": ["manual/a.md"]}]]),
    flow=st.sampled_from([True, False, None]),
    indent=st.integers(2, 6),
)
def test_any_layout_gets_the_topic_in_its_place(title, topics, in_part, front, back, flow, indent):
    def settings(sections):
        middle = [{"Part": sections}] if in_part and topics else sections
        return {"nav": [*(front or ([] if topics or not back else ["a.md"])), *middle, *back]}

    sections = [{name: [f"{name}/index.md", {"Quiz": f"{name}/quiz.md"}]} for name in topics]
    text = yaml.dump(settings(sections), default_flow_style=flow, indent=indent)
    changed = with_topic(text, title, None, ["new/index.md", "new/quiz.md"], topics)
    added = {title: ["new/index.md", {"Quiz": "new/quiz.md"}]}
    assert yaml.safe_load(changed) == settings([*sections, added])
