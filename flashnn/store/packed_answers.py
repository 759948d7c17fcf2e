"""The part of the log that is old, imported answers. They never change, so they are kept hundreds
to a row, which is written and read ten times as fast as a row for each."""

import sqlite3
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from flashnn.memory.progress import Act, Entry
from flashnn.memory.replay import Entries, entries_at
from flashnn.store.bulk import Integers
from flashnn.store.log import imported_id

# These two are the stored format.
_CARD_ID = np.dtype("<i4")
_DETAILS = np.dtype(
    [
        ("at", "<i8"),
        ("due_at", "<u4"),
        *((name, "<i4") for name in ("day", "duration", "due_day", "interval")),
        *((name, "u1") for name in ("rating", "phase_before", "phase", "step")),
    ]
)
PER_ROW = 448  # they fill one page, in which SQLite's integrity check sees damage
_ROWS_AT_ONCE = 64


def pack(db: sqlite3.Connection, entries: Entries, places: Integers) -> None:
    """Stores the answers at these places. They are in time order."""
    step = PER_ROW * _ROWS_AT_ONCE
    for start in range(0, len(places), step):
        entry: Any = Entry._make(entries_at(entries, places[start : start + step]))
        ids, card_ids = imported_id(entry.card_id, entry.at), entry.card_id.astype(_CARD_ID)
        details = np.empty(len(ids), _DETAILS)
        for name in _DETAILS.names or ():
            details[name] = getattr(entry, name)
        for first in range(0, len(ids), PER_ROW):
            part = slice(first, first + PER_ROW)
            row = (int(ids[part].max()), len(ids[part]), card_ids[part].data, details[part].data)
            db.execute("INSERT INTO packed_answers VALUES (?, ?, ?, ?)", row)


def unpacked(
    db: sqlite3.Connection,
    fields: Sequence[str],
    cards: Sequence[int] | Integers | None = None,
    after_id: int = 0,
) -> Iterator[list[Any]]:
    """These columns, as `log` would have them, in pieces and in no sure order."""
    query = f"SELECT card_ids, details FROM packed_answers WHERE last_id > {after_id}"
    if cards is not None and len(cards) == 1:  # most rows need not be unpacked for one card
        query += f" AND instr(card_ids, x'{np.array(cards, _CARD_ID).tobytes().hex()}')"
    chosen, cursor = None if cards is None else np.array(cards, np.int64), db.execute(query)
    while rows := cursor.fetchmany(_ROWS_AT_ONCE):
        card_bytes, detail_bytes = map(b"".join, zip(*rows, strict=True))
        card_ids = np.frombuffer(card_bytes, _CARD_ID)
        details = np.frombuffer(detail_bytes, _DETAILS)
        ids = imported_id(card_ids, details["at"])
        wanted = (ids > after_id) & (chosen is None or np.isin(card_ids, chosen))
        columns = {name: details[name] for name in _DETAILS.names or ()}
        columns |= dict.fromkeys(("operation", "undone"), np.zeros_like(card_ids))
        columns |= {"id": ids, "card_id": card_ids, "act": np.full_like(card_ids, Act.ANSWER)}
        yield [columns[name] if wanted.all() else columns[name][wanted] for name in fields]
