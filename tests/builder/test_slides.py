"""Decks: what they take from a lecture, their PDFs, their cache, and what is refused."""

import re
import shutil

import pytest
from turbohtml import parse

from lectorium.read.deck import role_of
from tests.courses import CONFIG, Course, cell, files_under
from tests.decks import DECK, deck_course, lecture
from tests.paper.reading import opened, text_of
from tests.previews import serving

FOLDER = "topic/slides"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = deck_course(tmp_path_factory.mktemp("deck"))
    course.said = course.build_ok("-v")
    return course


def slides_of(course):
    return parse((course.site / FOLDER / "index.html").read_text("utf-8")).select(".lx-slide")


def line_with(text, fragment):
    return text[: text.index(fragment)].count("\n") + 1


def test_a_deck_shows_the_lectures_results_from_one_run(built):
    assert re.findall(r"docs/(\S+) runs", built.said) == ["topic/index.md"]
    assert "warning" not in built.said
    shown = " ".join(slide.text for slide in slides_of(built))
    printed = text_of(built.site / FOLDER / "topic-slides.pdf")
    for words in ("The total is 60", "Figure 1. Three amounts", "Only 3 rows", "Which is largest?"):
        assert words in shown
        assert words in " ".join(printed.split())
    assert "Table 1. Rows" not in shown and "plt." not in shown
    assert "the worked answer" not in shown + printed


def test_pdfs_have_their_shapes_and_no_notes_unless_asked(built, tmp_path):
    count = len(slides_of(built))
    wide = opened(built.site / FOLDER / "topic-slides.pdf")
    assert [(page.rect.width, page.rect.height) for page in wide] == [(960, 540)] * count
    assert len(opened(built.site / FOLDER / "topic-slides-handout.pdf")) == -(-count // 3)
    assert not any("Whisper" in text_of(pdf) for pdf in built.site.rglob("*.pdf"))

    asked = Course(shutil.copytree(built.root, tmp_path / "asked"))
    asked.page(f"---\nprint_notes: true\n---\n{DECK}", "topic/slides.md").build_ok()
    with_notes = [pdf.name for pdf in asked.site.rglob("*.pdf") if "Whisper" in text_of(pdf)]
    assert with_notes == ["topic-slides-notes.pdf"]


def test_a_deck_is_linked_from_its_lecture_and_is_in_no_menu_book_or_search(built):
    page = parse((built.site / "topic/index.html").read_text("utf-8"))
    assert [link.text for link in page.select("a[href='slides/']")] == ["Slides"]
    assert "A message" not in built.searched() + text_of(built.site / "book.pdf")
    assert not list((built.site / FOLDER).glob("*.ipynb"))


def test_cached_builds_equal_cold_ones_and_prose_runs_nothing(tmp_path):
    course = deck_course(tmp_path / "warm")
    course.build_ok("--html-only")
    quiz = (course.root / "docs/topic/quiz.md").read_text()
    edits = [
        ("docs/topic/slides.md", DECK.replace("A message", "Other words"), "Other words", False),
        ("docs/topic/quiz.md", quiz.replace("largest", "greatest"), "greatest", False),
        ("docs/topic/index.md", lecture().replace("Three amounts", "Sums"), "1. Sums", False),
        ("amounts.txt", "10 20 45", "The total is 75", True),
        ("docs/topic/slides.md", DECK + "\n{{ total * 3 }} in all.\n", "225 in all", True),
    ]
    for path, text, expected, runs in edits:
        assert list(course.write(path, text).pages_run()) == ["topic/index.md"] * runs
        assert expected in " ".join(slide.text for slide in slides_of(course))
    course.build_ok()
    ignored = shutil.ignore_patterns("site", ".cache", ".lectorium*")
    cold = Course(shutil.copytree(course.root, tmp_path / "cold", ignore=ignored))
    assert "1 run" in cold.build_ok()
    assert files_under(cold.site) == files_under(course.site)


def test_every_fault_of_a_deck_is_reported_at_its_line(tmp_path):
    lines = "".join(f"- Item {'i' * count}\n" for count in range(1, 16))
    faults = {
        f"## Too long\n\n{lines}": ("## Too long", "overflows"),
        "## Too small\n\n![](#tall)\n": ("## Too small", "figure on this slide has text of"),
        "## Too wide\n\n$$" + "x + " * 90 + "y$$\n": ("## Too wide", "formula on this slide"),
        "## Misspelt\n\n![](#amonts)\n": ("#amonts", "nothing to show with the id `amonts`"),
        "## Elsewhere\n\n![](absent.md#a)\n": ("absent.md", "no page to take `a` from"),
        "## False\n\nIt is.\n{{ assert total < 0 }}\n": ("{{ assert total < 0", "false claim"),
        "## Typed\n\nIt is 37.5 now.\n": ("37.5", "the number 37.5 is typed"),
        "## Hurried\n\n!!! notes say this\n": ("!!! notes say", "these notes would be lost"),
        "## Unknown\n\n{{ totl }}\n": ("totl", "totl"),
    }
    text = "\n".join(faults)
    tall = cell("plt.figure(figsize=(6, 8)).gca().plot(amounts);", 'id="tall" caption="Tall"')
    course = deck_course(tmp_path).page(f"{lecture()}\n{tall}", "topic/index.md")
    said = course.page(text, "topic/slides.md").problems("--html-only")
    found = dict(re.findall(r"(?m)^docs/topic/slides.md:(\d+): (.*)", said))
    for fragment, cause in faults.values():
        assert cause in found.pop(str(line_with(text, fragment)), ""), said
    assert not found and "index.md:" not in said


@pytest.mark.parametrize(
    ("text", "has_lecture", "is_listed", "is_deck", "warns"),
    [
        ("## One\n\nWords", True, False, True, False),
        ("\ufeff## One\r\n\r\n{{ x }}", True, True, True, False),
        ("## Week one\n\n[PDF](one.pdf)", True, True, False, True),
        ("# Slides\n\n[PDF](one.pdf)", True, False, False, True),
        ("## One\n\n" + cell("1"), True, False, False, True),
        ("# How\n\n```markdown\n## One\n!!! notes\n```", True, False, False, True),
        ("## One", False, False, False, True),
        ("## One\n\n!!! notes\n    Private", False, True, True, False),
        ("---\ndeck: true\n---\n# Only a title", False, True, True, False),
        ("---\ndeck: false\n---\n## One\n\n{{ x }}", True, False, False, False),
        ("---\ndeck: [\n---\n## One", True, False, True, False),
    ],
)
def test_which_files_are_decks(text, has_lecture, is_listed, is_deck, warns):
    role = role_of("docs/a/slides.md", text.encode(), ["docs/a/index.md"] * has_lecture, is_listed)
    assert (role.is_deck, role.doubt is not None) == (is_deck, warns)


def test_an_old_page_stays_a_page_and_a_deck_may_stand_alone(course):
    nav = "nav: [index.md, slides.md, talk/slides.md]\n"
    course.write("mkdocs.yml", CONFIG.replace("lectorium]", "lectorium, material/tags]") + nav)
    course.page("# Home").page("# Slides\n\n## Week one\n\nOn paper.", "slides.md")
    alone = "## Alone\n\n" + cell("x = 6 * 7") + "It is {{ x }}.\n\n!!! notes\n    Whisper."
    said = course.page(alone, "talk/slides.md").build_ok("--html-only")
    assert "slides.md:1: warning: this file is listed in the navigation" in said
    assert "On paper." in course.text("slides/index.html")
    deck = parse((course.site / "talk/slides/index.html").read_text("utf-8"))
    assert "It is 42." in deck.select_one(".lx-slide").text


def test_check_tries_a_decks_claims_on_other_seeds(course):
    course.page("# Home\n\n" + cell("SEED = 1"))
    course.page("## One\n\nIt is odd.\n{{ assert SEED % 2 == 1 }}", "slides.md")
    assert course.run("lectorium", "check").returncode == 0
    said = course.run("lectorium", "check", "--seeds", "2").stdout
    assert "docs/slides.md:4: on 1 of 2 seeds, false claim" in said


def test_the_preview_follows_both_files_and_shows_an_overflow(course):
    course.page("# Home\n\n" + cell("x = 41")).page("## One\n\nIt is {{ x }}.", "slides.md")
    with serving(course) as preview:
        preview.shows("It is 41.", "/slides/")
        course.page("# Home\n\n" + cell("x = 43"))
        preview.shows("It is 43.", "/slides/")
        assert preview.get("/slides/slides.pdf").startswith(b"%PDF")
        course.page("## One\n\n" + "Words.\n\n" * 20, "slides.md")
        preview.shows("this slide overflows", "/slides/")
        course.page("---\ndeck: false\n---\n## One", "slides.md")
        preview.shows("<article", "/slides/")
        preview.shows(">Slides</a><a", absent=True)


def test_a_translated_slide_shrinks_before_it_overflows(course):
    def translated(sentences):
        po = f'msgid "Words."\nmsgstr "{"Dużo dłuższe słowa. " * sentences}"\n'
        (file,) = (course.root / "translations/pl").rglob("slides*.po")
        file.write_text(file.read_text("utf-8").replace('msgid "Words."\nmsgstr ""\n', po), "utf-8")
        return file

    course.options(languages="[pl]").page("# Home").page("## One\n\nWords.", "slides.md")
    assert course.run("lectorium", "translate").returncode == 0
    file = translated(70)
    course.build_ok()
    (page,) = opened(course.site / "pl/slides/slides.pdf")
    spans = (s for b in page.get_text("dict")["blocks"] for r in b["lines"] for s in r["spans"])
    assert 20 <= next(span["size"] for span in spans if "słowa" in span["text"]) < 25
    file.write_text(
        file.read_text("utf-8").replace("słowa.", "słowa i jeszcze inne słowa."), "utf-8"
    )
    assert "this slide overflows" in course.problems()
