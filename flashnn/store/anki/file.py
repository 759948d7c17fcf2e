"""Reads an unpacked collection, which may be a stranger's, and writes a new one."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from operator import methodcaller
from pathlib import Path
from typing import Any

lazy from sqlalchemy import Integer, Text, cast, column, func, select, table
lazy from sqlalchemy.schema import CreateIndex, CreateTable

from flashnn.memory.progress import LAST_TIME
from flashnn.store.database import CACHE_KIBIBYTES
from flashnn.store.query import Query, Statement
lazy from flashnn.store.anki.tables import cards, metadata, notes, revlog, revlog_by_card
lazy from flashnn.store.schema import insert_rows


def _cards() -> Statement:
    names = (
        "id",
        "nid",
        "ord",
        "did",
        "type",
        "queue",
        "due",
        "ivl",
        "left",
        "mod",
        "odue",
        "odid",
    )
    logged = select(func.max(revlog.c.id)).where(revlog.c.cid == cards.c.id)
    last_at = logged.where(revlog.c.id < LAST_TIME * 1000).scalar_subquery()
    return select(*(func.coalesce(cast(each, Integer), 0) for each in (*cards.c[names], last_at)))


_CARDS = Query(_cards)
_NOTES = Query(
    lambda: select(
        notes.c.id,
        notes.c.mid,
        *(func.coalesce(cast(text, Text), "") for text in notes.c["guid", "flds", "tags"]),
    )
)
_INDEX = Query(lambda: CreateIndex(revlog_by_card))


class AnkiFile(sqlite3.Connection):
    def rows(self, name: str, *columns: str) -> list[Any]:
        """These columns of a small table."""
        query = Query(
            lambda *names: select(table(names[0], *map(column, names[1:]))), name, *columns
        )
        return query(self).fetchall()

    def cards(self) -> Iterator[Any]:
        """As `formats.anki.schedules.AnkiCard`."""
        return _CARDS(self)

    def notes(self) -> Iterator[Any]:
        """As `formats.anki.notes.NoteRow`."""
        return _NOTES(self)

    def add(self, name: str, rows: Iterable[Sequence[object]]) -> None:
        """Whole rows of a table."""
        Query(
            lambda name: insert_rows(metadata.tables[name], *metadata.tables[name].c.keys()), name
        ).each(self, rows)


@contextmanager
def _scratch(path: Path) -> Iterator[AnkiFile]:
    with closing(sqlite3.connect(path, factory=AnkiFile)) as db:
        db.execute(f"PRAGMA cache_size = -{CACHE_KIBIBYTES // 2}")
        db.executescript(
            "PRAGMA trusted_schema = OFF; PRAGMA synchronous = OFF; PRAGMA automatic_index = OFF"
        )
        yield db
        db.commit()


@contextmanager
def opened(path: Path) -> Iterator[AnkiFile]:
    """Raises ValueError or a DatabaseError if it is no collection."""
    with _scratch(path) as db:
        db.create_collation("unicase", _compare_folded)
        db.text_factory = methodcaller("decode", "utf-8", "replace")
        objects = db.rows("sqlite_master", "type", "sql")
        if any(kind == "view" for kind, _ in objects):
            raise ValueError("its database has views")  # which could run for ever
        if not any(str(sql).lower().endswith(" on revlog (cid)") for _, sql in objects):
            _INDEX(db)
        yield db


@contextmanager
def created(path: Path) -> Iterator[AnkiFile]:
    with _scratch(path) as db:
        for name in ("col", "notes", "cards", "revlog", "graves"):
            Query(lambda name: CreateTable(metadata.tables[name]), name)(db)
        yield db


def _compare_folded(a: str, b: str) -> int:
    return (a.casefold() > b.casefold()) - (a.casefold() < b.casefold())
