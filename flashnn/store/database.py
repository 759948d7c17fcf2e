"""An open flashnn.db: transactions, and the few values that have no table of their own."""

import json
import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

lazy from sqlalchemy import column, delete, select, table

from flashnn.store.locks import BUSY_SECONDS
from flashnn.store.query import Query
from flashnn.system.errors import FlashnnError
from flashnn.system.home import Home
lazy from flashnn.store.schema import given, insert_rows, meta

REVISION = "0002"  # the newest migration; a test holds it to alembic/
CACHE_KIBIBYTES = 64_000  # only an import or a check of the whole file fills it

_TABLES = Query(lambda: select(table("sqlite_master", column("name"))))
_REVISION = Query(lambda: select(table("alembic_version", column("version_num"))))
_GET = Query(lambda: select(meta.c.value).where(meta.c.key == given("key")))
_SET = Query(lambda: insert_rows(meta, "key", "value").prefix_with("OR REPLACE"))
_DROP = Query(lambda: delete(meta).where(meta.c.key == given("key")))


class Database(sqlite3.Connection):
    """A connection that knows which file it opened, since a sync tool may put another there."""

    use_lock: sqlite3.Connection | None = None  # keeps a restore from swapping the file
    look_after: Callable[[], object] = staticmethod(lambda: None)  # see `handover.py`
    companions: Sequence[os.stat_result] = ()  # the write-ahead log's files
    handed_over: int | None = None  # the last operation that the file in its place has got

    def __init__(self, path: Path, **options: Any) -> None:
        super().__init__(path, **options)
        self.path, self.opened = path, path.stat()

    def is_replaced(self) -> bool:
        return not (self.path.exists() and os.path.samestat(self.path.stat(), self.opened))

    def write_back(self) -> None:
        """Empties the write-ahead log if no one reads it, so that the file alone is whole."""
        self.look_after()
        self.executescript("PRAGMA busy_timeout = 0")
        try:
            self.executescript("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            self.executescript(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")

    def close(self) -> None:
        super().close()
        if self.use_lock:
            self.use_lock.close()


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


def table_names(db: sqlite3.Connection) -> list[str]:
    return _TABLES.column(db)


def revision_of(db: sqlite3.Connection) -> str | None:
    return _REVISION.value(db) if "alembic_version" in table_names(db) else None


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
    if isinstance(db, Database):
        db.look_after()


@contextmanager
def snapshot(db: sqlite3.Connection) -> Iterator[None]:
    """Several reads that see the same data. It keeps no writer waiting."""
    db.execute("SAVEPOINT snapshot")
    try:
        yield
    finally:
        if db.in_transaction:  # a full disk ends it
            db.execute("RELEASE snapshot")


@contextmanager
def attached(db: sqlite3.Connection, path: Path, name: str) -> Iterator[None]:
    """Lets queries reach another file under this name. Leave it outside a transaction."""
    db.execute(f"ATTACH ? AS {name}", (str(path),))
    try:
        yield
    finally:
        db.execute(f"DETACH {name}")


def peeking(path: Path) -> closing[sqlite3.Connection]:
    """For a look that writes nothing and waits for no one. Any use may raise `sqlite3.Error`."""
    # Even a read-only connection would create a write-ahead log where there is none.
    unused = not Path(f"{path}-shm").exists()
    uri = f"{path.absolute().as_uri()}?mode=ro&immutable={unused:d}"
    return closing(sqlite3.connect(uri, timeout=0, uri=True))


def outside_changes(db: sqlite3.Connection) -> int:
    """A number that changes whenever another connection commits."""
    return int(db.execute("PRAGMA data_version").fetchone()[0])


def get_meta(db: sqlite3.Connection, key: str, default: Any = None) -> Any:
    text = _GET.value(db, key=key)
    return default if text is None else json.loads(text)


def set_meta(db: sqlite3.Connection, key: str, value: object) -> None:
    _SET.each(db, [(key, json.dumps(value))])


def drop_meta(db: sqlite3.Connection, key: str) -> None:
    _DROP(db, key=key)
