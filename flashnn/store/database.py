"""Opens flashnn.db, and groups writes into transactions."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from flashnn.store.locks import BUSY_SECONDS, exclusive, shared
from flashnn.system.errors import FlashnnError
from flashnn.system.home import Home
lazy from flashnn.store.backups.restoring import finish_restore
lazy from flashnn.store.damage import require_sound
lazy from flashnn.store.migrate import migrate

REVISION = "0001"  # the newest migration; a test holds it to alembic/
PAGE_BYTES = 16_384  # a whole collection is written and copied in a quarter of the calls


class _Connection(sqlite3.Connection):
    """While it is open, no restore swaps the file away under it."""

    use_lock: sqlite3.Connection

    def close(self) -> None:
        super().close()
        self.use_lock.close()


def connect(home: Home) -> sqlite3.Connection:
    require_writable(home)
    with ExitStack() as on_failure:
        lock = shared(home.use_lock)
        on_failure.callback(lock.close)
        _finish_killed_restore(home)
        existed = home.database.exists()
        db = sqlite3.connect(
            home.database, timeout=BUSY_SECONDS, isolation_level=None, factory=_Connection
        )
        db.use_lock = lock
        on_failure.callback(db.close)
        if home.damage_mark.exists():
            require_sound(db, home)
        if revision_of(db) != REVISION:
            db.execute(f"PRAGMA page_size = {PAGE_BYTES}")  # heeded only by a new file
            migrate(db, home, existed)
        _use_write_ahead_log(db)
        db.execute("PRAGMA synchronous = FULL")  # an answer outlives a power cut too
        on_failure.pop_all()
    return db


def require_writable(home: Home) -> None:
    """Said at once, rather than at the first answer."""
    try:
        home.root.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise FlashnnError(
            f"{home.root} is a file, or a link to a folder that is missing. "
            "Put the folder back, or set FLASHNN_HOME to another."
        ) from None
    for path in (home.root, home.database):
        if path.exists() and not os.access(path, os.R_OK | os.W_OK):
            raise FlashnnError(
                f"{path} is read-only, so no progress could be saved. "
                "Make it writable, or set FLASHNN_HOME to a writable copy of the folder."
            )


def _finish_killed_restore(home: Home) -> None:
    if home.restore_plan.parent.exists():
        with exclusive(home.backup_lock):
            finish_restore(home)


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


def get_meta(db: sqlite3.Connection, key: str, default: Any = None) -> Any:
    row = db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
    return json.loads(row[0]) if row else default


def set_meta(db: sqlite3.Connection, key: str, value: object) -> None:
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
