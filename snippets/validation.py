"""Cross-validation of many simulated runs at once, and a leak that it does not notice."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from snippets.arrays import Array
from snippets.selection import classify

# Takes training variables, training targets and new variables, and predicts the new targets.
Method: TypeAlias = Callable[[Array, Array, Array], Array]


def cross_predict(method: Method, x: Array, y: Array, folds: int) -> Array:
    """Predict each row by a model that was fitted without the row's fold."""
    rows = np.arange(y.shape[-1])  # shuffle them first if they are sorted
    if not 2 <= folds <= len(rows):
        raise ValueError(f"Use between 2 and {len(rows)} folds.")
    predicted = np.empty(y.shape)
    for held in np.array_split(rows, folds):
        kept = np.delete(rows, held)
        x_train, y_train = x[..., kept, :], y[..., kept]
        predicted[..., held] = method(x_train, y_train, x[..., held, :])
    return predicted


def strongest(x: Array, y: Array, keep: int) -> Array:
    """The numbers of the `keep` columns of x most correlated with y, in each run."""
    dx = x - x.mean(axis=-2, keepdims=True)
    dy = (y - y.mean(axis=-1, keepdims=True)).astype(x.dtype)
    # The correlation, but for a factor that all the columns share.
    strength = np.abs(dy[..., None, :] @ dx)[..., 0, :] / np.linalg.norm(dx, axis=-2)
    return np.argsort(-strength, axis=-1)[..., :keep]


def columns(x: Array, chosen: Array) -> Array:
    """Only the chosen columns of x, in each run."""
    return np.take_along_axis(x, chosen[..., None, :], axis=-1)


def screening_accuracy(x: Array, y: Array, keep: int, folds: int) -> tuple[Array, Array]:
    """Cross-validated accuracy with the variables chosen before the split, and inside each fold."""

    def screen_and_classify(x_train: Array, y_train: Array, x_new: Array) -> Array:
        chosen = strongest(x_train, y_train, keep)
        return classify(columns(x_train, chosen), y_train, columns(x_new, chosen))

    leaky = cross_predict(classify, columns(x, strongest(x, y, keep)), y, folds)
    honest = cross_predict(screen_and_classify, x, y, folds)
    return np.mean(leaky == y, axis=-1), np.mean(honest == y, axis=-1)
