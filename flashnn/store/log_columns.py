"""Reads the log into arrays, from its rows and its packed answers alike."""

import sqlite3
from collections.abc import Sequence
from typing import Any

import numpy as np

from flashnn.store.bulk import Integers, read_columns, read_in_pieces
from flashnn.store.database import among, snapshot
from flashnn.store.packed_answers import unpacked

CARD_BITS, DAY_BITS = 31, 22
_NARROW = {"card_id": CARD_BITS, "day": DAY_BITS, "act": 3, "rating": 3, "phase_before": 2}


def read_log(
    db: sqlite3.Connection,
    fields: Sequence[str],
    *,
    cards: Sequence[int] | Integers | None = None,
    after_id: int = 0,
) -> list[Any]:
    """These columns of the entries that are not undone, in the order of their ids."""
    columns = [(name, _NARROW.get(name, 64)) for name in ("id", *fields)]
    kinds = [np.min_scalar_type(-(2 ** min(bits, 63))) for _, bits in columns]
    pieces: list[list[Any]] = [[] for _ in columns]
    with snapshot(db):
        if cards is None:
            rows = read_in_pieces(db, "log", columns, "NOT undone", after_id=after_id, sure=True)
        else:
            chosen = f"log WHERE card_id IN {among(cards)} AND id > {after_id} AND NOT undone"
            rows = iter([read_columns(db, chosen, columns, sure=True)])
        for source in (unpacked(db, ("id", *fields), cards, after_id), rows):
            for piece in source:
                for so_far, values, kind in zip(pieces, piece, kinds, strict=True):
                    so_far.append(values.astype(kind))
    order = np.argsort(np.concatenate(pieces.pop(0)), kind="stable")
    return [np.concatenate(pieces.pop(0))[order] for _ in fields]  # each is let go in turn
