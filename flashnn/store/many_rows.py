"""Writing many rows. A batch to a statement costs half as much as one at a time."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice

ROWS_AT_ONCE = 500


def insert_rows(
    db: sqlite3.Connection, into: str, rows: Iterable[Sequence[object]], on_conflict: str = ""
) -> None:
    """`into` is a table with its list of columns."""
    rows = iter(rows)
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        values = values_for(len(batch), len(batch[0]))
        # OR FAIL leaves the undoing to the transaction, so SQLite journals no single statement.
        db.execute(
            f"INSERT OR FAIL INTO {into} {values} {on_conflict}", list(chain.from_iterable(batch))
        )


def values_for(rows: int, columns: int) -> str:
    row = f"({', '.join('?' * columns)})"
    return f"VALUES {', '.join([row] * rows)}"


@contextmanager
def cache_of(db: sqlite3.Connection, kibibytes: int) -> Iterator[None]:
    (before,) = db.execute("PRAGMA cache_size").fetchone()
    db.execute(f"PRAGMA cache_size = -{kibibytes}")
    try:
        yield
    finally:
        db.execute(f"PRAGMA cache_size = {before}")
