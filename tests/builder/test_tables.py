"""The numbers that tables and values show."""

import json
from decimal import Decimal
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lectorium.core.numbers import Marks, scalar_text
from lectorium.kernel.stylers import styler_table
from lectorium.kernel.tables import as_table
from lectorium.kernel.values import evaluate_value

POLISH = Marks(",", " ", "−")
SIZES = st.builds(lambda a, b: a * 10.0**b, st.floats(-10, 10, width=32), st.integers(-25, 20))
CLOSE = st.builds(
    lambda base, steps, power: [base + step * 10.0**power for step in steps],
    st.sampled_from([0, 0.9995, 1, 2020, 1e-9, -5e4]),
    st.lists(st.floats(0, 9), min_size=2, max_size=6),
    st.integers(-14, 0),
)
COLUMNS = st.lists(SIZES | st.integers(-999, 999).map(float), min_size=1, max_size=6) | CLOSE


def table_of(shown):
    return json.loads(json.dumps(as_table(shown) or styler_table(shown)))


def texts(shown, *marks):
    table = table_of(shown)
    return [[scalar_text(cell, *marks) for cell in row] for row in table["rows"]]


def column(values):
    return [row[-1] for row in texts(pd.Series(values))]


def read(text):
    return float(text.replace(",", ""))


def value(code, spec="", **names):
    return evaluate_value({"code": code, "options": {"format": spec}}, "<step>", names)


@given(COLUMNS)
def test_every_number_keeps_three_significant_digits(values):
    for exact, text in zip(values, column(values), strict=True):
        assert (read(text) == 0) == (exact == 0)
        assert abs(read(text) - exact) <= 0.50001 * 10.0 ** (Decimal(exact).adjusted() - 2)


@given(COLUMNS)
def test_numbers_that_pandas_tells_apart_look_different(values):
    theirs = pd.Series(values).to_string(index=False).split()
    for (a, a_in_pandas), (b, b_in_pandas) in combinations(
        zip(column(values), theirs, strict=True), 2
    ):
        assert read(a) != read(b) or float(a_in_pandas) == float(b_in_pandas)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([2.7e11, 0.025, 1.2], "270,000,000,000 0.025 1.200"),
        ([0.99951234, 0.99991234, 0.99971234], "0.9995 0.9999 0.9997"),
        ([2020 + month / 12 for month in range(4)], "2020.00 2020.08 2020.17 2020.25"),
        ([5e-324, 0.0], "4.94e-324 0"),
        ([0.0004, 3e-20], "0.0004 3.00e-20"),
        (np.round([1 / 3, 2 / 3], 6), "0.333333 0.666667"),
        ([1 / 3, 2 / 3, None, np.inf], "0.333 0.667 – ∞"),
        ([123456789012.34, 0.1 + 0.2], "123,456,789,012.34 0.30"),
        ([10**18, 10**18 + 1], "1,000,000,000,000,000,000 1,000,000,000,000,000,001"),
        (np.float32([0.1, 0.25]), "0.10 0.25"),
        ([Decimal("1.50"), Decimal("1200.25")], "1.50 1,200.25"),
    ],
)
def test_a_column_shows(values, expected):
    assert column(values) == expected.split()


def test_numbers_in_a_row_are_told_apart_too():
    assert texts(pd.DataFrame({"a": [0.99951234], "b": [0.99991234]})) == [["0.9995", "0.9999"]]


def test_display_options_are_followed():
    frame = pd.DataFrame({"x": [1 / 3, 1234.5], "n": [1, 2]})
    with pd.option_context("display.float_format", "${:,.1f}".format):
        assert texts(frame, POLISH) == [["$0,3", "1"], ["$1 234,5", "2"]]
    with pd.option_context("display.precision", 8):
        assert texts(frame)[0] == ["0.33333333", "1"]
    with pd.option_context("display.precision", 1):
        assert column([1 / 3, 0.0004]) == ["0.3", "4.0e-04"]
    wide = pd.DataFrame([range(30)]).add_prefix("c")
    assert table_of(wide)["shown"] == [1, 20]
    for most, shown in ((None, 30), (4, 4)):
        with pd.option_context("display.max_columns", most):
            assert table_of(wide)["shown"] == [1, shown]


def test_a_styler_shows_what_it_shows_in_jupyter():
    frame = pd.DataFrame({"x": [1 / 3, 2 / 3], "note": ["a<b", "</table>&amp;"]}, index=["p", "q"])
    expected = [["p", "0.333333", "a<b"], ["q", "0.666667", "</table>&amp;"]]
    assert texts(frame.style.format(precision=6)) == expected
    assert texts(frame.style.format(escape="html")) == expected
    assert table_of(frame.style.hide(axis="columns"))["head"] == []
    assert texts(frame.style.hide().hide(["q"]).hide(["x"], axis="columns")) == [["a<b"]]
    numbers = frame[["x"]]
    totals = numbers.style.format("{:.0%}").concat(numbers.agg(["sum"]).style.format("{:.1f} kg"))
    assert texts(totals, POLISH) == [["p", "33%"], ["q", "67%"], ["sum", "1,0 kg"]]
    assert texts(pd.DataFrame({"p": [3e-20, None]}).style) == [["3.00e-20"], ["–"]]
    assert texts(pd.DataFrame({"p": [None, 1234.5]}).style.format(na_rep="no", decimal=",")) == [
        ["no"],
        ["1234,500000"],
    ]


def test_a_styler_has_the_headings_of_its_frame():
    index = pd.MultiIndex.from_product([["a", "b"], [1, 2]], names=["letter", "n"])
    frame = pd.DataFrame(np.eye(4, dtype=int), index, index.set_names(["upper", None]))
    assert table_of(frame.style)["head"] == table_of(frame)["head"]
    assert texts(frame.style) == texts(frame)
    with pd.option_context("styler.render.max_rows", 2):
        table = table_of(frame.style)
    assert (table["shown"], table["size"]) == ([2, 4], [4, 4])
    assert table["rows"][-1][0] == {"kind": "gap"}


def test_cells_keep_their_meaning():
    frame = pd.DataFrame(
        {"day": pd.to_datetime(["2024-03-01", None]), "code": ["1.5", "2"], "x": [-1234.5, 1 / 8]}
    )
    table = table_of(frame)
    assert [cell["kind"] for cell in table["rows"][0]] == ["date", "text", "number"]
    assert table["rows"][1][2]["value"] == 1 / 8
    assert table["numeric"] == [False, False, True]
    assert texts(frame, POLISH) == [["2024-03-01", "1.5", "−1 234,500"], ["–", "2", "0,125"]]


@pytest.mark.parametrize(
    ("code", "spec", "expected"),
    [
        ("0.1 + 0.2", "", "0,3"),
        ("1000.1 - 1000", "", "0,1"),
        ("5.0", "", "5,0"),
        ("123456789012.34", "", "123456789012,34"),
        ("np.float32(0.1)", "", "0,1"),
        ("np.int64(-1200)", ",", "−1 200"),
        ("-0.0001", ".1%", "0,0%"),
        ("Decimal('1.50')", "", "1,50"),
        ("'1.5'", "", "1.5"),
        ("True", "", "True"),
        ("[0.1 + 0.2, np.float64(2)]", "", "[0.3, 2.0]"),
    ],
)
def test_a_value_keeps_its_number(code, spec, expected):
    assert scalar_text(value(code, spec, np=np, Decimal=Decimal), POLISH) == expected
