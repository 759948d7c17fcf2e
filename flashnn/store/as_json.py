"""Rows as JSON text. SQLite writes a million of them in a fraction of Python's time."""

import sqlite3
from collections.abc import Iterator
from enum import IntEnum

from flashnn.memory.progress import Act, Entry, Phase
from flashnn.store.bulk import insert_columns
from flashnn.store.cards import Scope
from flashnn.store.log import ENTRY_COLUMNS
from flashnn.store.packed_answers import unpacked

_NAMED_CARDS = """
    SELECT c.id AS card_id, printf('%016x-%d', n.uid, c.slot) AS name, source
    FROM cards c CROSS JOIN notes n ON n.id = c.note_id"""
_JULIAN_DAY_ZERO = 1721424.5  # of the day before `date.min`


def removed_cards(db: sqlite3.Connection, scope: Scope) -> Iterator[str]:
    query = f"""SELECT json_object('id', name, 'source', source)
        FROM ({_NAMED_CARDS} WHERE NOT present AND {scope.sql()})"""
    return (text for (text,) in db.execute(query))


def log_entries(db: sqlite3.Connection, scope: Scope) -> Iterator[str]:
    db.execute("DROP TABLE IF EXISTS temp.unpacked")
    db.execute(f"CREATE TEMP TABLE unpacked (id INTEGER PRIMARY KEY, undone, {ENTRY_COLUMNS})")
    fields = ("id", "undone", *Entry._fields)
    for piece in unpacked(db, fields):
        insert_columns(db, "unpacked", dict(zip(fields, piece, strict=True)))
    # The LIMIT has the names worked out once, and not again for every entry.
    entries = f"""
        SELECT id, json_object(
            'id', CAST(id AS TEXT), 'card', name, 'at', at, 'day', {_date("day")},
            'act', {_name("act", Act)}, 'rating', nullif(rating, 0), 'duration', duration,
            'phase_before', {_name("phase_before", Phase)}, 'phase', {_name("phase", Phase)},
            'step', step, 'due_day', {_date("due_day")}, 'due_at', nullif(due_at, 0),
            'interval', interval, 'undone', json(CASE WHEN undone THEN 'true' ELSE 'false' END))
        FROM {{}} CROSS JOIN named USING (card_id)"""
    query = f"""WITH named AS ({_NAMED_CARDS} WHERE {scope.sql()} LIMIT -1)
        {entries.format("unpacked")} UNION ALL {entries.format("log")} ORDER BY id"""
    return (text for _, text in db.execute(query))


def _date(column: str) -> str:
    return f"date(nullif({column}, 0) + {_JULIAN_DAY_ZERO})"


def _name(column: str, kind: type[IntEnum]) -> str:
    names = " ".join(f"WHEN {member:d} THEN '{member.name.lower()}'" for member in kind)
    return f"CASE {column} {names} END"
