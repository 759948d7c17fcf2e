"""flashnn's log as the columns of Anki's `revlog` table."""

import sqlite3
from typing import Any

import numpy as np

from flashnn.formats.anki.schedules import LEARN, MANUAL, RELEARN, REVIEW
from flashnn.memory.progress import Act, Phase
from flashnn.memory.replay import order_by_card
from flashnn.store.bulk import read_in_pieces

EASE = 2500  # Anki's starting factor. FSRS has none, and 0 would mark a row as a reset


def revlog_columns(db: sqlite3.Connection, card_ids: Any, first_id: int) -> dict[str, Any]:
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
    counted = f"act IN ({Act.ANSWER:d}, {Act.RESET:d}) AND NOT undone"
    pieces = []
    for piece in read_in_pieces(db, "log", columns, counted):
        wanted = np.isin(piece[5], card_ids)
        pieces.append([c[wanted].astype(np.int32 if n else np.int64) for n, c in enumerate(piece)])
    values = [np.concatenate(column) for column in zip(*pieces, strict=True)]
    del pieces
    at, rating, before, reset, in_seconds, card, duration, interval = values
    interval[in_seconds > 0] *= -1
    by_card = order_by_card(card)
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
        "cid": card + np.int64(first_id),
        "usn": 0,
        "ease": rating,
        "ivl": interval * (1 - reset),
        "lastIvl": last_interval,
        "factor": EASE * (1 - reset),
        "time": duration,
        "type": np.where(reset, MANUAL, kind),
    }


def last_answers(revlog: dict[str, Any]) -> dict[str, Any]:
    """The id of each card that has an answer, and the Unix second of its latest."""
    answered = revlog["ease"] > 0
    cards, first = revlog["cid"][answered], revlog["cid"].min(initial=2**62)
    latest = np.zeros(cards.max(initial=first) - first + 1, np.int64)
    np.maximum.at(latest, cards - first, revlog["id"][answered] // 1000)
    return {"id": np.flatnonzero(latest) + first, "at": latest[latest > 0]}
