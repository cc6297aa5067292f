"""Regression metrics. Each takes the actual values first and the predictions second.

A single number in place of the predictions means the same prediction for every row.
"""

import numpy as np
from numpy.typing import ArrayLike

from snippets.arrays import Array


def residuals(actual: ArrayLike, predicted: ArrayLike) -> Array:
    """Actual minus predicted, row by row: positive where the prediction is too low."""
    y, y_hat = np.asarray(actual, dtype=float), np.asarray(predicted, dtype=float)
    # NumPy would subtract a column from a row without complaint, and give every pair.
    if y.ndim != 1 or y.size == 0 or y_hat.shape not in (y.shape, ()):
        raise ValueError(
            f"Expected two flat, non-empty arrays of one length, not {y.shape} and {y_hat.shape}."
        )
    return np.asarray(y - y_hat)


# --8<-- [start:mae]
def mae(actual: ArrayLike, predicted: ArrayLike) -> float:
    """Mean absolute error, in the unit of the target."""
    return float(np.mean(np.abs(residuals(actual, predicted))))
    # --8<-- [end:mae]


def median_ae(actual: ArrayLike, predicted: ArrayLike) -> float:
    """Median absolute error, in the unit of the target."""
    return float(np.median(np.abs(residuals(actual, predicted))))


# --8<-- [start:rmse]
def mse(actual: ArrayLike, predicted: ArrayLike) -> float:
    """Mean squared error, in the square of the target's unit."""
    return float(np.mean(residuals(actual, predicted) ** 2))


def rmse(actual: ArrayLike, predicted: ArrayLike) -> float:
    """Root mean squared error, in the unit of the target."""
    return float(np.sqrt(mse(actual, predicted)))
    # --8<-- [end:rmse]


# --8<-- [start:r2]
def r2(actual: ArrayLike, predicted: ArrayLike) -> float:
    """The share of the baseline's squared error that the model removes."""
    y = np.asarray(actual, dtype=float)
    if np.ptp(y) == 0:
        raise ValueError("R² is undefined when all actual values are equal.")
    return 1 - mse(y, predicted) / mse(y, y.mean())
    # --8<-- [end:r2]


# --8<-- [start:mape]
def mape(actual: ArrayLike, predicted: ArrayLike) -> float:
    """Mean absolute percentage error, in percent."""
    error = np.abs(residuals(actual, predicted))
    size = np.abs(np.asarray(actual))
    if np.any(size == 0):
        raise ValueError("MAPE is undefined when an actual value is zero.")
    return float(100 * np.mean(error / size))
    # --8<-- [end:mape]


# --8<-- [start:smape]
def smape(actual: ArrayLike, predicted: ArrayLike) -> float:
    """Symmetric mean absolute percentage error, in percent, from 0 to 200."""
    error = np.abs(residuals(actual, predicted))
    size = (np.abs(np.asarray(actual)) + np.abs(np.asarray(predicted))) / 2
    if np.any(size == 0):
        raise ValueError("SMAPE is undefined when y and ŷ are both zero.")
    return float(100 * np.mean(error / size))
    # --8<-- [end:smape]


def scores(actual: ArrayLike, predicted: ArrayLike) -> dict[str, float]:
    """The five metrics that the course compares, by name."""
    metrics = {"MAE": mae, "RMSE": rmse, "R²": r2, "MAPE": mape, "SMAPE": smape}
    return {name: metric(actual, predicted) for name, metric in metrics.items()}
