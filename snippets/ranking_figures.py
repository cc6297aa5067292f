"""Figures for scores: their shapes, ROC curves and calibration."""

from collections.abc import Mapping
from string import ascii_uppercase

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from sklearn.tree import DecisionTreeClassifier

from snippets.arrays import Column
from snippets.ranking import calibration_table, roc_curve, share_caught
from snippets.style import BLUE, COLOURS, DASHES, GREY, INK, MARKERS, PALE, RED, figure

LEAF = "Loans: {:,}\nScore: {:.2f}"


def draw_tree(model: DecisionTreeClassifier, questions: Mapping[str, str]) -> Figure:
    """A shallow fitted tree. `questions` has a template for each variable, such as "Age > {}?"."""
    fig, ax = figure(height=2.9)
    tree = model.tree_

    def draw_node(node: int, x: float, level: int) -> None:
        is_leaf = tree.children_left[node] < 0
        if is_leaf:
            text = LEAF.format(tree.n_node_samples[node], tree.value[node, 0, 1])
        else:
            text = questions[model.feature_names_in_[tree.feature[node]]]
            text = text.format(tree.threshold[node])
            answers = [("No", tree.children_left, -1), ("Yes", tree.children_right, 1)]
            for answer, children, side in answers:
                shift = side / 2 ** (level + 2)
                ax.plot([x, x + shift], [level, level + 1], "-", color=GREY, linewidth=1)
                ax.text(x + shift / 2 + side * 0.05, level + 0.45, answer, ha="center", size=10)
                draw_node(children[node], x + shift, level + 1)
        box = {"boxstyle": "round" if is_leaf else "square", "fc": PALE, "ec": GREY}
        ax.text(x, level, text, ha="center", va="center", fontsize=10, bbox=box)

    draw_node(0, 0.5, 0)
    ax.set(xlim=(0, 1), ylim=(tree.max_depth + 0.3, -0.2))
    ax.set_axis_off()
    return fig


def draw_score_shapes(debt: Column, scores: pd.DataFrame, truth: Column) -> Figure:
    """The true probability and five models' scores along one variable, a panel each."""
    fig, axes = figure(3, 2, height=5.4, sharex=True, sharey=True)
    for ax in axes.flat:
        ax.plot(debt, truth, ":", color=INK, linewidth=1.5)
    axes[0, 0].set(title="True probability", yticks=[0, 0.5, 1], ylim=(-0.3, 1.1))
    for ax, name in zip(axes.flat[1:], scores, strict=True):
        ax.plot(debt, scores[name], "-", color=BLUE)
        ax.set(title=name)
    for ax in axes[-1]:
        ax.set(xlabel="Debt, % of income")
    axes[1, 0].set(ylabel="Score")
    return fig


def draw_gains(y: Column, scores: Mapping[str, Column], capacity: float) -> Figure:
    """The share of defaults caught against the share of the list that is reviewed."""
    fig, ax = figure()
    reviewed = np.linspace(0, 1, 101)
    for series, (name, score) in enumerate(scores.items()):
        caught = share_caught(y, score, reviewed)
        ax.plot(reviewed, caught, color=COLOURS[series], linestyle=DASHES[series], label=name)
    ax.plot([0, 1], [0, 1], ":", color=GREY, label="Random order")
    ax.axvline(capacity, color=GREY, linestyle="-", linewidth=1)
    ax.text(capacity - 0.01, 0.9, "Capacity", ha="right", va="center", fontsize=10)
    ax.set(xlabel="Share of applicants reviewed", ylabel="Share of defaults caught")
    ax.set(xlim=(0, 1), ylim=(0, 1.02))
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(loc="lower right")
    return fig


def draw_roc_walk(y: Column, score: Column, threshold: float) -> Figure:
    """A few lettered cases scored from 0 to 100 and a threshold, beside the ROC curve."""
    fig, (left, right) = figure(1, 2, width_ratios=[2, 3])
    y, score = np.asarray(y), np.asarray(score)
    left.axhspan(threshold, 110, color=PALE, linewidth=0)
    left.text(0.5, 104, "Refused", ha="center", va="center", fontsize=10)
    for outcome in (0, 1):
        rows = y == outcome
        left.plot(y[rows], score[rows], MARKERS[outcome], color=COLOURS[outcome], markersize=8)
    for letter, outcome, points in zip(ascii_uppercase, y, score, strict=False):
        left.text(outcome + 0.14, points, letter, va="center", fontsize=10)
    left.set_xticks([0, 1], ["Repaid", "Defaulted"])
    left.set(xlim=(-0.5, 1.5), ylim=(0, 110), ylabel="Score, points")
    left.grid(False)

    false_rate, true_rate, _ = roc_curve(y, score)
    right.fill_between(false_rate, true_rate, color=PALE, linewidth=0, zorder=0)
    right.vlines(np.linspace(0, 1, np.sum(y == 0) + 1), 0, 1, GREY, "-", linewidth=0.4)
    right.hlines(np.linspace(0, 1, np.sum(y == 1) + 1), 0, 1, GREY, "-", linewidth=0.4)
    right.plot(false_rate, true_rate, "-", color=INK)
    refused = score > threshold
    right.plot(refused[y == 0].mean(), refused[y == 1].mean(), "D", color=RED, markersize=9)
    _label_roc(right)
    return fig


def draw_roc(y: Column, scores: Mapping[str, Column]) -> Figure:
    """The ROC curves of a few scores on the same cases."""
    fig, ax = figure(height=3.8)
    for series, (name, score) in enumerate(scores.items()):
        false_rate, true_rate, _ = roc_curve(y, score)
        ax.plot(false_rate, true_rate, color=COLOURS[series], linestyle=DASHES[series], label=name)
    ax.plot([0, 1], [0, 1], ":", color=GREY, label="Random order")
    _label_roc(ax)
    ax.legend(loc="lower left", bbox_to_anchor=(1, 0))
    return fig


def draw_auc_runs(areas: pd.DataFrame, ceiling: float) -> Figure:
    """One dot for each model (a column of `areas`) on each training set (a row)."""
    fig, ax = figure(height=2.8)
    for row, name in enumerate(areas):
        spread = np.linspace(-0.15, 0.15, len(areas))
        ax.plot(areas[name], row + spread, "o", color=BLUE, fillstyle="none")
    ax.axvline(ceiling, color=INK, linestyle=":", linewidth=1.5)
    ax.text(ceiling, -0.65, "True probability", ha="right", va="bottom", fontsize=10)
    ax.set_yticks(range(areas.shape[1]), areas.columns)
    ax.set(xlabel="AUC on the validation set", ylim=(areas.shape[1] - 0.5, -0.6))
    return fig


def draw_calibration(y: Column, panels: Mapping[str, Mapping[str, Column]]) -> Figure:
    """Observed against predicted, with bars of two standard errors, in one or two panels."""
    fig, axes = figure(1, len(panels), height=3.9, sharey=True, squeeze=False)
    for ax, (title, forecasts) in zip(axes.flat, panels.items(), strict=True):
        ax.plot([0, 1], [0, 1], ":", color=GREY, linewidth=1.3)
        for series, (name, p) in enumerate(forecasts.items()):
            table = calibration_table(y, p)
            ax.errorbar(
                table.predicted,
                table.observed,
                2 * table.error,
                color=COLOURS[series],
                linestyle=DASHES[series],
                marker=MARKERS[series],
                markersize=6.5,
                fillstyle="none" if series == 2 else "full",  # in grey, a square is like a cross
                linewidth=1.2,
                label=name,
            )
        ax.set(title=title, xlabel="Predicted probability", aspect="equal")
    axes[0, 0].set(ylabel="Observed share")
    fig.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return fig


def _label_roc(ax: Axes) -> None:
    ax.set(xlabel="False positive rate", ylabel="True positive rate", aspect="equal")
    ax.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    ax.grid(False)
