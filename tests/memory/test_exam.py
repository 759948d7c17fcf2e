from datetime import UTC, datetime, timedelta

import fsrs as oracle
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.exam import plan, trial, usual, weakest_first
from flashnn.memory.exam.forecast import Forecaster
from flashnn.memory.exam.priorities import Cards, priorities
from flashnn.memory.exam.steps import with_one_step
from flashnn.memory.parameters import DEFAULT_PARAMETERS as W
from flashnn.system.settings import Settings

TODAY = 740_000
NEW = (0, 0, 0, 0)


def cards_of(*rows):
    return Cards(*np.array(rows, float).reshape(-1, 4).T)


def seen(stability, days_ago):
    return stability, 5, TODAY - days_ago, TODAY - days_ago + round(stability)


def order(rows, days_left, answers=100, **more):
    return priorities(W, cards_of(*rows), TODAY, TODAY + days_left, answers, **more).tolist()


def forecaster(rows, days, topics=None, **more):
    topics = np.zeros(len(rows), int) if topics is None else np.array(topics)
    return Forecaster(W, Settings(), cards_of(*rows), topics, TODAY, TODAY + days, 12, **more)


@given(
    st.lists(st.just(NEW) | st.builds(seen, st.floats(0.001, 36500), st.integers(-3, 5000))),
    st.integers(0, 731),
    st.floats(0.5, 5000),
)
def test_every_new_and_due_card_comes_once_and_new_ones_in_order(rows, days_left, answers):
    places = order(rows, days_left, answers)
    assert len(places) == len(set(places))
    assert [n for n in places if rows[n] == NEW] == [n for n, row in enumerate(rows) if row == NEW]
    assert {n for n, row in enumerate(rows) if row[2] < TODAY and row[3] <= TODAY} <= set(places)
    assert all(rows[n][2] < TODAY for n in places)


def test_on_the_eve_the_shakiest_come_first_and_the_safe_not_at_all():
    assert order([seen(20, 3), seen(3000, 2), seen(6, 4), seen(60, 3)], 1) == [2, 0, 3]


def test_no_review_is_early_while_the_exam_is_far_off():
    rows = [seen(10, 6), seen(10, 12)]
    assert order(rows, 90) == [1]
    assert order(rows, 2) == [1, 0]


def test_the_share_of_new_cards_comes_before_due_ones_once_a_day():
    rows = [NEW] * 40 + [seen(2, 3)]
    assert order(rows, 20).index(40) == 4
    assert order(rows[4:], 20, new_today=4).index(36) == 0


def test_a_mountain_of_new_cards_leaves_room_for_reviews_until_the_run_up():
    rows = [NEW] * 10_000 + [seen(2, 3)]
    assert order(rows, 60).index(10_000) < 50
    assert order(rows, 5).index(10_000) > 100


@pytest.mark.parametrize(
    ("steps", "kept"), [(("1m", "10m"), ("10m",)), (("5m", "1d"), ("5m",)), ((), ())]
)
def test_one_learning_step_is_kept(steps, kept):
    assert with_one_step(Settings(learning_steps=steps)).learning_steps == kept


def test_the_plan_beats_the_baselines_on_learners_unlike_the_model():
    seeds = range(2000, 2008)
    ours, ordinary, weakest = (trial(p, 100, seeds) for p in (plan, usual, weakest_first))
    assert ours[0] < 0.5 * ordinary[0]
    assert ours[0] < weakest[0]
    assert ours[1] <= 2100


def test_a_card_left_alone_is_forecast_on_its_forgetting_curve():
    then = datetime(2027, 1, 1, tzinfo=UTC)
    card = oracle.Card(1, oracle.State.Review, None, 200, 5, then, then)
    expected = oracle.Scheduler().get_card_retrievability(card, then + timedelta(40))
    assert forecaster([seen(200, 30)], 10).without_plan.recall == pytest.approx(expected)


def test_without_a_plan_the_daily_limit_leaves_the_later_topic_unseen():
    forecast = forecaster([NEW] * 300, 5, [0] * 100 + [1] * 200).without_plan
    assert forecast.unseen == 200
    assert forecast.by_topic[1] == 0
    assert forecast.recall == pytest.approx(forecast.by_topic[0] / 3)


def test_the_minutes_needed_fit_and_five_fewer_do_not():
    plan = forecaster([NEW] * 400, 6)
    needed = plan.minutes_needed(5)
    assert needed * 60 * 6 >= 400 * 12
    assert plan.fits(plan.with_plan(needed), needed)
    assert not plan.fits(plan.with_plan(needed - 5), needed - 5)
    assert forecaster([NEW] * 9000, 1).minutes_needed(5) is None


def test_time_already_spent_today_is_not_forecast_again():
    assert forecaster([NEW] * 20, 1).with_plan(20).unseen == 0
    assert forecaster([NEW] * 20, 1, seconds_today=1200).with_plan(20).unseen == 20


def test_a_large_plan_is_forecast_like_a_small_one_of_the_same_shape():
    small = forecaster([NEW, seen(30, 20)] * 100, 10).with_plan(5)
    large = forecaster([NEW, seen(30, 20)] * 10_000, 10).with_plan(500)
    assert large.recall == pytest.approx(small.recall, abs=0.015)
