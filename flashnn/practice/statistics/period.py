"""The figures for the last so many days, and for the cards as they stand."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flashnn.memory import fsrs
from flashnn.memory.days import day_start
from flashnn.memory.histories import Floats
from flashnn.memory.progress import Phase, Rating
from flashnn.memory.replay import order_by_card
from flashnn.memory.workload import Memories
from flashnn.store.arrays import Integers
from flashnn.store.cards import Scope, deck_topics
from flashnn.store.collection import Collection
from flashnn.store.database import snapshot
from flashnn.store.parameters import parameters
from flashnn.store.quiz import QuizScore, quiz_scores
from flashnn.store.statistics import (
    CardStates,
    GivenAnswers,
    answers_on,
    card_states,
)
from flashnn.store.topics import fold

YEAR = 365
MATURE_DAYS = 21


class Daily(NamedTuple):
    """A place for each day of the period; the last is today."""

    answers: Integers
    minutes: Floats
    new_cards: Integers
    tested: Integers  # review cards, by their first answer of the day
    recalled: Integers


class TopicRecall(NamedTuple):
    topic: str
    cards: int  # those that have a memory and are not suspended
    recall: float


class Maturity(NamedTuple):
    new: int
    learning: int
    young: int
    mature: int
    suspended: int


class Period(NamedTuple):
    today: int
    daily: Daily
    ratings: list[int]  # how many of Again, Hard, Good and Easy
    forecast: Integers  # cards due on each day of the coming year; today's include the overdue
    topics: list[TopicRecall]  # the weakest first
    maturity: Maturity
    quizzes: list[QuizScore]
    answers: GivenAnswers
    active_cards: Memories

    @property
    def days(self) -> range:
        return range(self.today + 1 - len(self.daily.answers), self.today + 1)

    @property
    def true_retention(self) -> float | None:
        tested = int(self.daily.tested.sum())
        return int(self.daily.recalled.sum()) / tested if tested else None

    @property
    def recall_now(self) -> float | None:
        return merged("", self.topics).recall if self.topics else None


def period_of(collection: Collection, scope: Scope, now: float, days: int = YEAR) -> Period:
    db, today = collection.db, collection.day(now)
    first = today + 1 - days
    start = day_start(today, collection.settings.rollover_hour) - (days - 1) * 86400

    with snapshot(db):
        answers = answers_on(db, scope, range(first, today + 1), start)
        cards, topics, w = card_states(db, scope, today), deck_topics(db), parameters(db)
        quizzes = [quiz for quiz in quiz_scores(db, scope) if first <= quiz.day <= today]
    active = cards.memories.take(cards.suspended == 0)
    return Period(
        today,
        _daily(answers, first, days),
        np.bincount(answers.rating, minlength=5)[1:5].tolist(),
        np.bincount(active.due_in[(active.due_in >= 0) & (active.due_in < YEAR)], minlength=YEAR),
        _recall_by_topic(w, cards, topics),
        _maturity(cards),
        quizzes,
        answers,
        active,
    )


def card_days(answers: GivenAnswers) -> tuple[Integers, Integers]:
    """The places of each card's first answer of each day, and the milliseconds of all of them."""
    order, begins = _by_card_and_day(answers)
    return order[begins], np.bincount(begins.cumsum() - 1, answers.duration[order]).astype(np.int64)


def _by_card_and_day(answers: GivenAnswers) -> tuple[Integers, NDArray[np.bool_]]:
    """The places of the answers, card by card, and which of them begin a card's day."""
    order = order_by_card(answers.card_id)
    return order, np.diff((answers.day << 32 | answers.card_id)[order], prepend=-1) != 0


def merged(name: str, topics: list[TopicRecall]) -> TopicRecall:
    cards = sum(topic.cards for topic in topics)
    return TopicRecall(name, cards, sum(topic.cards * topic.recall for topic in topics) / cards)


def _daily(answers: GivenAnswers, first: int, days: int) -> Daily:
    day, (order, begins) = answers.day - first, _by_card_and_day(answers)
    firsts = order[begins]
    tested = firsts[answers.phase_before[firsts] == Phase.REVIEW]
    return Daily(
        np.bincount(day, minlength=days),
        np.bincount(day, answers.duration, days) / 60_000,
        np.bincount(day[answers.phase_before == Phase.NEW], minlength=days),
        np.bincount(day[tested], minlength=days),
        np.bincount(day[tested[answers.rating[tested] > Rating.AGAIN]], minlength=days),
    )


def _recall_by_topic(
    w: fsrs.Parameters, cards: CardStates, topics: dict[int, str]
) -> list[TopicRecall]:
    known = (cards.memories.stability > 0) & (cards.suspended == 0)
    recall = fsrs.retrievability(w, cards.memories.elapsed[known], cards.memories.stability[known])
    counts, sums = (np.bincount(cards.deck_id[known], each).tolist() for each in (None, recall))
    decks: dict[str, list[TopicRecall]] = {}
    for deck, topic in topics.items():
        if deck < len(counts) and counts[deck]:
            own = TopicRecall(topic, counts[deck], sums[deck] / counts[deck])
            decks.setdefault(fold(topic), []).append(own)
    whole = (merged(own[0].topic, own) for own in decks.values())
    return sorted(whole, key=lambda t: (t.recall, t.topic))


def _maturity(cards: CardStates) -> Maturity:
    kind = np.select(
        [
            cards.suspended == 1,
            cards.phase == Phase.NEW,
            cards.phase != Phase.REVIEW,
            cards.interval < MATURE_DAYS,
        ],
        [Maturity._fields.index(name) for name in ("suspended", "new", "learning", "young")],
        Maturity._fields.index("mature"),
    )
    return Maturity(*np.bincount(kind, minlength=len(Maturity._fields)).tolist())
