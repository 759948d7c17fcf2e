"""What is known of the notes in the user's Anki: their versions there, and their note types."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

lazy from sqlalchemy import Insert, delete, select

from flashnn.store.query import Query
lazy from flashnn.store.schema import anki_types, anki_versions, given, insert_rows


class Version(NamedTuple):
    """A note as an export had it, or as it came back from Anki."""

    uid: int
    changed_at: int  # Anki's `mod`
    text: str  # its section here
    numbers: str  # the number in Anki of each of its gaps, if they are not those of the text
    front: int  # the checksums of its fields in Anki
    back: int
    added_by: int = 0  # the import that brought it, if one did


def _save_type() -> Insert:
    row = insert_rows(anki_types, "id", "changed_at", "layout")
    newer = {name: row.excluded[name] for name in ("changed_at", "layout")}
    is_newer = row.excluded.changed_at >= anki_types.c.changed_at
    return row.on_conflict_do_update(index_elements=["id"], set_=newer, where=is_newer)


_VERSIONS = Query(lambda: select(*anki_versions.c[Version._fields]).order_by(anki_versions.c.id))
_ADD = Query(lambda: insert_rows(anki_versions, *Version._fields))
_DROP = Query(lambda: delete(anki_versions).where(anki_versions.c.added_by >= given("batch")))
_TYPES = Query(lambda: select(anki_types.c.id, anki_types.c.layout))
_SAVE_TYPE = Query(_save_type)


def versions_by_uid(db: sqlite3.Connection) -> dict[int, list[Version]]:
    """Each note's oldest first."""
    found = defaultdict(list)
    for version in map(Version._make, _VERSIONS(db)):
        found[version.uid].append(version)
    return dict(found)


def add_versions(db: sqlite3.Connection, versions: Iterable[Version]) -> None:
    _ADD.each(db, versions)


def forget_versions(db: sqlite3.Connection, batch: int) -> None:
    _DROP(db, batch=batch)


def note_types(db: sqlite3.Connection) -> dict[int, str]:
    return dict(_TYPES(db))


def save_note_types(db: sqlite3.Connection, types: Iterable[tuple[int, int, str]]) -> None:
    """Each has an id, a time and a layout, and replaces only an older one."""
    _SAVE_TYPE.each(db, types)
