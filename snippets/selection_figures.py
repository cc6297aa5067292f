"""Figures for the split-selection experiments."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from snippets.arrays import Array
from snippets.selection import BEST_ACCURACY, expected_best, pick_shares
from snippets.style import BLUE, GREEN, GREY, INK, RED, figure


def draw_nested(training: Array, validation: Array) -> Figure:
    """Mean scores out of 100 of the nested models, and how often each set picks each model."""
    fig, (means, picks) = figure(columns=2)
    k = np.arange(1, training.shape[1] + 1)
    ideal = 100 * BEST_ACCURACY
    means.axhline(ideal, color=GREY, linestyle=":", linewidth=1.2)
    means.text(k[-1], ideal + 0.08, "ideal rule", ha="right", va="bottom", color=GREY)
    for scores, name, colour, line, shift in [
        (training, "training", BLUE, "o-", 1),
        (validation, "validation", RED, "X--", -1),
    ]:
        mean = scores.mean(axis=0)
        means.plot(k, mean, line, color=colour, markersize=7)
        means.text(1, mean[2] + 0.25 * shift, name, color=colour, va="center")
        look = {"color": colour} if shift > 0 else {"fc": "none", "ec": colour, "hatch": "////"}
        picks.bar(k - 0.2 * shift, pick_shares(scores), 0.36, label=name, **look)
    means.set(title="Mean score", ylabel="Correct answers out of 100", ylim=(61, 67))
    picks.set(title="How often each is chosen", ylabel="Share of runs", ylim=(0, 0.55))
    picks.axhline(1 / len(k), color=GREY, linestyle=":", linewidth=1.2)
    picks.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    picks.legend(loc="upper right", handlelength=1.2, borderaxespad=0)
    for ax in (means, picks):
        ax.set(xlabel="Variables in the model", xticks=k)
    return fig


def draw_two_histograms(
    optimistic: Array, unbiased: Array, names: tuple[str, str], step: int = 1
) -> Figure:
    """Two distributions of a score out of 100, on a task where nothing beats a coin."""
    fig, axes = figure(rows=2, height=3.8, sharex=True, sharey=True)
    low, high = min(optimistic.min(), unbiased.min()), max(optimistic.max(), unbiased.max())
    bins = np.arange(np.round(low) - 0.5, high + step, step)
    for ax, scores, name, colour in zip(
        axes, (optimistic, unbiased), names, (RED, GREEN), strict=True
    ):
        ax.hist(scores, bins, color=colour, rwidth=0.85)
        ax.axvline(50, color=INK, linestyle=":", linewidth=1.5)
        ax.set(title=name, ylabel="Runs")
    axes[1].set_xlabel("Correct answers out of 100 (dotted line: a coin)")
    return fig


def draw_coin(guessers: Array, exact: Array, simulated: Array, again: Array) -> Figure:
    """The chance of a perfect record as guessers are added, and the winner's later accuracy."""
    fig, ax = figure()
    ax.plot(guessers, exact, "-", color=RED)
    ax.plot(guessers[::9], simulated[::9], "o", color=INK, markerfacecolor="none", markersize=7)
    ax.plot(guessers, again, "--", color=GREEN)
    right = guessers[-1]
    label = "chance that someone guesses every toss\n(line: formula; circles: simulation)"
    ax.text(right, 0.78, label, ha="right", va="top", color=RED)
    ax.text(right, 0.45, "the winner's accuracy on new tosses", ha="right", va="top", color=GREEN)
    ax.set(xlabel="Guessers, M", ylabel="Probability", ylim=(0, 1.05))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    return fig


def draw_winners(validation: Array, test: Array, models: int, rows: int) -> Figure:
    """Each contest's winning guesser, by accuracy on the validation rows and on the test rows."""
    fig, ax = figure(height=2.9)
    ax.axvline(50, color=GREY, linestyle=":", linewidth=1.2)
    spread = np.linspace(-0.2, 0.2, len(validation))  # so that equal scores do not hide each other
    for level, scores, mean, colour, marker in [
        (1, validation, expected_best(models, rows), RED, "x"),
        (0, test, rows / 2, GREEN, "s"),
    ]:
        ax.plot(100 * scores / rows, level + spread, marker, color=colour, ls="", ms=3, alpha=0.7)
        percent = 100 * mean / rows
        ax.plot([percent] * 2, [level - 0.28, level + 0.28], "-", color=INK)
        ax.text(percent + 0.8, level + 0.3, f"{percent:.1f}%", va="bottom")
    ax.set(xlim=(10, 100), ylim=(-0.4, 1.6), xlabel="The winner's accuracy, %")
    ax.set_yticks([1, 0], ["Validation", "Test"])
    ax.grid(visible=False)
    return fig
