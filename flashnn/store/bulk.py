"""Whole columns of integers to and from SQLite. A Python object for each value would cost more
than the rest of an import, so narrow columns travel packed into one number."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flashnn.store.many_rows import ROWS_AT_ONCE, cache_of, values_for

Integers = NDArray[np.int64]

PIECE = 25_000  # rows; their columns fit the processor's cache
SORTING_THREADS = 2
_LAST_ID = 2**63 - 1


def read_columns(
    db: sqlite3.Connection, source: str, columns: Sequence[tuple[str, int]], *, sure: bool = False
) -> list[Integers]:
    """Each column is an SQL expression and its bits; with fewer than 63, it is never negative.

    It is quicker if the caller is `sure` that every value is a whole number that fits its bits.
    """
    places = _places([bits for _, bits in columns])
    words: dict[int, list[str]] = {}
    for (expression, bits), (word, shift) in zip(columns, places, strict=True):
        value = expression if sure or bits >= 63 else f"({expression}) & {2**bits - 1}"
        words.setdefault(word, []).append(f"(({value}) << {shift})" if shift else f"({value})")
    whole = "{}" if sure else "coalesce({} | 0, 0)"
    lists = (f"group_concat({whole.format(' | '.join(parts))})" for parts in words.values())
    row = db.execute(f"SELECT {', '.join(lists)} FROM {source}").fetchone()
    packed = [np.fromstring(text or "", np.int64, sep=",") for text in row]
    return [
        packed[word] >> shift & 2**bits - 1 if bits < 63 else packed[word]
        for (_, bits), (word, shift) in zip(columns, places, strict=True)
    ]


def read_in_pieces(
    db: sqlite3.Connection,
    table: str,
    columns: Sequence[tuple[str, int]],
    condition: str = "1",
    *,
    after_id: int = 0,
    sure: bool = False,
) -> Iterator[list[Integers]]:
    """As `read_columns`, with little in memory at once."""
    query = f"SELECT id | 0 FROM {table} WHERE id > ? ORDER BY id LIMIT 1 OFFSET {PIECE}"
    start = after_id
    while start < _LAST_ID:
        (end,) = db.execute(query, (start,)).fetchone() or (_LAST_ID,)
        end = end if end > start else _LAST_ID  # in a stranger's table, an id may be text
        rows = f"{table} WHERE id > {start} AND id <= {end} AND {condition}"
        yield read_columns(db, rows, columns, sure=sure)
        start = end


def insert_columns(db: sqlite3.Connection, table: str, columns: Mapping[str, Any]) -> None:
    """The first column is an array. Any other may be one number for all rows."""
    for piece in pieces_of(columns):
        _insert_piece(db, table, piece)


def pieces_of(columns: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    for start in range(0, len(next(iter(columns.values()))), PIECE):
        yield {n: v[start : start + PIECE] if np.ndim(v) else v for n, v in columns.items()}


def _insert_piece(db: sqlite3.Connection, table: str, columns: Mapping[str, Any]) -> None:
    count = len(next(iter(columns.values())))
    lows = [int(np.min(values)) for values in columns.values()]
    highs = [int(np.max(values)) for values in columns.values()]
    widths = [(high - low).bit_length() for low, high in zip(lows, highs, strict=True)]
    places = _places(widths)
    packed = np.zeros((places[-1][0] + 1, count), np.int64)
    selected = []
    for values, low, bits, (word, shift) in zip(
        columns.values(), lows, widths, places, strict=True
    ):
        if bits:
            packed[word] |= (values - np.int64(low)) << shift
        field = f"(column{word + 1}{f' >> {shift}' if shift else ''} & {2**bits - 1})"
        selected.append(f"{field}{f' + {low}' if low else ''}" if bits else str(low))
    insert = f"INSERT OR FAIL INTO {table} ({', '.join(columns)}) SELECT {', '.join(selected)} FROM"
    whole = count - count % ROWS_AT_ONCE
    batches = (
        packed[:, start : start + ROWS_AT_ONCE].T.ravel().tolist()
        for start in range(0, whole, ROWS_AT_ONCE)
    )
    db.executemany(f"{insert} ({values_for(ROWS_AT_ONCE, len(packed))})", batches)
    db.executemany(f"{insert} ({values_for(1, len(packed))})", packed[:, whole:].T.tolist())


@contextmanager
def indexes_rebuilt(
    db: sqlite3.Connection, table: str, changes: int, having: str = ""
) -> Iterator[None]:
    """Inside a transaction: past a change for each row, it is quicker to index a table afterwards.

    `having` names a column, if only the indexes on it would change.
    """
    indexes = []
    if changes > 10_000 and db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] < changes:
        query = """SELECT name, sql FROM sqlite_master
            WHERE type = 'index' AND tbl_name = ? AND instr(sql, ?)"""
        indexes = db.execute(query, (table, having)).fetchall()
    for name, _ in indexes:
        db.execute(f"DROP INDEX {name}")
    yield
    db.execute(f"PRAGMA threads = {SORTING_THREADS}")
    for _, create in indexes:
        # SQLite sorts in runs the size of its cache, and small ones fit the processor's.
        with cache_of(db, 2000):
            db.execute(create)


def positions_in(ascending: Integers, values: Integers) -> Integers:
    """Where each value is. For one that is missing, the position of a neighbour."""
    order = np.argsort(values)  # looking for them in order is several times faster
    positions = np.empty_like(values)
    positions[order] = np.searchsorted(ascending, values[order])
    return positions.clip(max=len(ascending) - 1)


def _places(widths: Sequence[int]) -> list[tuple[int, int]]:
    """The word and the shift of each column."""
    places, word, used = [], 0, 0
    for bits in widths:
        if used and used + bits > 63:
            word, used = word + 1, 0
        places.append((word, used))
        used += bits
    return places
