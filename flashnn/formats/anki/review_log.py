"""flashnn's log as the columns of Anki's `revlog` table."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from flashnn.formats.anki.schedules import LEARN, MANUAL, RELEARN, REVIEW
from flashnn.memory.progress import Act, Phase
from flashnn.store.bulk import read_columns

EASE = 2500  # Anki's starting factor. FSRS has none, and 0 would mark a row as a reset


def revlog_columns(database: Path, card_ids: Any, first_id: int) -> dict[str, Any]:
    """For the chosen cards, which Anki will know by `first_id` plus their id."""
    wait = "CASE WHEN due_at THEN max(due_at - at / 1000, 1) ELSE max(due_day - day, 0) END"
    columns = [
        ("at", 43),
        ("rating", 3),
        ("phase_before", 2),
        (f"act = {Act.RESET:d}", 1),
        ("due_at > 0", 1),
        ("card_id", 26),
        ("min(duration, 262143)", 18),
        (f"min({wait}, 524287)", 19),
    ]
    rows = f"log WHERE act IN ({Act.ANSWER:d}, {Act.RESET:d}) AND NOT undone"
    with closing(sqlite3.connect(database)) as db:
        values = read_columns(db, rows, columns)
    wanted = np.isin(values[5], card_ids)
    if not wanted.all():
        values = [column[wanted] for column in values]
    at, rating, before, reset, in_seconds, card, duration, interval = values
    interval[in_seconds > 0] *= -1
    by_card = np.argsort(card << 32 | np.arange(len(card)))
    last_interval = np.zeros_like(interval)
    last_interval[by_card[1:]] = interval[by_card[:-1]] * (np.diff(card[by_card]) == 0)
    kinds = {Phase.REVIEW: REVIEW, Phase.RELEARNING: RELEARN}
    kind = np.array([kinds.get(phase, LEARN) for phase in Phase])[before]
    # A row's id is its time, so rows of the same millisecond are moved on by one each.
    order = np.argsort(at, kind="stable")
    steps = np.arange(len(at))
    at[order] = np.maximum.accumulate(at[order] - steps) + steps
    return {
        "id": at,
        "cid": card + first_id,
        "usn": 0,
        "ease": rating,
        "ivl": interval * (1 - reset),
        "lastIvl": last_interval,
        "factor": EASE * (1 - reset),
        "time": duration,
        "type": np.where(reset, MANUAL, kind),
    }
