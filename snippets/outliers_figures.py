"""Figures for the topic on outliers and residuals."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator
from pandas.io.formats.style import Styler
from scipy import stats

from snippets.arrays import Array
from snippets.metrics_figures import HEADINGS, written
from snippets.style import BLUE, COLOURS, DASHES, GREEN, GREY, PALE, RED, figure, thousands

OUTLIER: dict[str, Any] = {"marker": "X", "color": RED, "markersize": 9, "linestyle": "none"}
ORDINARY: dict[str, Any] = {"marker": "o", "color": BLUE, "markersize": 3.5, "linestyle": "none"}


def _label(ax: Axes, text: str, point: Any, offset: tuple[int, int], **options: Any) -> None:
    ax.annotate(text, point, offset, textcoords="offset points", fontsize=10, **options)


def _points(ax: Axes, x: Array, y: Array, outlier: int) -> None:
    ax.plot(np.delete(x, outlier), np.delete(y, outlier), **ORDINARY)
    ax.plot(x[outlier], y[outlier], clip_on=False, **OUTLIER)


def _times_axis(axis: Any) -> None:
    axis.set_ticks([1, 10, 100, 1000, 10000], ["×1", "×10", "×100", "×1,000", "×10,000"])
    axis.set_minor_locator(NullLocator())


def score_columns(columns: dict[str, dict[str, float]]) -> Styler:
    """A row for each metric and a column for each named set of scores, to fit a phone."""
    table = pd.DataFrame(columns)
    style = table.rename(index=lambda metric: HEADINGS[metric][0]).style
    for heading, pattern in (HEADINGS[metric] for metric in table.index):
        style.format(pattern, subset=pd.IndexSlice[[heading], :])
    return style


def draw_reaction(clean: dict[str, float], spoilt: dict[str, float]) -> Figure:
    """How many times larger each measure of error has become."""
    fig, ax = figure(height=3.6)
    # R² is the one score that falls as the errors grow, so we draw what it leaves.
    clean, spoilt = ({**scores, "R²": 1 - scores["R²"]} for scores in (clean, spoilt))
    growth = [spoilt[name] / clean[name] for name in clean]
    rows = np.arange(len(clean))
    ax.axvline(1, color=GREY, linewidth=1)
    ax.hlines(rows, 1, growth, color=RED, linewidth=3)
    ax.plot(growth, rows, "o", color=RED, markersize=7)
    for row, name, times in zip(rows, clean, growth, strict=True):
        change = f"{written(name, clean[name])} → {written(name, spoilt[name])}"
        _label(ax, change, (1, row), (5, 7))
        _label(ax, f"×{times:,.{0 if times >= 100 else 2}f}", (max(times, 1), row), (7, -4))
    ax.set_yticks(rows, ["1 − R²" if name == "R²" else HEADINGS[name][0] for name in clean])
    ax.set(xscale="log", xlabel="Growth of the error")
    _times_axis(ax.xaxis)
    ax.set(xlim=(0.5, 70000), ylim=(len(clean) - 0.6, -0.8))
    ax.grid(False)
    return fig


def draw_sweep(growth: pd.DataFrame) -> Figure:
    """The growth of each metric (a column) against the price of the extra listing (the index)."""
    fig, (left, right) = figure(1, 2, height=3.4)
    for name, colour, dash in zip(growth, COLOURS, DASHES, strict=False):
        ax = right if name == "MAPE" else left
        ax.plot(growth[name], color=colour, linestyle=dash, label=name)
    left.set(xlabel="Listed price, UAH", ylabel="Times the score without the listing")
    left.set_ylim(0, 1.2 * left.get_ylim()[1])
    left.xaxis.set_major_formatter(thousands())
    left.locator_params(axis="x", nbins=3)
    left.yaxis.set_major_formatter("×{x:.0f}")
    left.legend(loc="upper left")
    right.set(xscale="log", yscale="log", xlabel="Listed price, UAH (log scale)")
    right.set_xticks([1, 100, 10000], ["1", "100", "10,000"])
    _times_axis(right.yaxis)
    right.minorticks_off()
    _label(right, "MAPE", (growth.index[0], growth["MAPE"].iloc[0]), (18, -8))
    return fig


def draw_histograms(clean: Array, spoilt: Array, width: float = 500) -> Figure:
    """Histograms of the residuals without and with the fraud, on one scale."""
    fig, axes = figure(2, 1, height=4.0, sharex=True, sharey=True)
    both = np.concatenate([clean, spoilt]) / width
    edges = width * np.arange(np.floor(both.min()), np.ceil(both.max()) + 1)
    for ax, r, title in zip(axes, [clean, spoilt], ["Clean", "With the fraud"], strict=True):
        ax.hist(r, edges, color=BLUE, rwidth=0.9)
        ax.set(title=title, ylabel="Listings")
    arrow = {"arrowstyle": "->", "color": RED}
    _label(axes[1], "The fraud", (spoilt.min(), 1.5), (8, 25), arrowprops=arrow)
    axes[1].set_xlabel("Residual (actual minus predicted), UAH")
    axes[1].xaxis.set_major_formatter(lambda x, _: written("MAE", x))
    return fig


def draw_bias_and_skew() -> Figure:
    """Two ideal shapes of residuals: off centre but symmetric, and centred but lopsided."""
    fig, axes = figure(1, 2, height=2.6, sharex=True, sharey=True)
    shapes = {
        "Biased, not skewed": stats.norm(1500, 800),
        "Skewed, not biased": stats.gamma(2.5, loc=-1750, scale=700),
    }
    r = np.linspace(-2500, 4500, 200)
    for ax, (title, shape) in zip(axes, shapes.items(), strict=True):
        ax.fill_between(r, shape.pdf(r), facecolor=PALE, edgecolor=BLUE, linewidth=1.5)
        ax.axvline(0, color=GREY, linewidth=1)
        ax.axvline(shape.mean(), color=RED, linestyle="--")
        _label(ax, "Mean", (shape.mean(), 0.00055), (5, 0))
        ax.set(title=title, xlabel="Residual, UAH", yticks=[], ylim=(0, 0.00062))
        ax.set_xticks([-2000, 0, 2000, 4000], ["−2,000", "0", "2,000", "4,000"])
    axes[0].set_ylabel("Density")
    return fig


def draw_diagnostics(listings: pd.DataFrame, outlier: int = 0) -> Figure:
    """Actual against predicted prices, and residuals against predicted prices."""
    fig, (left, right) = figure(1, 2, height=3.2, sharex=True)
    price, predicted = listings["price"].to_numpy(), listings["predicted"].to_numpy()
    left.axline((0, 0), slope=1, color=GREY, linewidth=1)
    right.axhline(0, color=GREY, linewidth=1)
    for ax, y, name in [(left, price, "Actual, UAH"), (right, price - predicted, "Residual, UAH")]:
        _points(ax, predicted, y, outlier)
        _label(ax, "The fraud", (predicted[outlier], y[outlier]), (-8, -3), ha="right")
        ax.set(xlabel="Predicted, UAH", ylabel=name, xlim=(0, 1.05 * price.max()))
        ax.set_xticks(np.arange(0, price.max(), 6000))
        ax.xaxis.set_major_formatter(thousands())
        ax.yaxis.set_major_formatter(lambda value, _: written("MAE", value))
    return fig


def draw_pull(listings: pd.DataFrame, fits: dict[str, Array], outlier: int) -> Figure:
    """Price against year, with up to three named lines in `years_newer`."""
    fig, ax = figure(height=3.8)
    year, price = listings["year"].to_numpy(), listings["price"].to_numpy()
    ends = listings.loc[[listings["year"].idxmin(), listings["year"].idxmax()]]
    looks = [(GREY, "-", 4.0), (RED, "--", 2.0), (GREEN, "-.", 2.0)]
    for (name, (intercept, slope)), (colour, dash, width) in zip(fits.items(), looks, strict=False):
        line = intercept + slope * ends["years_newer"]
        ax.plot(ends["year"], line, color=colour, linestyle=dash, linewidth=width, label=name)
    ax.lines[0].set_alpha(0.4)
    ax.plot(np.delete(year, outlier), np.delete(price, outlier), **ORDINARY)
    top = 2.3 * np.delete(price, outlier).max()
    ax.plot(year[outlier], 0.97 * top, "^", color=RED, markersize=9)
    _label(ax, "The typo is far above the chart", (year[outlier], 0.97 * top), (-9, -3), ha="right")
    ax.set(xlabel="Year of release", ylabel="Price, UAH", ylim=(-0.05 * top, top))
    ax.yaxis.set_major_formatter(thousands())
    ax.legend(loc="upper left", bbox_to_anchor=(0, 0.93))
    return fig


def draw_typos(typos: list[int], errors: dict[str, Array]) -> Figure:
    """Each fit's median test MAE against the number of typos, with the middle 90% of the runs."""
    fig, ax = figure()
    looks = [(RED, "--", "X"), (GREEN, "-", "s")]
    for (name, runs), (colour, dash, marker) in zip(errors.items(), looks, strict=True):
        low, middle, high = np.percentile(runs, [5, 50, 95], axis=1)
        ax.fill_between(typos, low, high, color=colour, alpha=0.18, linewidth=0)
        ax.plot(typos, middle, color=colour, linestyle=dash, marker=marker, markersize=6)
        _label(ax, name, (typos[-1], middle[-1]), (8, -3))
    ax.set(xlabel="Training prices with an extra zero", ylabel="Test MAE, UAH", xticks=typos)
    ax.set_ylim(bottom=0)
    ax.yaxis.set_major_formatter(thousands())
    return fig
