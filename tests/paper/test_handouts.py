"""What a lecturer gets from `lectorium build`: one small course, built once and read closely."""

import io
import re
import subprocess
import sys

import pytest
from PIL import Image

from tests.courses import Course, cell, files_under
from tests.paper.reading import beyond_margins, opened, spans, squeezed, structure, text_of

CONFIG = """
site_name: Judging models
site_description: A small course
site_author: The department
site_url: https://example.org/course/
plugins: [lectorium]
nav:
  - index.md
  - Errors: [lecture.md, homework.md, practice.py]
  - sheet.md
  - unprinted.md
"""

HOME = """
# Welcome

Start with [the lecture](lecture.md#long-table). Ґанок, їжак і залишок; zażółć gęślą jaźń.

!!! warning "Mind this"
    An admonition's text.

??? note "Unfolded on paper"
    A folded note's text.

=== "First tab"
    One tab's text.

=== "Second tab"
    Another tab's text.

1. Outer item
    - Inner item
        - Innermost item

Residual
:   A definition's text.

> A quotation's text.

A remark[^remark], the same again[^remark] and [a book](https://example.com/a_b?c=d).

![A red square](red%20square.png)

```python title="named.py" linenums="1"
numbered = "on one line"
```

Only on screen.
{ .no-print }

<video class="no-print" src="https://example.com/film.mp4"></video>

[^remark]: A footnote's text, with [its own link](https://example.com/note).
"""

LECTURE = (
    "# Lecture\n\n"
    + cell("import pandas as pd\nimport matplotlib.pyplot as plt\nshown_code = -12.5")
    + cell("hidden_code = 1", 'code="hide"')
    + cell(
        'folded_code = plt.plot([1, 2])\n_ = plt.xlabel("Ціна, UAH")',
        'code="fold" id="line" caption="A rising line" alt="It rises steadily"',
    )
    + "The value is {{ shown_code }}. See [](#line), [](#rows) and [](#mean).\n\n"
    + "$$ \\bar y = \\frac{1}{n} \\sum_i y_i \\label{mean} $$\n\n"
    + "## Long table\n\n"
    + cell(
        'pd.DataFrame({"Listing": [f"row{n}x" for n in range(55)], "Note": "#let *a* $b$ @c"})',
        'code="hide" id="rows" caption="Many rows"',
    )
    + cell("print('start', *range(1000, 1060), 'end')")
    + "".join(
        f"## Heading {'i' * n}\n\n{'Some words to fill a page. ' * 23}\n\n" for n in range(30)
    )
    + "!!! exercise\n    Read [](#line).\n\n    ??? solution\n        It climbs.\n"
)

HOMEWORK = """
# Homework

The setting of the problems.

!!! exercise long "Doubling"
    Double the number.

    ??? solution
        ```python run alt="Secretive drawing"
        import matplotlib.pyplot as plt
        secretive = 4321 * 2
        _ = plt.title("Secretive title")
        ```

        It is {{ secretive }}[^how], or $\\zeta$, as [this](https://example.com/secretive) says.

!!! quiz
    Which is larger?

    - [ ] The mean
        > Secretive reason against.
    - [x] The root
        > Secretive reason for.

!!! quiz
    How much is it?

    - [x] = {{ 700 + 77 }} UAH
        > Secretive sum.
    - [ ] = other
        > Secretive hint.

[^how]: Secretive footnote.
"""


def png():
    content = io.BytesIO()
    Image.new("RGB", (40, 40), "red").save(content, "png")
    return content.getvalue()


def small_course(folder):
    return (
        Course(folder)
        .write("mkdocs.yml", CONFIG)
        .write("docs/red square.png", png())
        .page(HOME)
        .page(LECTURE, "lecture.md")
        .page(HOMEWORK, "homework.md")
        .page("# %% [markdown]\n# # Practice\n\n# %%\nprint(111 * 111)\n", "practice.py")
        .page("---\nhandout: compact\n---\n# Sheet\n\n" + "A line.\n\n" * 90, "sheet.md")
        .page("---\nhandout: false\n---\n# Unprinted\n\n<video></video>", "unprinted.md")
    )


def pdfs_of(course):
    files = files_under(course.site).items()
    return {path.split("/")[-1][:-4]: content for path, content in files if path.endswith(".pdf")}


@pytest.fixture(scope="module")
def pdfs(tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("printed"))
    course.build_ok()
    return pdfs_of(course)


def page_with(pdf, words):
    return next(page for page in opened(pdf) if words in page.get_text(flags=0))


def test_each_page_has_a_handout_and_one_with_solutions_a_key(pdfs):
    handouts = {"index", "lecture", "homework", "practice", "sheet"}
    assert set(pdfs) == handouts | {"lecture-key", "homework-key", "book"}
    assert "12321" in text_of(pdfs["practice"])


def test_every_kind_of_prose_arrives(pdfs):
    text = text_of(pdfs["index"])
    for kind in ("An admonition", "A folded note", "One tab", "Another tab", "A definition"):
        assert f"{kind}'s text." in text
    for words in ("Mind this", "Unfolded on paper", "Second tab", "A quotation", "Innermost item"):
        assert words in text
    assert "Ґанок, їжак і залишок; zażółć gęślą jaźń." in text
    assert text.count("A footnote's text") == 1
    assert "Only on screen" not in text
    assert 'named.py\nnumbered = "on one line"' in opened(pdfs["index"])[0].get_text()
    assert len(opened(pdfs["index"])[0].get_images()) == 1


def test_addresses_can_be_read_on_paper(pdfs):
    assert "https://example.com/a_b?c=d" in squeezed(text_of(pdfs["index"]))
    assert "(https://example.com/note)" in squeezed(text_of(pdfs["index"]))
    assert "https://example.org/course/lecture/" in squeezed(text_of(pdfs["lecture"]))


def test_only_shown_code_is_printed(pdfs):
    text = text_of(pdfs["lecture"])
    assert "shown_code = -12.5" in text
    assert "The value is −12.5." in text
    assert "hidden_code" not in text
    assert "folded_code" not in text


def test_references_lead_to_what_they_number(pdfs):
    page = page_with(pdfs["lecture"], "See Figure 1, Table 1 and Equation 1.")
    targets = [link["page"] for link in page.get_links() if "uri" not in link]
    captions = ("Figure 1. A rising line", "Table 1. Many rows", "(1)")
    assert targets == [page_with(pdfs["lecture"], words).number for words in captions]


def test_a_figure_is_drawn_in_vectors_with_real_text(pdfs):
    page = page_with(pdfs["lecture"], "Ціна, UAH")
    assert page.get_images() == []
    blue = pytest.approx((0x1F / 255, 0x77 / 255, 0xB4 / 255), abs=0.01)
    assert any(drawing["color"] == blue for drawing in page.get_drawings())


def test_pdfs_are_tagged_with_alt_text(pdfs):
    tags = structure(pdfs["lecture"])
    for tag in ("/StructTreeRoot", "/H2", "/TH", "/Formula", "/Alt (It rises steadily)"):
        assert tag in tags
    assert "/Alt (A red square)" in structure(pdfs["index"])


def test_a_long_table_repeats_its_header_and_keeps_its_data_as_text(pdfs):
    pages = [page.get_text() for page in opened(pdfs["lecture"])]
    with_rows = [text for text in pages if re.search(r"row\d+x", text)]
    assert len(with_rows) > 1
    assert all("Listing" in text for text in with_rows)
    assert text_of(pdfs["lecture"]).count("#let *a* $b$ @c") == 55


def test_long_lines_wrap_and_nothing_is_clipped(pdfs):
    assert " ".join(map(str, range(1000, 1060))) in text_of(pdfs["lecture"])
    assert {name: beyond_margins(pdf) for name, pdf in pdfs.items()} == {name: [] for name in pdfs}


def test_pages_have_heads_and_numbers_and_never_end_in_a_heading(pdfs):
    for page in list(opened(pdfs["lecture"]))[1:]:
        runs = sorted(spans(page), key=lambda span: (round(span["origin"][1]), span["origin"][0]))
        lines = [span["text"].strip() for span in runs]
        assert lines[:2] == ["Judging models", "Lecture"]
        assert lines[-1] == str(page.number + 1)
        assert not lines[-2].startswith("Heading")


def test_a_student_copy_has_room_and_no_trace_of_solutions(pdfs):
    student, key = pdfs["homework"], pdfs["homework-key"]
    for trace in ("secretive", "8642", "777", "zeta", "✓", "solution"):
        assert trace in (text_of(key) + structure(key)).lower()
        assert trace not in text_of(student).lower()
    assert not re.search("secretive|zeta", structure(student), re.IGNORECASE)
    page = opened(student)[0]
    (problem,), (following,) = page.search_for("Double the number"), page.search_for("Question 1")
    assert following.y0 - problem.y1 > 200
    assert re.search("A The mean B The root.*Answer: UAH", text_of(student))


def test_a_key_has_what_its_solutions_need(pdfs):
    homework, lecture = text_of(pdfs["homework-key"]), text_of(pdfs["lecture-key"])
    assert "1. B 2. 777 UAH" in homework
    for words in ("title", "footnote", "reason against", "reason for", "sum", "hint"):
        assert f"Secretive {words}" in homework
    assert "The setting of the problems." in homework
    assert "It climbs." in lecture
    assert "A rising line" in lecture
    assert "Many rows" not in lecture


def test_the_book_has_a_title_page_contents_and_bookmarks(pdfs):
    book = opened(pdfs["book"])
    for words in ("Judging models", "A small course", "The department"):
        assert words in book[0].get_text()
    marks = {title: (level, page) for level, title, page in reversed(book.get_toc())}
    assert [marks[title][0] for title in ("Welcome", "Errors", "Lecture", "Long table")] == [
        1,
        1,
        2,
        3,
    ]
    contents = re.sub(r"[\s.\u2060]", "", book[1].get_text())
    for title in ("Welcome", "Lecture", "Practice", "Sheet", "Solutions"):
        assert f"{title}{marks[title][1]}" in contents
        assert title in book[marks[title][1] - 1].get_text()
    assert f"the lecture (p. {marks['Long table'][1]})" in text_of(pdfs["book"])


def test_the_book_keeps_solutions_at_the_back(pdfs):
    front, _, back = text_of(pdfs["book"]).rpartition("A line.")
    assert "Secretive" not in front
    assert "Secretive footnote" in back
    assert "Secretive reason for" in back
    page = page_with(pdfs["book"], "secretive = 4321").number + 1
    assert f"Doubling Solution on page {page}" in front


def test_a_compact_sheet_has_two_columns(pdfs):
    (page,) = opened(pdfs["sheet"])
    assert len({round(found.x0) for found in page.search_for("A line.")}) == 2


def test_pdfs_are_the_same_from_any_folder_and_name_none(pdfs, tmp_path):
    course = small_course(tmp_path / "elsewhere")
    course.build_ok()
    assert pdfs_of(course) == pdfs
    assert not re.search("site-packages|printed0|CreationDate", structure(pdfs["book"]))


def test_a_cached_pdf_follows_its_image_and_the_paper(course):
    course.write("docs/a.png", png()).page("# Title\n\n![A square](a.png)").build_ok()
    first = pdfs_of(course)
    assert opened(first["index"])[0].rect.width == pytest.approx(595.3, abs=0.1)
    assert "Online at" not in text_of(first["index"])

    Image.new("RGB", (20, 20), "blue").save(course.root / "docs/a.png")
    course.build_ok()
    assert [opened(pdf)[-1].get_images()[0][2] for pdf in pdfs_of(course).values()] == [20, 20]

    course.options(paper="letter").build_ok()
    assert {page.rect.width for pdf in pdfs_of(course).values() for page in opened(pdf)} == {612}


DIAGRAM = """<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><switch>
<foreignObject width="90" height="30"><div xmlns="http://www.w3.org/1999/xhtml">Boxed</div>
</foreignObject><text y="20">Boxed</text></switch></svg>"""


def test_what_paper_cannot_show_gets_a_note_and_a_warning_in_every_build(course):
    course.write("docs/broken.png", png()[:40]).write("docs/drawn.svg", DIAGRAM)
    course.page(
        "# Title\n\n"
        '<iframe title="A talk" src="https://example.com/talk"></iframe>\n\n'
        "Some 漢 text 🎉️, $\\text{字}$.[^a]\n\n"
        "[![Open in Colab](https://example.com/a.png)](https://example.com/colab)\n\n"
        "![Damaged](broken.png)\n\n![A diagram](drawn.svg) <my-tag>Kept</my-tag>\n\n"
        + cell(
            "import pandas as pd\npd.DataFrame({'x' * 20 + c: [1] for c in 'abcdefghij'}, ['Z'])"
        )
        + "[^a]: Outer.[^b]\n[^b]: Inner.[^a]"
    )
    for _ in range(2):
        said = re.findall(r"(?m)^docs/index.md:(\d+): warning: (.*), so paper", course.build_ok())
        assert sorted(said) == [
            ("3", "<iframe> cannot be printed"),
            ("5", "no font for printing has '漢' (U+6F22), '🎉' (U+1F389), '字' (U+5B57)"),
            ("7", "the image https://example.com/a.png is not in the course"),
            ("9", "the image broken.png cannot be printed"),
        ]
        course.write("NOTES.md", "Another build, with the same PDFs.")
    pdf = course.site / "index.pdf"
    for words in (
        "On the web: A talk https://example.com/talk",
        "Some [U+6F22] text [party popper]",
        "On the web: Open in Colab",
        "On the web: Damaged",
        "Boxed",
        "Kept",
        "Outer. (Inner.",
        *("x" * 20 + letter for letter in "abcdefghij"),
    ):
        assert squeezed(words) in squeezed(text_of(pdf))
    assert text_of(pdf).count("Z") == 1 + 3  # in the code, and naming the row in each part
    assert min(span["size"] for span in spans(opened(pdf)[0]) if "xxx" in span["text"]) > 7
    assert beyond_margins(pdf) == []


def test_a_sheet_of_exercises_has_a_line_for_a_name(pdfs):
    assert "Name: Date:" in text_of(pdfs["homework"])
    assert not any("Name:" in text_of(pdfs[name]) for name in ("homework-key", "lecture", "book"))


def test_planning_loads_nothing_heavy():
    script = "import sys, lectorium.formats.pdf.plan; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "lectorium.formats.pdf.plan" in loaded
    assert not {"typst", "matplotlib"} & set(loaded)
