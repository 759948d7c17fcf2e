"""Opens flashnn.db, and groups writes into transactions."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from flashnn.home import Home

REVISION = "0001"  # the newest migration; a test holds it to alembic/
BUSY_SECONDS = 300  # longer than any import in another window


def connect(home: Home) -> sqlite3.Connection:
    home.root.mkdir(parents=True, exist_ok=True)
    db = sqlite3.connect(home.database, timeout=BUSY_SECONDS, isolation_level=None)
    try:
        if revision_of(db) != REVISION:
            from flashnn.store.migrate import migrate

            migrate(db, home)
        _use_write_ahead_log(db)
        db.execute("PRAGMA synchronous = FULL")  # an answer outlives a power cut too
    except BaseException:
        db.close()
        raise
    return db


def _use_write_ahead_log(db: sqlite3.Connection) -> None:
    """Readers and a writer then never block each other."""
    try:
        db.execute("PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        # The switch does not wait for a second first launch; whichever comes later makes it.
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise


def revision_of(db: sqlite3.Connection) -> str | None:
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").fetchone():
        return None
    return next((row[0] for row in db.execute("SELECT version_num FROM alembic_version")), None)


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """All or nothing. Inside another transaction it is part of that one."""
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE")  # waits for other writers now, rather than failing midway
    try:
        yield
        db.commit()
    except BaseException:
        db.rollback()
        raise


def outside_changes(db: sqlite3.Connection) -> int:
    """A number that changes whenever another connection commits."""
    return int(db.execute("PRAGMA data_version").fetchone()[0])


def recall(db: sqlite3.Connection, key: str, default: Any = None) -> Any:
    row = db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
    return json.loads(row[0]) if row else default


def remember(db: sqlite3.Connection, key: str, value: object) -> None:
    db.execute("REPLACE INTO meta (key, value) VALUES (?, ?)", (key, json.dumps(value)))


def among(ids: Iterable[int]) -> str:
    """SQL for a list of integers of any length, to follow IN."""
    return f"(SELECT value FROM json_each('{list(map(int, ids))}'))"


@contextmanager
def snapshot(db: sqlite3.Connection) -> Iterator[None]:
    """Several reads that see the same data. It keeps no writer waiting."""
    db.execute("SAVEPOINT snapshot")
    try:
        yield
    finally:
        db.execute("RELEASE snapshot")
