import json
from collections import Counter
from datetime import date
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.learners import FIRST_DAY, Log
from benchmarks.review_logs import in_anki
from flashnn.memory import fsrs
from flashnn.memory.days import day_start
from flashnn.memory.parameters import DEFAULT_PARAMETERS as W
from flashnn.memory.progress import Outcome, Phase, Progress
from flashnn.memory.scheduler import outcomes
from flashnn.system.settings import Settings

TODAY = date(2027, 1, 12).toordinal()
NOON = int(day_start(TODAY, 12))


def buttons(card, *, now=NOON, today=TODAY, seed=0, due=None, **settings):
    def load(first, last):
        return {day: count for day, count in (due or {}).items() if first <= day <= last}

    return outcomes(
        card, now=now, today=today, seed=seed, w=W, settings=Settings(**settings), load=load
    )


def days(card, **options):
    return [outcome.due_day - TODAY for outcome in buttons(card, **options)]


def due_card(stability, difficulty=5.0, interval=None):
    last_day = TODAY - (interval or max(round(stability), 1))
    return Progress(Phase.REVIEW, 0, TODAY, 0, stability, difficulty, 5, 0, last_day)


def step_card(phase, step):
    return Progress(phase, step, TODAY, NOON, 2.3, 5.0, 1, 0, TODAY)


@pytest.fixture(scope="module")
def anki():
    with in_anki(Log(*np.array([[0], [FIRST_DAY], [3]]))) as collection:
        collection.db.execute("DELETE FROM revlog")
        yield collection


def anki_buttons(anki, card, minutes=(1, 10)):
    preset = anki.decks.config_dict_for_deck_id(1)
    preset["new"]["delays"] = preset["lapse"]["delays"] = list(minutes)
    anki.decks.update_config(preset)
    last_review = anki.sched.day_cutoff - 86400 * (TODAY - card.last_day) - 43200
    memory = {"s": card.stability, "d": card.difficulty, "lrt": last_review}
    anki.db.execute(
        "UPDATE cards SET type = ?, queue = ?, left = ?, ivl = ?, due = ?, data = ?",
        int(card.phase),
        [0, 3, 2, 3][card.phase],
        len(minutes) - card.step,
        card.due_day - card.last_day,
        anki.sched.today,
        json.dumps(memory) if card.stability else "",
    )
    states = anki._backend.get_scheduling_states(1)
    return [getattr(states, name).normal for name in ("again", "hard", "good", "easy")]


@pytest.mark.parametrize("minutes", [(1, 10), (10,), (1, 10, 100), (5, 5)])
def test_steps_are_those_of_anki(anki, minutes):
    steps = [f"{each}m" for each in minutes]
    cards = [Progress(), due_card(10.0)] + [
        step_card(phase, step)
        for phase in (Phase.LEARNING, Phase.RELEARNING)
        for step in range(len(minutes))
    ]
    for card in cards:
        ours = buttons(card, learning_steps=steps, relearning_steps=steps)
        for outcome, state in zip(ours, anki_buttons(anki, card, minutes), strict=True):
            kind = state.WhichOneof("kind")
            assert outcome.phase == Phase[kind.upper()]
            if kind != "review":
                step = state.learning if kind == "learning" else state.relearning.learning
                assert outcome.step == len(minutes) - step.remaining_steps
                assert outcome[2:] == (TODAY, NOON + step.scheduled_secs)


@pytest.mark.parametrize("stability", [1.0, 3.0, 12.0, 70.0])
def test_ankis_intervals_are_among_those_that_fuzz_can_give(anki, stability):
    card = due_card(stability)
    possible = np.array([days(card, seed=seed) for seed in range(200)]).T
    for state, ours in zip(anki_buttons(anki, card)[1:], possible[1:], strict=True):
        assert state.review.scheduled_days in ours


def test_a_step_past_the_rollover_is_due_from_the_start_of_that_day():
    now = day_start(TODAY + 1, 4) - 120
    again, hard, good, _ = buttons(Progress(), now=now)
    assert again == Outcome(Phase.LEARNING, 0, TODAY, now + 60)
    assert hard == Outcome(Phase.LEARNING, 0, TODAY + 1, 0)
    assert good == Outcome(Phase.LEARNING, 1, TODAY + 1, 0)


def test_graduating_is_no_sooner_than_hard_on_a_long_step():
    again, hard, good, easy = days(Progress(), learning_steps=["3d"])
    assert (again, hard) == (3, 4)
    assert hard <= good < easy


def test_a_step_beyond_shortened_steps_is_the_last_one():
    assert buttons(step_card(Phase.LEARNING, 7)) == buttons(step_card(Phase.LEARNING, 1))


@pytest.mark.parametrize("card", [Progress(), step_card(Phase.RELEARNING, 2), due_card(30.0)])
def test_without_steps_every_answer_waits_at_least_a_day(card):
    for outcome in buttons(card, learning_steps=(), relearning_steps=()):
        assert (outcome.phase, outcome.due_at) == (Phase.REVIEW, 0)
        assert outcome.due_day > TODAY


def test_a_clock_set_back_schedules_from_today_as_a_same_day_answer():
    ahead = due_card(10.0)._replace(last_day=TODAY + 500, due_day=TODAY + 510)
    assert buttons(ahead) == buttons(ahead._replace(last_day=TODAY, due_day=TODAY + 10))


def test_the_maximum_interval_caps_every_button():
    for seed in range(50):
        _, hard, good, easy = days(due_card(900.0), seed=seed, maximum_interval=365)
        assert 340 < hard <= good <= easy <= 365


@pytest.mark.parametrize("seed", range(20))
def test_a_very_hard_card_answered_good_gets_growing_intervals(seed):
    card = step_card(Phase.LEARNING, 0)._replace(stability=0.1, difficulty=9.6)
    intervals = []
    for _ in range(10):
        today = card.due_day
        good = buttons(card, now=card.due_at or day_start(today, 12), today=today, seed=seed)[2]
        memory = fsrs.next_memory(W, card.stability, card.difficulty, today - card.last_day, 3)
        card = Progress(*good, *memory, card.reviews + 1, 0, today)
        if good.phase == Phase.REVIEW:
            intervals.append(good.due_day - today)
    assert len(intervals) == 9
    assert intervals[0] >= 1
    assert all(before <= after for before, after in pairwise(intervals))
    assert intervals[-1] > 3 * intervals[0]


def test_a_higher_retention_shortens_intervals():
    low, middle, high = (days(due_card(20.0), desired_retention=r)[2] for r in (0.8, 0.9, 0.97))
    assert low > middle > high


def test_fuzz_depends_on_the_seed_and_the_review_count_alone():
    card = due_card(40.0)
    assert days(card, seed=5) == days(card, seed=5, now=NOON + 5000)
    assert len({days(card, seed=seed)[2] for seed in range(30)}) > 5
    assert len({days(card._replace(reviews=count))[2] for count in range(30)}) > 5


@pytest.mark.parametrize("stability", [10.0, 200.0])
def test_fuzz_is_small_and_centred_on_the_ideal_interval(stability):
    ideal, _ = fsrs.next_memory(W, stability, 5.0, round(stability), 3)
    intervals = np.array([days(due_card(stability), seed=seed)[2] for seed in range(300)])
    assert intervals.mean() == pytest.approx(ideal, rel=0.02)
    assert intervals == pytest.approx(ideal, rel=0.13)


def test_fuzz_prefers_the_lighter_day():
    card = due_card(10.0)
    light = buttons(card)[2].due_day
    due = dict.fromkeys(range(TODAY, TODAY + 100), 50) | {light: 5}
    chosen = Counter(buttons(card, seed=seed, due=due)[2].due_day for seed in range(100))
    assert chosen[light] > 80


def test_cards_answered_together_spread_evenly():
    due = Counter()
    for seed in range(300):
        due[buttons(due_card(10.0), seed=seed, due=due)[2].due_day] += 1
    assert len(due) >= 7
    assert max(due.values()) < 1.35 * min(due.values())


step_lists = st.lists(st.sampled_from(["30s", "10m", "5h", "30h", "2d", "9d"]), max_size=3)


@given(
    card=st.just(Progress())
    | st.builds(
        Progress,
        phase=st.sampled_from(Phase),
        step=st.integers(0, 4),
        due_day=st.integers(TODAY - 400, TODAY + 400),
        stability=st.floats(0.001, 36500),
        difficulty=st.floats(1, 10),
        last_day=st.integers(TODAY - 2000, TODAY + 10),
    ),
    steps=step_lists,
    longest=st.sampled_from([1, 2, 3, 10, 365, 36500]),
    retention=st.floats(0.7, 0.99),
    seed=st.integers(),
)
def test_buttons_are_in_order_and_within_the_maximum(card, steps, longest, retention, seed):
    results = buttons(
        card,
        seed=seed,
        learning_steps=steps,
        relearning_steps=steps,
        maximum_interval=longest,
        desired_retention=retention,
    )
    moments = [outcome.due_at or day_start(outcome.due_day, 4) for outcome in results]
    assert NOON < moments[1] <= moments[2] <= moments[3]
    assert all(TODAY <= outcome.due_day <= TODAY + longest for outcome in results)
    assert all((outcome.due_day == TODAY) == (outcome.due_at > 0) for outcome in results)
