"""What exam plans read of the cards and the log."""

import sqlite3
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

lazy import numpy as np
lazy from numpy.typing import NDArray
lazy from sqlalchemy import func, select

from flashnn.memory.progress import Act, Phase
from flashnn.store.cards import Scope, deck_topics
from flashnn.store.deck_rows import stamps
from flashnn.store.due import Waiting, is_available, is_todays_answer
from flashnn.store.query import Query
lazy from flashnn.memory.exam.priorities import Cards
lazy from flashnn.store.schema import (
    among,
    cards,
    given,
    in_scope,
    is_active,
    is_answer,
    log,
    unindexed,
)


class Answered(NamedTuple):
    deck_id: int
    family: int
    phase_before: int
    duration: int


_MEMORY = ("stability", "difficulty", "last_day", "due_day")  # the fields of `Cards`
_MATERIAL = Query(
    lambda: select(*cards.c["id", "deck_id", "line", *_MEMORY]).where(is_active, in_scope())
)
_STILL_WAITING = Query(
    lambda: (
        select(*cards.c[Waiting._fields])
        .join(ids := func.json_each(given("ids")).table_valued("value"), cards.c.id == ids.c.value)
        .where(is_available(), cards.c.missed == 0, unindexed(cards.c.last_day) < given("today"))
        .where(unindexed(cards.c.phase).in_((Phase.NEW, Phase.REVIEW)))
    )
)
_NEW = Query(lambda: select(func.count()).where(cards.c.phase == 0, is_active, in_scope()))
_DECKS_OF = Query(lambda: select(cards.c.deck_id).where(cards.c.id.in_(among("ids"))))
_ANSWERED = Query(
    lambda: (
        select(cards.c.deck_id, cards.c.family, log.c.phase_before, log.c.duration)
        .where(is_todays_answer())
        .order_by(log.c.at)
    )
)
_DURATIONS = Query(
    lambda: (
        select(log.c.duration)
        .where(log.c.operation > 0, is_answer)
        .order_by(log.c.operation.desc())
        .limit(given("count"))
    )
)
_LAST_ACT = Query(
    lambda: select(func.max(log.c.operation)).where(log.c.operation > 0, log.c.act != Act.ANSWER)
)


def load_material(db: sqlite3.Connection, scope: Scope) -> tuple[NDArray[Any], NDArray[Any], Cards]:
    """The ids, decks and memories of the cards that are not suspended, in deck order."""
    values = np.fromiter(chain.from_iterable(_MATERIAL(db, **scope._asdict())), float)
    columns = values.reshape(-1, 3 + len(_MEMORY)).T
    ids, deck_ids, lines = columns[:3].astype(int)
    in_order = np.fromiter(deck_topics(db), int)
    rank = np.zeros(max(deck_ids.max(initial=0), in_order.max(initial=0)) + 1, int)
    rank[in_order] = np.arange(len(in_order))
    order = np.lexsort((ids, lines, rank[deck_ids]))
    return ids[order], deck_ids[order], Cards(*columns[3:, order])


def still_waiting(db: sqlite3.Connection, card_ids: list[int], today: int) -> Iterator[Waiting]:
    """Those that can be shown and have not been, in the order given. Steps are left out."""
    return map(Waiting._make, _STILL_WAITING(db, ids=card_ids, today=today))


def count_new(db: sqlite3.Connection, scope: Scope) -> int:
    return int(_NEW.value(db, **scope._asdict()))


def decks_of(db: sqlite3.Connection, card_ids: list[int]) -> list[int]:
    return _DECKS_OF.column(db, ids=card_ids)


def answered_today(db: sqlite3.Connection, today: int) -> list[Answered]:
    return list(map(Answered._make, _ANSWERED(db, today=today)))


def latest_durations(db: sqlite3.Connection, count: int) -> list[int]:
    return _DURATIONS.column(db, count=count)


def changes(db: sqlite3.Connection) -> object:
    """Differs once a deck is edited, or a card is suspended, reset or moved to another day."""
    return _LAST_ACT.value(db), sorted(stamps(db).items())
