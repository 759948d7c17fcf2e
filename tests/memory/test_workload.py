import numpy as np
from pytest import approx

from flashnn.memory import fsrs
from flashnn.memory.exam.priorities import Cards
from flashnn.memory.exam.simulation import Habits, simulate
from flashnn.memory.parameters import DEFAULT_PARAMETERS as W
from flashnn.memory.workload import Memories, workload_at
from flashnn.system.settings import Settings

STEADY = Habits(passing_ratings=(0, 1, 0), step_recall=1)  # every learning step is passed with Good
NEW, KNOWN = (0.0, 0.0, 0, -1), (6.0, 5.0, 4, 2)


def memories(cards):
    return Memories(*map(np.array, zip(*cards, strict=True)))


def expected_minutes(stability, difficulty, waited, days, chance=1.0):
    """On each day, for a card that is due on the first: every run of answers, by its chance."""
    habits, minutes = STEADY, np.zeros(days)
    if stability:
        recall = fsrs.retrievability(W, waited, stability)
        ways = [(1 - recall, [1, 3], habits.lapse_seconds)]
        for rating, share in enumerate(habits.passing_ratings, 2):
            ways.append((recall * share, [rating], habits.recall_seconds))
    else:
        steps = ([1, 3, 3], [2, 3, 3], [3, 3], [4])
        ways = zip(habits.first_ratings, steps, [habits.new_seconds] * 4, strict=True)
    for share, ratings, seconds in ways:
        minutes[0] += chance * share * seconds / 60
        memory = fsrs.next_memory(W, stability, difficulty, waited, ratings[0])
        for rating in ratings[1:]:
            memory = fsrs.next_memory(W, *memory, 0, rating)
        wait = max(round(fsrs.interval(W, memory[0], 0.9)), 1)
        if wait < days and chance * share > 1e-7:
            minutes[wait:] += expected_minutes(*memory, wait, days - wait, chance * share)
    return minutes


def test_it_agrees_with_the_exact_expectation():
    days, cards = 11, memories([NEW] * 40 + [KNOWN] * 40)
    new, known = expected_minutes(0, 0, 0, days), expected_minutes(6, 5, 6, days - 2)
    expected = 20 * new + 20 * np.r_[0, new[:-1]] + 40 * np.r_[0, 0, known]
    runs = [
        workload_at(W, cards, STEADY, Settings(), 0.9, days, seed).minutes for seed in range(20)
    ]
    assert np.mean(runs, axis=0).sum() == approx(expected.sum(), rel=0.005)
    assert np.mean(runs, axis=0) == approx(expected, rel=0.05)


def test_learning_steps_go_on_until_they_are_passed():
    cards = Cards(*np.zeros((4, 20_000)))
    habits = Habits(first_ratings=(1, 0, 0, 0), passing_ratings=(0.25, 0.5, 0.25), step_recall=0.8)
    one_step = Settings(learning_steps=("10m",))
    end = simulate(W, one_step, cards, lambda *_: (np.arange(20_000), 0), [np.inf], habits=habits)
    assert end.answers / 20_000 == approx(1 + 1 / (0.8 * 0.75), rel=0.01)


def test_a_higher_retention_costs_more_and_leaves_more():
    cards = memories([NEW] * 30 + [KNOWN] * 30)
    low, high = (workload_at(W, cards, Habits(), Settings(), r, 365) for r in (0.85, 0.95))
    assert high.minutes.sum() > 1.3 * low.minutes.sum()
    assert 0.85 < low.recall < 0.95 < high.recall


def test_new_cards_come_at_the_daily_limit():
    cards = memories([NEW] * 50_000)
    load = workload_at(W, cards, Habits(), Settings(new_per_day=9), 0.9, 30)
    assert (load.cards[0], load.minutes[0]) == approx((9, 6), rel=0.01)
    idle = workload_at(W, cards, Habits(), Settings(new_per_day=0), 0.9, 30)
    assert (idle.minutes.sum(), idle.recall) == (0, None)


def test_the_maximum_interval_holds():
    load = workload_at(W, memories([KNOWN]), Habits(), Settings(maximum_interval=1), 0.8, 6)
    assert load.cards == approx([0, 0, 1, 1, 1, 1])
