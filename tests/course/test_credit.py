import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from snippets.credit import oversample, row_costs, shift_probability, simulate_book, weights
from snippets.data import FOLDER
from snippets.loans import VARIABLES
from snippets.logistic import fit_logistic, logit, predict_probability
from snippets.ranking import auc
from snippets.thresholds import best_threshold, confusion

COSTS = np.array([[0, 5], [1, 0]])
SHARE = st.floats(0.01, 0.99)


def test_the_file_is_as_published():
    loans = pd.read_csv(FOLDER / "south_german_credit.csv")
    assert loans.shape == (1000, 21)
    assert loans["credit_risk"].value_counts().to_dict() == {"good": 700, "bad": 300}
    assert not loans.isna().any(axis=None)


def test_reference_costs_of_logistic_regression_on_all_variables():
    loans = pd.read_csv(FOLDER / "south_german_credit.csv")
    y = (loans["credit_risk"] == "bad").to_numpy(dtype=int)
    X = pd.get_dummies(loans.drop(columns="credit_risk")).to_numpy(dtype=float)
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    shuffles = [StratifiedKFold(10, shuffle=True, random_state=seed) for seed in range(5)]
    runs = [cross_val_predict(model, X, y, cv=cv, method="predict_proba")[:, 1] for cv in shuffles]
    half, sixth, everyone = (
        np.mean([(confusion(y, p, t) * COSTS).sum() for p in runs]) for t in (0.5, 1 / 6, -1)
    )
    assert best_threshold(-COSTS) == pytest.approx(1 / 6)
    assert np.mean([auc(y, p) for p in runs]) == pytest.approx(0.78, abs=0.015)
    assert 850 <= half <= 900
    assert 535 <= sixth <= 575
    assert everyone == 700


@settings(derandomize=True, deadline=None)
@given(SHARE, SHARE, SHARE)
def test_the_correction_adds_a_constant_to_the_log_odds(p, old, new):
    shifted = shift_probability(p, old, new)
    assert logit(shifted) == pytest.approx(logit(p) + logit(new) - logit(old), abs=1e-8)
    assert shift_probability(shifted, new, old) == pytest.approx(p)


def test_the_correction_recovers_the_books_probabilities():
    book = simulate_book(100_000, 0)
    sample = oversample(book, 5000, 0)
    full, inflated = (
        predict_probability(fit_logistic(rows[VARIABLES], rows["defaulted"]), book[VARIABLES])
        for rows in (book, sample)
    )
    assert len(book) == 100_000
    assert np.abs(inflated - full).mean() > 0.2
    corrected = shift_probability(inflated, 0.5, book["defaulted"].mean())
    assert np.abs(corrected - full).mean() < 0.005


def test_weighting_equals_repeating_rows():
    y, refused = np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])
    repeats = [9, 9, 1, 1]
    repeated = (confusion(y.repeat(repeats), refused.repeat(repeats), 0.5) * COSTS).sum() / 20
    assert row_costs(y, refused, 0.1, COSTS).mean() == pytest.approx(repeated)


@pytest.mark.parametrize(("y", "rate"), [([0, 0], 0.1), ([0, 1], 5)])
def test_impossible_weights_are_refused(y, rate):
    with pytest.raises(ValueError, match="must include defaults and repaid"):
        weights(np.array(y), rate)
