"""Data for the topic on linear regression. None of it is real.

Spending is in thousands of UAH, and sales are in thousands of packs of coffee.
"""

import numpy as np
import pandas as pd

from snippets.arrays import Array
from snippets.regression import least_squares, squared_residuals

# What the simulation knows and an analyst would not.
EFFECTS = {"intercept": 5.0, "tv": 0.03, "radio": 0.2, "flyers": 0.0}
RADIO_LINE = (10.0, 0.1)  # the average radio budget, as a line in the TV budget
TV_LINE = (
    EFFECTS["intercept"] + EFFECTS["radio"] * RADIO_LINE[0],
    EFFECTS["tv"] + EFFECTS["radio"] * RADIO_LINE[1],
)  # average sales, as a line in the TV budget alone
AGEING = (9.9, -0.3, 0.4)  # a, b and the standard deviation of ε in exp(a + b·age + ε)


def five_towns() -> pd.DataFrame:
    """Five invented towns, with numbers that suit a calculator."""
    return pd.DataFrame(
        {"tv": [40, 80, 120, 160, 200], "sales": [10, 9, 13, 17, 16]},
        index=pd.Index(list("ABCDE"), name="Town"),
    )


def simulate_towns(n: int, rng: np.random.Generator) -> pd.DataFrame:
    """Simulated towns in which the three budgets rise together."""
    favour = rng.uniform(0, 300, n)  # sets both budgets; neither causes the other
    tv = favour
    radio = RADIO_LINE[0] + RADIO_LINE[1] * favour + rng.uniform(-10, 10, n)
    flyers = 0.5 * radio + rng.uniform(0, 20, n)
    sales = (
        EFFECTS["intercept"]
        + EFFECTS["tv"] * tv
        + EFFECTS["radio"] * radio
        + EFFECTS["flyers"] * flyers
        + rng.normal(0, 1.2, n)
    )
    return pd.DataFrame({"tv": tv, "radio": radio, "flyers": flyers, "sales": sales})


def many_samples(runs: int, n: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """TV spending and sales, with one sample of n towns in each row."""
    towns = simulate_towns(runs * n, rng)
    return towns.tv.to_numpy().reshape(runs, n), towns.sales.to_numpy().reshape(runs, n)


def fit_samples(towns: pd.DataFrame, columns: list[str], samples: int) -> pd.DataFrame:
    """Cut the towns into equal samples, and give the slopes and the RSS of a fit to each."""
    xs = np.split(towns[columns].to_numpy(), samples)
    ys = np.split(towns.sales.to_numpy(), samples)
    rows = []
    for x, y in zip(xs, ys, strict=True):
        beta = least_squares(x, y)
        rows.append([*beta[1:], squared_residuals(beta, x, y)])
    return pd.DataFrame(rows, columns=[*columns, "RSS"])


def ageing_prices(age: Array, rng: np.random.Generator) -> Array:
    """Simulated prices in UAH of phones that lose the same share of their value each year."""
    a, b, spread = AGEING
    return np.asarray(np.exp(a + b * age + rng.normal(0, spread, age.shape)))
