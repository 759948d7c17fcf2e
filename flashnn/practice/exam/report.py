"""What a plan is predicted to bring, in figures and in words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from flashnn.memory.exam.forecast import ROUND_MINUTES, Forecast, Forecaster
from flashnn.practice.exam.time import count_done, course_of, seconds_per_answer, seconds_spent
from flashnn.store.cards import Scope, deck_topics
from flashnn.store.collection import Collection
from flashnn.store.exam_cards import answered_today, load_material
from flashnn.store.exams import Plan, standing_plans
from flashnn.store.parameters import parameters
from flashnn.store.topics import grouped
from flashnn.system.text import plural

MOST_TOPICS = 40  # beyond this, sub-topics are counted with their parents


class Recall(NamedTuple):
    name: str
    cards: int
    new: int
    with_plan: float
    without_plan: float


class Report(NamedTuple):
    plan: Plan
    days_left: int
    missing_topics: tuple[str, ...]
    seconds_per_answer: float
    minutes_today: float  # already spent
    topics: Sequence[Recall] = ()  # none if the plan has no cards
    with_plan: Forecast = Forecast(0, [], 0, 0, 0)
    without_plan: Forecast = Forecast(0, [], 0, 0, 0)
    fits: bool = True
    minutes_needed: int | None = None  # if it does not fit and some number would do

    def total(self) -> Recall:
        cards, new = sum(t.cards for t in self.topics), sum(t.new for t in self.topics)
        return Recall("In all", cards, new, self.with_plan.recall, self.without_plan.recall)

    def rows(self) -> list[Recall]:
        return [self.total(), *self.topics] if len(self.topics) > 1 else list(self.topics)


def report_on(collection: Collection, plan: Plan, now: float) -> Report:
    db, today = collection.db, collection.day(now)
    courses = {each: course_of(db, each) for each in (*standing_plans(db, today), plan)}
    answers, pace = answered_today(db, today), seconds_per_answer(db)
    spent = seconds_spent(list(courses.values()), answers, pace)[list(courses).index(plan)]
    course = courses[plan]
    report = Report(plan, plan.day - today, course.missing, pace, spent / 60)
    _, deck_ids, cards = load_material(db, Scope(course.decks))
    if not len(deck_ids):
        return report

    used = set(deck_ids.tolist())
    names, numbers = _groups({d: topic for d, topic in deck_topics(db).items() if d in used})
    topics = np.array([numbers[deck_id] for deck_id in deck_ids.tolist()])
    forecaster = Forecaster(
        *(parameters(db), collection.settings, cards, topics, today, plan.day, pace, spent),
        *count_done(answers, course.decks),
    )
    planned, unplanned = forecaster.with_plan(plan.minutes), forecaster.without_plan
    fits = plan.day == today or forecaster.fits(planned, plan.minutes)
    counts = np.bincount(topics), np.bincount(topics[cards.stability == 0], minlength=len(names))
    columns = names, *(count.tolist() for count in counts), planned.by_topic, unplanned.by_topic
    return report._replace(
        topics=list(map(Recall._make, zip(*columns, strict=True))),
        with_plan=planned,
        without_plan=unplanned,
        fits=fits,
        minutes_needed=None if fits else forecaster.minutes_needed(plan.minutes),
    )


def warnings_of(report: Report) -> list[str]:
    warnings = [f"No deck has the topic {name!r} any more." for name in report.missing_topics]
    if not report.topics:
        warnings.append("This plan has no cards to study.")
    if not report.fits:
        warnings.append(f"{_shortfall(report)} {_way_out(report)}")
    return warnings


def outlook_text(report: Report) -> str:
    if not report.topics:
        return ""
    if not report.days_left:
        return "This is recall as of now. Studying today gives the weakest cards a last look."
    fit = "It fits. " if report.fits else ""
    planned, unplanned = (max(round(f.minutes), 1) for f in (report.with_plan, report.without_plan))
    return (
        f"{fit}At {report.seconds_per_answer:.0f} s an answer, expect {planned} min a day on "
        f"average, against {unplanned} without the plan. Both forecasts assume daily study."
    )


def percent(chance: float) -> str:
    """Never 100%, which no forecast can promise."""
    return f"{min(chance, 0.99):.0%}"


def _shortfall(report: Report) -> str:
    forecast, faults = report.with_plan, []
    if forecast.unseen:
        faults.append(f"about {plural(forecast.unseen, 'card')} would never be seen")
    if forecast.overdue > report.without_plan.overdue:
        faults.append(f"about {plural(forecast.overdue, 'review')} would be overdue")
    result = ", and ".join(faults) or f"recall would reach only {percent(forecast.recall)}"
    return f"This does not fit in {plural(report.plan.minutes, 'minute')} a day: {result}."


def _way_out(report: Report) -> str:
    if report.minutes_needed:
        return f"{report.minutes_needed} minutes would do."
    return f"Even {ROUND_MINUTES[-1] // 60} hours would not do: choose fewer topics."


def _groups(topics: dict[int, str]) -> tuple[list[str], dict[int, int]]:
    """The names to report under, and for each deck the place of its name."""
    decks, groups = list(topics), grouped(list(topics.values()), MOST_TOPICS)
    return list(groups), {decks[at]: n for n, group in enumerate(groups.values()) for at in group}
