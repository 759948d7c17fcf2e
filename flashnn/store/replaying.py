"""Keeps each card's stored progress equal to a replay of its entries. It loads NumPy."""

import sqlite3
from collections.abc import Sequence

import numpy as np
lazy from sqlalchemy import select

from flashnn.memory.progress import Entry, Progress
from flashnn.memory.replay import States, advance, replay
from flashnn.store.arrays import arrays_of
from flashnn.store.database import transaction
from flashnn.store.parameters import parameters
from flashnn.store.query import Query
lazy from flashnn.store.schema import (
    among,
    as_lists,
    card_keys,
    cards,
    is_held,
    log,
    shapes_progress,
    turn,
    update_rows,
)

CARDS_AT_ONCE = 10_000  # which keeps memory low

_READ = tuple(name for name in Entry._fields[2:] if name != "duration")  # a replay needs none
_ENTRIES = Query(
    lambda: as_lists(card_keys.c.card_id, turn, *log.c[_READ]).where(
        card_keys.c.card_id.in_(among("ids")), is_held, shapes_progress
    )
)
_ALL_CARDS = Query(lambda: select(cards.c.id))
_SAVE = Query(lambda: update_rows(cards, *Progress._fields))


def rebuild(db: sqlite3.Connection, card_ids: list[int] | None = None) -> None:
    """Replays these cards, by default all."""
    with transaction(db):
        card_ids = sorted(_ALL_CARDS.column(db) if card_ids is None else card_ids)
        for start in range(0, len(card_ids), CARDS_AT_ONCE):
            chosen = card_ids[start : start + CARDS_AT_ONCE]
            entries = arrays_of(_ENTRIES(db, ids=chosen))
            entries.insert(Entry._fields.index("duration"), np.zeros_like(entries[0]))
            order = np.lexsort((entries[1], entries[0]))
            replayed, progress = replay(parameters(db), [field[order] for field in entries])
            states = np.zeros((len(Progress._fields), len(chosen)))
            states[:, np.searchsorted(chosen, replayed)] = progress
            _save(db, chosen, states)


def advance_cards(db: sqlite3.Connection, steps: Sequence[tuple[Progress, Entry]]) -> None:
    """Takes each card one entry on from its stored progress."""
    if steps:
        before, entries = zip(*steps, strict=True)
        states = np.array(before, np.float64).T
        advance(parameters(db), states, np.array(entries, np.int64).T)
        _save(db, [entry.card_id for entry in entries], states)


def _save(db: sqlite3.Connection, card_ids: list[int], states: States) -> None:
    # SQLite stores a whole float in an integer column as an integer.
    _SAVE.each(db, zip(card_ids, *states.tolist(), strict=True))
