"""The choices for mending which history a card has."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rapidfuzz import fuzz

from flashnn.cards.siblings import summary_of
from flashnn.practice.wording import day_text
from flashnn.store import joining
from flashnn.store.cards import StoredCard
from flashnn.store.collection import Collection
from flashnn.system.text import plural


class Mending(NamedTuple):
    verb: str
    summary: str  # of the other card
    detail: str
    carry_out: Callable[[int, int], None]  # given an entry's `at` and `day`


def mendings_for(collection: Collection, stored: StoredCard) -> list[Mending]:
    """The edits that it can be parted from, then the histories that it can join, likest first."""
    db, own = collection.db, summary_of(stored.card)
    parts = [
        Mending(
            "Part from",
            row.was,
            f"joined {day_text(row.day, year=True)}",
            partial(joining.part, db, stored.id, row),
        )
        for row in joining.joins_of(db, stored.id)
    ]
    joins = [
        Mending(
            "Join to",
            one.summary,
            f"{one.topic}, {plural(one.reviews, 'answer')}",
            partial(joining.join, db, stored.id, one),
        )
        for one in joining.orphans(db)
    ]
    return parts + sorted(joins, key=lambda join: -fuzz.ratio(own, join.summary))
