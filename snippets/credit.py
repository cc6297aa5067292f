"""Tools for a sample with too many defaults in it."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from snippets.arrays import Array, Column
from snippets.loans import simulate_loans


def shift_probability(p: ArrayLike, old_rate: float, new_rate: float) -> Array:
    """Move probabilities from one overall share of defaults to another."""
    p = np.asarray(p)
    defaults = p * new_rate / old_rate
    repaid = (1 - p) * (1 - new_rate) / (1 - old_rate)
    return np.asarray(defaults / (defaults + repaid))


def weights(y: Column, rate: float) -> Array:
    """Row weights, with a mean of one, under which defaults make up the share `rate`."""
    y = np.asarray(y)
    if not (0 < rate < 1 and 0 < y.mean() < 1):
        raise ValueError("Both the rows and the rate must include defaults and repaid loans.")
    return np.asarray(np.where(y == 1, rate / y.mean(), (1 - rate) / (1 - y.mean())))


def row_costs(y: Column, refused: ArrayLike, rate: float, costs: Array) -> Array:
    """Each row's weighted cost. Their mean is the cost per applicant at that rate of default."""
    return np.asarray(weights(y, rate) * costs[np.asarray(refused, dtype=int), np.asarray(y)])


def simulate_book(n: int, seed: int | np.random.Generator) -> pd.DataFrame:
    """Simulated loans of a careful lender, of which about 8% default.

    They are the course's simulated applicants, thinned out: all who repay stay, and a quarter of
    those who default. The true probability changes accordingly, so its column is dropped.
    """
    rng = np.random.default_rng(seed)
    loans = simulate_loans(2 * n + 100, rng).drop(columns="probability")
    stays = (loans["defaulted"] == 0) | (rng.random(len(loans)) < 0.25)
    return loans[stays].head(n).reset_index(drop=True)


def oversample(book: pd.DataFrame, each: int, seed: int) -> pd.DataFrame:
    """`each` defaults and `each` repaid loans, drawn from the book without replacement."""
    return book.groupby("defaulted").sample(each, random_state=seed)
