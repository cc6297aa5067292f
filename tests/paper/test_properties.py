"""Random text and formulas arrive on paper as they were written."""

from html import escape
from pathlib import Path

import pytest
import typst
from hypothesis import given, settings
from hypothesis import strategies as st
from math_core import LatexToMathML
from turbohtml import parse_fragment

from lectorium.core.document import Document, Place
from lectorium.core.edition import Edition
from lectorium.core.locale import Locale
from lectorium.core.settings import Settings
from lectorium.formats.pdf import compiler
from lectorium.formats.pdf.writer import PdfWriter
from tests.paper.reading import (
    beyond_margins,
    formula_symbols,
    opened,
    spans,
    squeezed,
    symbols,
    text_of,
)


def handout(html, title="Title"):
    """Straight from HTML, because a hundred whole builds would take minutes."""
    document = Document("docs/a.md", Place("a/index.html", "a/"), "", html, escape(title))
    course = Settings(Path(), Path("docs"), title="Course")
    edition = Edition(course, Locale(), [document], {}.get, lambda document: "", print)
    pdf, warnings = PdfWriter(edition).pdf("handout", [document])
    assert not any("not set in full" in warning.cause for warning in warnings)
    return pdf


def mathml(tex, display=True):
    return LatexToMathML().convert_with_local_state(tex, displaystyle=display)


TRAPS = [
    *"#$*_`@<>[]{}()\\\"'~=+-/:;.,&%^| ",
    "//",
    "/*",
    "--",
    "...",
    "#let ",
    "1. ",
    "= ",
    "\\u{41}",
]
texts = st.lists(st.sampled_from([*TRAPS, "a", "7", "ґї", "żł"]), min_size=1, max_size=20).map(
    "".join
)
PLACES = [
    "<p>{}</p>",
    "<h2>{}</h2>",
    "<ul><li>{}</li></ul>",
    "<p><code>{}</code></p>",
    "<pre>{}</pre>",
    "<table><tr><td>{}</td></tr></table>",
    "<p><math><mtext>{}</mtext></math></p>",
    '<div class="admonition note"><p class="admonition-title">{}</p></div>',
]


@given(texts)
def test_special_characters_stay_text(text):
    marked = f"X{text}X"
    pdf = handout("".join(place.format(escape(marked)) for place in PLACES), title=marked)
    assert squeezed(text_of(pdf)).count(squeezed(marked)) == len(PLACES) + 1
    assert opened(pdf).metadata["title"] == marked


ATOMS = r"""x y h A 0 12 3.5 + - = < > , ; ! | / ( ) [ ] \{ \} \% \# \$ \& \_ \alpha \beta \Gamma
\varepsilon \ell \infty \le \approx \cdot \times \pm \mid \to \in \partial \dots \sum \prod \int
\ln \max \mathrm{MAE} \mathbf{w} \mathbb{R} \mathcal{L} \text{if} \operatorname{logit} f' \,"""
FORMS = r"""@@ @@@ \frac{@}{@} \tfrac{@}{@} {@}^{@} {@}_{@} {@}_{@}^{@} \sqrt{@} \sqrt[{@}]{@}
\hat{@} \bar{@} \tilde{@} \overline{@} \binom{@}{@} \left(@\right] \left.@\right| \bigl(@\bigr)
\left\{@\middle|@\right\} \sum_{@}^{@} \underbrace{@}_{@} \overset{@}{@} \boxed{@} \xrightarrow{@}
\begin{cases}{@}&@\\{@}&@\end{cases} \begin{pmatrix}{@}&@\end{pmatrix}
\begin{aligned}{@}&=@\\&<@\end{aligned}"""


def compound(parts):
    def filled(form):
        pieces = st.tuples(*[parts] * form.count("@"))
        return pieces.map(lambda chosen: form.replace("@", " %s ") % chosen)

    return st.sampled_from(FORMS.split()).flatmap(filled)


formulas = st.recursive(st.sampled_from(ATOMS.split()), compound, max_leaves=12)


@settings(max_examples=300)
@given(formulas, st.booleans())
def test_every_symbol_of_a_formula_is_printed_and_no_other(tex, display):
    html = mathml(tex, display)
    expected = symbols(parse_fragment(html).text) + symbols("√" * tex.count(r"\sqrt"))
    assert formula_symbols(handout(f"<p>{html}</p>")) == expected


def places(tex):
    """Where each digit of a formula is, and how large."""
    runs = spans(opened(handout(mathml(tex)))[0])
    return {s["text"].strip(): (*s["origin"], s["size"]) for s in runs if "NewCM" in s["font"]}


@pytest.mark.parametrize(
    "tex",
    [r"\frac{1}{2}", "x^1_2", r"\sum^1_2", r"\binom{1}{2}", r"\begin{matrix}1\\2\end{matrix}"],
)
def test_what_belongs_above_is_above(tex):
    found = places(tex)
    assert found["1"][1] < found["2"][1] - 5


def test_only_brackets_that_were_asked_to_grow_do():
    def height(tex):
        page = opened(handout(mathml(tex)))[0]
        ink = page.get_pixmap(clip=(0, 125, 595, 400), colorspace="gray")
        rows = [ink.samples[y * ink.stride : (y + 1) * ink.stride] for y in range(ink.height)]
        return sum(min(row) < 200 for row in rows)

    tall = r"\phantom{\frac{a}{b}}"
    assert height(f"({tall})") < height(rf"\Bigl({tall}\Bigr)") < height(rf"\Biggl({tall}\Biggr)")
    assert height(rf"\left({tall}\right)") > 1.5 * height(f"({tall})")


@settings(max_examples=25)
@given(st.integers(1, 12), st.integers(1, 400))
def test_nothing_wide_leaves_the_page(columns, length):
    word = "W" * length
    sum_ = mathml("+".join("x" * length))
    fraction = mathml(rf"\frac{{1}}{{{'m' * length}}}", display=False)
    row = "<td>1,234,567.8</td>" * columns
    pdf = handout(
        f"<p>{word} <code>{word}</code></p><pre>{word}</pre><table><tr>{row}</tr></table>"
        f'<span lx-kind="equation">{sum_}</span><p>See {fraction}.</p>'
    )
    assert beyond_margins(pdf, margin=78) == []
    assert text_of(pdf).count("W") == 3 * length


def test_a_table_of_few_but_tall_rows_breaks_across_pages():
    row = f"<tr>{'<td>1,234,567.8</td>' * 7}<td>{'word ' * 25}</td></tr>"
    pdf = handout(f"<table>{row * 6}</table>")
    assert len(opened(pdf)) > 1
    assert beyond_margins(pdf) == []
    assert text_of(pdf).count("word") == 150


LONG_BLOCKS = {
    "code": "<pre>" + "x\n" * 30 + "</pre>",
    "table": "<table><thead><tr><th>x</th></tr></thead>" + "<tr><td>x</td></tr>" * 25 + "</table>",
    "list": "<ul>" + "<li>x</li>" * 20 + "</ul>",
    "note": '<div class="admonition note">' + "<p>x</p>" * 20 + "</div>",
    "exercise": '<div lx-kind="exercise"><p lx-kind="title">Title</p>' + "<p>x</p>" * 20 + "</div>",
}


@pytest.mark.parametrize("block", LONG_BLOCKS)
def test_a_heading_stays_with_a_block_that_can_break(block):
    for lines in range(30, 38):
        pdf = handout("<p>Text</p>" * lines + f"<h2>Stranded</h2>{LONG_BLOCKS[block]}")
        text = next(page.get_text() for page in opened(pdf) if "Stranded" in page.get_text())
        assert "x" in text.partition("Stranded")[2], lines


def test_no_page_gets_a_line_or_two_of_a_listing():
    for lines in range(19, 39):
        pdf = handout("<p>Text</p>" * lines + "<pre>" + "code\n" * 30 + "</pre>")
        shares = [page.get_text().count("code") for page in opened(pdf)]
        assert sum(shares) == 30
        assert not {1, 2, 3} & set(shares), lines


def test_a_sentence_stays_with_the_result_that_it_introduces():
    cell = '<p>Introduction.</p><div class="lx-cell"><pre>' + "code\n" * 10 + "</pre></div>"
    for lines in range(30, 38):
        pages = (page.get_text() for page in opened(handout("<p>Text</p>" * lines + cell)))
        assert "code" in next(text for text in pages if "Introduction" in text), lines


def test_two_long_exercises_share_a_page():
    title, problem = '<p lx-kind="title">Title</p>', "<p>" + "word " * 60 + "</p>"
    exercise = f'<div class="long" lx-kind="exercise">{title}{problem}</div>'
    pages = opened(handout("<p>Text</p>" * 30 + exercise * 2))
    assert [page.get_text().count("word") for page in pages] == [0, 120]


def test_a_formula_with_an_unknown_part_is_printed_as_its_latex():
    assert "a+b" in text_of(handout('<math data-tex="a+b"><maction><mi>x</mi></maction></math>'))


def test_no_sheet_is_used_for_a_few_lines():
    pages = [opened(handout("<p>Text</p>" * lines)) for lines in range(33, 43)]
    assert {len(pdf) for pdf in pages} == {1, 2}
    assert min(pdf[-1].get_text().count("Text") for pdf in pages) > 1


def test_text_goes_on_past_a_figure_that_does_not_fit():
    drawing = '<svg xmlns="http://www.w3.org/2000/svg" width="400" height="500"></svg>'
    figure = f"<figure>{drawing}<figcaption>Caption</figcaption></figure>"
    more = "<p>More</p>" * 40
    first, second, *_ = opened(handout("<p>Text</p>" * 20 + figure + more))
    assert "More" in first.get_text()
    assert "Caption" in second.get_text()
    page = opened(handout(f"<h2>Heading</h2>{figure.replace('500', '200')}{more}"))[0]
    assert page.search_for("Heading")[0].y0 < page.search_for("Caption")[0].y0


def test_the_rows_of_a_very_long_table_stay_level():
    rows = "".join(f"<tr><th>r{n}</th><td>{n % 3 or ''}</td><td>v{n}</td></tr>" for n in range(605))
    pages = opened(handout(f"<table><thead><tr>{'<th>h</th>' * 3}</tr></thead>{rows}</table>"))
    at = {w[4]: (page.number, round(w[3])) for page in pages for w in page.get_text("words")}
    assert all(at[f"r{n}"] == at[f"v{n}"] for n in range(605))


def test_the_last_figures_stay_in_order_and_before_the_end_of_their_page():
    drawing = '<svg xmlns="http://www.w3.org/2000/svg" width="400" height="100"></svg>'
    figures = (f"<figure>{drawing}<figcaption>{name}</figcaption></figure>" for name in "AB")
    page = opened(handout("<h2>Heading</h2>" + "<p>Text</p>".join(figures) + "<p>End</p>"))[0]
    words = sorted(page.get_text("words"), key=lambda word: word[1])
    assert [word[4] for word in words if word[4] in ("A", "B", "End")] == ["A", "B", "End"]


def test_a_large_document_is_set_like_a_small_one_and_names_its_fault():
    source, ballast = b"#set document(date: none)\nText", {"unused": b" " * compiler.LARGE}
    assert compiler.typeset({"main.typ": source} | ballast) == compiler.typeset(
        {"main.typ": source}
    )
    with pytest.raises(typst.TypstError, match=r"^unknown variable: nope$"):
        compiler.typeset({"main.typ": b"#nope"} | ballast)
