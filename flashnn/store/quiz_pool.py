"""The cards that a quiz draws on. No query here reads a large collection's rows one by one."""

import sqlite3
from random import Random
from typing import NamedTuple

lazy from sqlalchemy import ColumnElement, func, select, union

from flashnn.store.cards import Scope, StoredCard, decks_in
from flashnn.store.query import Query, Statement
lazy from flashnn.store.schema import (
    among,
    cards,
    decks,
    given,
    in_scope,
    is_active,
    is_present,
    notes,
    quiz_answers,
    unindexed,
)

NEIGHBOURS = 60  # notes on each side of a card
SAME_QUESTION_REACH = 3000
_PRIME = 1_000_003


class Candidate(NamedTuple):
    id: int
    stability: float
    difficulty: float
    lapses: int
    last_day: int
    missed: int
    asked: int  # in earlier quizzes
    right: int


def _in_decks() -> ColumnElement[bool]:
    """The index of decks alone can tell this, so no card's row is read."""
    return cards.c.deck_id.in_(among("decks")) & in_scope()


def _sample() -> Statement:
    luck = (cards.c.id * given("step") + given("start")) % _PRIME
    drawn = select(cards.c.id).where(_in_decks(), luck < given("share"))
    missed = select(cards.c.id).where(cards.c.missed == 1, in_scope()).order_by(cards.c.id)
    asked = select(func.count()).where(quiz_answers.c.card_id == cards.c.id)
    right = asked.where(quiz_answers.c.correct == 1)
    chosen = union(drawn.correlate(None), select(missed.limit(given("about")).subquery()))
    return (
        select(*cards.c[Candidate._fields[:-2]], asked.scalar_subquery(), right.scalar_subquery())
        .where(is_active, cards.c.id.in_(chosen))
        .order_by(cards.c.id)
    )


def _near(note_id: ColumnElement[int], reach: int) -> ColumnElement[bool]:
    own = given("note")
    return note_id.between(own - reach, own + reach) & (note_id != own)


_COUNT = Query(lambda: select(func.count()).where(_in_decks()))
_SAMPLE = Query(_sample)
_NEIGHBOURS = Query(
    lambda: (
        select(cards.c.id)
        .join(decks, decks.c.id == unindexed(cards.c.deck_id))
        .where(_near(cards.c.note_id, NEIGHBOURS), is_present)
        .where(cards.c.kind == given("kind"), decks.c.topic == given("topic"))
        .order_by(func.abs(cards.c.note_id - given("note")), cards.c.id)
        .limit(2 * NEIGHBOURS)
    )
)
_HOLDING = Query(
    lambda: (
        select(notes.c.source)
        .where(
            _near(notes.c.id, SAME_QUESTION_REACH), func.instr(notes.c.source, given("text")) > 0
        )
        .order_by(notes.c.id)
        .limit(100)
    )
)


def candidates(db: sqlite3.Connection, scope: Scope, about: int, random: Random) -> list[Candidate]:
    """The scope's cards in the order of their ids; of many, a sample and those missed before."""
    values = {"decks": decks_in(db, scope), **scope._asdict()}
    share = _PRIME * about // max(_COUNT.value(db, **values), 1) + 1
    values |= {"step": random.randrange(1, _PRIME), "start": random.randrange(_PRIME)}
    while True:
        rows = _SAMPLE(db, **values, share=share, about=about).fetchall()
        if len(rows) >= about // 2 or share >= _PRIME:  # else most of them are suspended or gone
            return list(map(Candidate._make, rows))
        share *= 8


def neighbours(db: sqlite3.Connection, stored: StoredCard) -> list[int]:
    """Cards of the same kind and topic that were added at about the same place."""
    return _NEIGHBOURS.column(db, note=stored.note_id, kind=stored.card.kind, topic=stored.topic)


def notes_holding(db: sqlite3.Connection, stored: StoredCard, text: str) -> list[str]:
    """The sources of some other notes, further afield, in which this text stands."""
    return _HOLDING.column(db, note=stored.note_id, text=text)
