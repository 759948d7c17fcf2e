"""The log as the memory model needs it, and changing the parameters under every card at once."""

import sqlite3
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flashnn.memory.answers import Answers, answers_of
from flashnn.memory.progress import Act, Entry, Progress
from flashnn.memory.replay import replay
from flashnn.store.bulk import Integers, read_columns
from flashnn.store.database import among, outside_changes, set_meta, snapshot
from flashnn.store.log import parameters
from flashnn.store.log_columns import read_log


class MemoryLog(NamedTuple):
    """The entries that shape memories, with only the fields that do so."""

    entries: NDArray[np.int32]  # a row for each field of Entry
    parameters: tuple[float, ...]
    version: int  # `outside_changes` when it was read

    def answers(self) -> Answers:
        return answers_of(self.entries)

    def memories(self, w: Sequence[float]) -> list[tuple[float, float, int]]:
        """Each card's stability, difficulty and id under these parameters."""
        card_ids, states = replay(w, self.entries)
        card: Any = Progress._make(states)
        order = np.argsort(card_ids)  # SQLite writes neighbouring rows much faster
        columns = (card.stability, card.difficulty, card_ids)
        return list(zip(*(column[order].tolist() for column in columns), strict=True))


def read_memory_log(db: sqlite3.Connection) -> MemoryLog:
    version = outside_changes(db)
    with snapshot(db):
        act, rating, day, card_id = read_log(db, ("act", "rating", "day", "card_id"))
        shaping = np.isin(act, (Act.ANSWER, Act.RESET, Act.SCHEDULE))
        blank = _once_without_memory(card_id[shaping], act[shaping])
        # A schedule shapes a memory only where there is none, and most follow an answer.
        kept = shaping & ((act != Act.SCHEDULE) | np.isin(card_id, blank))
        entries: Any = np.zeros((len(Entry._fields), np.count_nonzero(kept)), np.int32)
        entry: Any = Entry._make(entries)
        entry.rating[:], entry.act[:] = rating[kept], act[kept]
        entry.day[:], entry.card_id[:] = day[kept], card_id[kept]
        source = f"""(
            SELECT interval, due_day FROM log WHERE card_id IN {among(blank.tolist())}
                AND act = {Act.SCHEDULE:d} AND NOT undone ORDER BY id)"""
        scheduled, fields = entry.act == Act.SCHEDULE, [("max(interval, 0)", 31), ("due_day", 31)]
        entry.interval[scheduled], entry.due_day[scheduled] = read_columns(db, source, fields)
        return MemoryLog(entries, parameters(db), version)


def _once_without_memory(card_id: Integers, act: Integers) -> Integers:
    """The cards that were reset, or whose first entry is no answer."""
    first = np.full(card_id.max(initial=0) + 1, len(act))
    np.minimum.at(first, card_id, np.arange(len(act)))
    first = first[first < len(act)]
    return np.union1d(card_id[first[act[first] != Act.ANSWER]], card_id[act == Act.RESET])


def save_parameters(
    db: sqlite3.Connection, w: Sequence[float], memories: Sequence[tuple[float, float, int]]
) -> None:
    """Leaves the cards as `log.rebuild` would, since parameters bear only on these two columns.

    Call it in a transaction. The slow part, `MemoryLog.memories`, needs none.
    """
    set_meta(db, "parameters", list(w))
    db.executemany("UPDATE cards SET stability = ?, difficulty = ? WHERE id = ?", memories)
