import numpy as np
import pytest
import statsmodels.formula.api as smf

from snippets import advertising
from snippets.regression import fit_lines, least_squares, squared_residuals, through_the_means


def test_five_towns_lie_around_the_stated_line():
    towns = advertising.five_towns()
    beta = least_squares(towns.tv, towns.sales)
    assert beta == pytest.approx([7, 0.05])
    assert through_the_means(0.05, towns.tv, towns.sales) == pytest.approx(beta)
    assert squared_residuals(beta, towns.tv, towns.sales) == pytest.approx(10)


def test_sales_against_tv_alone_average_seven_plus_a_twentieth():
    assert pytest.approx((7, 0.05)) == advertising.TV_LINE
    fits = fit_lines(*advertising.many_samples(400, 200, np.random.default_rng(0)))
    for estimates, truth in zip(fits, (7, 0.05), strict=True):
        assert estimates.mean() == pytest.approx(truth, abs=4 * estimates.std() / 20)


def test_all_three_budgets_together_recover_the_effects():
    towns = advertising.simulate_towns(100_000, np.random.default_rng(0))
    beta = least_squares(towns[["tv", "radio", "flyers"]], towns.sales)
    assert beta == pytest.approx(list(advertising.EFFECTS.values()), rel=0.02, abs=0.003)
    assert (towns[["tv", "radio", "flyers"]] >= 0).all().all()


def test_the_exponential_curve_is_the_median_and_lies_below_the_mean():
    a, b, spread = advertising.AGEING
    prices = advertising.ageing_prices(np.full(200_000, 2), np.random.default_rng(0))
    assert np.median(prices) == pytest.approx(np.exp(a + 2 * b), rel=0.005)
    assert prices.mean() == pytest.approx(np.exp(a + 2 * b + spread**2 / 2), rel=0.005)


def test_each_sample_is_fitted_alone():
    towns = advertising.simulate_towns(60, np.random.default_rng(0))
    last = smf.ols("sales ~ tv + radio", towns.tail(20)).fit()
    fits = advertising.fit_samples(towns, ["tv", "radio"], 3)
    assert fits.iloc[-1].to_dict() == pytest.approx({**last.params[1:], "RSS": last.ssr})
    baseline = advertising.fit_samples(towns, [], 3)
    assert baseline.RSS[0] == pytest.approx(20 * towns.sales.head(20).var(ddof=0))
