import matplotlib.pyplot as plt
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix

from snippets.loans import simulate_loans
from snippets.thresholds import (
    best_threshold,
    confusion,
    confusions,
    labelled,
    lending_profits,
    mean_profit,
    profit_curve,
    searched_threshold,
    ten_loans,
    tuning_experiment,
)
from snippets.thresholds_figures import draw_decision

# Few distinct scores, so that they often tie with each other and with the threshold.
TENTHS = st.integers(0, 10).map(lambda tenths: tenths / 10)
ROWS = st.lists(st.tuples(st.integers(0, 1), TENTHS), min_size=1, max_size=30).map(np.transpose)
COST = st.integers(1, 50)
quick = settings(derandomize=True, max_examples=50, deadline=None)


@quick
@given(ROWS, TENTHS)
def test_counts_are_scikit_learns_transposed(rows, threshold):
    y, score = rows
    expected = confusion_matrix(y, score > threshold, labels=[0, 1]).T
    assert (confusion(y, score, threshold) == expected).all()
    assert (confusions(y, score, [threshold])[0] == expected).all()


@pytest.mark.parametrize(("loss", "expected"), [(4, 0.2), (5, 1 / 6), (1, 0.5)])
def test_reference_thresholds(loss, expected):
    assert best_threshold(lending_profits(1, loss)) == pytest.approx(expected)


@quick
@given(COST, COST, COST, st.tuples(st.integers(-99, 99), st.integers(-99, 99)))
def test_decisions_break_even_at_the_threshold_whatever_the_scale(gain, loss, scale, shift):
    e = scale * lending_profits(gain, loss) + shift
    p = best_threshold(e)
    grant, refuse = e @ [1 - p, p]
    assert grant == pytest.approx(refuse, abs=1e-9)
    assert p == pytest.approx(best_threshold(lending_profits(gain, loss)))


@pytest.mark.parametrize(("gain", "loss"), [(0, 4), (1, -4), (-1, -4)])
def test_an_error_that_costs_nothing_is_refused(gain, loss):
    with pytest.raises(ValueError, match="each error must earn less"):
        best_threshold(lending_profits(gain, loss))


def test_expected_profit_peaks_where_the_cells_trade_at_the_cost_ratio():
    p = simulate_loans(100_000, 0)["probability"]
    e = np.array([[1200, -4500], [-50, 500]])
    grid = np.arange(101) / 100
    peak = grid[profit_curve(p, p, grid, e).argmax()]
    below, above = confusions(p, p, [peak - 0.005, peak + 0.005])
    good, bad = (above - below)[0]
    assert peak == pytest.approx(best_threshold(e))
    assert bad / good == pytest.approx(1250 / 5000, abs=0.002)


@quick
@given(ROWS, COST, COST)
def test_no_threshold_beats_the_searched_one(rows, gain, loss):
    y, score = rows
    e = lending_profits(gain, loss)
    best = max(mean_profit(y, score, t, e) for t in np.arange(-1, 21) / 20)
    assert mean_profit(y, score, searched_threshold(y, score, e), e) == pytest.approx(best)


def test_ten_loans_by_hand():
    loans = ten_loans()
    table = labelled(confusion(loans["defaulted"], loans["score"], 0.2), totals=True)
    assert table.to_numpy().tolist() == [[5, 0, 5], [2, 3, 5], [7, 3, 10]]
    assert table.loc["Refused (d = 1)", "Repays (Y = 0)"] == 2


def test_the_threshold_gains_nothing_at_equal_costs():
    trees, tuned = tuning_experiment(lending_profits(1, 1), 2, np.random.default_rng(0))
    assert (trees[:, 0] == trees[:, 1]).all()
    assert (tuned[:, 0] == tuned[:, 1]).all()


def test_the_threshold_gains_nothing_from_a_fully_grown_tree_and_much_from_a_smaller_one():
    trees, tuned = tuning_experiment(lending_profits(1, 9), 3, np.random.default_rng(0))
    gain = trees[:, 1] - trees[:, 0]
    assert (gain[:, 0] == 0).all()
    assert (gain[:, 1:] > 0).all()
    assert (trees == tuned[..., None]).any(axis=-1).all()


@pytest.mark.parametrize("threshold", [0.05, 0.95])
def test_the_explorers_marker_stays_inside_one_frame(threshold):
    loans = simulate_loans(500, 0)
    prices = [lending_profits(1000, loss) for loss in (250, 9000)]
    frames = set()
    for e in prices:
        fig = draw_decision(loans["defaulted"], loans["probability"], threshold, e, prices)
        low, high = fig.axes[1].get_ylim()
        assert low < fig.axes[1].lines[-1].get_ydata()[0] < high
        frames.add((low, high))
        plt.close(fig)
    assert len(frames) == 1
