import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from snippets import selection
from snippets.selection import (
    accuracy_error,
    agrees,
    chance_best_reaches,
    classify,
    expected_best,
    guesser_scores,
    nested_scores,
    noise_run,
    noise_scores,
    one_signal,
    pick_shares,
    winner,
)


@pytest.fixture(scope="module")
def nested():
    return nested_scores(10_000, seed=0)


@pytest.fixture(scope="module")
def noise():
    return noise_scores(5000, seed=0)


@pytest.mark.parametrize("variables", [1, 4])
def test_classify_matches_scikit_learn_in_every_run(variables):
    x, y = one_signal(20, 200, seed=0, variables=variables)
    answers = classify(x[:, :100], y[:, :100], x[:, 100:])
    for run in range(20):
        model = LinearRegression().fit(x[run, :100], y[run, :100])
        assert np.array_equal(answers[run], model.predict(x[run, 100:]) > 0.5)


def test_the_ideal_rule_has_the_stated_accuracy():
    x, y = one_signal(1, 200_000, seed=0)
    assert agrees(((x[..., 0] > 0.5) == y).ravel(), selection.BEST_ACCURACY)


def test_useless_variables_raise_training_scores_and_lower_the_others(nested):
    training, validation, test = (scores.mean(axis=0) for scores in nested)
    assert training == pytest.approx([64.6, 65.1, 65.6, 66.1], abs=0.2)
    assert validation == pytest.approx([63.4, 62.9, 62.4, 61.9], abs=0.2)
    assert test == pytest.approx([63.4, 62.9, 62.4, 61.9], abs=0.2)


def test_validation_finds_the_right_model_about_twice_as_often(nested):
    assert pick_shares(nested[0])[0] == pytest.approx(0.18, abs=0.015)
    assert pick_shares(nested[1])[0] == pytest.approx(0.38, abs=0.015)


def test_training_accuracy_often_falls_when_a_variable_is_added(nested):
    assert (np.diff(nested[0]) < 0).mean() > 0.2


def test_the_best_noise_model_shines_only_on_validation(noise):
    validation, test = noise
    assert agrees(winner(validation, validation), 62.48)
    assert agrees(winner(validation, validation) >= 66, 0.0856)
    assert agrees(winner(validation, test), 50)


def test_random_training_labels_leave_less_room_for_luck():
    validation, test = noise_scores(2000, seed=0, balanced=False)
    assert winner(validation, validation).mean() == pytest.approx(60, abs=0.6)
    assert agrees(winner(validation, test), 50)


def test_runs_need_not_fill_the_last_batch():
    validation, test = noise_scores(selection.BATCH + 3, seed=0, models=7, rows=10)
    assert validation.shape == test.shape == (selection.BATCH + 3, 7)


def test_an_odd_number_of_labels_cannot_be_balanced():
    with pytest.raises(ValueError, match="even number"):
        noise_scores(1, seed=0, rows=25)


def test_the_best_of_a_hundred_binomial_scores():
    assert expected_best(100, 100) == pytest.approx(62.4762, abs=5e-5)
    assert chance_best_reaches(66, 100, 100) == pytest.approx(0.0856, abs=5e-5)
    assert expected_best(1, 40, accuracy=0.8) == pytest.approx(32)


@pytest.mark.parametrize(("guessers", "chance"), [(1, 0.0625), (10, 0.475540), (100, 0.998426)])
def test_someone_calls_four_tosses_and_has_no_skill(guessers, chance):
    assert chance_best_reaches(4, guessers, 4) == pytest.approx(chance, abs=5e-7)
    first, second = guesser_scores(20_000, 0, guessers, tosses=4)
    assert agrees(first.max(axis=1) == 4, chance)
    assert agrees(winner(first, second) / 4, 0.5)


def test_47_guessers_are_the_fewest_that_reach_95_percent():
    assert chance_best_reaches(4, 46, 4) < 0.95 <= chance_best_reaches(4, 47, 4)


def test_a_test_score_on_100_rows_has_a_standard_error_of_5_points(noise):
    assert accuracy_error(0.5, 100) == pytest.approx(0.05)
    assert winner(*noise).std() == pytest.approx(5, abs=0.2)


def test_the_winner_keeps_its_place_in_the_other_scores():
    scores = np.array([[3, 3, 1], [1, 2, 2]])
    assert winner(scores, np.array([[10, 20, 30], [40, 50, 60]])).tolist() == [10, 50]


def test_tied_models_share_a_win():
    assert pick_shares(np.array([[3, 3, 1], [1, 2, 2]])).tolist() == [0.25, 0.5, 0.25]


def test_good_luck_on_one_set_says_nothing_about_the_next():
    validation, large = noise_run([100, 2500], seed=0, models=400)
    assert validation.std() == pytest.approx(0.05, rel=0.15)
    assert agrees(large[validation > 0.55], 0.5)


def test_agrees_rejects_a_mean_that_is_off():
    values = np.tile([-1, 1], 5000)  # the standard error is 0.01
    assert agrees(values, 0.039)
    assert not agrees(values, 0.041)
