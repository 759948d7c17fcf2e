"""Reads an unpacked collection, which may be a stranger's, and writes a new one."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from operator import methodcaller
from pathlib import Path
from typing import Any

lazy from sqlalchemy import ColumnElement, Integer, Text, case, cast, column, func, select, table
lazy from sqlalchemy.schema import CreateIndex, CreateTable

from flashnn.memory.progress import LAST_TIME, MAX_COUNT, MAX_EASE, MAX_INTERVAL
from flashnn.store.anki.kinds import MANUAL, is_landmark, one_row, within
from flashnn.store.database import CACHE_KIBIBYTES
from flashnn.store.query import Query, Statement
lazy from flashnn.store.anki.tables import cards, metadata, notes, revlog, revlog_by_card
lazy from flashnn.store.schema import insert_rows


def _in_json(text: ColumnElement[Any], key: str) -> ColumnElement[Any]:
    text = cast(text, Text)
    return case((func.json_valid(text) == 1, func.json_extract(text, f"$.{key}")))


def _cards() -> Statement:
    names = ("id", "nid", "ord", "did", "type", "queue", "due", "ivl", "left", "mod")
    logged = select(func.max(revlog.c.id)).where(revlog.c.cid == cards.c.id)
    last_at = logged.where(revlog.c.id < LAST_TIME * 1000).scalar_subquery()
    landmark = one_row(revlog, cards.c.id, revlog.c.type).where(is_landmark(revlog))
    log_tells = landmark.order_by(revlog.c.id.desc()).scalar_subquery() != MANUAL
    stability, difficulty = (_in_json(cards.c.data, key) for key in "sd")
    days = case((log_tells, 0), (stability > 0, stability), (last_at > 0, cards.c.ivl))
    # These are the last fields of `formats.source.Schedule`.
    carried = (
        within(cards.c.factor, MAX_EASE),
        within(cards.c.reps, MAX_COUNT),
        within(cards.c.lapses, MAX_COUNT),
        within(func.round(days * 1000), MAX_INTERVAL * 1000),
        within(func.round((difficulty - 1) * 1000 / 9 + 100), MAX_EASE),
        within(_in_json(_in_json(cards.c.data, "cd"), "flashnn"), LAST_TIME * 1000),
    )
    whole = (
        func.coalesce(cast(each, Integer), 0)
        for each in (*cards.c[*names, "odue", "odid"], last_at)
    )
    return select(*whole, *carried)


_CARDS = Query(_cards)
_NOTES = Query(
    lambda: select(
        notes.c.id,
        notes.c.mid,
        *(func.coalesce(cast(text, Text), "") for text in notes.c["guid", "flds", "tags"]),
        func.coalesce(cast(notes.c.mod, Integer), 0),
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
        return ((*row[:13], row[13:]) for row in _CARDS(self))

    def notes(self) -> Iterator[Any]:
        """As `formats.anki.notes.NoteRow`, and then when it was changed."""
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
