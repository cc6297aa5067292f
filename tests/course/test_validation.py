import numpy as np
import pytest
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline

from snippets.regression import least_squares, predict
from snippets.selection import agrees
from snippets.validation import cross_predict, screening_accuracy


def line(x, y, x_new):
    return predict(least_squares(x, y), x_new)


@pytest.mark.parametrize("folds", [2, 5, 23])
def test_cross_predict_matches_scikit_learn(folds):
    rng = np.random.default_rng(folds)
    x, y = rng.normal(size=(23, 3)), rng.normal(size=23)
    expected = cross_val_predict(LinearRegression(), x, y, cv=KFold(folds))
    assert cross_predict(line, x, y, folds) == pytest.approx(expected)


@pytest.mark.parametrize("folds", [1, 11])
def test_an_impossible_number_of_folds_is_refused(folds):
    with pytest.raises(ValueError, match="between 2 and 10"):
        cross_predict(line, np.ones((10, 1)), np.ones(10), folds)


def test_screening_matches_scikit_learn_with_and_without_a_pipeline():
    rng = np.random.default_rng(0)
    x, y = rng.random((3, 60, 80)), rng.integers(0, 2, (3, 60))
    model = RidgeClassifier(alpha=1e-10)
    for run, scores in enumerate(zip(*screening_accuracy(x, y, keep=5, folds=4), strict=True)):
        screened = SelectKBest(k=5).fit_transform(x[run], y[run])
        leaky = cross_val_predict(model, screened, y[run], cv=KFold(4))
        pipeline = make_pipeline(SelectKBest(k=5), model)
        honest = cross_val_predict(pipeline, x[run], y[run], cv=KFold(4))
        assert scores == pytest.approx((np.mean(leaky == y[run]), np.mean(honest == y[run])))


def test_only_the_leak_predicts_a_coin():
    rng = np.random.default_rng(0)
    x, y = rng.random((100, 100, 300)), rng.integers(0, 2, (100, 100))
    leaky, honest = screening_accuracy(x, y, keep=10, folds=5)
    assert leaky.mean() > 0.7
    assert agrees(honest, 0.5)
