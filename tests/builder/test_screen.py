from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from lectorium.compose.maths import formula_html
from lectorium.core.nodes import parse
from lectorium.formats.web.screen import fit_to_screen
from tests.courses import cell

FORMS = ["{} + {}", "{} = -{}", r"\frac{{{}}}{{{}}}", r"\left({}\right) {}", "{{{}}}^{{{}}}"]
FORMULAS = st.recursive(
    st.sampled_from(["x", "12.5", r"\hat y_i", r"\mathrm{RMSE}", r"a \quad b", "a < b"]),
    lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner),
    max_leaves=12,
)


def for_screen(html):
    return fit_to_screen(parse(html)).inner_html.replace("&nbsp;", "\xa0")


def parsed(html):
    return ElementTree.fromstring(f"<p>{html}</p>")


@given(FORMULAS, st.booleans())
def test_a_formula_is_cut_only_between_its_own_terms(tex, display):
    def terms(html):
        formulas = parsed(html).iter("math")
        return [(term.tag, "".join(term.itertext())) for math in formulas for term in math]

    whole = formula_html(tex, display=display)
    assert terms(for_screen(whole + ".")) == terms(whole)


def test_a_long_formula_breaks_after_operators_and_keeps_its_full_stop():
    shown = parsed(
        for_screen(formula_html(r"\mathrm{RMSE} = \frac{a + b}{2} + 1234567", False) + ".")
    )
    assert ["".join(piece.itertext()) for piece in shown] == ["RMSE=", "a+b2+", "1234567."]


def test_readers_get_a_true_minus_and_latex_a_hyphen(course):
    prose = 'It is {{ n }}, {{ -2.5 }}, $x = {{ n }}$, {{ "a-1" }}.'
    course.page(cell("import pandas as pd\nn = -3\npd.DataFrame({'a': [n]})", "code=hide") + prose)
    course.build_ok("--html-only")
    page = parse(course.html())
    assert "It is −3, −2.5, x=−3, a-1." in page.text
    assert page.select_one("tbody td").text == "−3"
    assert "-3" in page.select_one("math").attr("data-tex")
