"""What the last import changed, so that it can be taken back."""

import sqlite3
from typing import NamedTuple

from flashnn.store.database import drop_meta, get_meta, set_meta

_ABOUT, _CHANGES, _COUNTER = "last_import", "last_import_changes", "import_batch"


class LastImport(NamedTuple):
    batch: int  # marks the rows that it added
    at: float
    sources: list[str]  # the paths that the user named


class Changes(NamedTuple):
    decks: dict[str, tuple[str, str]]  # by key: its digest afterwards, and where the old file is
    # For each note: its id, the checksum of its text afterwards, its old deck and its old text.
    notes: list[tuple[int, int, str, str]]
    media: list[str]


def new_batch(db: sqlite3.Connection, now: float) -> int:
    batch: int = max(get_meta(db, _COUNTER, 0) + 1, int(now))
    set_meta(db, _COUNTER, batch)
    return batch


def last_import(db: sqlite3.Connection) -> LastImport | None:
    about = get_meta(db, _ABOUT)
    return LastImport._make(about) if about else None


def record_import(db: sqlite3.Connection, about: LastImport, changes: Changes) -> None:
    set_meta(db, _ABOUT, about)
    set_meta(db, _CHANGES, changes)


def take_changes(db: sqlite3.Connection) -> Changes:
    """The import is then no longer on record."""
    changes = Changes._make(get_meta(db, _CHANGES))
    drop_meta(db, _ABOUT)
    drop_meta(db, _CHANGES)
    return changes
