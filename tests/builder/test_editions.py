"""Editions in other languages: one small course, translated as a translator would."""

import ast
import io
import re
import subprocess

import pytest
from babel.messages.pofile import read_po, write_po
from hypothesis import given
from hypothesis import strategies as st
from turbohtml import Element, Text

from lectorium.cache.environment import BUILDER
from lectorium.core.inflection import stem
from lectorium.core.locale import Locale
from lectorium.core.nodes import parse
from lectorium.translate.locales import CATALOGUES
from lectorium.translate.messages import Prose
from tests.courses import Course, cell
from tests.paper.reading import text_of
from tests.previews import serving

CONFIG = """site_name: Judging
nav: [{Start: [index.md, Words: terms.md]}]
plugins: [search, lectorium: {glossary: terms.md, languages: [uk]}]
"""
PAGE = (
    "# Errors\n\n"
    + cell(
        """
        import matplotlib.pyplot as plt
        import pandas as pd
        from data import rows
        print("as Python", 1.5)
        pd.DataFrame({"Price": [1234.5], "Kind": ["Cheap"]})
        """,
        'id="prices" caption="The prices"',
    )
    + "## One outlier\n\n"
    "See [](#prices): {{ rows }} rows cost **{{ 2469 / 2:,.1f }}** in [all](terms.md).\n\n"
    "The outliers give $x = 0.5 \\text{ or less}$.\n\n"
    + cell(
        """
        def show(size):
            plt.plot([0, 0.5])
            plt.xlabel("Price")
            return f"The mean is {size / 2}."
        show(size=1)
        """,
        'explore="size=[1, 3]" alt="A line" code="fold"',
    )
)
TERMS = "# Terms\n\n## M\n\n### Mean\n\nThe average.\n\n## O\n\n### Outlier\n\nA far row.\n"
UKRAINIAN = {
    "Judging": "Оцінювання",
    "Start": "Початок",
    "Words": "Слова",
    "Errors": "Помилки",
    "The prices": "Ціни",
    "One outlier": "Один викид",
    "See {1}: {2} rows cost **{3}** in <4>all</4>.": (
        '<4>Разом</4> **{3}** за {2} {2|рядок|рядки|рядків}, "так" каже {1}.'
    ),
    "The outliers give {1}.": "Кілька викидів дають {1}.",
    "or less": "або менше",
    "Price": "Ціна",
    "Kind": "Вид",
    "Cheap": "Дешевий",
    "The mean is {1}.": "Середнє: {1}.",
    "Size": "Розмір",
    "A line": "Лінія",
    "Terms": "Терміни",
    "Mean": "Середнє",
    "The average.": "Сума, поділена на кількість.",
    "Outlier": "Викид",
    "A far row.": "Далекий рядок.",
}


def translate(course, translations):
    result = course.run("lectorium", "translate")
    assert result.returncode == 0, result.stdout
    for file in (course.root / "translations").rglob("*.po"):
        catalogue, buffer = read_po(io.BytesIO(file.read_bytes())), io.BytesIO()
        for message in catalogue:
            message.string = translations.get(message.id, message.string)
        write_po(buffer, catalogue)
        file.write_bytes(buffer.getvalue())
    return result.stdout


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("editions") / "course").write("mkdocs.yml", CONFIG)
    course.page(PAGE).page(TERMS, "terms.md").write("data.py", "rows = 22")
    course.write(
        "mkdocs.yml", CONFIG.replace("glossary:", "public: [data.py], given: [0.5], glossary:")
    )
    assert "uk: 0 of 21 messages translated, 21 left." in translate(course, UKRAINIAN)
    assert "0 run" in course.build_ok()
    return course


@pytest.fixture
def copied(site, course):
    subprocess.run(["cp", "-r", f"{site.root}/.", course.root], check=True)
    return course


def test_an_edition_has_the_same_results_in_its_own_words_and_numbers(site):
    page, paper = site.text("uk/index.html"), text_of(site.site / "uk/index.pdf")
    for words in (
        "Разом 1 234,5 за 22 рядки, «так» каже Табл. 1.",
        "Табл. 1. Ціни",
        "Дешевий",
        "as Python 1.5",
        "або менше",
        "Середнє: 0,5.",
        "Розмір: 1",
    ):
        assert words in page and words in paper, words
    tree = parse(site.html("uk/index.html"))
    assert {"Ціна", "0,5"} <= {label.text for label in tree.select("svg text")}
    assert tree.select_one(".lx-plot").attr("aria-label") == "Лінія"
    assert "0,5" in [number.text for number in tree.select("mn")]
    assert "Середнє: 1,5." in (site.site / "uk/explorer-1.js").read_text("utf-8")
    assert "Кілька викидів дають" in (site.site / "uk/index.ipynb").read_text("utf-8")
    assert "[EN] " not in page.replace("[EN].", "")


def test_the_menu_the_switch_and_the_glossary_follow_the_language(site):
    page = parse((site.site / "uk/index.html").read_text("utf-8"))
    assert all(word in page.text for word in ("Оцінювання", "Початок", "Слова"))
    assert page.select_one("h2").attr("id") == "one-outlier"
    assert [link.attr("href") for link in page.select(".lx-languages a")] == ["../", "./"]
    term = page.select_one(".lx-term")
    assert (term.text, term.attr("href")) == ("викидів", "terms/#outlier")
    headings = parse(site.html("uk/terms/index.html")).remove(".headerlink").select("h2, h3")
    assert [heading.text for heading in headings] == ["В", "Викид", "С", "Середнє"]


def test_a_noun_follows_its_number_and_a_changed_paragraph_is_english_until_updated(copied):
    git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org"]
    for command in (["init"], ["add", "docs", "translations", "*.*"], ["commit", "-m", "First"]):
        subprocess.run([*git, *command], cwd=copied.root, check=True, capture_output=True)
    copied.write("data.py", "rows = 25").page(PAGE.replace("outliers give", "outliers never give"))
    copied.build_ok("--html-only")
    page = copied.text("uk/index.html")
    assert "25 рядків" in page
    assert "[EN] The outliers never give" in page and "Кілька" not in page
    said = copied.run("lectorium", "diff").stdout
    assert re.search(r"outdates:\s+translations/uk/index.po:\d+: The outliers give \{1\}.\n", said)
    assert "translations/uk/index.po: 1 of" in copied.run("lectorium", "translate").stdout
    updated = (copied.root / "translations/uk/index.po").read_text("utf-8")
    assert re.search(r"fuzzy\n#\| msgid \"The outliers give.*\n.*never.*\n.*Кілька", updated)


def test_a_faulty_translation_is_an_error_at_its_line(copied):
    faults = {
        "Errors": ("Помилки {1}", "{1} is not a placeholder of this message"),
        "The outliers give {1}.": ("Нічого.", "the translation has lost {1}"),
        "The prices": ("Ціни 1234,5", "the number 1234,5 is typed"),
        "One outlier": ("Один *викид", "* is never closed"),
        "The mean is {1}.": ("{1} {1|раз}", "{…|раз} has 1 forms"),
    }
    translate(copied, {english: wrong for english, (wrong, _) in faults.items()})
    lines = (copied.root / "translations/uk/index.po").read_text("utf-8").splitlines()
    said = copied.problems("--html-only")
    for english, (_, cause) in faults.items():
        line = 1 + lines.index(f'msgid "{english}"')
        assert re.search(rf"uk/index.po:({line}|{line - 1}): {re.escape(cause)}", said), english
    copied.write("translations/uk/index.po", 'msgid "a"\nmsgstr "b')
    assert "uk/index.po:2: this is not a line of a PO file" in copied.problems("--html-only")


def test_the_preview_shows_an_edited_translation(copied):
    with serving(copied) as preview:
        preview.shows("Один викид", "/uk/")
        file = copied.root / "translations/uk/index.po"
        file.write_text(file.read_text("utf-8").replace("Один викид", "Інший викид"), "utf-8")
        preview.shows("Інший викид", "/uk/")
        assert "Середнє: 1,5" in preview.get("/uk/explorer-1.js").decode()
        assert preview.get("/uk/index.pdf").startswith(b"%PDF")
        assert b".lx-languages" in preview.get("/uk/assets/lectorium/page.css")


def test_a_course_in_one_other_language_has_its_labels_numbers_and_own_catalogue(course):
    config = "site_name: K\nmarkdown_extensions: [smarty]\nplugins: [lectorium]\n"
    course.write("mkdocs.yml", config + "theme: {name: material, language: pl}\n")
    course.page('!!! exercise\n    "Ile"? {{ 12345.5:,.1f }}')
    course.write("translations/pl/_builder.po", 'msgid "Handout"\nmsgstr "Kartka"\n').build_ok()
    assert "Zadanie 1 „Ile”? 12 345,5" in course.text()
    assert "Kartka" in course.text()


@pytest.mark.parametrize("language", ["uk", "pl"])
def test_our_catalogues_have_every_word_that_the_builder_adds(language):
    calls = (
        node
        for file in BUILDER.rglob("*.py")
        if "starter" not in file.parts
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant)
    )
    marked = re.compile(r"(?:.*\.)?(?:gettext|label|N_)")
    wanted = {call.args[0].value for call in calls if marked.fullmatch(ast.unparse(call.func))}
    catalogue = read_po(io.BytesIO((CATALOGUES / f"{language}.po").read_bytes()))
    assert wanted ^ {message.id for message in catalogue if message.id and message.string} == set()


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("uk", "викид викидів викидами"),
        ("uk", "поріг порогу порогом"),
        ("uk", "залишок залишки залишків"),
        ("pl", "próg progu progiem"),
        ("pl", "błąd błędu błędów"),
    ],
)
def test_the_forms_of_a_word_have_one_stem(language, forms):
    assert len({stem(word, language) for word in forms.split()}) == 1


texts = st.lists(st.sampled_from([*"a*`{}<>\\&|1", "<1>", "{1}", "**"]), min_size=1).map("".join)


@given(texts, texts, st.sampled_from(["em", "strong", "a", "code"]))
def test_a_message_left_as_it_is_gives_its_prose_back(before, inside, tag):
    root = Element("p", None, [Text(before), Element(tag, None, [Text(inside)])])
    prose = Prose(list(root.children))
    assert parse(prose.html(prose.text, Locale())).inner_html == root.inner_html
