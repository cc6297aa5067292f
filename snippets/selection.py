"""What goes wrong when one set of rows both chooses a model and scores it.

Everything here is simulated. Each experiment is repeated `runs` times at once, and the first axis
of its results is the run. A score is a number of correct answers.
"""

import numpy as np
from scipy.stats import binom

from snippets.arrays import Array
from snippets.regression import fit_lines

BASE, SLOPE = 0.22, 0.56  # P(Y = 1) = BASE + SLOPE · x₁
BEST_ACCURACY = 0.5 + SLOPE / 4  # of the ideal rule, which answers 1 when x₁ > 0.5
BATCH = 50  # runs of the noise contest held in memory at a time


def one_signal(
    runs: int, rows: int, seed: int | np.random.Generator, variables: int = 4
) -> tuple[Array, Array]:
    """Uniform variables (run, row, variable) and a 0/1 target that follows only the first."""
    rng = np.random.default_rng(seed)
    x = rng.random((runs, rows, variables))
    y = rng.random((runs, rows)) < BASE + SLOPE * x[..., 0]
    return x, y.astype(int)


def classify(x_train: Array, y_train: Array, x_new: Array) -> Array:
    """Fit least squares to a 0/1 target in every run, and answer 1 where the fit is above 0.5."""
    # Measured from their means, the variables need no column of ones.
    x_mean, y_mean = x_train.mean(axis=-2, keepdims=True), y_train.mean(axis=-1, keepdims=True)
    dx = x_train - x_mean
    slopes = np.linalg.solve(dx.mT @ dx, dx.mT @ y_train[..., None])
    intercept = y_mean - (x_mean @ slopes)[..., 0]
    return np.asarray(intercept + (x_new @ slopes)[..., 0] > 0.5)


def nested_scores(runs: int, seed: int, rows: int = 100) -> tuple[Array, Array, Array]:
    """Training, validation and test scores (run, model) of models on 1, 2, 3 and 4 variables."""
    x, y = one_signal(runs, 3 * rows, seed)
    correct = [classify(x[:, :rows, :k], y[:, :rows], x[..., :k]) == y for k in (1, 2, 3, 4)]
    training, validation, test = np.split(np.stack(correct, axis=-1), 3, axis=1)
    return training.sum(axis=1), validation.sum(axis=1), test.sum(axis=1)


def noise_scores(
    runs: int, seed: int, models: int = 100, rows: int = 100, balanced: bool = True
) -> tuple[Array, Array]:
    """Validation and test scores (run, model) of lines fitted to one noise variable each.

    The labels are coin tosses. If `balanced`, exactly half of the training labels are ones.
    """
    if balanced and rows % 2:
        raise ValueError(f"{rows} training labels cannot be split in half: use an even number.")
    rng = np.random.default_rng(seed)
    batches = []
    for start in range(0, runs, BATCH):
        size = min(BATCH, runs - start)
        # The first axis is the set: training, validation, test.
        x = rng.random((3, size, models, rows), dtype=np.float32)
        y = rng.random((3, size, 1, rows)) < 0.5
        if balanced:
            y[0] = np.arange(rows) % 2
        intercept, slope = fit_lines(x[0], y[0].astype(np.float32))
        answers = intercept[..., None] + slope[..., None] * x[1:] > 0.5
        batches.append(np.sum(answers == y[1:], axis=-1))
    validation, test = np.concatenate(batches, axis=1)
    return validation, test


def noise_run(sizes: list[int], seed: int, models: int = 100, rows: int = 100) -> Array:
    """One run of `noise_scores`: the accuracy (set, model) on new sets of the given sizes."""
    rng = np.random.default_rng(seed)
    intercept, slope = fit_lines(rng.random((models, rows)), np.arange(rows) % 2)
    accuracies = []
    for size in sizes:
        x, y = rng.random((models, size)), rng.random(size) < 0.5
        answers = intercept[:, None] + slope[:, None] * x > 0.5
        accuracies.append(np.mean(answers == y, axis=1))
    return np.array(accuracies)


def guesser_scores(
    runs: int, seed: int | np.random.Generator, guessers: int, tosses: int
) -> tuple[Array, Array]:
    """The scores (run, guesser) of random guessers on some tosses, and on as many new ones."""
    first, second = np.random.default_rng(seed).binomial(tosses, 0.5, (2, runs, guessers))
    return first, second


def winner(chosen_by: Array, scores: Array) -> Array:
    """In each run, the entry of `scores` for the model that is best in `chosen_by`.

    A tie goes to the earlier model, which is fair only if all are equally good. See `wins`.
    """
    best = chosen_by.argmax(axis=-1, keepdims=True)
    return np.take_along_axis(scores, best, axis=-1)[..., 0]


def wins(scores: Array) -> Array:
    """Each model's chance of being chosen (run, model), when ties are broken at random."""
    best = scores == scores.max(axis=-1, keepdims=True)
    return np.asarray(best / best.sum(axis=-1, keepdims=True))


def pick_shares(scores: Array) -> Array:
    """The share of runs that each model wins, when ties are broken at random."""
    return np.asarray(wins(scores).mean(axis=0))


def chance_best_reaches(score: int, models: int, rows: int, accuracy: float = 0.5) -> float:
    """The chance that at least one of some independent, equally good models scores this much."""
    return float(1 - binom.cdf(score - 1, rows, accuracy) ** models)


def expected_best(models: int, rows: int, accuracy: float = 0.5) -> float:
    """The expected top score among independent, equally good models."""
    # The mean of a count is the sum of its chances of exceeding 0, 1, 2, …
    return float(np.sum(1 - binom.cdf(np.arange(rows), rows, accuracy) ** models))


def accuracy_error(accuracy: float, rows: int) -> float:
    """The standard error of an accuracy measured on independent rows; both are shares."""
    return float(np.sqrt(accuracy * (1 - accuracy) / rows))


def standard_error(values: Array) -> float:
    """The standard error of the mean of independent values."""
    return float(np.std(values, ddof=1) / np.sqrt(len(values)))


def agrees(values: Array, expected: float) -> bool:
    """Whether the mean of independent values is within four standard errors of `expected`."""
    return bool(abs(np.mean(values) - expected) < 4 * standard_error(values))
