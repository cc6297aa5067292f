"""Invented and simulated loans for the topic on tabular data."""

import numpy as np
import pandas as pd

from snippets.arrays import Array
from snippets.regression import least_squares, predict

RATINGS = ["low", "medium", "high"]
OCCUPATIONS = ["driver", "nurse", "teacher"]


def ten_loans() -> pd.DataFrame:
    """Ten invented loans. Income is in UAH a month."""
    return pd.DataFrame(
        [
            ("high", "nurse", 24_000, "no", 0, "no"),
            ("low", "driver", 15_000, "no", 4, "yes"),
            ("medium", "teacher", 19_000, "yes", 0, "no"),
            ("low", "driver", None, "no", 5, "yes"),
            ("high", "driver", 42_000, "no", 0, "no"),
            ("medium", "nurse", 17_000, "no", 3, "yes"),
            ("low", "teacher", 21_000, "yes", 1, "no"),
            ("medium", "nurse", None, "yes", 0, "no"),
            ("high", "teacher", 26_000, "no", 0, "no"),
            ("medium", "driver", 28_000, "no", 1, "no"),
        ],
        columns=["rating", "occupation", "income", "guarantor", "reminders", "defaulted"],
        index=pd.RangeIndex(1, 11, name="loan"),
    )


def applicant() -> pd.DataFrame:
    """The invented teacher who asks for a loan, as a table with one row."""
    return pd.DataFrame(
        [("medium", "teacher", 23_000, "no")],
        columns=["rating", "occupation", "income", "guarantor"],
        index=["applicant"],
    )


def monthly_statements() -> pd.DataFrame:
    """The ten loans with a row for each month: a year if repaid, less after a default."""
    months = [12, 5, 12, 6, 12, 5, 12, 12, 12, 12]
    loans = ten_loans()
    return loans.loc[loans.index.repeat(months)].reset_index()


def simulate_loans(n: int, rng: np.random.Generator) -> pd.DataFrame:
    """Simulated loans with no missing values. The effects say nothing about real borrowers."""
    rating = rng.choice(3, n, p=[0.25, 0.45, 0.3])
    occupation = rng.choice(3, n)
    income = np.round(22_000 * np.exp(rng.normal(0, 0.4, n)), -2)
    guarantor = rng.choice(2, n, p=[0.7, 0.3])
    risk = (
        np.array([0.1, -1.6, -2.2])[rating]
        + np.array([0.5, -0.9, 0.2])[occupation]
        - 2.5 * np.log(income / 22_000)
        - 0.5 * guarantor
    )
    defaulted = rng.random(n) < 1 / (1 + np.exp(-risk))
    return pd.DataFrame(
        {
            "rating": pd.Index(RATINGS)[rating],
            "occupation": pd.Index(OCCUPATIONS)[occupation],
            "income": income,
            "guarantor": pd.Index(["no", "yes"])[guarantor],
            "defaulted": pd.Index(["no", "yes"])[defaulted.astype(int)],
        }
    )


def leaves_blank(income: pd.Series, rng: np.random.Generator) -> Array:
    """Who does not state an income: the lower it is, the likelier the blank."""
    chance = 1 / (1 + (income.to_numpy() / 13_000) ** 3)
    return np.asarray(rng.random(len(income)) < chance)


def errors_from_dropping(banks: int, n: int, rng: np.random.Generator) -> pd.DataFrame:
    """For each simulated bank, how far dropping incomplete rows moves its default rate."""
    loans = simulate_loans(banks * n, rng)
    y = (loans.defaulted == "yes").to_numpy().reshape(banks, n)
    withheld = leaves_blank(loans.income, rng).reshape(banks, n)
    lost = rng.permuted(withheld, axis=1)  # as many blanks, in rows picked by chance
    return pd.DataFrame(
        {
            "lost": y.mean(axis=1, where=~lost) - y.mean(axis=1),
            "withheld": y.mean(axis=1, where=~withheld) - y.mean(axis=1),
        }
    )


def default_rates(loans: pd.DataFrame, by: str) -> pd.Series:
    """The share of loans that defaulted, for each value of one column."""
    return (loans.defaulted == "yes").groupby(loans[by]).mean()


def predicted_rates(loans: pd.DataFrame, order: list[str]) -> pd.DataFrame:
    """Each occupation's default rate, and a linear model's prediction from two encodings.

    `codes` numbers the occupations in the given order. `one_hot` has the first as its reference.
    """
    y = loans.defaulted == "yes"
    codes = loans.occupation.map(order.index).to_numpy()
    one_hot = np.eye(len(order))[:, 1:]  # a row for each occupation
    return pd.DataFrame(
        {
            "actual": default_rates(loans, "occupation")[order],
            "codes": predict(least_squares(codes, y), np.arange(len(order))),
            "one_hot": predict(least_squares(one_hot[codes], y), one_hot),
        }
    )
