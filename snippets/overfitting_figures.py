"""Figures of polynomials that underfit and overfit the simulated market."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from snippets.arrays import Array
from snippets.overfitting import AGES, NOISE, OLDEST, polynomial_fit, true_price
from snippets.style import BLUE, GREY, INK, RED, figure, thousands

AGE, PRICE = "Age, years", "Price, thousand UAH"
TOP = 5300  # UAH: where the axes of error end


def _market(ax: Axes, title: str) -> None:
    ax.plot(AGES, true_price(AGES) / 1000, "--", color=INK, linewidth=1.2, zorder=3)
    ax.set(title=title, xlim=(-0.2, OLDEST + 0.2), ylim=(-2, 25))
    ax.set(xticks=[0, 2, 4, 6], yticks=[0, 10, 20])


def _fit(ax: Axes, age: Array, price: Array, degree: int) -> None:
    dense = np.linspace(0, OLDEST, 240)
    ax.plot(dense, polynomial_fit(age, price, degree, dense) / 1000, "-", color=RED)


def _listings(ax: Axes, age: Array, price: Array) -> None:
    ax.plot(age, price / 1000, "o", color=BLUE, linestyle="", markersize=4, zorder=4)


def _error_axes(ax: Axes) -> None:
    ax.axhline(NOISE, color=GREY, linestyle=":", linewidth=1.2)
    ax.set(ylabel="RMSE, UAH", ylim=(0, TOP), yticks=range(0, TOP, 1000))
    ax.yaxis.set_major_formatter(thousands())


def draw_three_fits(age: Array, price: Array, models: dict[str, int]) -> Figure:
    """One sample, and three polynomials fitted to it. `models` maps titles to degrees."""
    fig, axes = figure(2, 2, height=4.8, sharex=True, sharey=True)
    _market(axes[0, 0], "The sample and the truth")
    for ax, (title, degree) in zip(axes.flat[1:], models.items(), strict=True):
        _market(ax, title)
        _fit(ax, age, price, degree)
    for ax in axes.flat:
        _listings(ax, age, price)
    fig.supxlabel(AGE, fontsize=11)
    fig.supylabel(PRICE, fontsize=11)
    return fig


def draw_complexity(
    age: Array, price: Array, degree: int, training: Array, prediction: Array
) -> Figure:
    """One polynomial, and its place among the RMSEs of degrees 0, 1, 2, …"""
    fig, (left, right) = figure(columns=2, height=3.0)
    _market(left, "The fit")
    _fit(left, age, price, degree)
    _listings(left, age, price)
    left.set(xlabel=AGE, ylabel=PRICE)
    _error_axes(right)
    for values, name, colour, line in [
        (prediction, "Prediction", RED, "X--"),
        (training, "Training", BLUE, "o-"),
    ]:
        right.plot(values, line, color=colour, markevery=[degree], markersize=8, label=name)
    right.set(title="Both errors", xlabel="Degree", xticks=range(0, len(training), 3))
    right.legend(loc="upper right")
    return fig


def draw_error_curves(training: Array, prediction: Array) -> Figure:
    """The median RMSE over many samples by degree, in a band that holds 80% of the samples."""
    fig, ax = figure(height=3.6)
    degrees = np.arange(training.shape[1])
    _error_axes(ax)
    for values, colour, line in [(training, BLUE, "o-"), (prediction, RED, "X--")]:
        low, middle, high = np.quantile(values, [0.1, 0.5, 0.9], axis=0)
        ax.fill_between(degrees, low, high, color=colour, alpha=0.15, linewidth=0)
        ax.plot(degrees, middle, line, color=colour)
    usual = np.median(prediction, axis=0)
    best = int(usual.argmin())
    arrow = {"arrowstyle": "->", "color": INK, "shrinkB": 5}
    ax.annotate("Lowest", (best, usual[best]), (best, 1550), ha="center", arrowprops=arrow)
    ax.text(4, 280, "Training error", color=BLUE, ha="center")
    ax.text(7, 1480, "Prediction error", color=RED, ha="center")
    ax.text(degrees[-1], NOISE - 30, "Noise", color=GREY, ha="right", va="top")
    ax.text(1.6, 2300, "← Underfitting")
    ax.text(degrees[-1] - 1.4, 2300, "Overfitting →", ha="right")
    ax.set(xlabel="Degree of the polynomial", xticks=degrees)
    ax.set(yticks=range(0, 2600, 500), ylim=(0, 2600))
    return fig


def draw_many_fits(age: Array, prices: Array, models: dict[str, int]) -> Figure:
    """Each model fitted to several samples, one thin curve for each sample."""
    fig, axes = figure(rows=len(models), height=4.6, sharex=True)
    for ax, (title, degree) in zip(axes, models.items(), strict=True):
        _market(ax, title)
        curves = polynomial_fit(age, prices, degree, AGES) / 1000
        ax.plot(AGES, curves.T, "-", color=RED, linewidth=0.7, alpha=0.45)
    axes[-1].set_xlabel(AGE)
    fig.supylabel(PRICE, fontsize=11)
    return fig


def draw_learning_curves(sizes: list[int], curves: dict[str, Array]) -> Figure:
    """The prediction RMSE of three models against the size of the training set."""
    fig, ax = figure()
    _error_axes(ax)
    for (name, values), marker in zip(curves.items(), "o^s", strict=True):
        ax.plot(sizes, values, marker=marker, markersize=6.5, label=name)
    ax.text(sizes[0], NOISE - 50, "Noise", color=GREY, va="top")
    ax.set(xscale="log", xlabel="Training listings (logarithmic scale)")
    ax.set(ylabel="Prediction RMSE, UAH", ylim=(0, 3000))
    ax.set_xticks(sizes, [f"{size:,}" for size in sizes])
    ax.minorticks_off()
    ax.legend(loc="upper right")
    return fig
