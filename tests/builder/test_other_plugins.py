"""Each of these real plugins either works beside ours or is refused by name."""

import re

import pytest

from tests.courses import CONFIG, Course, cell, files_under

SHARED = """
site_name: Test
theme: material
plugins:
  - search
  - mkdocs-jupyter:
      include: ["*.py"]
      ignore: [raw.py]
      include_source: true
      remove_tag_config: {remove_input_tags: [remove_input]}
  - lectorium
  - blog: {blog_toc: true}
  - tags
  - offline
  - mkdocstrings: {handlers: {python: {paths: [.]}}}
  - macros: {j2_variable_start_string: "[[", j2_variable_end_string: "]]"}
extra: {term: spring}
markdown_extensions: [pymdownx.highlight: {anchor_linenums: true}]
"""
NOTEBOOK = "# %%\nx = 6 * 7\n\n# %% [markdown]\n# It is {{ x }}.\n"
POST = (
    "---\ndate: 2026-03-01\nslug: first\ntags: [news]\n---\n# Twice {{ 2 * 21 }}\n\n"
    + cell("x = 6 * 7")
    + "It is {{ x }}, as [the tags](../../tags.md#tag:news) say. {{ assert x == 42 }}\n\n"
    + "<!-- more -->\n\n<!-- a private note -->\n\nThe rest.\n"
)
POST_FILE = "blog/2026/03/01/first.html"
MODULE = 'def double(x: int) -> int:\n    """Twice `x`, or {{ 2 }}."""\n    return 2 * x\n'


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("shared")).write("mkdocs.yml", SHARED)
    course.page(cell("x = 3") + "In [[ term ]] it is {{ x }}. See [double][sums.double].")
    course.page(NOTEBOOK, "lab.py").page(NOTEBOOK, "raw.py").page("{}", "other.ipynb")
    course.page("# News", "blog/index.md").page(POST, "blog/posts/first.md")
    course.page("# Tags\n\n<!-- material/tags -->\n", "tags.md")
    course.page("# Code\n\n```python\nx = 1\n```\n", "code.md")
    course.write("sums.py", MODULE)
    course.page("# API\n\n::: sums.double\n    options:\n      heading_level: 3\n", "api.md")
    course.build_ok()
    return course


def test_notebooks_have_results_unless_mkdocs_jupyter_is_told_to_leave_them(shared):
    assert "It is 42." in shared.text("lab.html")
    site = files_under(shared.site)
    assert {"raw.py", "other.ipynb", "lab.ipynb"} <= set(site)
    assert not {"raw.html", "other.html"} & set(site)


def test_a_post_and_its_excerpts_have_results(shared):
    assert "It is 42, as the tags say. The rest." in shared.text(POST_FILE)
    for view, tags in (("blog/index.html", "../"), ("blog/archive/2026.html", "../../")):
        page = (shared.site / view).read_text()
        assert "Twice 42" in shared.text(view)
        assert "It is 42, as the tags say." in shared.text(view)
        assert f'href="{tags}tags.html#tag:news"' in page
        assert "The rest" not in page
    for name, content in files_under(shared.site).items():
        if name.endswith((".html", ".json")):
            assert not re.search("[\U000f0000-\U000ffffd]|private note", content.decode()), name


def test_tags_are_listed(shared):
    assert re.search("news.* Twice 42", shared.text("tags.html"))
    assert "/name" not in shared.searched()


def test_offline_search_has_the_results(shared):
    assert "it is 3" in shared.searched()


def test_macros_and_mkdocstrings_fill_in_their_parts(shared):
    assert "In spring it is 3." in shared.text()
    assert 'href="api.html#sums.double"' in shared.html()
    assert "Twice x, or {{ 2 }}." in shared.text("api.html")


def test_a_posts_claim_is_checked_and_no_plugin_adds_a_cell_in_silence(course):
    course.write("mkdocs.yml", SHARED).page("# News", "blog/index.md").page("# Tags", "tags.md")
    course.page(POST.replace("== 42", "== 41"), "blog/posts/first.md")
    course.page("# Words\n\nx = 1\n", "light.py")
    said = course.page("{% include 'part.txt' %}").page(cell("1"), "part.txt").problems()
    assert "docs/blog/posts/first.md:12: false claim" in said
    assert "docs/light.py:1: mkdocs-jupyter would make a page of this script" in said
    assert "docs/index.md:1: another plugin added a cell" in said


@pytest.mark.parametrize(
    ("plugin", "words"),
    [
        ("i18n: {languages: [{locale: en, name: English, default: true}]}", "mkdocs-static-i18n"),
        ("macros", "the macros plugin"),
        ("mkdocs-jupyter: {remove_tag_config: {remove_cell_tags: [secret]}}", "remove_tag_config"),
    ],
)
def test_a_plugin_that_cannot_work_is_refused_by_name(course, plugin, words):
    course.page("# Home").write("mkdocs.yml", f"site_name: T\nplugins:\n- lectorium\n- {plugin}")
    assert re.search(f"mkdocs.yml:4: .*{words}", course.problems())


@pytest.mark.parametrize("program", ["lectorium", "mkdocs"])
@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("site_name: T\nplugins:\n- lectorium: {glosary: a.md}", "Did you mean `glossary`?"),
        ("site_name: T\nplugins:\n- lectorium: {notebooks: false}", "`notebook`, in a page's"),
        (CONFIG + "typed_numbers: warn", "Write `typed_numbers` under `- lectorium:`"),
    ],
)
def test_a_near_miss_of_an_option_is_an_error(course, program, settings, words):
    result = course.page("# Home").write("mkdocs.yml", settings).run(program, "build")
    assert result.returncode == 1
    assert words in result.stdout
    assert "Traceback" not in result.stdout


def test_the_navigation_leads_only_to_what_exists(course):
    good = ["index.md", "Book: book.pdf", "Top: quiz/#top", "Mail: mailto:a@example.org"]
    nav = [*good, "Site: https://example.org", "Quiz:quiz.md", "Gone: gone.pdf"]
    course.page("# Aside", "aside.md")
    course.write(
        "mkdocs.yml",
        CONFIG + "nav:\n" + "".join(f"- {line}\n" for line in nav) + "not_in_nav: aside.md",
    )
    said = course.page("# Home").page("# Quiz", "quiz.md").problems("--html-only")
    assert set(re.findall(r"mkdocs.yml:(\d+): broken link", said)) == {"9", "10"}
    assert "docs/quiz.md:1: warning: this page is not in the navigation" in said
    assert "under `nav` in mkdocs.yml:\n      - quiz.md\n" in said
    assert said.count("warning") == 1
    assert "Put a space after the colon: Quiz: quiz.md" in said
