"""What an export for Anki reads."""

import sqlite3
from datetime import date
from typing import Any, NamedTuple

import numpy as np
lazy from sqlalchemy import case, func, select

from flashnn.memory.progress import Act, Entry, Progress
from flashnn.store.arrays import arrays_of
from flashnn.store.query import Query
lazy from flashnn.store.schema import (
    among,
    as_lists,
    card_keys,
    cards,
    given,
    is_answer,
    is_held,
    is_present,
    log,
    notes,
    stands,
)


class Outgoing(NamedTuple):
    id: int
    note_id: int
    kind: str
    gap: int
    line: int
    progress: Progress


_FIELDS = ("at", "day", "act", "rating", "duration", "phase_before", "due_day", "due_at", "marks")
_ENTRIES = Query(
    lambda: as_lists(
        card_keys.c.card_id,
        *log.c[_FIELDS],
        case((log.c.operation > 0, cards.c.ease), else_=log.c.ease),  # ours have none of their own
    ).where(
        log.c.act.in_((Act.ANSWER, Act.RESET)),
        stands,
        is_held,
        cards.c.id == card_keys.c.card_id,
        cards.c.deck_id.in_(among("decks")),
        is_present,
    )
)
_FIRST_DUE = Query(lambda: select(func.min(cards.c.due_day)).where(cards.c.phase > 0, is_present))
_CARDS = Query(
    lambda: select(*cards.c[*Outgoing._fields[:-1], *Progress._fields]).where(
        cards.c.deck_id == given("deck"), is_present
    )
)
_NOTES = Query(
    lambda: (
        select(notes.c.id, notes.c.uid, notes.c.source, cards.c.kind)
        .where(cards.c.deck_id == given("deck"), is_present, notes.c.id == cards.c.note_id)
        .group_by(notes.c.id)
    )
)
_ANSWERED_HERE = Query(
    lambda: (
        select(cards.c.note_id)
        .where(log.c.operation > 0, is_answer, is_held, cards.c.id == card_keys.c.card_id)
        .distinct()
    )
)
_HAS_OLD_KEY = Query(lambda: select(card_keys.c.key).where(card_keys.c.key < 0).limit(1))


def notes_answered_here(db: sqlite3.Connection) -> set[int]:
    return set(_ANSWERED_HERE.column(db))


def dates_from_first_release(db: sqlite3.Connection) -> bool:
    return bool(_HAS_OLD_KEY.value(db))


def cards_in(db: sqlite3.Connection, deck_id: int) -> list[Outgoing]:
    return [Outgoing._make((*row[:5], Progress._make(row[5:]))) for row in _CARDS(db, deck=deck_id)]


def notes_in(db: sqlite3.Connection, deck_id: int) -> list[tuple[int, int, str, str]]:
    """The id, uid, section and kind of each."""
    return _NOTES(db, deck=deck_id).fetchall()


def first_due_day(db: sqlite3.Connection) -> int:
    return _FIRST_DUE.value(db) or date.max.toordinal()


def answers_and_resets(db: sqlite3.Connection, deck_ids: list[int]) -> Any:
    """In time order, as an Entry of arrays. It has no `phase`, `step` or `interval`."""
    columns = arrays_of(_ENTRIES(db, decks=deck_ids))
    order = np.argsort(columns[1], kind="stable")
    fields: Any = {name: columns.pop(0)[order] for name in ("card_id", *_FIELDS, "ease")}
    return Entry(**fields)
