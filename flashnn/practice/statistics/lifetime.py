"""The figures that need the whole log. On a screen they come from a worker."""

from typing import NamedTuple

import numpy as np

from flashnn.memory.answers import predictions
from flashnn.memory.histories import Floats, Integers
from flashnn.memory.progress import Act, Entry, Rating
from flashnn.practice.listing import headline
from flashnn.store.cards import Scope, StoredCard, load_cards
from flashnn.store.collection import Collection
from flashnn.store.due import hardest_cards
from flashnn.store.memories import read_memory_log

HARDEST = 20
# Narrower where most reviews are.
BAND_EDGES = (0, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 1)


class Streak(NamedTuple):
    current: int  # it stands until a whole day has been missed
    longest: int


class Band(NamedTuple):
    """The reviews whose predicted recall lay between two edges."""

    low: float
    high: float
    reviews: int
    predicted: float
    actual: float


class HardCard(NamedTuple):
    id: str
    topic: str
    question: str  # on one line
    lapses: int
    reviews: int
    difficulty: float
    suspended: bool


class Lifetime(NamedTuple):
    answers: int
    days_studied: int
    first_day: int | None
    streak: Streak
    calibration: list[Band]  # of the period's reviews, by today's parameters
    hardest: list[HardCard]


def lifetime_of(collection: Collection, scope: Scope, period: range) -> Lifetime:
    db = collection.db
    log = read_memory_log(db, scope)
    entry = dict(zip(Entry._fields, log.entries, strict=True))
    days, counts = np.unique(entry["day"][entry["act"] == Act.ANSWER], return_counts=True)

    answers = log.answers()
    recall = predictions(log.parameters, answers)
    judged = ~np.isnan(recall) & (answers.day >= period[0]) & (answers.day <= period[-1])
    return Lifetime(
        int(counts.sum()),
        len(days),
        int(days[0]) if len(days) else None,
        _streak(days, period[-1]),
        _bands(recall[judged], answers.rating[judged]),
        list(map(_hard_card, load_cards(db, hardest_cards(db, scope, HARDEST)))),
    )


def _streak(days: Integers, today: int) -> Streak:
    days = days[days <= today]
    if not len(days):
        return Streak(0, 0)
    runs = [len(run) for run in np.split(days, np.flatnonzero(np.diff(days) > 1) + 1)]
    return Streak(runs[-1] if days[-1] >= today - 1 else 0, max(runs))


def _bands(recall: Floats, rating: Integers) -> list[Band]:
    band = np.digitize(recall, BAND_EDGES[1:-1])
    counts, predicted, actual = (
        np.bincount(band, weights).tolist() for weights in (None, recall, rating > Rating.AGAIN)
    )
    return [
        Band(BAND_EDGES[n], BAND_EDGES[n + 1], int(count), predicted[n] / count, actual[n] / count)
        for n, count in enumerate(counts)
        if count
    ]


def _hard_card(stored: StoredCard) -> HardCard:
    progress = stored.progress
    figures = (progress.lapses, progress.reviews, progress.difficulty, bool(progress.suspended))
    return HardCard(stored.public_id, stored.topic, headline(stored.card), *figures)
