"""Figures for the lending decision. Costs are shown per 100 applicants."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from snippets.arrays import Array
from snippets.credit import row_costs, shift_probability
from snippets.ranking import calibration_table
from snippets.style import BLUE, GREEN, GREY, INK, RED, figure
from snippets.thresholds_figures import GRID, label

ACCOUNTS = {
    "no checking account": "No account",
    "... < 0 DM": "Overdrawn",
    "0<= ... < 200 DM": "Under 200 DM",
    "... >= 200 DM / salary for at least 1 year": "200 DM or more,\nor salary paid in",
}


def draw_accounts(X: pd.DataFrame, y: Array) -> Figure:
    """The share of defaults for each state of the borrower's current account."""
    groups = pd.Series(y, index=X.index).groupby(X["status"]).agg(["mean", "size"])
    groups = groups.loc[list(ACCOUNTS)]
    fig, ax = figure(height=2.9)
    bars = ax.bar(list(ACCOUNTS.values()), groups["mean"], color=BLUE, width=0.6)
    ax.bar_label(bars, [f"{rate:.0%}, n = {size}" for rate, size in groups.itertuples(index=False)])
    ax.set(xlabel="Checking account with the bank", ylabel="Share that defaulted", ylim=(0, 0.65))
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.grid(False)
    return fig


def draw_calibration(y: Array, p: Array, bins: int) -> Figure:
    """The share of defaults against the mean estimate, in groups of equal size."""
    table = calibration_table(y, p, bins)
    fig, ax = figure(height=3.2)
    ax.plot([0, 0.8], [0, 0.8], color=GREY, linestyle=":", linewidth=1.5)
    ax.errorbar(table["predicted"], table["observed"], 2 * table["error"], fmt="o", color=BLUE)
    label(ax, "Perfect\ncalibration", (0.8, 0.8), (0, -46), "right")
    ax.set(xlabel="Mean estimated probability of default", ylabel="Share that defaulted")
    return fig


def draw_costs(y: Array, p: Array, rate: float, costs: Array, marks: dict[str, float]) -> Figure:
    """Cost against threshold when defaults have the share `rate`, and the better baseline."""

    def cost(threshold: float) -> float:
        return float(100 * row_costs(y, p > threshold, rate, costs).mean())

    fig, ax = figure(height=3.2)
    ax.plot(GRID, [cost(threshold) for threshold in GRID], color=BLUE, linestyle="-")
    baselines = {"Refuse all": costs[1, 0] * (1 - rate), "Grant all": costs[0, 1] * rate}
    name = min(baselines, key=baselines.__getitem__)
    ax.axhline(100 * baselines[name], color=GREY, linestyle=":", linewidth=1.5)
    label(ax, name, (1, 100 * baselines[name]), (0, 10), "right")
    # The first mark is the usual threshold, the last is the best, and any others are mistakes.
    styles = [("s", INK), *[("X", RED)] * (len(marks) - 2), ("D", GREEN)]
    for (text, threshold), (marker, colour) in zip(marks.items(), styles, strict=True):
        ax.plot(threshold, cost(threshold), marker, color=colour, markersize=9, label=text)
    ax.set(xlim=(0, 1), ylim=(0, None), ylabel="Cost per 100 applicants")
    ax.set_xlabel("Threshold on the model's uncorrected probability")
    ax.legend(loc="lower right" if name == "Refuse all" else "upper right")
    return fig


def draw_shift(old_rate: float, new_rate: float, threshold: float) -> Figure:
    """Corrected against uncorrected probability, and where the threshold falls on each scale."""
    uncorrected = float(shift_probability(threshold, new_rate, old_rate))
    fig, ax = figure(height=3.3)
    ax.plot([0, 1], [0, 1], color=GREY, linestyle=":", linewidth=1.5)
    ax.plot(GRID, shift_probability(GRID, old_rate, new_rate), color=BLUE, linestyle="-")
    ax.plot([0, uncorrected, uncorrected], [threshold, threshold, 0], "--", color=GREEN, lw=1.5)
    ax.plot(uncorrected, threshold, "D", color=GREEN, markersize=8)
    label(ax, "No correction", (0.6, 0.6), (-8, 6), "right")
    label(ax, f"{uncorrected:.2f} → {threshold:.3f}", (uncorrected, threshold), (10, -8))
    ax.set(xlim=(0, 1), ylim=(0, 1))
    ax.set_xlabel("Probability in the file")
    ax.set_ylabel("Probability at the bank")
    return fig


def draw_savings(savings: Array) -> Figure:
    """A histogram of the savings in many splits, with a line at no saving."""
    fig, ax = figure(height=2.7)
    edges = np.arange(np.floor(savings.min()), savings.max() + 0.5, 0.5)
    ax.hist(savings, edges, color=BLUE, edgecolor="white")
    ax.axvline(0, color=INK, linestyle="--", linewidth=1.2)
    ax.set(xlabel="Saving per 100 applicants", ylabel="Splits")
    ax.yaxis.get_major_locator().set_params(integer=True)
    return fig
