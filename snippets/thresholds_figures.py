"""Figures for thresholds and profit."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from snippets.arrays import Array, Column
from snippets.style import BLUE, GREEN, GREY, INK, PALE, RED, figure, thousands
from snippets.thresholds import (
    LEAF_SIZES,
    best_threshold,
    confusion,
    confusions,
    mean_profit,
    profit_curve,
)

GRID = np.linspace(0, 1, 201)
CLASSES = [("Repaid (Y = 0)", BLUE), ("Defaulted (Y = 1)", RED)]
CELLS = [["Rightly granted", "Missed defaults"], ["Needless refusals", "Rightly refused"]]


def label(
    ax: Axes, text: str, at: tuple[float, float], offset: tuple[float, float], ha: str = "left"
) -> None:
    """Write beside a point of the data; the offset is in printer's points."""
    ax.annotate(text, at, offset, textcoords="offset points", ha=ha, va="center", fontsize=10)


def draw_cut(y: Column, score: Column, threshold: float) -> Figure:
    """The scores of each true class, cut by the threshold into the four cells."""
    y, score = np.asarray(y), np.asarray(score)
    n = confusion(y, score, threshold)
    fig, axes = figure(2, 1, height=4.2, sharex=True)
    for truth, (name, colour) in enumerate(CLASSES):
        ax = axes[truth]
        _, edges, bars = ax.hist(score[y == truth], GRID[::10], color=colour, edgecolor="white")
        for left, bar in zip(edges, bars, strict=False):
            if (left >= threshold) != truth:
                bar.set(fill=False, edgecolor=colour, hatch="////")
        ax.axvline(threshold, color=INK, linestyle="--", linewidth=1.2)
        for d, side in enumerate(["right", "left"]):
            x = threshold + (0.02 if d else -0.02)
            for height, text in [(0.88, CELLS[d][truth]), (0.74, f"{n[d, truth]:,}")]:
                ax.text(x, height, text, ha=side, transform=ax.get_xaxis_transform())
        ax.set(title=name, ylabel="Loans", xlim=(0, 1))
        ax.margins(y=0.55)
        ax.grid(False)
    axes[1].set_xlabel("Score: estimated probability of default")
    return fig


def draw_trade(y: Column, score: Column) -> Figure:
    """The two cells of each true class, and their fixed total, as the threshold moves."""
    n = confusions(y, score, GRID)
    fig, axes = figure(1, 2, sharey=True)
    for truth, (name, colour) in enumerate(CLASSES):
        ax, total = axes[truth], n[0, :, truth].sum()
        ax.plot(GRID, n[:, 0, truth], color=colour, linestyle="-", label="Granted")
        ax.plot(GRID, n[:, 1, truth], color=colour, linestyle="--", label="Refused")
        ax.axhline(total, color=GREY, linestyle=":", linewidth=1.5)
        label(ax, "Total", (0.5, total), (0, 9), "center")
        ax.set(title=name, xlabel="Threshold T", xlim=(0, 1))
        ax.legend(loc="upper right" if truth else "center right")
    axes[0].set(ylabel="Loans", ylim=(0, 1.12 * n[0].sum(axis=0).max()))
    axes[0].yaxis.set_major_formatter(thousands())
    return fig


def draw_break_even(e: Array) -> Figure:
    """The expected profit of each decision for one applicant, against the risk of default."""
    best, p = best_threshold(e), np.array([0, 0.6])
    grant, refuse = e @ [1 - p, p]
    fig, ax = figure(height=3.1)
    ax.plot(p, grant, color=BLUE, linestyle="-")
    ax.plot(p, refuse, color=RED, linestyle="--")
    crossing = (best, e[0] @ [1 - best, best])
    ax.plot(*crossing, "D", color=GREEN, markersize=8)
    label(ax, "Break-even point, T*", crossing, (6, 14))
    label(ax, "Grant", (p[1], grant[1]), (0, 24), "right")
    label(ax, "Refuse", (p[1], refuse[1]), (0, 10), "right")
    ax.set(xlabel="Probability of default p", ylabel="Expected profit, UAH", xlim=p)
    ax.yaxis.set_major_formatter(thousands())
    return fig


def plot_profit(ax: Axes, y: Column, score: Column, e: Array) -> None:
    """The profit curve, with T* from the formula as a guide."""
    ax.axhline(0, color=GREY, linestyle="-", linewidth=0.8)
    ax.axvline(best_threshold(e), color=GREEN, linestyle="--", linewidth=1.5)
    ax.plot(GRID, profit_curve(y, score, GRID, e), color=BLUE, linestyle="-")
    ax.set(xlabel="Threshold T", ylabel="Profit per applicant, UAH", xlim=(-0.02, 1.02))
    ax.yaxis.set_major_formatter(thousands())


def draw_profit(y: Column, score: Column, e: Array) -> Figure:
    """The profit curve, with the two baselines, T* and the usual threshold marked."""
    fig, ax = figure()
    plot_profit(ax, y, score, e)
    marks = [
        (0, "Refuse all", "s", GREY, (0, -13), "left"),
        (best_threshold(e), "T* from the formula", "D", GREEN, (6, 16), "left"),
        (0.5, "The usual 0.5", "X", RED, (9, 8), "left"),
        (1, "Grant all", "s", GREY, (0, -13), "right"),
    ]
    for threshold, text, marker, colour, offset, side in marks:
        point = (threshold, mean_profit(y, score, threshold, e))
        ax.plot(*point, marker, color=colour, markersize=8)
        label(ax, text, point, offset, side)
    ax.margins(y=0.15)
    return fig


def draw_tangent(y: Column, score: Column, e: Array, best: float) -> Figure:
    """Defaults granted against good loans granted, and the best line of equal profit."""
    per_thousand = 1000 / len(y)
    good, bad = confusions(y, score, GRID)[:, 0].T * per_thousand
    fig, ax = figure()
    ax.plot(good, bad, color=BLUE, linestyle="-")
    for threshold in (0.05, 0.5, 0.8):
        point = tuple(confusion(y, score, threshold)[0] * per_thousand)
        ax.plot(*point, "o", color=BLUE)
        label(ax, f"T = {threshold}", point, (-6, 9), "right")
    x0, y0 = confusion(y, score, best)[0] * per_thousand
    slope = best_threshold(e) / (1 - best_threshold(e))
    x = np.array([x0 - 160, good[-1] + 130])
    ax.plot(x, y0 + slope * (x - x0), color=GREEN, linestyle="--", linewidth=1.5)
    ax.plot(x0, y0, "D", color=GREEN, markersize=8)
    label(ax, "Best threshold", (x0, y0), (-4, 14), "right")
    label(ax, "Equal profit", (x[1], y0 + slope * (x[1] - x0)), (0, -40), "right")
    ax.set_xlabel("Good loans granted, per 1,000 applicants")
    ax.set_ylabel("Defaults granted,\nper 1,000 applicants")
    return fig


def draw_decision(
    y: Column, score: Column, threshold: float, e: Array, prices: list[Array]
) -> Figure:
    """The confusion matrix beside the profit curve, on axes that suit every matrix in `prices`."""
    n = confusion(y, score, threshold)
    fig, (matrix, curve) = figure(1, 2, height=3.3, width_ratios=[1, 1.25])
    for d, truth in np.ndindex(2, 2):
        right = d == truth
        edge = GREY if right else RED
        matrix.add_patch(
            Rectangle((truth - 0.47, d - 0.47), 0.94, 0.94, fill=right, fc=PALE, ec=edge)
        )
        matrix.text(truth, d - 0.1, f"{n[d, truth]:,}", ha="center", va="center")
        matrix.text(truth, d + 0.12, "right" if right else "wrong", ha="center", va="center")
    matrix.set(xlim=(-0.5, 1.5), ylim=(1.5, -0.5), xlabel="Truth", ylabel="Decision")
    matrix.set_xticks([0, 1], ["Repays", "Defaults"])
    matrix.set_yticks([0, 1], ["Granted", "Refused"], rotation=90, va="center")
    matrix.set(title="Loans", frame_on=False)
    matrix.tick_params(length=0)
    matrix.grid(False)
    plot_profit(curve, y, score, e)
    curve.plot(threshold, mean_profit(y, score, threshold, e), "X", color=RED, markersize=10)
    profits = np.array([profit_curve(y, score, GRID, other) for other in prices])
    margin = 0.07 * np.ptp(profits)
    curve.set_ylim(profits.min() - margin, profits.max() + margin)
    curve.set(title="Cross: T. Dashes: T*", xticks=[0, 0.5, 1])
    return fig


def draw_gains(profits: Array) -> Figure:
    """The mean profit of each leaf size at both thresholds, and the range of 80% of the runs."""
    fig, ax = figure()
    series = [("Threshold 0.5", RED, "X--"), ("Threshold T*", GREEN, "D-")]
    for place, (name, colour, line) in enumerate(series):
        x = np.arange(len(LEAF_SIZES)) + 0.1 * (place - 0.5)
        low, high = np.quantile(profits[:, place], [0.1, 0.9], axis=0)
        ax.vlines(x, low, high, color=colour, linewidth=1.2)
        ax.plot(x, profits[:, place].mean(axis=0), line, color=colour, markersize=7, label=name)
    ax.set_xticks(range(len(LEAF_SIZES)), [str(size) for size in LEAF_SIZES])
    ax.set(xlabel="Smallest number of loans in a leaf", ylabel="Profit per applicant, UAH")
    ax.legend(loc="upper left")
    return fig
