"""The figures of the topic on tabular data."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter

from snippets.style import BLUE, GREY, INK, PALE, RED, SKY, figure, thousands
from snippets.tabular import OCCUPATIONS, RATINGS, default_rates


def draw_anatomy(loans: pd.DataFrame, applicant: pd.DataFrame) -> None:
    """A few past loans above a new applicant, with the parts of the table named."""
    _, ax = figure(height=2.9)
    columns = ["rating", "occupation", "income", "guarantor", "defaulted"]
    rows = pd.concat([loans, applicant.assign(defaulted="?")])[columns]
    rows["income"] = rows.income.map("{:,.0f}".format)
    lefts = [0, 1, 2, 3, 4.15]
    tops = [*range(len(loans)), len(loans) + 0.5]
    for left, name in zip(lefts, columns, strict=True):
        ax.text(left + 0.5, -0.35, name, ha="center", va="center", size=10)
        colour, dash = (RED, "--") if name == "defaulted" else (BLUE, "-")
        for top, value in zip(tops, rows[name], strict=True):
            ax.add_patch(Rectangle((left, top), 1, 1, fill=False, ec=colour, ls=dash))
            ax.text(left + 0.5, top + 0.5, value, ha="center", va="center")
    for start, end, name, colour in [
        (0, 4, "Explanatory variables, X", BLUE),
        (4.15, 5.15, "Target, y", RED),
    ]:
        ax.plot([start, end], [-0.8, -0.8], color=colour, ls="-")
        ax.text((start + end) / 2, -1, name, ha="center", weight="bold")
    ax.text(-0.1, len(loans) / 2, "Past loans,\na row each", ha="right", va="center")
    ax.text(-0.1, tops[-1] + 0.5, "Applicant", ha="right", va="center")
    ax.set(xlim=(-1.1, 5.2), ylim=(tops[-1] + 1.1, -1.5))
    ax.set_axis_off()


def draw_timeline() -> None:
    """When each column of the loan table becomes known."""
    _, ax = figure(height=2.3)
    ax.annotate("", (10, 0), (0, 0), arrowprops={"arrowstyle": "->", "color": GREY})
    ax.plot([4, 4], [-0.9, 2], color=INK, ls="--", lw=1.5)
    ax.text(4, 2.15, "The decision", ha="center", weight="bold")
    for time, names, stage, colour, marker in [
        (2, "rating, occupation,\nincome, guarantor", "Application", BLUE, "o"),
        (5.8, "reminders", "Repayments", RED, "X"),
        (8.5, "defaulted", "End of the loan", RED, "X"),
    ]:
        ax.plot(time, 0, color=colour, marker=marker, ms=10)
        ax.text(time, 0.3, names, ha="center", va="bottom")
        ax.text(time, -0.35, stage, ha="center", va="top", size=10)
    ax.text(3.8, 1.55, "Known", ha="right", color=BLUE, weight="bold")
    ax.text(4.2, 1.55, "Not yet known", color=RED, weight="bold")
    ax.set(xlim=(0, 10), ylim=(-1, 2.6))
    ax.set_axis_off()


def draw_default_rates(loans: pd.DataFrame) -> None:
    """Default rates by rating and by occupation, against the rate of all loans."""
    _, axes = figure(1, 2, height=3, sharey=True)
    overall = float((loans.defaulted == "yes").mean())
    for ax, by, order in zip(axes, ["rating", "occupation"], [RATINGS, OCCUPATIONS], strict=True):
        ax.bar(order, default_rates(loans, by)[order], color=BLUE, width=0.6)
        ax.axhline(overall, color=INK, ls="--", lw=1.2)
    axes[0].text(2.3, overall + 0.012, "All loans", ha="right", size=10)
    axes[0].set(xlabel="Rating", ylabel="Default rate")
    axes[1].set_xlabel("Occupation")
    axes[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def draw_numbering(rates: pd.DataFrame) -> None:
    """Each occupation's default rate, and a linear model's predictions from two encodings."""
    _, (left, right) = figure(1, 2, height=3.3, sharey=True)
    actual, codes = rates.actual, np.arange(len(rates))
    for ax, fitted, dash in [(left, rates.codes, "--"), (right, rates.one_hot, "none")]:
        ax.bar(codes, actual, color=SKY, width=0.6, label="Actual")
        ax.plot(codes, fitted, color=RED, marker="X", ms=10, mec=INK, ls=dash, label="Model")
        ax.set_xticks(codes, rates.index)
    left.set(title="Codes 0, 1 and 2", ylabel="Default rate", ylim=(0, 0.45))
    right.set_title("One-hot columns")
    left.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    right.legend(ncols=2, loc="upper center", columnspacing=1, handletextpad=0.4)


def _draw_incomes(ax: Axes, income: pd.Series, stated: pd.Series) -> None:
    """Stated incomes, with the other values of `income` stacked on top."""
    edges = np.arange(0, 62_000, 2_000)
    known = np.histogram(stated.dropna(), edges)[0]
    added = np.histogram(income[stated.isna()], edges)[0]
    ax.stairs(known, edges, fill=True, color=SKY, ls="-", label="Stated")
    # Bins with no blanks get no outline, which would suggest that they had some.
    tops = np.where(added > 0, known + added, np.nan)
    ax.stairs(tops, edges, baseline=known, color=RED, hatch="////", ls="-", label="Blank")
    ax.set_xlabel("Income, UAH a month")
    ax.set_xticks([0, 25_000, 50_000])
    ax.xaxis.set_major_formatter(thousands())


def draw_filling(true: pd.Series, stated: pd.Series) -> None:
    """Where the blank incomes really lie, and where filling with the median puts them."""
    _, (left, right) = figure(1, 2, height=3.2, sharey=True)
    _draw_incomes(left, true, stated)
    _draw_incomes(right, stated.fillna(stated.median()), stated)
    left.set(title="The true incomes", ylabel="Loans")
    right.set_title("Filled with the median")
    left.yaxis.set_major_formatter(thousands())
    left.legend()


def draw_dropping(errors: pd.DataFrame) -> None:
    """How far dropping rows moves the default rate, under two causes of blanks."""
    _, ax = figure(height=3.1)
    points = 100 * errors
    edges = np.arange(-7, 3.1, 0.25)
    lost = ax.hist(points.lost, edges, color=PALE, ec=BLUE, histtype="stepfilled")[0]
    withheld = ax.hist(points.withheld, edges, color=RED, hatch="////", histtype="step")[0]
    top = max(lost.max(), withheld.max())
    ax.grid(False)
    ax.vlines(0, 0, 1.05 * top, color=INK, ls="--", lw=1.2)
    ax.text(0, 1.1 * top, "Lost by\nchance", ha="center", color=BLUE)
    ax.text(points.withheld.mean(), 1.1 * top, "Low earners\ndo not answer", ha="center", color=RED)
    ax.set(
        xlabel="Change in the default rate, percentage points",
        ylabel="Simulated banks",
        ylim=(0, 1.35 * top),
    )
