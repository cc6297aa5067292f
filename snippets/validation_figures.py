"""Diagrams of the ways to split a table."""

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from snippets.style import BLUE, GREEN, INK, RED, figure


def _block(ax: Axes, left: float, top: float, width: float, text: str, colour: str) -> None:
    """A labelled box of height one; the vertical axis points down."""
    fill = to_rgba(colour, 0.15)
    outline = 2 if colour == RED else 1
    ax.add_patch(Rectangle((left, top), width, 1, fc=fill, ec=colour, lw=outline))
    weight = "bold" if colour == RED else "normal"
    ax.text(left + width / 2, top + 0.5, text, ha="center", va="center", weight=weight)


def draw_three_sets() -> Figure:
    """What each set takes in, does and hands on."""
    fig, ax = figure(height=3.3)
    arrow = {"arrowstyle": "->", "color": INK}
    steps = [
        ("Training set", BLUE, "Fit every\ncandidate", "M fitted\nmodels"),
        ("Validation set", RED, "Compare them\nand choose", "one\nwinner"),
        ("Test set", GREEN, "Score the\nwinner, once", "the score\nyou report"),
    ]
    ax.text(4.5, -0.45, "All the rows, shuffled and cut in three", ha="center", va="center")
    for place, (name, colour, job, result) in enumerate(steps):
        left, middle = 3 * place, 3 * place + 1.5
        ax.add_patch(Rectangle((left, 0), 3, 0.8, fc=to_rgba(colour, 0.15), ec=colour))
        ax.text(middle, 0.4, name, ha="center", va="center", weight="bold")
        ax.add_patch(Rectangle((left + 0.4, 1.5), 2.2, 1.2, fill=False, ec=colour, lw=1.5))
        ax.text(middle, 2.1, job, ha="center", va="center")
        ax.text(middle, 3.35, result, ha="center", va="top", style="italic")
        ax.annotate("", (middle, 1.5), (middle, 0.8), arrowprops=arrow)
        ax.annotate("", (middle, 3.3), (middle, 2.7), arrowprops=arrow)
        if place < len(steps) - 1:
            ax.annotate("", (left + 3.4, 2.4), (middle + 0.7, 3.7), arrowprops=arrow)
    ax.set(xlim=(-0.05, 9.05), ylim=(4.3, -0.8))
    ax.set_axis_off()
    return fig


def draw_folds(folds: int) -> Figure:
    """One line for each round of cross-validation, with the test set kept apart."""
    fig, ax = figure(height=2.7)
    pitch = 1.25
    for turn in range(folds):
        top = pitch * turn
        ax.text(-0.4, top + 0.5, str(turn + 1), ha="center", va="center")
        for fold in range(folds):
            text, colour = ("score", RED) if fold == turn else ("fit", BLUE)
            _block(ax, fold + 0.03, top, 0.94, text, colour)
    ax.text(-0.4, -0.5, "Round", ha="center", va="center")
    ax.text(folds / 2, -0.5, "Folds", ha="center", va="center")
    height = pitch * (folds - 1) + 1
    ax.add_patch(Rectangle((folds + 0.25, 0), 1.1, height, fc=to_rgba(GREEN, 0.15), ec=GREEN))
    ax.text(folds + 0.8, -0.5, "Test set", ha="center", va="center")
    ax.text(folds + 0.8, height / 2, "not\nused", ha="center", va="center")
    ax.set(xlim=(-0.9, folds + 1.4), ylim=(height + 0.1, -1))
    ax.set_axis_off()
    return fig
