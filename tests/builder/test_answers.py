import pytest
from hypothesis import given
from hypothesis import strategies as st

from lectorium.compose.answers import AnswerError, numeric_answer
from lectorium.core.numbers import number, words


@pytest.mark.parametrize(
    ("pieces", "meaning"),
    [
        ([number(1234.56, ",.1f"), " UAH"], (1234.6, 1234.56, 0.05, 1, "UAH", "UAH")),
        ([number(0.25, ".0%"), " a year"], (25, 25, 0.5, 0.01, "a year", "% a year")),
        ([number(4, ""), " million UAH"], (4, 4, 0.5, 1e6, "UAH", "million UAH")),
        ([number(5, ""), " km"], (5, 5, 0.5, 1, "km", "km")),
        ([words("3"), "/", words("4"), " m"], (0.75, 0.75, 0.0005, 1, "m", "m")),
        ([number(3, ""), " / 4"], (0.75, 0.75, 0.0005, 1, "", "")),
        ([number(-2.5e-7, ".1e"), "/day"], (-2.5e-7, -2.5e-7, 5e-9, 1, "/day", "/day")),
        ([number(7, ""), " per ", words("100")], (7, 7, 0.5, 1, "per 100", "per 100")),
    ],
)
def test_an_answer_means_what_it_says(pieces, meaning):
    assert numeric_answer(pieces) == meaning


@pytest.mark.parametrize(
    "pieces",
    [[words("many")], [words("1"), "/", words("0")], [words("1"), ":", words("2")]],
)
def test_what_is_not_one_number_is_refused(pieces):
    with pytest.raises(AnswerError):
        numeric_answer(pieces)


def test_a_wrong_answer_has_the_right_ones_unit_unless_it_names_another():
    right = numeric_answer([words("4"), " million UAH"])
    assert numeric_answer([words("4.0")], right).equals(right)
    assert numeric_answer([words("4,000"), " thousand UAH"], right).equals(right)
    assert not numeric_answer([words("4"), " million USD"], right).equals(right)


@given(st.floats(-1e9, 1e9), st.integers(0, 4), st.sampled_from("f%e"))
def test_the_exact_value_is_within_the_tolerance(value, digits, kind):
    answer = numeric_answer([number(value, f",.{digits}{kind}")])
    assert abs(answer.value - answer.exact) <= answer.tolerance + abs(answer.exact) * 1e-15 + 5e-324
