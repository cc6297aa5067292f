"""Outliers: planting them, finding them, and fitting in spite of them."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import norm

from snippets.arrays import Array
from snippets.metrics import median_ae, scores
from snippets.phones import VARIABLES, simulated_listings
from snippets.regression import design_matrix

FRAUD_PRICE = 1
FRAUD_PREDICTED = 6000
HUBER_CUT = 1.345  # in robust standard deviations; the usual choice


def add_listing(listings: pd.DataFrame, price: float) -> pd.DataFrame:
    """The listings and one more, which the model values as an ordinary phone."""
    extra = pd.DataFrame({"price": [price], "predicted": [FRAUD_PREDICTED]})
    return pd.concat([listings[["price", "predicted"]], extra], ignore_index=True)


def set_price(listings: pd.DataFrame, price: float, row: int = 0) -> pd.DataFrame:
    """A copy of the listings with one price replaced. The predictions stay as they were."""
    return listings.assign(price=listings["price"].mask(np.arange(len(listings)) == row, price))


def all_scores(listings: pd.DataFrame) -> dict[str, float]:
    """The median absolute error, followed by the course's five metrics."""
    pair = listings["price"], listings["predicted"]
    return {"Median error": median_ae(*pair), **scores(*pair)}


def robust_sd(r: Array) -> Array:
    """The median distance from the median, scaled to estimate a normal standard deviation."""
    distance = np.abs(r - np.median(r, axis=-1, keepdims=True))
    return np.asarray(np.median(distance, axis=-1) / norm.ppf(0.75))


def robust_z(r: Array) -> Array:
    """How many robust standard deviations each residual lies from the median residual."""
    return np.asarray((r - np.median(r, axis=-1, keepdims=True)) / robust_sd(r)[..., None])


def false_flag_share(n: int, runs: int, seed: int) -> float:
    """The share of rows with a robust z-score beyond 3, in sets of n normal errors."""
    errors = np.random.default_rng(seed).normal(size=(runs, n))
    return float(np.mean(np.abs(robust_z(errors)) > 3))


def weighted_fit(x: Array, y: Array, weights: ArrayLike = 1.0) -> Array:
    """The coefficients with the least weighted sum of squared residuals.

    Like `huber_fit`, it takes one training set, or many stacked along a first axis.
    """
    weighted = (x * np.asarray(weights)[..., None]).mT
    return np.linalg.solve(weighted @ x, weighted @ y[..., None])[..., 0]


def huber_fit(x: Array, y: Array, rounds: int = 30) -> Array:
    """Huber's robust fit: refit again and again, giving less weight to the rows far off."""
    beta = weighted_fit(x, y)
    for _ in range(rounds):
        r = y - (x @ beta[..., None])[..., 0]
        # The floor keeps the weights defined when most rows are fitted exactly.
        delta = np.maximum(HUBER_CUT * robust_sd(r), 1e-12)[..., None]
        beta = weighted_fit(x, y, delta / np.maximum(np.abs(r), delta))
    return beta


def typo_experiment(typos: list[int], n: int, runs: int, seed: int) -> dict[str, Array]:
    """Test MAE of both fits when some of n training prices gain an extra zero.

    Each result has a row for every count of typos and a column for every simulated training set.
    All the fits are scored on one large, clean test set.
    """
    listings = simulated_listings(runs * n + 1000, seed)
    x, y = design_matrix(listings[VARIABLES]), listings["price"].to_numpy()
    x_train, y_train = x[: runs * n].reshape(runs, n, -1), y[: runs * n].reshape(runs, n)
    x_test, y_test = x[runs * n :], y[runs * n :]
    # The rows are in random order already, so the first few are a random few.
    spoilt = [np.where(np.arange(n) < count, 10 * y_train, y_train) for count in typos]

    def test_mae(beta: Array) -> Array:
        return np.asarray(np.abs(y_test - beta @ x_test.T).mean(axis=-1))

    return {
        "Least squares": np.array([test_mae(weighted_fit(x_train, prices)) for prices in spoilt]),
        "Huber": np.array([test_mae(huber_fit(x_train, prices)) for prices in spoilt]),
    }
