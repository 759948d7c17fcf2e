"""The queries that a day's study queue is built from. Each is served by an index."""

import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

lazy from sqlalchemy import ColumnElement, func, select

from flashnn.memory.progress import Phase
from flashnn.store.cards import Scope, decks_in
from flashnn.store.query import Query, Statement
lazy from flashnn.store.schema import (
    card_keys,
    cards,
    given,
    in_scope,
    is_active,
    is_answer,
    is_held,
    is_present,
    log,
    unindexed,
)

DIFFICULT = 6  # of 10; with the default parameters, a first Again leaves a card above it


class Waiting(NamedTuple):
    id: int
    family: int
    phase: int
    due_at: int


def is_due() -> ColumnElement[bool]:
    """Before daily limits and the burying of siblings."""
    has_come = (cards.c.phase > 0) & (cards.c.due_day <= given("today"))
    return is_available() & ((cards.c.missed == 1) | has_come)


def is_available() -> ColumnElement[bool]:
    return is_active & (cards.c.buried_on != given("today"))


def is_todays_answer() -> ColumnElement[bool]:
    """Joins the cards to the answers that they were given today."""
    today = given("today")
    is_its_entry = (card_keys.c.card_id == cards.c.id) & is_held
    return (cards.c.last_day == today) & is_its_entry & (log.c.day == today) & is_answer


def _in_phase(*phases: Phase) -> ColumnElement[bool]:
    # The first condition is part of the index cards_by_due_day, which needs it spelt out.
    return (cards.c.phase > 0) & is_active & cards.c.phase.in_(phases)


def _waiting(*conditions: ColumnElement[bool]) -> Statement:
    sibling, today = cards.alias(), given("today")
    seen = select(sibling.c.family).where(sibling.c.last_day == today)
    apart = (given("apart") == 0) | (cards.c.last_day == today) | cards.c.family.not_in(seen)
    return select(*cards.c[Waiting._fields]).where(*conditions, is_available(), in_scope(), apart)


def _come_due(*phases: Phase) -> Statement:
    return _waiting(_in_phase(*phases), cards.c.due_day <= given("today"))


_STEPS = (Phase.LEARNING, Phase.RELEARNING)
_LEARNING = Query(lambda: _come_due(*_STEPS))
_UNDER_WAY = Query(lambda: _come_due(*_STEPS).where(unindexed(cards.c.last_day) == given("today")))
_REVIEWS = Query(lambda: _come_due(Phase.REVIEW).order_by(cards.c.due_day))
_MISSED = Query(lambda: _waiting(cards.c.missed == 1))
_NEW = Query(
    lambda: _waiting(cards.c.deck_id == given("deck"), cards.c.phase == 0).order_by(cards.c.line)
)
_ANSWERS_TODAY = Query(
    lambda: (
        select(log.c.phase_before, func.count())
        .where(is_todays_answer())
        .group_by(log.c.phase_before)
    )
)
_LOAD = Query(
    lambda: (
        select(cards.c.due_day, func.count())
        .where(_in_phase(Phase.REVIEW), cards.c.due_day.between(given("first"), given("last")))
        .group_by(cards.c.due_day)
    )
)
_FIRST_DUE = [
    Query(
        lambda phase: select(func.min(cards.c.due_day)).where(_in_phase(phase), in_scope()), phase
    )
    for phase in (*_STEPS, Phase.REVIEW)
]
_DUE_BY = Query(
    lambda: select(func.count()).where(
        _in_phase(*_STEPS, Phase.REVIEW), cards.c.due_day <= given("day"), in_scope()
    )
)
# Recall falls as the time since the last review grows against the stability.
_WEAKEST = Query(
    lambda: (
        select(cards.c.id)
        .where(is_active, cards.c.stability > 0, in_scope())
        .order_by(
            ((func.max(given("today") - cards.c.last_day, 0) + 1) / cards.c.stability).desc(),
            cards.c.difficulty.desc(),
        )
        .limit(given("limit"))
    )
)
_HARDEST = Query(
    lambda: (
        select(cards.c.id)
        .where(is_present, cards.c.reviews > 0, in_scope())
        .where((cards.c.lapses > 0) | (cards.c.difficulty > DIFFICULT))
        .order_by(cards.c.lapses.desc(), cards.c.difficulty.desc(), cards.c.id)
        .limit(given("limit"))
    )
)
# A card that was missed in a quiz keeps its place in the next session.
_MOVABLE = Query(
    lambda: select(*cards.c["id", "stability", "last_day", "due_day"]).where(
        is_present, cards.c.phase == Phase.REVIEW, cards.c.stability > 0, cards.c.missed == 0
    )
)


class DueCards:
    """The cards in a scope that can be studied on one day."""

    def __init__(self, db: sqlite3.Connection, scope: Scope, today: int, bury_siblings: bool):
        self.db, self.scope, self.today, self._apart = db, scope, today, bury_siblings

    def learning(self) -> Iterator[Waiting]:
        return self._select(_LEARNING)

    def under_way(self) -> Iterator[Waiting]:
        """The learning cards that were answered today."""
        return self._select(_UNDER_WAY)

    def reviews(self) -> Iterator[Waiting]:
        """The longest overdue first."""
        return self._select(_REVIEWS)

    def missed(self) -> Iterator[Waiting]:
        return self._select(_MISSED, apart=False)

    def new(self) -> Iterator[Waiting]:
        """In the order in which the decks teach them."""
        for deck_id in decks_in(self.db, self.scope):
            yield from self._select(_NEW, deck=deck_id, deck_ids=None)

    def _select(self, query: Query, **values: object) -> Iterator[Waiting]:
        # A search's ids are looked up here, since SQLite would parse them again for each deck.
        usual = {"today": self.today, "apart": self._apart, "deck_ids": self.scope.deck_ids}
        rows, chosen = query(self.db, **usual | values, card_ids=None), self.scope.card_ids
        return (Waiting._make(row) for row in rows if chosen is None or row[0] in chosen)


def answers_today(db: sqlite3.Connection, today: int) -> dict[int, int]:
    """How many answers were given today, by the phase that the card was in."""
    return dict(_ANSWERS_TODAY(db, today=today))


def load_by_day(db: sqlite3.Connection, first_day: int, last_day: int) -> dict[int, int]:
    return dict(_LOAD(db, first=first_day, last=last_day))


def first_due_day(db: sqlite3.Connection, scope: Scope, today: int) -> tuple[int, int] | None:
    """The next day after today on which scheduled cards wait, and how many."""
    firsts = [day for query in _FIRST_DUE if (day := query.value(db, **scope._asdict()))]
    if not firsts:
        return None
    day = max(min(firsts), today + 1)
    return day, _DUE_BY.value(db, day=day, **scope._asdict())


def weakest(db: sqlite3.Connection, scope: Scope, today: int, limit: int) -> list[int]:
    """Studied cards, those likeliest to be forgotten by tomorrow first."""
    return _WEAKEST.column(db, today=today, limit=limit, **scope._asdict())


def hardest_cards(db: sqlite3.Connection, scope: Scope, limit: int) -> list[int]:
    """Of the cards that have lapsed or are difficult: most lapses first, then most difficult."""
    return _HARDEST.column(db, limit=limit, **scope._asdict())


def movable_cards(db: sqlite3.Connection) -> list[tuple[int, float, int, int]]:
    """The id, stability, last day and due day of each card whose due date follows its memory."""
    return _MOVABLE(db).fetchall()
