"""Reads many rows straight into arrays. A Python tuple for each row costs ten times as much."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

Field = tuple[str, int]
"""An SQL expression for a whole number, never negative or NULL, and the bits that it can need."""

CARD_BITS, DAY_BITS = 32, 22
_WORD_BITS = 63


def read_columns(
    db: sqlite3.Connection, fields: Sequence[Field], source: str
) -> list[NDArray[np.int64]]:
    """An array for each field of `SELECT fields FROM source`, in that query's order.

    SQLite packs neighbouring fields into integers and joins those into text, which NumPy parses.
    """
    words: list[list[Field]] = [[]]
    for field in fields:
        if sum(bits for _, bits in words[-1]) + field[1] > _WORD_BITS:
            words.append([])
        words[-1].append(field)
    packed = ", ".join(f"{_packed(word)} AS word{n}" for n, word in enumerate(words))
    joined = ", ".join(f"group_concat(word{n})" for n in range(len(words)))
    texts = db.execute(f"SELECT {joined} FROM (SELECT {packed} FROM {source})").fetchone()
    columns = []
    for word, text in zip(words, texts, strict=True):
        values = np.fromstring(text or "", np.int64, sep=",")
        for _, bits in word:
            columns.append(values & (1 << bits) - 1)
            values >>= bits
    return columns


def _packed(word: Sequence[Field]) -> str:
    (expression, bits), *rest = word
    return f"({expression}) + {1 << bits} * ({_packed(rest)})" if rest else expression


@contextmanager
def snapshot(db: sqlite3.Connection) -> Iterator[None]:
    """Several reads that see the same data. It keeps no writer waiting."""
    db.execute("SAVEPOINT snapshot")
    try:
        yield
    finally:
        db.execute("RELEASE snapshot")
