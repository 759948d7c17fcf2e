"""Where each imported deck came from."""

import sqlite3
from collections.abc import Mapping
from typing import NamedTuple

lazy from sqlalchemy import delete, select

from flashnn.store.query import Query
lazy from flashnn.store.schema import insert_rows, origins


class Origin(NamedTuple):
    path: str
    name: str  # the topic that the source gives it
    topic: str
    offered: str  # the digest of what the source offered
    written: str  # the digest of the file, to tell whether the user has edited it
    mixed: bool  # it also holds notes that the source does not
    checksums: str = ""  # of each section that the source has had, to tell who has changed a note


_ALL = Query(lambda: select(origins))
_CLEAR = Query(lambda: delete(origins))
_ADD = Query(lambda: insert_rows(origins, "deck", *Origin._fields))


def load_origins(db: sqlite3.Connection) -> dict[str, Origin]:
    """By deck key."""
    return {row[0]: Origin._make(row[1:]) for row in _ALL(db)}


def save_origins(db: sqlite3.Connection, by_deck: Mapping[str, Origin]) -> None:
    _CLEAR(db)
    _ADD.each(db, [(deck, *origin) for deck, origin in by_deck.items()])
