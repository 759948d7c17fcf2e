"""The review log, and the progress that is derived from it.

NumPy is imported inside the functions that need it: showing the first card does not.
"""

import sqlite3
from collections.abc import Sequence
from random import SystemRandom
from typing import Any

lazy import numpy as np

from flashnn.memory.parameters import DEFAULT_PARAMETERS
from flashnn.memory.progress import Act, Entry, Progress
from flashnn.store.database import among, get_meta, transaction
from flashnn.store.many_rows import insert_rows
lazy from flashnn.memory.replay import States, advance, replay
lazy from flashnn.store.log_columns import read_log

ID_BITS = 20  # below the time, so that two machines do not make the same id

# `reviews` outlasts a reset, and stands for the answers that are packed.
HAS_HISTORY = "(c.reviews > 0 OR EXISTS (SELECT 1 FROM log WHERE card_id = c.id))"

ENTRY_COLUMNS = ", ".join(Entry._fields)
_PROGRESS_COLUMNS = ", ".join(Progress._fields)
_SET_PROGRESS = f"UPDATE cards SET {', '.join(f'{name} = ?' for name in Progress._fields)}"
_ON_CONFLICT_SET_PROGRESS = "ON CONFLICT (id) DO UPDATE SET " + ", ".join(
    f"{name} = excluded.{name}" for name in Progress._fields
)
_PACKED_COUNT = "(SELECT total(count) FROM packed_answers)"
_APPEND = (
    f"INSERT INTO log (id, operation, {ENTRY_COLUMNS}) VALUES (?, ?{', ?' * len(Entry._fields)})"
)


def parameters(db: sqlite3.Connection) -> tuple[float, ...]:
    return tuple(get_meta(db, "parameters", DEFAULT_PARAMETERS))


def entry_id(at: int, salt: int) -> int:
    """Ids sort by time, and the log is replayed in their order."""
    return at << ID_BITS | salt


def imported_id(card_id: Any, at: Any) -> Any:
    """Salted with the card, so that the same entry always gets the same id. It takes arrays."""
    return entry_id(at, card_id % 2**ID_BITS)


def id_before_today(now: float) -> int:
    """Below the id of every entry of this study day, in whatever time zone it was made."""
    return entry_id(int((now - 2 * 86400) * 1000), 0)


def last_id(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT coalesce(max(id), 0) FROM log").fetchone()[0])


def count_entries(db: sqlite3.Connection) -> int:
    return int(db.execute(f"SELECT count(*) + {_PACKED_COUNT} FROM log").fetchone()[0])


def count_answers(db: sqlite3.Connection) -> int:
    query = f"SELECT count(*) + {_PACKED_COUNT} FROM log WHERE act = {Act.ANSWER:d} AND NOT undone"
    return int(db.execute(query).fetchone()[0])


def record(db: sqlite3.Connection, entries: Sequence[Entry]) -> int:
    """Appends entries for distinct cards as one undoable operation, and returns its number."""
    with transaction(db):
        # Never below the last id, so the order of acts survives a clock that is set back.
        at = max(entries[0].at, (last_id(db) >> ID_BITS) + 1)
        operation = entry_id(at, SystemRandom().getrandbits(ID_BITS))
        db.executemany(_APPEND, ((operation + n, operation, *e) for n, e in enumerate(entries)))
        card_ids = [entry.card_id for entry in entries]
        query = f"SELECT {_PROGRESS_COLUMNS} FROM cards WHERE id = ?"
        before = [db.execute(query, (card_id,)).fetchone() or Progress() for card_id in card_ids]
        states = np.array(before, dtype=np.float64).T
        advance(parameters(db), states, np.array(entries, dtype=np.int64).T)
        _save_those_left(db, card_ids, states)
    return operation


def undo(db: sqlite3.Connection, operation: int | None = None) -> list[Entry]:
    """Takes back an operation, by default the latest, and returns its entries."""
    with transaction(db):
        standing = "operation > 0 AND undone = 0"
        if operation is None:
            (operation,) = db.execute(f"SELECT max(operation) FROM log WHERE {standing}").fetchone()
        chosen = f"WHERE {standing} AND operation = ?"
        rows = db.execute(f"SELECT {ENTRY_COLUMNS} FROM log {chosen}", (operation,))
        entries = list(map(Entry._make, rows))
        db.execute(f"UPDATE log SET undone = 1 {chosen}", (operation,))
        rebuild(db, [entry.card_id for entry in entries])
    return entries


def rebuild(db: sqlite3.Connection, card_ids: Sequence[int] | None = None) -> None:
    """Sets the cards' progress, by default every card's, to a replay of their log."""
    chosen = None if card_ids is None else among(card_ids)
    with transaction(db):
        entries = read_log(db, Entry._fields, cards=card_ids)
        replayed, states = replay(parameters(db), entries)
        db.execute(f"{_SET_PROGRESS} {f'WHERE id IN {chosen}' if chosen else ''}", Progress())
        _save_those_left(db, replayed.tolist(), states)


def _save_those_left(db: sqlite3.Connection, card_ids: Sequence[int], states: States) -> None:
    """Another window may have deleted a card."""
    left = {card for (card,) in db.execute(f"SELECT id FROM cards WHERE id IN {among(card_ids)}")}
    places = [place for place, card in enumerate(card_ids) if card in left]
    save_states(db, [card_ids[place] for place in places], states[:, places])


def save_states(db: sqlite3.Connection, card_ids: Sequence[int], states: States) -> None:
    """The cards must exist. Inserts that conflict take half the time of an update for each."""
    columns: Any = states.tolist()  # SQLite stores a whole float in an integer column as an integer
    rows = zip(card_ids, *columns, strict=True)
    insert_rows(db, f"cards (id, {_PROGRESS_COLUMNS})", rows, _ON_CONFLICT_SET_PROGRESS)


def history(db: sqlite3.Connection, card_id: int) -> list[Entry]:
    columns = read_log(db, Entry._fields, cards=[card_id])
    return list(map(Entry, *(column.tolist() for column in columns), strict=False))
