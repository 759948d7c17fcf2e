"""Locks between processes. SQLite's are portable, and end with a killed process."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from flashnn.system.errors import FlashnnError

BUSY_SECONDS = 300  # longer than any import in another window


class Busy(FlashnnError):
    """Another process kept the lock for longer than this one would wait."""


def shared(path: Path) -> sqlite3.Connection:
    """Held, with any number of others, until the connection is closed."""
    lock = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
    lock.executescript("BEGIN; PRAGMA schema_version")
    return lock


@contextmanager
def exclusive(path: Path, seconds: float = BUSY_SECONDS) -> Iterator[None]:
    with closing(sqlite3.connect(path, timeout=seconds, isolation_level=None)) as lock:
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise Busy("Another flashnn is using this home. Close it and try again.") from None
        yield
