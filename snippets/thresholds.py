"""From a score to a decision: the confusion matrix, profit and the best threshold.

Both matrices are indexed [decision, truth]. Decision 1 refuses, and truth 1 is a default.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.tree import DecisionTreeClassifier

from snippets.arrays import Array, Column
from snippets.loans import VARIABLES, simulate_loans

DECISIONS = ["Granted (d = 0)", "Refused (d = 1)"]
TRUTHS = ["Repays (Y = 0)", "Defaults (Y = 1)"]
LEAF_SIZES = [1, 5, 10, 20, 50, 100, 200]  # the fewest loans in a leaf of a tree


def ten_loans() -> pd.DataFrame:
    """Ten invented loans, few enough to count by eye."""
    return pd.DataFrame(
        {
            "loan": list("ABCDEFGHIJ"),
            "score": [0.02, 0.05, 0.08, 0.12, 0.16, 0.27, 0.33, 0.42, 0.58, 0.81],
            "defaulted": [0, 0, 0, 0, 0, 0, 1, 0, 1, 1],
        }
    )


def confusion(y: Column, score: Column, threshold: float) -> Array:
    """The counts n[d, y] when every score above the threshold is refused."""
    y, refused = np.asarray(y), np.asarray(score) > threshold
    n00, n01 = np.sum(1 - y[~refused]), np.sum(y[~refused])
    n10, n11 = np.sum(1 - y[refused]), np.sum(y[refused])
    return np.array([[n00, n01], [n10, n11]])


def confusions(y: Column, score: Column, thresholds: ArrayLike) -> Array:
    """The counts n[t, d, y] at many thresholds, from one sort.

    Given true probabilities in place of outcomes `y`, it returns expected counts.
    """
    order = np.argsort(np.asarray(score))
    granted = np.searchsorted(np.asarray(score)[order], thresholds, side="right")
    defaults = np.append(0, np.cumsum(np.asarray(y)[order]))
    n01 = defaults[granted]
    n00 = granted - n01
    n11 = defaults[-1] - n01
    n10 = len(order) - granted - n11
    return np.stack([n00, n01, n10, n11], axis=-1).reshape(-1, 2, 2)


def lending_profits(gain: float, loss: float) -> Array:
    """The profits e[d, y] of a lender who neither earns nor loses on a refusal."""
    return np.array([[gain, -loss], [0, 0]])


def mean_profit(y: Column, score: Column, threshold: float, e: Array) -> float:
    """Profit per applicant, refused applicants included."""
    return float((confusion(y, score, threshold) * e).sum() / len(y))


def profit_curve(y: Column, score: Column, thresholds: ArrayLike, e: Array) -> Array:
    """Profit per applicant at each threshold."""
    return np.asarray((confusions(y, score, thresholds) * e).sum(axis=(1, 2)) / len(y))


def best_threshold(e: Array) -> float:
    """The probability of default above which refusing pays."""
    needless_refusal = e[0, 0] - e[1, 0]
    missed_default = e[1, 1] - e[0, 1]
    if needless_refusal <= 0 or missed_default <= 0:
        raise ValueError("each error must earn less than the right decision")
    return float(needless_refusal / (needless_refusal + missed_default))


def searched_threshold(y: Column, score: Column, e: Array) -> float:
    """The threshold that earned most on these rows, on any scale; the lowest wins a tie."""
    candidates = np.append(-np.inf, np.unique(score))  # minus infinity refuses everyone
    return float(candidates[profit_curve(y, score, candidates, e).argmax()])


def labelled(matrix: Array, totals: bool = False) -> pd.DataFrame:
    """A confusion or profit matrix as a table whose axes are named."""
    table = pd.DataFrame(matrix, index=pd.Index(DECISIONS, name="Decision"), columns=TRUTHS)
    if totals:
        table["Total"] = table.sum(axis=1)
        table.loc["Total"] = table.sum()
    return table


def tuning_experiment(e: Array, runs: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Expected profits of trees (run, threshold, leaf size), and of the tuned one (run, threshold).

    The two thresholds are 0.5 and T*. Each run has 1,000 simulated training loans and 1,000
    validation loans. Tuning takes the leaf size with the best validation profit.
    """
    thresholds = [0.5, best_threshold(e)]
    train, valid, new = slice(0, 1000), slice(1000, 2000), slice(2000, None)
    on_valid, expected = np.empty((2, runs, len(thresholds), len(LEAF_SIZES)))
    for run in range(runs):
        loans = simulate_loans(4000, rng)
        X, y, p = (loans[name].to_numpy() for name in (VARIABLES, "defaulted", "probability"))
        for k, leaf in enumerate(LEAF_SIZES):
            tree = DecisionTreeClassifier(min_samples_leaf=leaf, random_state=0)
            score = tree.fit(X[train], y[train]).predict_proba(X)[:, 1]
            on_valid[run, :, k] = profit_curve(y[valid], score[valid], thresholds, e)
            expected[run, :, k] = profit_curve(p[new], score[new], thresholds, e)
    chosen = on_valid.argmax(axis=-1, keepdims=True)
    return expected, np.take_along_axis(expected, chosen, axis=-1)[..., 0]
