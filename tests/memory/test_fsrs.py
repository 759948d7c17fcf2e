from datetime import datetime

import numpy as np
import pytest
from fsrs import Scheduler
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.learners import FIRST_DAY, Log, true_parameters
from benchmarks.review_logs import in_anki, sample_logs
from flashnn.memory import fsrs
from flashnn.memory.days import study_day
from flashnn.memory.parameters import DEFAULT_PARAMETERS as W
from flashnn.memory.parameters import LOWER_BOUNDS, UPPER_BOUNDS

parameter_sets = st.tuples(*map(st.floats, LOWER_BOUNDS, UPPER_BOUNDS, strict=False))
stabilities = st.floats(0.001, 36500)


def random_histories(seed, cards=150):
    """Any ratings at any gaps: far wilder than a scheduler would give."""
    random = np.random.default_rng(seed)
    rows = []
    for card in range(cards):
        count = random.integers(1, 30)
        days = FIRST_DAY - 9000 + random.choice([0, 0, 0, 1, 2, 7, 40, 300], count).cumsum()
        ratings = random.choice([1, 2, 3, 4], count, p=random.dirichlet([1] * 4))
        rows += zip([card] * count, days, ratings, strict=True)
    return Log(*np.array(sorted(rows, key=lambda row: row[1])).T)


def assert_agrees_with_anki(log, w):
    with in_anki(log, w) as anki:
        states = [anki.compute_memory_state(card + 1) for card in np.unique(log.card).tolist()]
    stability, difficulty = log.walk(w)[2]
    assert stability == pytest.approx([state.stability for state in states], rel=1e-3)
    assert difficulty == pytest.approx([state.difficulty for state in states], abs=1e-3)


def test_the_defaults_are_those_of_py_fsrs():
    assert tuple(Scheduler().parameters) == W


@pytest.mark.parametrize("seed", range(4))
def test_memory_agrees_with_anki_on_generated_histories(seed):
    assert_agrees_with_anki(random_histories(seed), true_parameters(seed) if seed else W)


def test_memory_agrees_with_anki_on_real_logs(shared):
    for log in sample_logs(shared / "samples").values():
        assert_agrees_with_anki(log, W)


def test_a_schedule_without_a_log_gives_the_memory_that_anki_gives():
    intervals, eases = np.array([1, 4, 30, 400, 9000, 15]), np.array([2.5, 1.3, 2.5, 2.1, 3.5, 2.8])
    states = []
    with in_anki(Log(*np.array([[0], [FIRST_DAY], [3]]))) as anki:
        anki.db.execute("DELETE FROM revlog")
        for days, ease in zip(intervals.tolist(), eases.tolist(), strict=True):
            anki.db.execute("UPDATE cards SET ivl = ?, factor = ?", days, round(ease * 1000))
            states.append(anki._backend.get_scheduling_states(1).current.normal.review.memory_state)
    stability, difficulty = fsrs.memory_from_interval(W, intervals, eases)
    assert stability == pytest.approx([state.stability for state in states], rel=1e-3)
    assert difficulty == pytest.approx([state.difficulty for state in states], abs=1e-3)


def test_good_at_night_and_good_next_morning_are_a_day_apart():
    night, morning = datetime(2027, 1, 4, 22), datetime(2027, 1, 5, 8)
    elapsed = study_day(morning.timestamp(), 4) - study_day(night.timestamp(), 4)
    stability, _ = fsrs.next_memory(W, *fsrs.next_memory(W, 0.0, 0.0, 0, 3), elapsed, 3)
    assert stability == pytest.approx(7.3, abs=0.05)


def test_a_clock_set_back_counts_as_the_same_day():
    assert fsrs.next_memory(W, 5.0, 5.0, -400, 3) == fsrs.next_memory(W, 5.0, 5.0, 0, 3)


def test_one_card_gives_plain_floats():
    assert all(isinstance(x, float) for x in fsrs.next_memory(W, 0.0, 0.0, 0, 3))


@pytest.mark.parametrize("dtype", [np.uint8, np.int8, np.int64])
def test_arrays_give_what_single_cards_give(dtype):
    cards = [(s, 6.0, t, r) for s in (0, 0.3, 50) for t in (0, 9) for r in (1, 2, 3, 4)]
    s, d, t, r = np.array(cards).T
    together = np.transpose(fsrs.next_memory(W, s, d, t.astype(dtype), r.astype(dtype)))
    assert together == pytest.approx(np.array([fsrs.next_memory(W, *card) for card in cards]))


@given(parameter_sets, stabilities, st.floats(0.7, 0.99))
def test_the_interval_ends_where_recall_meets_the_retention(w, stability, retention):
    days = fsrs.interval(w, stability, retention)
    assert fsrs.retrievability(w, days, stability) == pytest.approx(retention)
    assert fsrs.retrievability(w, stability, stability) == pytest.approx(0.9)


@pytest.mark.filterwarnings("error")
@given(parameter_sets, st.just(0.0) | stabilities, st.floats(1, 10), st.integers(-9, 800_000))
def test_memory_stays_in_bounds_under_any_parameters(w, stability, difficulty, elapsed):
    s, d = fsrs.next_memory(w, stability, difficulty, elapsed, np.arange(1, 5))
    assert np.all((s >= 0.001) & (s <= 36500) & (d >= 1) & (d <= 10))
