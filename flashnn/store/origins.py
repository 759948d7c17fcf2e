"""What each source held when it was last imported, and which notes here it became."""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

lazy from sqlalchemy import ColumnElement, case, delete, select, update

from flashnn.store.query import Query, Statement
lazy from flashnn.store.schema import among, given, insert_rows, origins, source_notes


class Origin(NamedTuple):
    """One deck of a source, under one topic."""

    id: int
    deck: str  # where it was last written, unless another deck has taken that key
    path: str
    name: str  # the topic that the source gives it
    topic: str
    written: str = ""  # the digest of a deck that was copied whole
    checksums: str = ""  # all that release 0.1.0 kept of the source's notes


class SourceNote(NamedTuple):
    id: int
    origin: int
    note_id: int
    family: int  # the digest of Anki's id for it, or 0
    text: str  # its section
    changed_at: int = 0  # Unix seconds, if the source tells
    layout_at: int = 0  # the same, for its note type
    original: str = ""  # see `formats.originals`

    @property
    def stamp(self) -> tuple[int, int]:
        return self.changed_at, self.layout_at


def _notes(condition: ColumnElement[bool]) -> Statement:
    found = select(*source_notes.c[SourceNote._fields])
    return found.where(source_notes.c.replaced_by == 0, condition).order_by(source_notes.c.id)


_ORIGINS = Query(lambda: select(*origins.c[Origin._fields]).order_by(origins.c.id))
_SAVE = Query(lambda: insert_rows(origins, *Origin._fields).prefix_with("OR REPLACE"))
_OF_ORIGINS = Query(lambda: _notes(source_notes.c.origin.in_(among("ids"))))
_FROM_ANKI = Query(lambda: _notes(source_notes.c.original != ""))
_WITH_FAMILIES = Query(
    lambda: (
        select(source_notes.c.origin)
        .where(source_notes.c.replaced_by == 0, source_notes.c.family.in_(among("all")))
        .distinct()
    )
)
_ADD = Query(lambda: insert_rows(source_notes, *SourceNote._fields[1:], "added_by"))
_REPLACE = Query(
    lambda: (
        update(source_notes)
        .where(source_notes.c.id.in_(among("ids")))
        .values(replaced_by=given("batch"))
    )
)
_DROP_REPLACED = Query(
    lambda: delete(source_notes).where(source_notes.c.replaced_by.between(1, given("batch") - 1))
)
_DROP_UNDONE = Query(
    lambda: delete(source_notes).where(
        case(
            (source_notes.c.note_id.in_(among("kept")), source_notes.c.replaced_by),
            else_=source_notes.c.added_by,
        )
        >= given("batch")
    )
)
_REINSTATE = Query(
    lambda: (
        update(source_notes)
        .where(source_notes.c.replaced_by >= given("batch"))
        .values(replaced_by=0)
    )
)


def load_origins(db: sqlite3.Connection) -> dict[int, Origin]:
    """By id, the oldest first."""
    return {row[0]: Origin._make(row) for row in _ORIGINS(db)}


def save_origins(db: sqlite3.Connection, changed: Iterable[Origin]) -> None:
    _SAVE.each(db, changed)


def origins_with(db: sqlite3.Connection, families: set[int]) -> list[int]:
    return _WITH_FAMILIES.column(db, all=families) if families else []


def notes_from(db: sqlite3.Connection, origin_ids: set[int]) -> list[SourceNote]:
    return list(map(SourceNote._make, _OF_ORIGINS(db, ids=origin_ids))) if origin_ids else []


def notes_from_anki(db: sqlite3.Connection) -> list[SourceNote]:
    return list(map(SourceNote._make, _FROM_ANKI(db)))


def remember(
    db: sqlite3.Connection, batch: int, notes: Iterable[SourceNote], replaced: list[int]
) -> None:
    """`batch` names the import."""
    if replaced:
        _REPLACE(db, ids=replaced, batch=batch)
    _ADD.each(db, ((*note[1:], batch) for note in notes))


def settle_before(db: sqlite3.Connection, batch: int) -> None:
    """Earlier imports can then no longer be taken back."""
    _DROP_REPLACED(db, batch=batch)


def forget_import(db: sqlite3.Connection, batch: int, kept: list[int]) -> None:
    """With it go any later imports, which changed no card. `kept` notes stay as it left them."""
    _DROP_UNDONE(db, batch=batch, kept=kept)
    _REINSTATE(db, batch=batch)
