"""Gravity from the swings of a pendulum."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure


def timings() -> pd.DataFrame:
    """Each pendulum's length in metres and period in seconds."""
    measured = pd.read_csv(Path(__file__).parent / "data" / "pendulum.csv")
    return pd.DataFrame({"length": measured.length, "period": measured.ten_swings / 10})


# --8<-- [start:gravity]
def gravity(length, period):
    return 4 * np.pi**2 * length / period**2


# --8<-- [end:gravity]


def draw_periods(swings: pd.DataFrame, g: float) -> Figure:
    lengths = np.linspace(0, 1.1 * swings.length.max(), 200)
    figure, axes = plt.subplots(figsize=(6, 3.4), layout="constrained")
    axes.plot(lengths, 2 * np.pi * np.sqrt(lengths / g), color="#0072b2", label="Formula")
    axes.plot(swings.length, swings.period, "o", color="#d55e00", label="Timings")
    axes.set(xlabel="Length, m", ylabel="Period, s", xlim=(0, None), ylim=(0, None))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    return figure
