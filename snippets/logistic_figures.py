"""Figures for logistic regression and its relatives."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.stats import logistic as logistic_distribution
from scipy.stats import norm, poisson

from snippets.arrays import Array, Column
from snippets.logistic import fit_logistic, linear_predictor, logistic, predict_probability
from snippets.style import (
    BLUE,
    COLOURS,
    DASHES,
    GREEN,
    GREY,
    INK,
    MARKERS,
    PALE,
    RED,
    figure,
    thousands,
)

DEBT = np.linspace(0, 100, 101)
DEBT_LABEL = "Debt, % of income"
PROBABILITY_LABEL = "Probability of default"


def draw_line_on_shares(loans: pd.DataFrame, line: Array) -> Figure:
    """The linear probability model, with the impossible predictions shaded."""
    fig, ax = figure()
    ax.axhspan(-0.25, 0, color=PALE, linewidth=0)
    ax.text(98, -0.125, "Not a probability", ha="right", va="center")
    _group_means(ax, loans.debt, loans.defaulted, "Share that defaulted")
    ax.plot(DEBT, linear_predictor(line, DEBT), "--", color=RED, label="Least-squares line")
    ax.set(xlim=(0, 100), ylim=(-0.25, 1), xlabel=DEBT_LABEL, ylabel=PROBABILITY_LABEL)
    ax.legend(loc="upper left")
    return fig


def draw_curve_and_effects(loans: pd.DataFrame, line: Array, beta: Array) -> Figure:
    """The logistic curve and the line, beside the marginal effects of each."""
    fig, (left, right) = figure(1, 2)
    p = predict_probability(beta, DEBT)
    _group_means(left, loans.debt, loans.defaulted)
    left.plot(DEBT, p, "-", color=GREEN, label="Logistic")
    left.plot(DEBT, linear_predictor(line, DEBT), "--", color=RED, label="Line", linewidth=1.3)
    left.set(xlabel=DEBT_LABEL, ylabel=PROBABILITY_LABEL, title="The fit")
    left.legend(loc="upper left")
    right.plot(DEBT, 100 * beta[1] * p * (1 - p), "-", color=GREEN)
    right.axhline(100 * line[1], color=RED, linestyle="--", linewidth=1.3)
    mean = loans.debt.mean()
    right.vlines(mean, 0, 100 * line[1] * 1.9, color=GREY, linestyle=":", linewidth=1.3)
    right.text(mean, 100 * line[1] * 1.92, "Mean debt", ha="center", va="bottom", fontsize=10)
    right.set(xlabel=DEBT_LABEL, ylabel="Rise in risk, percentage points")
    right.set(title="One more point of debt", ylim=(0, 100 * line[1] * 2.15))
    return fig


def draw_likelihood(debt: Column, defaulted: Column, intercept: float, slope: float) -> Figure:
    """One candidate curve, and where it stands on a contour map of the log-likelihood."""
    fig, (left, right) = figure(1, 2, height=3.0)
    x, y = np.asarray(debt), np.asarray(defaulted)
    p = predict_probability([intercept, slope], x)
    curve, happened = predict_probability([intercept, slope], DEBT), np.where(y == 1, p, 1 - p)
    for outcome, name in enumerate(["Repaid, 1 − p", "Defaulted, p"]):
        rows, colour = y == outcome, COLOURS[outcome]
        left.plot(DEBT, curve if outcome else 1 - curve, ["--", "-"][outcome], color=colour, lw=1.3)
        left.bar(x[rows], happened[rows], width=4, color=PALE, edgecolor=GREY, linewidth=0.6)
        left.plot(x[rows], happened[rows], MARKERS[outcome], color=colour, ms=7, label=name)
    left.set(xlim=(0, 90), ylim=(-0.04, 1.04), yticks=[0, 0.5, 1], title="The curve")
    left.set(xlabel=DEBT_LABEL, ylabel="Probability")

    intercepts, slopes = np.meshgrid(np.linspace(-11, 1, 50), np.linspace(-0.07, 0.25, 60))
    z = intercepts[..., None] + slopes[..., None] * x
    heights = np.log(logistic((2 * y - 1) * z)).sum(axis=-1)
    contours = right.contour(
        intercepts, slopes, heights, [-20, -10, -5, -3], colors=GREY, linestyles="-", linewidths=0.9
    )
    spots = [(-8.5, 0.06), (-6.5, 0.065), (-8, 0.13), (-8.5, 0.21)]
    right.clabel(contours, manual=spots, fontsize=10, colors=INK)
    right.plot(*fit_logistic(x, y), "^", color=GREEN, markersize=7, label="Maximum")
    right.plot(intercept, slope, "o", color=INK, markersize=9, fillstyle="none", label="This curve")
    right.set(xlabel="Intercept β₀", ylabel="Slope β₁", title="The log-likelihood")
    right.set(xticks=[-8, -4, 0], yticks=[0, 0.1, 0.2])
    right.grid(False)
    fig.legend(loc="outside lower center", ncols=4, handletextpad=0.1, columnspacing=1.2)
    return fig


def draw_estimates(estimates: Mapping[str, Array], truth: float) -> Figure:
    """The slopes fitted to many samples, with one histogram for each size of sample."""
    fig, ax = figure(height=2.8)
    bins = np.histogram_bin_edges(np.concatenate(list(estimates.values())), 24)
    for (name, slopes), colour, hatch in zip(
        estimates.items(), [RED, BLUE], ["///", None], strict=True
    ):
        ax.hist(
            slopes, bins, histtype="step", color=colour, ls="-", hatch=hatch, lw=1.5, label=name
        )
    ax.axvline(truth, color=INK, linestyle=":", linewidth=1.5, label="True slope")
    ax.set(xlabel="Fitted slope, log-odds per point of debt", ylabel="Samples")
    ax.legend(loc="upper right")
    return fig


def draw_probit(z: float, beta: Array, probit: Array) -> Figure:
    """The latent variable of an applicant with linear predictor `z`, and both fitted curves."""
    fig, (left, right) = figure(1, 2)
    stress = np.linspace(-8, 6, 141)
    density = logistic_distribution.pdf(stress, loc=z)
    left.plot(stress, density, "-", color=INK)
    left.fill_between(stress, density, where=stress >= 0, fc="none", ec=RED, hatch="////")
    left.vlines(z, 0, density.max(), color=GREY, linestyle=":", linewidth=1.3)
    left.text(z, density.max() * 1.03, "z", ha="center")
    left.text(2, 0.07, "Default")
    left.set(
        xlabel="Financial stress, z + ε", ylabel="Density", ylim=(0, 0.29), title="One applicant"
    )
    right.plot(DEBT, predict_probability(beta, DEBT), "-", color=GREEN, label="Logistic")
    right.plot(DEBT, norm.cdf(linear_predictor(probit, DEBT)), "--", color=INK, label="Probit")
    right.set(xlabel=DEBT_LABEL, ylabel=PROBABILITY_LABEL, ylim=(0, 1), title="Two fits")
    right.legend(loc="upper left")
    return fig


def draw_accidents(drivers: pd.DataFrame, beta: Array) -> Figure:
    """A Poisson fit: its means against distance, and the counts that it expects."""
    fig, (left, right) = figure(1, 2)
    distance = np.linspace(2, 40, 50)
    for novice, name in [(1, "Novice"), (0, "Experienced")]:
        group = drivers[drivers.novice == novice]
        _group_means(left, group.distance, group.accidents, series=novice, groups=6)
        mean = np.exp(beta[0] + beta[1] * distance + beta[2] * novice)
        left.plot(distance, mean, linestyle=DASHES[novice], color=COLOURS[novice], label=name)
    left.set(xlabel="Distance, 1,000 km a year", ylabel="Mean accidents", ylim=(0, None))
    left.legend(loc="upper left")
    counts = np.arange(7)
    means = np.exp(linear_predictor(beta, drivers[["distance", "novice"]]))
    seen = [np.sum(drivers.accidents == count) for count in counts]
    right.bar(counts, seen, color=PALE, edgecolor=GREY, label="Observed")
    right.plot(counts, poisson.pmf(counts[:, None], means).sum(1), "D", color=GREEN, label="Model")
    right.set(xlabel="Accidents in five years", ylabel="Drivers", xticks=counts)
    right.yaxis.set_major_formatter(thousands())
    right.legend()
    return fig


def draw_fits(x: Column, y: Column, fits: Mapping[str, Column], xlabel: str) -> Figure:
    """Each model's fitted probabilities against one variable, over the observed shares."""
    fig, ax = figure(height=3)
    _group_means(ax, x, y, "Observed share")
    order = np.argsort(np.asarray(x))
    for (name, p), colour, dash in zip(fits.items(), [RED, GREEN], ["--", "-"], strict=False):
        ax.plot(np.asarray(x)[order], np.asarray(p)[order], dash, color=colour, label=name)
    ax.set(xlabel=xlabel, ylabel=PROBABILITY_LABEL, ylim=(0, 1))
    ax.legend(loc="upper center")
    return fig


def _group_means(
    ax: Axes, x: Column, y: Column, label: str | None = None, series: int = 0, groups: int = 20
) -> None:
    """The mean of y in groups of about equal size along x."""
    rows = pd.DataFrame({"x": np.asarray(x), "y": np.asarray(y)})
    means = rows.groupby(pd.qcut(rows.x, groups, duplicates="drop"), observed=True).mean()
    ax.plot(means.x, means.y, MARKERS[series], color=COLOURS[series], label=label)
