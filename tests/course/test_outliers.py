import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn.linear_model import LinearRegression

from snippets.metrics import mape, rmse
from snippets.outliers import (
    FRAUD_PRICE,
    add_listing,
    all_scores,
    false_flag_share,
    huber_fit,
    robust_sd,
    robust_z,
    set_price,
    typo_experiment,
    weighted_fit,
)
from snippets.phones import predicted_listings, six_listings
from snippets.regression import design_matrix


def contaminated(seed):
    rng = np.random.default_rng(seed)
    x = design_matrix(rng.normal(size=(200, 2)))
    y = x @ [5, 2, -1] + rng.normal(size=200)
    y[:10] += 100
    return x, y


@pytest.mark.parametrize(
    ("listings", "expected"),
    [
        (add_listing(six_listings(), FRAUD_PRICE), [1371.286, 2358.208, 0.532, 85707.938, 36.225]),
        (
            set_price(predicted_listings(), FRAUD_PRICE),
            [903.590, 1527.063, 0.816, 11979.380, 14.114],
        ),
    ],
)
def test_scores_with_the_fraud(listings, expected):
    found = all_scores(listings)
    names = ["MAE", "RMSE", "R²", "MAPE", "SMAPE"]
    assert [found[name] for name in names] == pytest.approx(expected, abs=5e-4)


def test_a_price_of_zero_has_an_rmse_but_no_mape():
    free = add_listing(six_listings(), 0)
    assert rmse(free.price, free.predicted) == pytest.approx(2358.6, abs=0.05)
    with pytest.raises(ValueError, match="undefined"):
        mape(free.price, free.predicted)


def test_setting_a_price_changes_one_cell_of_a_copy():
    phones = six_listings()
    changed = set_price(phones, 1, row=2)
    assert phones.equals(six_listings())
    assert (changed != phones).sum().sum() == 1
    assert changed.price[2] == 1


def test_robust_sd_agrees_with_scipy_and_unmasks_a_group_of_outliers():
    r = np.random.default_rng(0).normal(size=100)
    r[:20] += 50
    assert robust_sd(r) == pytest.approx(stats.median_abs_deviation(r, scale="normal"))
    assert stats.zscore(r).max() < 3
    assert list(np.flatnonzero(robust_z(r) > 3.5)) == list(range(20))


@pytest.mark.parametrize("seed", range(5))
def test_weighted_fit_agrees_with_scikit_learn(seed):
    x, y = contaminated(seed)
    weights = np.random.default_rng(seed).uniform(size=len(y))
    expected = LinearRegression(fit_intercept=False).fit(x, y, sample_weight=weights).coef_
    assert weighted_fit(x, y, weights) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(5))
def test_huber_fit_agrees_with_statsmodels(seed):
    x, y = contaminated(seed)
    # By default statsmodels measures the spread about zero, not about the median.
    fit = sm.RLM(y, x).fit(scale_est=lambda _, r: sm.robust.mad(r), conv="coefs", tol=1e-12)
    assert huber_fit(x, y) == pytest.approx(fit.params, abs=1e-6)


def test_stacked_training_sets_are_fitted_separately():
    sets = [contaminated(seed) for seed in range(3)]
    x, y = (np.stack(arrays) for arrays in zip(*sets, strict=True))
    assert huber_fit(x, y) == pytest.approx(np.array([huber_fit(*one) for one in sets]))


def test_huber_fit_of_an_exact_line():
    x = design_matrix(np.arange(8))
    assert huber_fit(x, x @ [1, 2]) == pytest.approx([1, 2])


def test_typos_ruin_least_squares_and_spare_huber():
    errors = typo_experiment([0, 10], n=210, runs=20, seed=0)
    noise = 900 * np.sqrt(2 / np.pi)
    assert errors["Huber"].mean(axis=1) == pytest.approx([noise, noise], rel=0.08)
    assert errors["Least squares"][0].mean() == pytest.approx(noise, rel=0.08)
    assert errors["Least squares"][1].min() > 2 * noise


@pytest.mark.parametrize(("n", "one_in"), [(7, 21), (90, 212), (5000, 370)])
def test_the_robust_rule_flags_more_clean_rows_in_small_sets(n, one_in):
    assert 1 / false_flag_share(n, runs=2_000_000 // n, seed=0) == pytest.approx(one_in, rel=0.06)
