from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder

from snippets import tabular


def test_the_ten_loans_suit_a_calculator():
    loans = tabular.ten_loans()
    assert (loans.income.mean(), loans.income.median()) == (24_000, 22_500)
    assert loans.index[loans.income.isna()].to_list() == [4, 8]
    assert tabular.default_rates(loans, "rating").to_dict() == pytest.approx(
        {"low": 2 / 3, "medium": 1 / 4, "high": 0}
    )


def test_statements_are_the_same_loans_with_more_rows():
    statements = tabular.monthly_statements()
    assert len(statements) == 100
    once = statements.drop_duplicates().set_index("loan")
    pd.testing.assert_frame_equal(once, tabular.ten_loans())


@pytest.mark.parametrize("order", list(permutations(tabular.OCCUPATIONS)))
def test_predicted_rates_agree_with_scikit_learn(order):
    loans = tabular.simulate_loans(500, np.random.default_rng(0))
    rates = tabular.predicted_rates(loans, list(order))
    encoders = {"codes": OrdinalEncoder(categories=[list(order)]), "one_hot": OneHotEncoder()}
    for column, encoder in encoders.items():
        model = make_pipeline(encoder, LinearRegression())
        model.fit(loans[["occupation"]], loans.defaulted == "yes")
        expected = model.predict(pd.DataFrame({"occupation": order}))
        assert rates[column].to_numpy() == pytest.approx(expected, abs=1e-5)
    assert rates.one_hot.to_numpy() == pytest.approx(rates.actual.to_numpy())


def test_dropping_is_biased_only_when_low_earners_withhold():
    errors = tabular.errors_from_dropping(100, 500, np.random.default_rng(0))
    assert abs(errors.lost.mean()) < 4 * errors.lost.sem()
    assert errors.withheld.mean() < -10 * errors.withheld.sem()
