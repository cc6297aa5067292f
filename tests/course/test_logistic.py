import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression, LogisticRegression

from snippets.logistic import (
    fit_linear_probability,
    fit_logistic,
    fit_poisson,
    fit_probit,
    log_likelihood,
    logistic,
    logit,
    penalty,
    predict_probability,
    standard_errors,
)

seeded = pytest.mark.parametrize("seed", range(5))


def sample(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(300, 1 + seed))
    z = rng.normal() + X @ rng.normal(0, 0.5, X.shape[1])
    return X, rng.binomial(1, logistic(z)), rng.poisson(np.exp(z))


@seeded
def test_logistic_fit_matches_statsmodels(seed):
    X, y, _ = sample(seed)
    reference = sm.Logit(y, sm.add_constant(X)).fit(disp=0)
    beta = fit_logistic(X, y)
    np.testing.assert_allclose(beta, reference.params, atol=1e-8)
    np.testing.assert_allclose(standard_errors(beta, X), reference.bse, atol=1e-8)
    assert log_likelihood(y, predict_probability(beta, X)) == pytest.approx(reference.llf)


@seeded
def test_probabilities_match_scikit_learn(seed):
    X, y, _ = sample(seed)
    reference = LogisticRegression(C=1e12, tol=1e-10).fit(X, y).predict_proba(X)[:, 1]
    np.testing.assert_allclose(predict_probability(fit_logistic(X, y), X), reference, atol=1e-6)


@seeded
def test_probit_fit_matches_statsmodels(seed):
    X, y, _ = sample(seed)
    reference = sm.Probit(y, sm.add_constant(X)).fit(disp=0)
    np.testing.assert_allclose(fit_probit(X, y), reference.params, atol=1e-8)


@seeded
@pytest.mark.parametrize("scale", [1, 1000])
def test_poisson_fit_matches_statsmodels(seed, scale):
    X, _, counts = sample(seed)
    reference = sm.GLM(scale * counts, sm.add_constant(X), family=sm.families.Poisson()).fit()
    np.testing.assert_allclose(fit_poisson(X, scale * counts), reference.params, atol=1e-7)


@seeded
def test_linear_probability_fit_matches_scikit_learn(seed):
    X, y, _ = sample(seed)
    line = LinearRegression().fit(X, y)
    np.testing.assert_allclose(fit_linear_probability(X, y), [line.intercept_, *line.coef_])


def test_units_change_only_the_slope():
    X, y, _ = sample(0)
    np.testing.assert_allclose(fit_logistic(X * 1e9, y) * [1, 1e9], fit_logistic(X, y))


@settings(derandomize=True)
@given(st.floats(-15, 15))
def test_logit_undoes_logistic(z):
    assert logit(logistic(z)) == pytest.approx(z, abs=1e-8)


@pytest.mark.filterwarnings("error")
def test_extremes_raise_no_warning():
    assert list(logistic([-1000, 0, 1000])) == [0, 0.5, 1]
    assert log_likelihood([0, 1], [0, 1]) == 0


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("fit", [fit_logistic, fit_probit])
@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        ([1, 2, 3, 4], [0, 0, 1, 1], "no maximum"),
        ([1, 2, 2, 3], [0, 0, 1, 1], "no maximum"),
        ([0, 0, 0, 1, 1], [0, 1, 0, 1, 1], "no maximum"),
        ([1, 2, 3, 4], [1, 1, 1, 1], "no maximum"),
        ([1, 2, 3, 4], [1, 2, 1, 2], "zeros and ones"),
        ([5, 5, 5, 5], [0, 1, 0, 1], "constant"),
        ([1, np.nan, 3, 4], [0, 1, 0, 1], "missing"),
    ],
)
def test_data_that_cannot_be_fitted_is_refused(fit, x, y, cause):
    with pytest.raises(ValueError, match=cause):
        fit(x, y)


@pytest.mark.parametrize("counts", [[1, -1, 2], [0, 0, 0]])
def test_impossible_counts_are_refused(counts):
    with pytest.raises(ValueError, match="counts"):
        fit_poisson([1, 2, 3], counts)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("alpha", [0, 10])
def test_the_penalty_setting_has_the_strength_asked_for(alpha):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(100, 1))
    y = rng.binomial(1, logistic(x[:, 0]))
    model = LogisticRegression(**penalty(alpha), tol=1e-10).fit(x, y)
    # At the optimum, the slope of the log-likelihood equals that of the penalty.
    gradient = x.T @ (y - model.predict_proba(x)[:, 1])
    assert gradient == pytest.approx(alpha * model.coef_[0], abs=1e-4)
