"""The figures of the topic on linear regression."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle
from matplotlib.ticker import NullLocator

from snippets.arrays import Array, Column
from snippets.regression import least_squares, predict, squared_residuals, through_the_means
from snippets.style import BLUE, GREY, INK, PALE, RED, SKY, figure, thousands

TV = "TV, thousand UAH"
SALES = "Sales, thousand packs"


def _dots(ax: Axes, x: Column, y: Column, alpha: float = 1) -> None:
    ax.plot(x, y, "o", color=SKY, ms=3, mew=0, alpha=alpha)


def draw_squares(towns: pd.DataFrame, slope: float) -> None:
    """A line with a square on each residual, and the total area for every slope."""
    _, (left, right) = figure(1, 2, height=3.1)
    x, y = towns.tv, towns.sales
    beta = through_the_means(slope, x, y)
    width, height = 240, 17
    for tv, fitted, residual in zip(x, predict(beta, x), y - predict(beta, x), strict=True):
        # The axes have different units, so a side is rescaled to look square. It points inwards.
        side = np.copysign(residual * width / height, x.mean() - tv)
        left.add_patch(Rectangle((tv, fitted), side, residual, fc=to_rgba(RED, 0.2), ec=RED))
    ends = np.array([0, width])
    left.plot(ends, predict(beta, ends), color=INK, ls="-", lw=1.5)
    left.plot(x, y, "o", color=BLUE, ms=6)
    for town, tv, sales, fitted in zip(towns.index, x, y, predict(beta, x), strict=True):
        # A name goes on the far side of its square, or up and to the left if it has none.
        across, up = (-22, 0.8) if np.isclose(sales, fitted) else (0, np.sign(sales - fitted))
        left.text(tv + across, sales + 1.1 * up, town, ha="center", va="center", size=10)
    left.set(xlim=ends, ylim=(4.5, 4.5 + height), xlabel=TV, ylabel=SALES, yticks=[5, 10, 15, 20])
    left.set_title("Squared residuals")

    slopes = np.linspace(0, 0.1, 41)
    totals = [squared_residuals(through_the_means(s, x, y), x, y) for s in slopes]
    right.plot(slopes, totals, color=GREY, ls="-")
    rss = squared_residuals(beta, x, y)
    right.plot(slope, rss, "s", color=RED, ms=9)
    right.annotate(f"{rss:.1f}", (slope, rss), (0, -18), textcoords="offset points", ha="center")
    right.margins(x=0.12)
    right.set(xlabel="Slope, packs per UAH", ylabel="RSS", ylim=(0, 55), title="Their total area")
    right.set_xticks([0, 0.05, 0.1])
    for ax in (left, right):
        ax.set_box_aspect(1)


def draw_fit(towns: pd.DataFrame, beta: Array) -> None:
    """Sales against TV spending, with the fitted line's intercept and slope marked."""
    _, ax = figure(height=3.6)
    _dots(ax, towns.tv, towns.sales)
    start, low, high, end = predict(beta, [0, 150, 250, 300])
    ax.plot([0, 300], [start, end], color=INK, ls="-")
    ax.plot([150, 250, 250], [low, low, high], color=RED, ls="--")
    ax.plot(0, start, "D", color=RED, ms=8)
    pointer = {"arrowstyle": "-", "color": GREY}
    ax.annotate("Intercept", (0, start), (15, 1), arrowprops=pointer)
    ax.annotate(
        "Slope: the rise\ndivided by the step",
        (240, low),
        (240, 7),
        ha="center",
        arrowprops=pointer,
    )
    ax.set(xlabel=TV, ylabel=SALES, ylim=(0, 28))


def draw_slopes(wide: Array, narrow: Array, truth: float) -> None:
    """The fitted slopes of many small samples and of many large ones."""
    _, ax = figure(height=3)
    edges = np.linspace(truth - 0.02, truth + 0.02, 61)
    counts = ax.hist(
        narrow, edges, color=PALE, ec=BLUE, histtype="stepfilled", label="Large samples"
    )[0]
    ax.hist(wide, edges, color=RED, hatch="////", histtype="step", label="Small samples")
    ax.vlines(truth, 0, 1.08 * counts.max(), color=INK, ls="--", lw=1.2)
    ax.text(truth, 1.1 * counts.max(), "True slope", ha="center", size=10)
    ax.set(xlabel="Fitted slope, packs per UAH", ylabel="Samples", ylim=(0, 1.2 * counts.max()))
    ax.set_xticks(edges[::15])
    ax.grid(False)
    ax.legend()


def draw_far_intercept(year: Column, price: Column) -> None:
    """The line of price on year where the data are, and all the way back to year zero."""
    _, (near, far) = figure(1, 2, height=3)
    beta = least_squares(year, price)
    seen = np.array([year.min(), year.max()])
    _dots(near, year, price)
    near.plot(seen, predict(beta, seen), color=INK, ls="-")
    near.set(title="Where the data are", xlabel="Year", ylabel="Price, UAH")
    near.set_xticks(np.arange(seen[0], seen[1] + 1, 3))
    near.yaxis.set_major_formatter(thousands())
    far.plot([0, seen[1]], predict(beta, [0, seen[1]]) / 1e6, color=INK, ls="--", lw=1.5)
    far.plot(year.mean(), price.mean() / 1e6, "o", color=BLUE, ms=8)
    far.plot(0, beta[0] / 1e6, "D", color=RED, ms=8)
    far.text(seen[0] - 250, -0.06, "All the data", ha="right", va="top", size=10)
    far.text(200, beta[0] / 1e6, "Intercept", va="center", size=10)
    far.set(title="Back to year 0", xlabel="Year", ylabel="Price, million UAH")


def draw_plane(towns: pd.DataFrame, beta: Array, angle: int) -> None:
    """Towns as points in space, each joined to the fitted plane by its residual."""
    _, ax = figure(height=4.3, subplot_kw={"projection": "3d", "computed_zorder": False})
    tv, radio = np.meshgrid(np.linspace(0, 300, 7), np.linspace(0, 50, 6))
    plane = predict(beta, np.column_stack([tv.ravel(), radio.ravel()])).reshape(tv.shape)
    ax.plot_surface(tv, radio, plane, color=SKY, alpha=0.2, shade=False, lw=0)
    ax.plot_wireframe(tv, radio, plane, color=GREY, lw=0.7)
    fitted = predict(beta, towns[["tv", "radio"]])
    # A NaN after each pair of ends breaks one line into separate stems.
    stems = np.column_stack([fitted, towns.sales, np.full(len(towns), np.nan)]).ravel()
    ax.plot(towns.tv.repeat(3), towns.radio.repeat(3), stems, color=INK, ls="-", lw=0.8)
    above = towns.sales > fitted
    for side, marker, colour, fill, name in [
        (above, "^", BLUE, "full", "Above the plane"),
        (~above, "v", RED, "none", "Below it"),
    ]:
        points = towns.loc[side, ["tv", "radio", "sales"]].T.values
        ax.plot(*points, marker, c=colour, fillstyle=fill, markersize=6, label=name)
    ax.set(xlabel=TV, ylabel="Radio, thousand UAH", zlabel=SALES, zlim=(0, 26))
    ax.set(xticks=[0, 100, 200, 300], yticks=[0, 20, 40], zticks=[0, 10, 20])
    for axis in (ax.xaxis, ax.yaxis, ax.zaxis):
        axis.pane.set_visible(False)
    ax.view_init(elev=20, azim=angle - 180)
    ax.set_box_aspect((4, 4, 3), zoom=0.95)
    ax.legend(loc="upper left", bbox_to_anchor=(-0.15, 1), handletextpad=0)


def draw_interaction(days: pd.DataFrame) -> None:
    """Rentals against temperature on two kinds of day, with parallel lines and with free ones."""
    fig, (left, right) = figure(1, 2, height=3.4, sharey=True)
    parallel = least_squares(days[["temp", "workingday"]], days.bikers)
    for working, name, colour, marker, dash in [
        (0, "Days off", RED, "x", "--"),
        (1, "Working days", BLUE, "o", "-"),
    ]:
        part = days[days.workingday == working]
        ends = np.array([part.temp.min(), part.temp.max()])
        for ax in (left, right):
            ax.plot(part.temp, part.bikers, marker, color=colour, ms=3, alpha=0.4)
        left.plot(ends, predict(parallel, np.c_[ends, [working] * 2]), color=colour, ls=dash)
        # With an interaction, the fit is the same as a separate line for each kind of day.
        own = least_squares(part.temp, part.bikers)
        right.plot(ends, predict(own, ends), color=colour, ls=dash, label=name)
    left.set(title="No interaction", xlabel="Temperature, scaled", ylabel="Rentals")
    right.set(title="With an interaction", xlabel="Temperature, scaled")
    fig.legend(loc="outside upper center", ncols=2)


def draw_intervals(towns: pd.DataFrame, bands: pd.DataFrame) -> None:
    """The confidence and prediction intervals of statsmodels' `summary_frame`, against `tv`."""
    _, ax = figure()
    _dots(ax, towns.tv, towns.sales)
    ax.plot(bands.tv, bands.obs_ci_lower, color=RED, ls="--", label="Prediction interval")
    ax.plot(bands.tv, bands.obs_ci_upper, color=RED, ls="--")
    mean = bands.tv, bands.mean_ci_lower, bands.mean_ci_upper
    ax.fill_between(*mean, color=INK, alpha=0.6, lw=0, zorder=3, label="Confidence interval")
    ax.set(xlabel=TV, ylabel=SALES)
    ax.legend()


def draw_exponential(age: Array, price: Array, line: Array, log_line: Array) -> None:
    """A straight line and an exponential curve through prices, on two scales."""
    _, (left, right) = figure(1, 2, height=3.3)
    ages = np.linspace(age.min(), age.max(), 50)
    for ax in (left, right):
        _dots(ax, age, price, alpha=0.45)  # faint, or in grey they would hide the dashed line
        ax.plot(ages, np.exp(predict(log_line, ages)), color=INK, ls="-", label="Fit to ln y")
        ax.set_xlabel("Age, years")
    left.plot(ages, predict(line, ages), color=RED, ls="--", label="Fit to y")
    left.axhline(0, color=GREY, ls="-", lw=0.8)
    left.set(title="Ordinary scale", ylabel="Price, UAH")
    left.legend()
    right.set(title="Logarithmic scale", yscale="log", yticks=[1_000, 3_000, 10_000, 30_000])
    right.yaxis.set_minor_locator(NullLocator())
    for ax in (left, right):
        ax.yaxis.set_major_formatter(thousands())


def draw_median_and_mean(prices: Array) -> None:
    """The skewed prices of phones of one age, with their median and mean."""
    _, ax = figure(height=2.8)
    counts = ax.hist(prices, np.arange(0, 25_001, 500), color=SKY, histtype="stepfilled")[0]
    top = 1.2 * counts.max()
    ax.grid(False)
    for value, name, colour, dash, side in [
        (np.median(prices), "Median", INK, "-", "right"),
        (np.mean(prices), "Mean", RED, "--", "left"),
    ]:
        ax.vlines(value, 0, top, color=colour, ls=dash)
        gap = 300 if side == "left" else -300
        ax.text(value + gap, top, name, ha=side, va="top", color=colour)
    ax.set(xlabel="Price, UAH", ylabel="Phones", xlim=(0, 25_000))
    ax.xaxis.set_major_formatter(thousands())
    ax.yaxis.set_major_formatter(thousands())
