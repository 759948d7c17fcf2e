import numpy as np
import pytest

from benchmarks.learners import Log, simulate, true_parameters
from benchmarks.optimizer_quality import held_out_losses
from benchmarks.review_logs import sample_logs
from flashnn.memory import optimizer
from flashnn.memory.optimizer import optimize
from flashnn.memory.parameters import DEFAULT_PARAMETERS

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

TRUTH = true_parameters(5, spread=0.6)


@pytest.fixture(scope="module")
def log():
    return simulate(TRUTH, 5000, seed=5, days=150)


@pytest.fixture(scope="module")
def first_fit(log):
    return optimize(*log, DEFAULT_PARAMETERS)


def test_a_learner_unlike_the_defaults_gets_parameters_that_predict_better(first_fit):
    assert first_fit.adopted
    assert first_fit.log_loss_after < first_fit.log_loss_before
    unseen = simulate(TRUTH, 5000, seed=6, days=150)
    assert unseen.log_loss(first_fit.parameters) < unseen.log_loss(DEFAULT_PARAMETERS)


def test_the_loss_before_is_that_of_the_latest_reviews(log, first_fit):
    reviews = np.flatnonzero(log.walk(TRUTH)[0])
    start = reviews[int(0.6 * len(reviews))]
    assert first_fit.log_loss_before == pytest.approx(log.log_loss(DEFAULT_PARAMETERS, start))


def test_a_second_run_changes_nothing(log, first_fit):
    second = optimize(*log, first_fit.parameters)
    assert (second.adopted, second.parameters) == (False, first_fit.parameters)
    assert second.log_loss_after == second.log_loss_before


def test_a_fit_that_later_reviews_contradict_is_not_adopted():
    forgetful, ordinary = np.full(600, 1), np.where(np.arange(400) % 10, 3, 1)
    ratings = np.column_stack([np.full(1000, 3), np.r_[forgetful, ordinary]]).ravel()
    card = np.arange(2000) // 2
    result = optimize(card, card + 2 * (np.arange(2000) % 2), ratings, DEFAULT_PARAMETERS)
    assert (result.adopted, result.parameters) == (False, DEFAULT_PARAMETERS)
    assert "no better" in result.reason


def test_short_logs_do_next_to_no_harm_to_learners_whom_the_defaults_suit():
    unseen = simulate(DEFAULT_PARAMETERS, 5000, seed=99, days=100)
    fits = [
        optimize(*simulate(DEFAULT_PARAMETERS, 600, seed, days=40), DEFAULT_PARAMETERS)
        for seed in range(10)
    ]
    assert all(each.log_loss_before is not None for each in fits)
    assert sum(each.adopted for each in fits) <= 1
    assert any("luck" in each.reason for each in fits)
    mean = np.mean([unseen.log_loss(each.parameters) for each in fits])
    assert mean < unseen.log_loss(DEFAULT_PARAMETERS) + 0.002


@pytest.mark.parametrize(
    ("card", "day", "reviews"),
    [
        (np.arange(0), np.arange(0), 0),
        (np.arange(1), np.arange(1), 0),
        (np.arange(500), np.arange(500), 0),  # each card seen once
        (np.arange(500) % 9, np.zeros(500, int), 0),  # one long day
        (np.arange(60) % 20, np.arange(60) // 20, 40),
    ],
)
def test_too_few_reviews_keep_the_current_parameters(card, day, reviews):
    result = optimize(card, day, np.full(len(card), 3), TRUTH.tolist())
    assert result[:4] == (tuple(TRUTH), False, None, None)
    assert f"there are {reviews} so far" in result.reason


def test_card_numbers_and_integer_types_do_not_matter(log, first_fit):
    renamed = Log(
        -(2**62) + log.card * 2**40, log.day.astype(np.uint32), log.rating.astype(np.uint8)
    )
    assert optimize(*renamed, DEFAULT_PARAMETERS) == first_fit


def test_a_clock_that_jumped_and_came_back_does_not_spoil_the_fit(log, first_fit):
    day = log.day.copy()
    day[1000:1010] += 3650
    result = optimize(log.card, day, log.rating, DEFAULT_PARAMETERS)
    assert log.log_loss(result.parameters) < log.log_loss(first_fit.parameters) + 0.005


def test_a_long_log_is_fitted_on_a_sample_of_its_cards(monkeypatch, log, first_fit):
    monkeypatch.setattr(optimizer, "MOST_ANSWERS", 2500)
    sampled = optimize(*log, DEFAULT_PARAMETERS).parameters
    assert sampled != first_fit.parameters
    assert log.log_loss(sampled) < log.log_loss(first_fit.parameters) + 0.005


def test_no_worse_than_anki_on_real_logs(shared):
    for log in sample_logs(shared / "samples").values():
        _, anki, ours = held_out_losses(log)
        assert ours <= anki


def test_no_worse_than_anki_on_simulated_learners():
    logs = [simulate(true_parameters(seed), 3000, seed, days=120) for seed in range(6)]
    defaults, anki, ours = np.mean([held_out_losses(log) for log in logs], axis=0)
    assert ours <= anki < defaults
