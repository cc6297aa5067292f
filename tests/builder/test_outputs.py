"""What notebooks show, through IPython and other libraries."""

import json
import re
import shutil

import pymupdf
import pytest
import turbohtml

from tests.courses import Course, cell, files_under


def article(course, name):
    return turbohtml.parse_fragment(course.html(f"{name}/index.html"))


def printed(course, name):
    with pymupdf.open(course.site / name / f"{name}.pdf") as pdf:
        return " ".join("".join(page.get_text() for page in pdf).split())


def test_plain_values_do_not_load_ipython(rich_course):
    assert "in sys.modules False" in rich_course.text()


def test_ipythons_display_system_works(rich_course):
    page = article(rich_course, "ipython")
    assert [page.select_one(f".lx-html {tag}").text for tag in ("b", "em")] == ["bundled", "raw"]
    texts = [pre.text for pre in page.select("pre.lx-text")]
    assert json.loads(texts.pop(1)) == {"key": [1]}
    assert texts == ["mine", "step 2", "'finished'", "between", "Dial()"]
    assert re.search(r"The mean is wide: \S+, 5% of \*all\*", page.text)
    assert [math.attr("data-tex") for math in page.select("math")] == [
        r"\bar x_1",
        r"\displaystyle \sqrt{2}",
    ]
    assert page.text.count("word") == 60
    assert page.select_one(".lx-frame td").text == "1,200"
    assert page.select_one("img[src^='data:image/gif'][width='40']")


def test_only_what_cannot_be_shown_is_reported(rich_course):
    said = (rich_course.root.parent / "said.txt").read_text(encoding="utf-8")
    (warning,) = re.findall(r".*warning.*|.*leaked.*", said)
    assert re.match(r"docs/ipython.md:\d+: .*cannot show application/vnd.jupyter.widget", warning)


def test_models_show_their_diagrams_and_summaries(rich_course):
    page = article(rich_course, "models")
    assert page.select_one(".sk-estimator")
    assert len(page.select("table.simpletable")) == 6
    assert not re.search(r"Date:\s*(\w{3}, )?\d|Time:\s*\d", page.text)
    assert len(page.select(".lx-plot")) == 1
    assert "FacetGrid" not in page.text
    assert "Pipeline(steps=" in printed(rich_course, "models")


def test_stylers_keep_colours_and_links_and_polars_gives_tables(rich_course):
    page = article(rich_course, "frames")
    marked, _, polars = page.select(".lx-frame")
    assert [cell.text for cell in marked.select("[style*='#ffff00']")] == ["1.000000"] * 2
    assert len(page.select("[style*=linear-gradient]")) == 4
    assert len(page.select(".lx-html td a")) == 8
    assert polars.rows()[1:3] == [["1,000", "0.0004"], ["1,001", "–"]]
    assert "Showing 10 of 100 rows." in page.text
    with pymupdf.open(rich_course.site / "frames/frames.pdf") as pdf:
        fills = [shape["fill"] for shape in pdf[0].get_drawings()]
    assert fills.count(pytest.approx((1, 1, 0), abs=0.01)) == 2


def test_latex_is_typeset_only_on_purpose_and_diagrams_are_drawn(rich_course):
    page = article(rich_course, "written")
    assert [math.attr("data-tex") for math in page.select("math")][1:] == [
        r"f' = {\frac{1}{2 \sqrt{x}}} + {\text{\_}}",
        "{x^{2}}",
    ]
    assert [img.attr("alt") for img in page.select("img")] == ["Raw data; Clean?", "Fit, then test"]
    assert "Raw data" in printed(rich_course, "written")


def test_paper_has_a_picture_or_a_description_of_each_chart(rich_course):
    assert "Vega points" in printed(rich_course, "altair")
    with pymupdf.open(rich_course.site / "animation/animation.pdf") as pdf:
        assert len(pdf[0].get_images()) == 1
    with pymupdf.open(rich_course.site / "plotly/plotly.pdf") as pdf:
        has_pictures = bool(pdf[0].get_images())  # with kaleido
    assert has_pictures or "drawn on the web page: A line" in printed(rich_course, "plotly")


def test_rich_outputs_are_the_same_in_every_build(rich_course, tmp_path):
    shutil.copytree(rich_course.root / "docs", tmp_path / "docs")
    again = Course(tmp_path)
    again.build_ok("--html-only")
    first = files_under(rich_course.site)
    for path, content in files_under(again.site).items():
        if path.endswith(".js"):
            assert content == first[path], path
    for page in (tmp_path / "docs").glob("[!i]*.md"):
        cells = [article(course, page.stem).select(".lx-cell") for course in (rich_course, again)]
        assert [one.html for one in cells[0]] == [one.html for one in cells[1]], page.name


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Words.\n\n```mermaid\nflowchart LR\n  A[ -->\n```\n", "index.md:4: cannot draw this"),
        (cell("x = 3") + "${{ x:latex }}$\n", "index.md:5: {{ x }} is 3, which is not LaTeX"),
        (
            cell("class Bad:\n    def _repr_html_(self):\n        return 1 / 0\nBad()"),
            "index.md:4: ZeroDivisionError",
        ),
    ],
)
def test_an_output_that_fails_is_reported_at_its_line(course, text, said):
    assert said in course.page(text).problems("--html-only")
