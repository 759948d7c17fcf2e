"""Settings for a job that handles a whole collection at once."""

import gc
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from flashnn.store.many_rows import cache_of

CACHE_KIBIBYTES = 12_000
SWITCH_SECONDS = 0.0005  # a thread that feeds a worker needs the interpreter often, and briefly


@contextmanager
def bulk_work(db: sqlite3.Connection) -> Iterator[None]:
    """The garbage collector would walk every note again and again, and find nothing."""
    collecting, switch_seconds = gc.isenabled(), sys.getswitchinterval()
    gc.disable()
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        with cache_of(db, CACHE_KIBIBYTES):
            yield
    finally:
        sys.setswitchinterval(switch_seconds)
        if collecting:
            gc.enable()
