"""Figures and tables for the topic on regression metrics."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from snippets.arrays import Array
from snippets.metrics import mae, mape, residuals, rmse, smape
from snippets.style import BLUE, GREEN, GREY, INK, PALE, RED, figure, thousands

HEADINGS = {
    "Median error": ("Median error, UAH", "{:,.0f}"),
    "MAE": ("MAE, UAH", "{:,.0f}"),
    "RMSE": ("RMSE, UAH", "{:,.0f}"),
    "R²": ("R²", "{:.3f}"),
    "MAPE": ("MAPE", "{:,.1f}%"),
    "SMAPE": ("SMAPE", "{:.1f}%"),
}


def written(metric: str, value: float) -> str:
    """A score with the digits that it deserves."""
    return HEADINGS[metric][1].format(value).replace("-", "−")


def draw_residuals(phones: pd.DataFrame) -> Figure:
    """Each listing's price and prediction, joined by its residual."""
    fig, ax = figure(height=3.3)
    rows = np.arange(len(phones))
    price, predicted = phones["price"], phones["predicted"]
    ax.hlines(rows, predicted, price, color=RED)
    ax.plot(predicted, rows, "D", color=GREY, fillstyle="none", markersize=7, label="Predicted")
    ax.plot(price, rows, "o", color=BLUE, markersize=7, label="Actual")
    ends = np.maximum(price, predicted)
    for row, end, r in zip(rows, ends, residuals(price, predicted), strict=True):
        label = f"{r:+,.0f}".replace("-", "−")
        ax.annotate(label, (end, row), (9, 0), textcoords="offset points", va="center")
    ax.set_yticks(rows, phones["phone"])
    ax.set(xlabel="Price, UAH", xlim=(0.7 * price.min(), 1.17 * ends.max()))
    ax.set_ylim(len(phones) - 0.5, -0.5)
    ax.xaxis.set_major_formatter(thousands())
    fig.legend(loc="outside upper right", ncols=2, reverse=True)
    return fig


def draw_squares(phones: pd.DataFrame) -> Figure:
    """The squared residuals as squares, beside the square of average area."""
    fig, ax = figure(height=2.2)
    sides = np.sort(np.abs(residuals(phones["price"], phones["predicted"])))
    average = rmse(phones["price"], phones["predicted"])
    gap, left, centres = 0.27 * average, 0.0, []
    for side in sides:
        ax.add_patch(Rectangle((left, 0), side, side, facecolor=PALE, edgecolor=BLUE))
        share = side**2 / np.sum(sides**2)
        ax.text(left + side / 2, side + gap / 3, f"{share:.1%}", ha="center", fontsize=10)
        centres.append(left + side / 2)
        left += side + gap
    left += 2 * gap
    ax.add_patch(Rectangle((left, 0), average, average, fill=False, color=RED, ls="--", lw=2))
    ax.text(left + average / 2, average + gap / 3, "Mean\narea", ha="center", fontsize=10)
    ax.set_xticks([*centres, left + average / 2], [f"{side:,.0f}" for side in [*sides, average]])
    ax.set(xlim=(-gap, left + average + gap), ylim=(0, 1.2 * sides.max()), yticks=[])
    ax.set(aspect="equal", xlabel="Side of the square, UAH")
    ax.spines["left"].set_visible(False)
    return fig


def draw_r2(models: dict[str, float]) -> Figure:
    """R² against RMSE as a multiple of the baseline's, with each named model's R² marked."""
    fig, ax = figure()
    ratio = np.linspace(0, 1.05 * np.sqrt(1 - min(models.values())), 100)
    ax.axhline(0, color=GREY, linewidth=1)
    ax.plot(ratio, 1 - ratio**2, color=BLUE)
    for name, r2 in models.items():
        point = np.sqrt(1 - r2), r2
        ax.plot(*point, "o", color=RED if r2 < 0 else INK, markersize=7)
        offset, side = ((-10, -4), "right") if r2 < 0 else ((6, 7), "left")
        ax.annotate(name, point, offset, textcoords="offset points", ha=side)
    ax.set(xlabel="RMSE as a multiple of the baseline's RMSE", ylabel="R²", xlim=(0, ratio[-1]))
    ax.set_ylim(top=1.3)
    return fig


def draw_errors(phones: pd.DataFrame) -> Figure:
    """The same errors in UAH and in percent, with the worst of each hatched."""
    fig, axes = figure(1, 2, height=2.9, sharey=True)
    error = np.abs(residuals(phones["price"], phones["predicted"]))
    panels = [
        (error, "Error, UAH", "{:,.0f}"),
        (100 * error / phones["price"].to_numpy(), "Error, % of the price", "{:.1f}%"),
    ]
    for ax, (sizes, label, pattern) in zip(axes, panels, strict=True):
        bars = ax.barh(phones["phone"], sizes, color=BLUE, height=0.6)
        bars[sizes.argmax()].set(facecolor="none", edgecolor=RED, hatch="////")
        ax.bar_label(bars, fmt=pattern, padding=3, fontsize=10)
        ax.set(xlabel=label, xlim=(0, 1.35 * sizes.max()))
        ax.grid(False)
    axes[0].xaxis.set_major_formatter(thousands())
    axes[0].invert_yaxis()
    return fig


def draw_percent_penalties(price: float) -> Figure:
    """MAPE and SMAPE for each prediction of one price."""
    fig, ax = figure(height=3.2)
    guesses = np.linspace(0, 3 * price, 121)
    for name, metric, colour, dash in [("MAPE", mape, BLUE, "-"), ("SMAPE", smape, RED, "--")]:
        penalty = [metric([price], guess) for guess in guesses]
        ax.plot(guesses, penalty, color=colour, linestyle=dash)
        ax.annotate(name, (guesses[-1], penalty[-1]), (5, -4), textcoords="offset points")
    ax.axvline(price, color=GREY, linestyle=":", linewidth=1)
    ax.annotate("Actual price", (price, 180), (5, 0), textcoords="offset points")
    ax.set(xlabel="Prediction, UAH", ylabel="Score, %", xlim=(0, guesses[-1]), ylim=(0, 210))
    ax.xaxis.set_major_formatter(thousands())
    return fig


def draw_disagreement(phones: pd.DataFrame) -> Figure:
    """The errors of the cautious and the risky model, with the MAE and RMSE of each."""
    fig, axes = figure(1, 2, height=3.3, sharex=True, sharey=True)
    for ax, model, title in zip(axes, ["cautious", "risky"], ["Cautious", "Risky"], strict=True):
        pair = phones["price"], phones[model]
        ax.barh(phones["phone"], np.abs(residuals(*pair)), color=PALE, edgecolor=GREY, height=0.6)
        ax.axvline(mae(*pair), color=BLUE, linestyle="-", label="MAE")
        ax.axvline(rmse(*pair), color=RED, linestyle="--", label="RMSE")
        ax.set(title=title, xlabel="Error, UAH")
        ax.legend(loc="upper right", handlelength=1.3, handletextpad=0.4, borderaxespad=0)
        ax.grid(False)
    axes[0].set_xlim(right=1.15 * axes[0].get_xlim()[1])
    axes[0].locator_params(axis="x", nbins=3)
    axes[0].xaxis.set_major_formatter(thousands())
    axes[0].invert_yaxis()
    return fig


def draw_best_guesses(prices: Array, guesses: Array) -> Figure:
    """Three metrics for each single guess at all the prices, with the best guess marked."""
    fig, axes = figure(3, 1, height=4.8, sharex=True)
    panels = [("RMSE, UAH", rmse), ("MAE, UAH", mae), ("MAPE, %", mape)]
    names = {prices.mean(): "Mean", np.median(prices): "Median"}
    for ax, (label, metric) in zip(axes, panels, strict=True):
        curve = np.array([metric(prices, guess) for guess in guesses])
        best = guesses[curve.argmin()], curve.min()
        ax.plot(guesses, curve, color=BLUE)
        ax.plot(*best, "s", color=GREEN, markersize=8)
        note = names.get(best[0], "Best")
        ax.annotate(note, best, (0, 15), textcoords="offset points", ha="center")
        ax.set_ylabel(label)
        ax.margins(y=0.15)
        ax.yaxis.set_major_formatter(thousands())
    axes[-1].set_xlabel("The one prediction made for all the phones, UAH")
    axes[-1].xaxis.set_major_formatter(thousands())
    fig.align_ylabels()
    return fig
