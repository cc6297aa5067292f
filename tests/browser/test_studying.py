"""What spans a site's pages: search, contents, scores and progress, also with no server."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from lectorium.formats.web.assets import CONTENT_SCRIPTS, STYLES
from tests.browser.visits import PHONE, Visit, also_in_firefox, search, served
from tests.courses import Course, cell

pytestmark = pytest.mark.xdist_group("browser-studying")

CONFIG = """
site_name: Test
theme: {name: material, features: [navigation.indexes, FEATURE]}
nav:
  - index.md
  - "1. Errors": [errors/index.md, Homework: errors/homework.md, Quiz: errors/quiz.md]
  - glossary.md
  - manual.md
plugins: [search, {lectorium: {glossary: glossary.md}}, PLUGIN]
"""
EXPLORER = """
import pandas as pd

def square(side):
    display(pd.DataFrame({'side': [side]}))
    return f"Codeword {side**2}."

square(side=2)
"""
LECTURE = f"""
# Errors

## One bad row

A value far from the rest is an outlier, said the aardvark, and `<img src=x>` is text.

{cell(EXPLORER, 'explore="side=[1, 2, 3]" caption="A rising zeppelin, {{ side }} long"')}
{cell('open("book.csv", "w").write("a");', 'download="book.csv"')}
{"Filler." + chr(10) * 2 + ("More filler." + chr(10) * 2) * 40}
## The share explained

We judge by $R^2$, after cross-validation and regularisation.
"""
HOMEWORK = """
# Homework

## Outliers, outliers

!!! exercise
    Find the outlier among the outliers.

    ??? solution
        The secretword.
"""
QUESTION = """
!!! quiz
    {}

    - [x] Yes
        > See [One bad row](index.md#one-bad-row).
    - [ ] No
        > Hintword.
"""
GLOSSARY = """
# Glossary

### Outlier

A value far from the rest. See [topic 1](errors/index.md#one-bad-row).

### Coefficient of determination (R²)

The share explained. See [topic 1](errors/index.md).
"""


def write(course, feature="", plugin="", last="Third?"):
    config = CONFIG.replace("FEATURE", feature).replace("PLUGIN", plugin)
    course.write("mkdocs.yml", config).page("# Home").page(GLOSSARY, "glossary.md")
    course.page(LECTURE, "errors/index.md").page(HOMEWORK, "errors/homework.md")
    questions = "".join(map(QUESTION.format, ["First?", "Second?", last]))
    course.page("# Quiz\n" + questions, "errors/quiz.md")
    return course.page("---\nbook: false\n---\n# Outlier\n\nOutlier, outlier.", "manual.md")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    course = write(Course(tmp_path_factory.mktemp("studying")))
    course.build_ok("--html-only")
    return course.site


def answer(page, number, choice):
    question = page.locator(f"#question-{number}")
    question.get_by_role("radio", name=choice).check()
    question.get_by_role("button", name="Check").click()


def expect_working(page):
    """From the home page, an explorer, a quiz and the search."""
    page.get_by_role("link", name="Next: 1. Errors").click()
    page.get_by_role("slider").press("End")
    expect(page.locator(".lx-sentence")).to_have_text("Codeword 9.")
    expect(page.locator("figcaption")).to_contain_text("A rising zeppelin, 3 long")
    page.get_by_role("link", name="Quiz").click()
    answer(page, 1, "Yes")
    expect(page.locator(".lx-score")).to_contain_text("1 of 1")
    search(page, "aardvark").get_by_role("link").click()
    expect(page.locator("h1")).to_contain_text("Errors")
    page.wait_for_function("CSS.highlights.get('lx-found')?.size == 1")


def test_search_loads_when_used_and_finds_prose_but_no_code_or_answers(site, visit):
    reader = visit(site)
    reader.settle()
    assert "search-index.js" not in reader.fetched()
    for words, found in [
        ("aardvark", "said the aardvark, and <img src=x> is text"),
        ("codeword", "Nothing was found"),
        ("zeppel", "A rising zeppelin"),
        ("secretword", "Nothing was found"),
        ("Judging regularized", "We judge by"),
        ("what is an aardvark", "said the aardvark"),
        ("hintword", "Nothing was found"),
        ("([*", "Nothing was found"),
    ]:
        expect(search(reader.page, words)).to_contain_text(found)
    assert not reader.faults


@also_in_firefox
def test_the_section_that_explains_a_term_comes_first_and_the_manual_last(site, visit):
    page = visit(site).page
    for words in ("outlier", "OUTLIERS", "outl"):
        titles = search(page, words).locator("strong")
        expect(titles).to_have_text(["One bad row", "Outlier", "Outliers, outliers", "Outlier"])
    for words in ("R2", "r squared", "R^2", "r-square", "cross validation"):
        expect(search(page, words).locator("strong").first).to_have_text("The share explained")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="The share explained")).to_be_in_viewport()


def test_a_failed_download_of_the_index_is_reported_and_tried_again(site, visit):
    page = visit(site).page
    page.route("**/search-index.js", lambda route: route.abort())
    page.keyboard.press("/")
    dialog = search(page, "aardvark")
    expect(dialog).to_contain_text("could not be loaded")
    page.unroute("**/search-index.js")
    expect(dialog).to_contain_text("One bad row", timeout=30_000)


@also_in_firefox
def test_a_lecture_on_a_phone_has_contents_and_its_downloads_at_the_top(site, visit):
    reader = visit(site, "errors/", viewport=PHONE)
    page = reader.page
    expect(page.get_by_label("Downloads").get_by_role("link")).to_have_text(["book.csv"])
    page.get_by_role("button", name="Table of contents").click()
    assert not reader.violations()
    page.locator(".lx-contents").get_by_text("The share explained").click()
    expect(page.get_by_role("heading", name="The share explained")).to_be_in_viewport()
    expect(page.locator(".lx-contents")).to_be_hidden()
    expect(page.locator(".md-footer__link--next")).to_contain_text("1. Errors: Homework")


def test_a_missing_page_is_styled_and_leads_home_under_any_path(site, visit):
    reader = visit(site, "errors/no/such/page/")
    home = reader.page.get_by_role("link", name="Test")
    expect(home).to_have_attribute("href", reader.server.address)
    expect(home).to_have_css("color", "rgb(23, 86, 138)")


@also_in_firefox
def test_first_attempts_are_scored_kept_and_shown_on_the_home_page(site, visit):
    reader = visit(site, "errors/quiz/")
    page, score = reader.page, reader.page.locator(".lx-score")
    answer(page, 1, "Yes")
    answer(page, 2, "No")
    answer(page, 2, "Yes")
    page.reload()
    expect(score).to_contain_text("first attempt: 1 of 2. Answered: 2 of 3.")
    expect(page.locator("#question-2").get_by_role("status")).to_contain_text("Right.")
    page.locator("#question-3").get_by_role("button", name="Show the answer").click()
    expect(page.locator("#question-3").get_by_role("status")).to_contain_text("The answer: Yes")
    expect(score.get_by_role("listitem")).to_have_text(
        ["Question 2. See One bad row", "Question 3. See One bad row"]
    )
    assert not reader.violations()
    page.goto(reader.server.address)
    expect(page.locator(".lx-progress")).to_contain_text("1 of 3 right")
    assert not reader.violations()
    page.locator(".lx-progress").get_by_role("link", name="1. Errors").click()
    page.get_by_role("button", name="Start again").click()
    expect(page.locator(".lx-verdict, .quiz :checked")).to_have_count(0)
    page.goto(reader.server.address)
    expect(page.locator(".lx-progress")).to_be_empty()
    assert not reader.faults


def test_an_answer_is_dropped_when_its_question_changes(site, course, visit):
    shutil.copytree(site, copy := course.root.parent / "served")
    page = visit(copy, "errors/quiz/").page
    answer(page, 1, "Yes")
    answer(page, 3, "No")
    write(course, last="Another?").build_ok("--html-only")
    shutil.copytree(course.site, copy, dirs_exist_ok=True)
    page.goto(page.url + "?again")
    expect(page.locator(".lx-score")).to_contain_text("first attempt: 1 of 1.")


@pytest.mark.parametrize("saved", ["{broken", "null", '{"version":2,"later":1}'])
def test_a_quiz_works_whatever_is_stored_and_keeps_a_newer_format(site, visit, saved):
    page = visit(site, "errors/quiz/").page
    name = "'lectorium-progress:/some/course/'"
    page.evaluate(f"localStorage.setItem({name}, {json.dumps(saved)})")
    page.reload()
    answer(page, 1, "Yes")
    expect(page.locator(".lx-score")).to_contain_text("1 of 1")
    assert (page.evaluate(f"localStorage.getItem({name})") == saved) == ("later" in saved)


def test_all_works_with_instant_navigation(course, browser):
    with served(course.site) as server, browser.new_context() as context:
        write(course, "navigation.instant").build_ok("--html-only", "--site-url", server.address)
        reader = Visit(page := context.new_page(), server)
        page.goto(server.address, wait_until="networkidle")
        page.evaluate("window.isSameDocument = true")
        expect_working(page)
        assert page.evaluate("window.isSameDocument")
        assert not reader.faults
        page.goto(server.address + "no/such/page/")
        expect(search(page, "aardvark")).to_contain_text("One bad row")


def test_all_works_from_a_folder_with_the_offline_plugin(course, browser):
    write(course, plugin="offline").build_ok("--html-only")
    with browser.new_context() as context:
        page, asked = context.new_page(), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto((course.site / "index.html").as_uri())
        expect_working(page)
        assert all(address.startswith(("file:", "data:")) for address in asked)


def test_explorers_and_questions_need_no_theme_and_no_server(site, browser, tmp_path):
    shutil.copytree(site, tmp_path, dirs_exist_ok=True)
    course = Course(site.parent)
    content = course.html("errors/index.html") + course.html("errors/quiz/index.html")
    styles = "".join(f'<link rel="stylesheet" href="../{path}">' for path in STYLES)
    scripts = "".join(f'<script src="../{path}"></script>' for path in CONTENT_SCRIPTS)
    bare = tmp_path / "errors/bare.html"
    bare.write_text(f'<!doctype html><meta charset="utf-8">{styles}{content}{scripts}', "utf-8")
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(bare.as_uri())
        page.get_by_role("slider").press("Home")
        expect(page.locator(".lx-sentence")).to_have_text("Codeword 1.")
        answer(page, 1, "No")
        expect(page.locator("#question-1").get_by_role("status")).to_contain_text("Hintword")


@pytest.mark.parametrize(
    ("language", "prose", "queries"),
    [
        ("uk", "Точність моделі залежить від викидів.", ["викид", "точністю", "моделями"]),
        ("pl", "Dokładność modelu zależy od progów.", ["próg", "dokladnosci", "modelami"]),
    ],
)
def test_search_ignores_endings_in_the_sites_language(course, visit, language, prose, queries):
    theme = f"theme: {{name: material, language: {language}}}\n"
    course.write("mkdocs.yml", "site_name: Test\nplugins: [search, lectorium]\n" + theme)
    course.page(f"# Home\n\n{prose}").build_ok("--html-only")
    page = visit(course.site).page
    page.locator(".lx-search-button").click()
    for words in queries:
        expect(search(page, words).locator("mark")).to_have_count(1)


def test_another_themes_own_search_gets_prose_and_no_solutions(course):
    course.write("mkdocs.yml", "site_name: Test\ntheme: mkdocs\nplugins: [search, lectorium]\n")
    course.page(HOMEWORK).build_ok("--html-only")
    index = (course.site / "search/search_index.json").read_text("utf-8")
    assert "among the outliers" in index
    assert "secretword" not in index
