"""What the statistics are made of. Undone answers never count."""

import sqlite3
from typing import NamedTuple

import numpy as np
lazy from sqlalchemy import ColumnElement, Integer, case, cast, func

from flashnn.memory.workload import Memories
from flashnn.store.arrays import Integers, arrays_of
from flashnn.store.cards import Scope
from flashnn.store.query import Query
lazy from flashnn.store.schema import (
    as_lists,
    card_keys,
    cards,
    given,
    holder_in_scope,
    in_scope,
    is_answer,
    is_held,
    is_present,
    log,
    turn,
)

_MILLIONTHS = 1_000_000  # real numbers travel as whole ones


class GivenAnswers(NamedTuple):
    """In the order in which they were given."""

    rating: Integers
    phase_before: Integers
    day: Integers
    card_id: Integers
    duration: Integers  # milliseconds


class CardStates(NamedTuple):
    """The cards that are in a deck."""

    deck_id: Integers
    phase: Integers
    suspended: Integers
    interval: Integers
    memories: Memories


def _whole(number: ColumnElement[float]) -> ColumnElement[int]:
    return cast(number * _MILLIONTHS + 0.5, Integer)


def _due_in() -> ColumnElement[int]:
    today = given("today")
    days = func.max(cards.c.due_day - today, cards.c.buried_on == today)
    return case(
        (cards.c.missed == 1, cards.c.buried_on == today), (cards.c.phase > 0, days), else_=-1
    )


_ANSWERS = Query(
    lambda: (
        as_lists(turn, *log.c["rating", "phase_before", "day"], card_keys.c.card_id, log.c.duration)
        .where(is_held, log.c.at >= given("since"), holder_in_scope(), is_answer)
        .where(log.c.day.between(given("first"), given("last")))
    )
)
_STATES = Query(
    lambda: as_lists(
        *cards.c["deck_id", "phase", "suspended"],
        cards.c.due_day - cards.c.last_day,
        _whole(cards.c.stability),
        _whole(cards.c.difficulty),
        func.max(given("today") - cards.c.last_day, 0),
        _due_in(),
    ).where(is_present, in_scope())
)


def answers_on(db: sqlite3.Connection, scope: Scope, days: range, start: float) -> GivenAnswers:
    """`start` is the Unix time at which the first day began. Gone cards keep theirs."""
    # No entry of a study day is two days older than it, in whatever time zone it was made.
    values = {"since": (start - 2 * 86400) * 1000, "first": days[0], **scope._asdict()}
    turns, *columns = arrays_of(_ANSWERS(db, last=days[-1], **values))
    order = np.argsort(turns, kind="stable")
    answers = GivenAnswers(*(column[order] for column in columns))
    return answers._replace(duration=answers.duration.clip(0))


def card_states(db: sqlite3.Connection, scope: Scope, today: int) -> CardStates:
    *states, stability, difficulty, elapsed, due_in = arrays_of(
        _STATES(db, today=today, **scope._asdict())
    )
    memories = Memories(stability / _MILLIONTHS, difficulty / _MILLIONTHS, elapsed, due_in)
    return CardStates._make([*states, memories])
