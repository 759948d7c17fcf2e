"""Settings for a job that handles a whole collection at once."""

import gc
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

CACHE_KIBIBYTES = 32_000


@contextmanager
def bulk_work(db: sqlite3.Connection) -> Iterator[None]:
    """The garbage collector would walk every note again and again, and find nothing."""
    collecting = gc.isenabled()
    (cache_size,) = db.execute("PRAGMA cache_size").fetchone()
    gc.disable()
    db.execute(f"PRAGMA cache_size = -{CACHE_KIBIBYTES}")
    try:
        yield
    finally:
        db.execute(f"PRAGMA cache_size = {cache_size}")
        if collecting:
            gc.enable()
