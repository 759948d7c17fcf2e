"""flashnn's log as the columns of Anki's `revlog` table."""

import sqlite3
from typing import Any

import numpy as np

from flashnn.formats.anki.log_reader import LEARN, MANUAL, MAX_DURATION, MAX_WAIT, RELEARN, REVIEW
from flashnn.formats.anki.schedules import MAX_INTERVAL
from flashnn.memory.progress import Act, Phase
from flashnn.memory.replay import order_by_card
from flashnn.store.log_columns import read_log

EASE = 2500  # Anki's starting factor. FSRS has none, and 0 would mark a row as a reset
_FIELDS = "act card_id at rating phase_before duration due_at due_day day".split()  # noqa: SIM905


def revlog_columns(db: sqlite3.Connection, card_ids: Any, first_id: int) -> dict[str, Any]:
    """For the chosen cards, which Anki will know by `first_id` plus their id."""
    columns = read_log(db, _FIELDS)
    wanted = np.isin(columns[0], (Act.ANSWER, Act.RESET)) & np.isin(columns[1], card_ids)
    act, card, at, rating, before, duration, *due = (columns.pop(0)[wanted] for _ in _FIELDS)
    reset, interval = act == Act.RESET, _intervals(at, *due)
    del due
    by_card = order_by_card(card)
    last_interval = np.zeros_like(interval)
    last_interval[by_card[1:]] = interval[by_card[:-1]] * (np.diff(card[by_card]) == 0)
    kinds = {Phase.REVIEW: REVIEW, Phase.RELEARNING: RELEARN}
    kind = np.array([kinds.get(phase, LEARN) for phase in Phase], np.int8)[before]
    # A row's id is its time, so rows of the same millisecond are moved on by one each.
    order = np.argsort(at, kind="stable")
    steps = np.arange(len(at))
    at[order] = np.maximum.accumulate(at[order] - steps) + steps
    return {
        "id": at,
        "cid": card + np.int64(first_id),
        "usn": 0,
        "ease": rating,
        "ivl": interval * ~reset,
        "lastIvl": last_interval,
        "factor": np.int32(EASE) * ~reset,
        "time": duration.clip(0, MAX_DURATION).astype(np.int32),
        "type": np.where(reset, MANUAL, kind),
    }


def _intervals(at: Any, due_at: Any, due_day: Any, day: Any) -> Any:
    """Days or, as a negative number, seconds."""
    seconds, days = (due_at - at // 1000).clip(1, MAX_WAIT), (due_day - day).clip(0, MAX_INTERVAL)
    return np.where(due_at > 0, -seconds, days).astype(np.int32)


def last_answers(revlog: dict[str, Any]) -> dict[str, Any]:
    """The id of each card that has an answer, and the Unix second of its latest."""
    answered = revlog["ease"] > 0
    cards, first = revlog["cid"][answered], revlog["cid"].min(initial=2**62)
    latest = np.zeros(cards.max(initial=first) - first + 1, np.int64)
    np.maximum.at(latest, cards - first, revlog["id"][answered] // 1000)
    return {"id": np.flatnonzero(latest) + first, "at": latest[latest > 0]}
