"""Logistic, probit and Poisson regression, fitted by maximum likelihood.

`X` has a row for each observation and a column for each explanatory variable (a single variable
may be a plain vector), without a column of ones. `beta` holds the intercept, then the slopes.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlogy
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression

from snippets.arrays import Array
from snippets.regression import design_matrix

MAX_STEPS = 100


def logistic(z: ArrayLike) -> Array:
    """1 / (1 + exp(−z)), written so that a very negative z does not overflow."""
    return np.asarray(np.exp(-np.logaddexp(0, -np.asarray(z, dtype=float))))


def logit(p: ArrayLike) -> Array:
    """The log-odds of a probability: the inverse of `logistic`."""
    p = np.asarray(p, dtype=float)
    return np.asarray(np.log(p / (1 - p)))


def linear_predictor(beta: ArrayLike, X: ArrayLike) -> Array:
    """z = β₀ + β₁x₁ + … for each row."""
    return np.asarray(design_matrix(X) @ np.asarray(beta, dtype=float))


def predict_probability(beta: ArrayLike, X: ArrayLike) -> Array:
    """The logistic model's probability that Y = 1, for each row."""
    return logistic(linear_predictor(beta, X))


def log_likelihood(y: ArrayLike, p: ArrayLike) -> float:
    """The sum of y ln p + (1 − y) ln(1 − p), in which 0 ln 0 counts as 0."""
    y, p = np.asarray(y, dtype=float), np.asarray(p, dtype=float)
    return float(np.sum(xlogy(y, p) + xlogy(1 - y, 1 - p)))


def fit_linear_probability(X: ArrayLike, y: ArrayLike) -> Array:
    """Least squares on a target of zeros and ones."""
    return np.linalg.lstsq(design_matrix(X), _binary(y), rcond=None)[0]


def fit_logistic(X: ArrayLike, y: ArrayLike) -> Array:
    """The coefficients of P(Y = 1) = logistic(z), with no penalty."""
    outcome = _binary(y)

    def derivatives(z: Array) -> tuple[Array, Array]:
        p, q = logistic(z), logistic(-z)  # q is 1 − p, without rounding to zero
        return outcome * q - (1 - outcome) * p, p * q

    return _climb(X, derivatives)


def fit_probit(X: ArrayLike, y: ArrayLike) -> Array:
    """The coefficients of P(Y = 1) = Φ(z), where Φ is the normal distribution function."""
    sign = 2 * _binary(y) - 1

    def derivatives(z: Array) -> tuple[Array, Array]:
        slope = sign * np.exp(norm.logpdf(z) - norm.logcdf(sign * z))
        return slope, slope * (slope + z)

    return _climb(X, derivatives)


def fit_poisson(X: ArrayLike, y: ArrayLike) -> Array:
    """The coefficients of a count whose mean is exp(z)."""
    counts = np.asarray(y, dtype=float)
    if not (np.all(counts >= 0) and counts.any()):
        raise ValueError("The counts must be zero or more, and not all zero.")

    def derivatives(z: Array) -> tuple[Array, Array]:
        mean = np.exp(z)
        return counts - mean, mean

    return _climb(X, derivatives, intercept=np.log(counts.mean()))


# --8<-- [start:penalty]
def penalty(alpha: float) -> dict[str, float]:
    """The setting for a penalty of strength alpha; 0 means no penalty."""
    if "alpha" in LogisticRegression().get_params():  # scikit-learn 1.10
        return {"alpha": alpha}
    return {"C": 1 / alpha if alpha else np.inf}  # earlier versions
    # --8<-- [end:penalty]


def standard_errors(beta: ArrayLike, X: ArrayLike) -> Array:
    """The large-sample standard errors of the coefficients from `fit_logistic`."""
    p, design = predict_probability(beta, X), design_matrix(X)
    curvature = design.T * (p * (1 - p)) @ design
    return np.asarray(np.sqrt(np.diag(np.linalg.inv(curvature))))


def _climb(
    X: ArrayLike, derivatives: Callable[[Array], tuple[Array, Array]], intercept: float = 0
) -> Array:
    """Newton's method, from a flat curve to the top of the log-likelihood.

    `derivatives` gives the slope and the downward curvature of each row's log-likelihood at z.
    """
    design = design_matrix(X)
    if not np.isfinite(design).all():
        raise ValueError("The explanatory variables have missing or infinite values.")
    if np.linalg.matrix_rank(design) < design.shape[1]:
        raise ValueError("A variable is constant or a combination of the others: drop it.")
    # Climbing on perpendicular columns of length one makes the variables' units irrelevant.
    basis, to_basis = np.linalg.qr(design)
    z = np.full(len(design), intercept, dtype=float)
    for _ in range(MAX_STEPS):
        slope, curvature = derivatives(z)
        bend = basis.T * curvature @ basis
        if np.linalg.eigvalsh(bend).min() < 1e-12:  # a ridge that rises for ever
            break
        step = basis @ np.linalg.solve(bend, basis.T @ slope)
        z += step
        if np.abs(step).max() < 1e-7:
            return np.asarray(np.linalg.solve(to_basis, basis.T @ z))
    raise ValueError(
        "The likelihood has no maximum: the variables separate the outcomes. "
        "Use more rows, fewer variables or a penalty."
    )


def _binary(y: ArrayLike) -> Array:
    y = np.asarray(y, dtype=float)
    if not np.isin(y, [0, 1]).all():
        raise ValueError("The target must hold only zeros and ones.")
    return y
