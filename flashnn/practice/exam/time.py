"""Which decks a plan covers, and how much of its time is spent."""

import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from flashnn.memory.progress import Phase
from flashnn.practice.queue import Limits
from flashnn.practice.session import LONGEST_ANSWER_SECONDS
from flashnn.store.cards import deck_topics
from flashnn.store.exam_cards import Answered, latest_durations
from flashnn.store.exams import Plan
from flashnn.store.topics import scope_of
from flashnn.system.errors import UsageError

USUAL_SECONDS = 12  # for an answer, until the learner's own are measured
USUAL_WEIGHT = 10  # in answers
PACE_ANSWERS = 300
QUICKEST_SECONDS = 1  # a quicker answer was not timed: it came from an import or a script


class Course(NamedTuple):
    """A plan, with its topics looked up in today's decks."""

    plan: Plan
    decks: frozenset[int]
    missing: tuple[str, ...]  # topics that no deck has any more
    seconds: float  # to spend today


def course_of(db: sqlite3.Connection, plan: Plan) -> Course:
    decks, missing = set(() if plan.topics else deck_topics(db)), []
    for topic in plan.topics:
        try:
            decks.update(scope_of(db, [topic]).deck_ids or ())
        except UsageError:
            missing.append(topic)
    return Course(plan, frozenset(decks), tuple(missing), plan.minutes * 60)


def count_done(answers: Iterable[Answered], decks: frozenset[int]) -> Limits:
    phases = [answer.phase_before for answer in answers if answer.deck_id in decks]
    return Limits(phases.count(Phase.NEW), phases.count(Phase.REVIEW))


def seconds_per_answer(db: sqlite3.Connection) -> float:
    timed = list(filter(None, map(_seconds, latest_durations(db, PACE_ANSWERS))))
    return (sum(timed) + USUAL_SECONDS * USUAL_WEIGHT) / (len(timed) + USUAL_WEIGHT)


def seconds_spent(
    courses: Sequence[Course], answers: Iterable[Answered], pace: float
) -> list[float]:
    """For each plan. An answer counts once: toward the nearest of its plans that has time left."""
    spent = [0.0] * len(courses)
    for answer in answers:
        if own := [n for n, course in enumerate(courses) if answer.deck_id in course.decks]:
            payer = next((n for n in own if spent[n] < courses[n].seconds), own[0])
            spent[payer] += _seconds(answer.duration) or pace
    return spent


def _seconds(duration: int) -> float:
    return min(duration / 1000, LONGEST_ANSWER_SECONDS) * (duration >= QUICKEST_SECONDS * 1000)
