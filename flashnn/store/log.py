"""The log: rows that are added and never changed, and that mean the same in every home.

Answering, undoing, importing and joining two histories all add rows, and then bring the progress of
the cards that they name up to date.
"""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from typing import NamedTuple
lazy import platform

lazy from sqlalchemy import func, select

from flashnn.memory.progress import Act, Entry
from flashnn.store.cards import keys_and_progress
from flashnn.store.database import Database, get_meta, set_meta, transaction
from flashnn.store.lineage import holders_of, trace
from flashnn.store.query import Query
lazy from flashnn.store.replaying import advance_cards, rebuild
lazy from flashnn.store.schema import (
    card_keys,
    given,
    insert_rows,
    is_answer,
    log,
    shapes_progress,
    stands,
    turn,
)

MACHINE = "machine"  # its key in `meta`
_ROWS_AT_ONCE = 20_000


class Row(NamedTuple):
    """An entry as it is stored. `origin` and `seq` are its id."""

    origin: int  # the machine that made it, or the imported card that it came with
    seq: int  # counts up on a machine; in an import, the source's own number
    card: int  # a key; see `cards/keys.py`
    # These are as in `Entry`.
    at: int
    day: int
    act: int
    rating: int = 0
    duration: int = 0
    phase_before: int = 0
    phase: int = 0
    step: int = 0
    due_day: int = 0
    due_at: int = 0
    interval: int = 0
    marks: int = 0
    ease: int = 0
    amount: int = 0
    lag: int = 0  # added to `at`, it puts the entry after the card's others if a clock was wrong
    operation: int = 0  # shared by the entries that one undo takes back; 0 if imported
    # For CONTINUE the earlier key, and for UNDO the origin of the entry undone. For an imported
    # entry the import, whose entries are the only ones ever removed: by taking that import back.
    target: int = 0
    target_seq: int = 0
    was: str = ""  # for CONTINUE, how the card read before


_ADD = Query(lambda: insert_rows(log, *Row._fields).on_conflict_do_nothing())
_LAST = Query(lambda: select(func.max(log.c.operation)).where(log.c.operation > 0))
_LAST_DAY = Query(
    lambda: select(log.c.day).where(log.c.operation > 0).order_by(log.c.operation.desc()).limit(1)
)
_ENTRIES = Query(lambda: select(func.count()).select_from(log))
_ANSWERS = Query(lambda: select(func.count()).select_from(log).where(is_answer))
_AFTER = Query(lambda: select(*log.c[Row._fields]).where(log.c.operation > given("operation")))
_OPERATION = Query(
    lambda: select(*log.c[Row._fields]).where(
        log.c.operation > 0, log.c.operation == given("operation"), stands
    )
)
_HISTORY = Query(
    lambda: (
        select(card_keys.c.card_id, *log.c[Entry._fields[1:]])
        .join(log, log.c.card == card_keys.c.key)
        .where(card_keys.c.card_id == given("card"), shapes_progress)
        .order_by(turn, log.c.card)
    )
)


def merge(db: sqlite3.Connection, rows: Iterable[Row]) -> None:
    """Adds those that are not here yet. Neither their order nor a repeat makes any difference."""
    keys: set[int] = set()
    with transaction(db):
        for batch in batched(rows, _ROWS_AT_ONCE, strict=False):
            add(db, batch)
            keys.update(row.card for row in batch)
        card_ids = holders_of(db, keys)
        trace(db, card_ids)
        rebuild(db, card_ids)


def record(db: Database, entries: Sequence[Entry]) -> int:
    """Logs the user's acts on distinct cards as one operation, and returns its number.

    Each entry is its card's last, so the replay can go on from the stored progress.
    """
    with transaction(db):
        cards = keys_and_progress(db, [entry.card_id for entry in entries])
        rows, steps = [], []
        for entry in entries:
            if entry.card_id in cards:  # or else another window has deleted it
                key, before = cards[entry.card_id]
                lag = max(before.last_at + 1 - entry.at, 0)
                rows.append(Row(0, 0, key, *entry[1:], lag))
                steps.append((before, entry._replace(at=entry.at + lag)))
        add(db, rows := signed(db, rows))
        advance_cards(db, steps)
    return rows[0].operation if rows else 0


def undo(db: Database, rows: Sequence[Row], at: int, day: int) -> None:
    with transaction(db):
        undos = [
            Row(0, 0, row.card, at, day, Act.UNDO, target=row.origin, target_seq=row.seq)
            for row in rows
        ]
        merge(db, signed(db, undos))


def add(db: sqlite3.Connection, rows: Iterable[Row]) -> None:
    """The first half of `merge`, for a caller that knows which cards it must trace and replay."""
    _ADD.each(db, rows)


def signed(db: Database, rows: Sequence[Row]) -> list[Row]:
    """With the ids of one operation of this machine. They count on from all that is known here."""
    if not rows:
        return []
    machine, last = _machine(db), last_operation(db)
    return [
        row._replace(origin=machine, seq=seq, operation=last + len(rows))
        for seq, row in enumerate(rows, last + 1)
    ]


def _machine(db: Database) -> int:
    """A copy of the file is another machine, or the two would give one id to different entries."""
    place = f"{platform.node()} {db.path} {db.opened.st_ino}"
    machine: int
    machine, its_place = get_meta(db, MACHINE, (0, ""))
    if its_place != place:
        machine = int.from_bytes(os.urandom(8)) >> 1
        set_meta(db, MACHINE, (machine, place))
    return machine


def last_operation(db: sqlite3.Connection) -> int:
    return _LAST.value(db) or 0


def last_day(db: sqlite3.Connection) -> int:
    """The study day of the user's latest act."""
    return _LAST_DAY.value(db) or 0


def count_entries(db: sqlite3.Connection) -> int:
    return int(_ENTRIES.value(db))


def count_answers(db: sqlite3.Connection) -> int:
    return int(_ANSWERS.value(db))


def rows_after(db: sqlite3.Connection, operation: int = -1) -> Iterator[Row]:
    """By default, the whole log."""
    return map(Row._make, _AFTER(db, operation=operation))


def rows_of(db: sqlite3.Connection, operation: int) -> list[Row]:
    """Those that are not undone. If two machines used the number, this machine's come first."""
    rows = list(map(Row._make, _OPERATION(db, operation=operation)))
    machine, _ = get_meta(db, MACHINE, (0, ""))
    origin = max((row.origin for row in rows), key=lambda one: one == machine, default=0)
    return [row for row in rows if row.origin == origin]


def history(db: sqlite3.Connection, card_id: int) -> list[Entry]:
    return list(map(Entry._make, _HISTORY(db, card=card_id)))
