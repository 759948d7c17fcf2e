import subprocess
import sys
import time
from collections import Counter
from datetime import date, datetime
from random import Random

import numpy as np
import pytest

from benchmarks.learners import true_parameters
from flashnn.memory import fsrs
from flashnn.memory.parameters import DEFAULT_PARAMETERS
from flashnn.memory.progress import Act, Entry, Rating
from flashnn.practice.exam.plans import cancel_plans, set_plan
from flashnn.practice.exam.report import report_on, warnings_of
from flashnn.practice.study import Study
from flashnn.practice.summary import outlook
from flashnn.store import log
from flashnn.store.cards import EVERYTHING, list_cards
from flashnn.store.replaying import rebuild
from flashnn.store.topics import scope_of

NOON = datetime(2027, 1, 4, 12).timestamp()
TODAY = date(2027, 1, 4).toordinal()
DAY = 86400


@pytest.fixture
def home(open_home, write_deck):
    """Makes a collection with so many cards in each topic, named like `a7`."""

    def make(*settings, **counts):
        for name, count in counts.items():
            write_deck("".join(f"## {name}{n}\nA{n}\n\n" for n in range(count)), f"{name}.md")
        collection = open_home(*settings)
        collection.db.execute("PRAGMA synchronous = OFF")
        return collection

    return make


def plan(collection, days, minutes, *topics):
    return set_plan(collection, str(date.fromordinal(TODAY + days)), topics, minutes, NOON)


def sit(collection, day=0, *, topics=(), most=10**6, seconds=12, rate=lambda _: Rating.GOOD):
    """One session; returns the questions asked."""
    study, now = Study(collection, scope_of(collection.db, topics)), NOON + day * DAY
    asked = []
    while len(asked) < most and (shown := study.advance(now)):
        asked.append(shown.stored.card.front)
        now += seconds
        study.answer(rate(asked[-1]), now)
    return asked


def names(topic, *span):
    return [f"{topic}{n}" for n in range(*span)]


def act_on(collection, front, act, day=0):
    card = next(card for card in list_cards(collection.db) if card.card.front == front)
    log.record(collection.db, [Entry(card.id, int(NOON + day * DAY) * 1000, TODAY + day, act)])


def test_new_cards_pass_the_daily_limit_in_deck_order_and_the_minutes_do_not_restart(home):
    collection = home("new_per_day = 2", a=15, b=40)
    plan(collection, 10, 5)
    assert sit(collection, most=10) + sit(collection) == names("a", 15) + names("b", 10)
    assert sit(collection) == []
    assert sit(collection, 1)[0] == "b10"


@pytest.mark.parametrize(("seconds", "answers"), [(4, 75), (30, 10), (0, 25)])
def test_the_minutes_follow_the_learners_own_pace(home, seconds, answers):
    collection = home(a=100)
    plan(collection, 10, 5)
    assert len(sit(collection, seconds=seconds)) == pytest.approx(answers, abs=1)


def test_more_time_can_be_asked_for_and_undo_gives_time_back(home):
    collection = home(a=100)
    plan(collection, 30, 2)
    sit(collection)
    ahead = outlook(collection, EVERYTHING, NOON)
    assert ahead.next_up == "Today's exam minutes are spent. The plan goes on tomorrow."
    assert ahead.more == "Study 5 more minutes for the exam"
    Study(collection, EVERYTHING).learn_more(NOON)
    assert sit(collection) == names("a", 10, 35)
    Study(collection, EVERYTHING).undo(NOON)
    assert sit(collection) == ["a34"]


def test_cards_outside_the_plan_keep_their_limit_their_steps_and_their_buttons(home):
    collection = home("new_per_day = 3", a=30, b=30)
    plan(collection, 10, 2, "b")
    for topic, good in (("a", "10m"), ("b", "2d or sooner")):
        study = Study(collection, scope_of(collection.db, [topic]))
        study.advance(NOON)
        assert study.waits(NOON)[2] == good
    assert sit(collection, most=10) == names("b", 10)
    assert sit(collection) == names("a", 3) * 2
    assert "Outside the plan" in outlook(collection, EVERYTHING, NOON).next_up


def test_more_reaches_other_topics_once_the_plan_has_nothing_left(home):
    collection = home("new_per_day = 0", a=30, b=5)
    plan(collection, 10, 20, "b")
    sit(collection)
    study = Study(collection, EVERYTHING)
    study.learn_more(NOON)
    assert study.queue(NOON).left().new == 10


def test_a_topic_spends_the_plans_minutes(home):
    collection = home(a=30, b=30)
    plan(collection, 10, 2)
    assert sit(collection, topics=["b"], most=6) == names("b", 6)
    assert sit(collection) == names("a", 4)


def test_overlapping_plans_add_their_minutes_and_the_nearest_comes_first(home):
    collection = home(a=30, b=30)
    plan(collection, 20, 2)
    plan(collection, 5, 1, "b")
    assert sit(collection) == names("b", 5) + names("a", 10)


def test_siblings_come_on_one_day_but_apart_and_their_steps_survive_quitting(home, write_deck):
    write_deck("## One\n{{w}} {{x}}\n\n## Two\n{{y}} {{z}}\n")
    collection = home()
    plan(collection, 1, 20)
    asked = sit(collection, most=4, rate=lambda _: Rating.AGAIN)
    assert ["One" in front for front in asked] == [True, False, True, False]
    assert sorted(sit(collection)) == sorted(asked)


def test_suspended_and_buried_cards_stay_out_and_a_quiz_miss_comes_first(home):
    collection = home(a=8)
    plan(collection, 10, 20)
    act_on(collection, "a0", Act.SUSPEND)
    assert sit(collection, most=2) == ["a1", "a2"]
    for front, act in (("a3", Act.BURY), ("a4", Act.SUSPEND), ("a1", Act.MISS)):
        act_on(collection, front, act)
    assert sit(collection) == ["a1", "a5", "a6", "a7"]
    act_on(collection, "a0", Act.UNSUSPEND)
    assert sit(collection) == ["a0"]
    assert sit(collection, 1)[0] == "a3"


def test_a_card_written_today_joins_today(home, write_deck):
    collection = home(a=2)
    plan(collection, 10, 20)
    sit(collection)
    write_deck("## Late\nx\n")
    collection.refresh()
    assert sit(collection) == ["Late"]


def test_a_vanished_topic_is_named_and_covers_nothing(home, home_folder):
    collection = home("new_per_day = 1", a=5, b=5)
    gone = plan(collection, 10, 20, "b")
    (home_folder / "decks" / "b.md").unlink()
    collection.refresh()
    assert set(sit(collection)) == {"a0"}
    assert "No deck has the topic 'b' any more." in warnings_of(report_on(collection, gone, NOON))


def test_time_is_not_spent_on_cards_that_are_safe(home):
    collection = home(a=10)
    plan(collection, 100, 20)
    sit(collection, rate=lambda _: Rating.EASY)
    assert sit(collection, 2) == []
    assert "would not help" in outlook(collection, EVERYTHING, NOON + 2 * DAY).next_up


def test_the_exam_day_gives_a_last_look_and_the_next_day_is_ordinary(home):
    collection = home("new_per_day = 0", a=3)
    plan(collection, 1, 20)
    ratings = {"a0": Rating.EASY, "a1": Rating.GOOD, "a2": Rating.GOOD}
    sit(collection, rate=ratings.get)
    assert sit(collection, 1)[-1] == "a0"
    assert outlook(collection, EVERYTHING, NOON + DAY).next_up.endswith("Good luck!")
    assert sit(collection, 2) == []
    assert outlook(collection, EVERYTHING, NOON + 2 * DAY).next_up.startswith("Next: ")


def test_cancelling_brings_back_the_daily_limit(home):
    collection = home("new_per_day = 2", a=9)
    cancel_plans(collection, [plan(collection, 5, 20)], NOON)
    assert set(sit(collection)) == {"a0", "a1"}


def test_missed_days_raise_the_minutes_needed_and_study_says_so(home):
    collection = home(a=100)
    made = plan(collection, 14, 10)
    assert report_on(collection, made, NOON).fits
    late = report_on(collection, made, NOON + 12 * DAY)
    assert not late.fits
    assert late.minutes_needed > 10
    sit(collection, 12, seconds=24)
    assert "will not be reached" in outlook(collection, EVERYTHING, NOON + 12 * DAY).next_up


class Student:
    """Keeps a true memory of each card, apart from the app's."""

    def __init__(self, w):
        self.w, self.random, self.day, self.memory = w, Random(1), 0, {}

    def chance(self, front, day):
        stability, _, last = self.memory[front]
        return fsrs.retrievability(self.w, day - last, stability) if day > last else 0.85

    def rate(self, front):
        chance = self.chance(front, self.day) if front in self.memory else 0.7
        rating = Rating.GOOD if self.random.random() < chance else Rating.AGAIN
        *memory, last = self.memory.get(front, (0, 0, 0))
        self.memory[front] = *fsrs.next_memory(self.w, *memory, self.day - last, rating), self.day
        return rating

    def study(self, collection, days):
        answers = []
        for self.day in days:
            answers.append(len(sit(collection, self.day, rate=self.rate)))
        return answers

    def forgotten(self, day):
        return np.mean([1 - self.chance(front, day) for front in self.memory])


def test_three_weeks_with_missed_days_beat_ordinary_study_and_leave_no_pile_up(home):
    collection = home("new_per_day = 8", a=90)
    days = [day for day in range(21) if day not in (3, 4, 12)]
    unplanned, planned = Student(true_parameters(3000)), Student(true_parameters(3000))
    unplanned.study(collection, days)
    collection.db.execute("DELETE FROM log")
    rebuild(collection.db)

    plan(collection, 21, 8)
    assert max(planned.study(collection, days)) <= 43  # 40, and the steps under way by then
    assert len(planned.memory) == len(unplanned.memory) == 90
    assert planned.forgotten(21) < 0.5 * unplanned.forgotten(21)

    due = Counter(max(card.progress.due_day - TODAY, 22) for card in list_cards(collection.db))
    assert max(due.values()) <= 10
    assert max(planned.study(collection, range(22, 36))) <= 15


def test_the_forecast_is_what_real_sessions_bring(home):
    collection = home(a=120)
    forecast = report_on(collection, plan(collection, 10, 8), NOON).with_plan
    student = Student(DEFAULT_PARAMETERS)
    answers = student.study(collection, range(10))
    assert len(student.memory) == 120
    assert 1 - student.forgotten(10) == pytest.approx(forecast.recall, abs=0.02)
    assert np.mean(answers) / 5 == pytest.approx(forecast.minutes, rel=0.05)


def test_only_the_days_first_launch_with_a_plan_loads_numpy(home):
    script = """
import sys, time
from flashnn.practice.study import Study
from flashnn.store.cards import EVERYTHING
from flashnn.store.collection import open_collection
assert Study(open_collection(), EVERYTHING).advance(time.time())
print("flashnn.practice.exam.day" in sys.modules, "numpy" in sys.modules)"""

    def launch():
        return subprocess.check_output([sys.executable, "-c", script], text=True).strip()

    collection = home(a=3)
    assert launch() == "False False"
    set_plan(collection, "tomorrow", [], 20, time.time())
    assert [launch(), launch()] == ["True True", "True False"]
