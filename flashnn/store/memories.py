"""The log as the memory model needs it, and changing the parameters under every card at once."""

import sqlite3
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from flashnn.memory.answers import Answers, answers_of
from flashnn.memory.progress import Act, Entry, Progress
from flashnn.memory.replay import Entries, replay
from flashnn.store.bulk import read_columns
from flashnn.store.database import outside_changes, remember, snapshot
from flashnn.store.log import parameters

CARD_BITS, DAY_BITS = 31, 22
# Without an index, the log is read in the order of its ids.
_STANDING = "log NOT INDEXED WHERE NOT undone"
_SHAPING = f"{_STANDING} AND (act = {Act.ANSWER:d} OR act IN ({Act.RESET:d}, {Act.SCHEDULE:d}))"


class MemoryLog(NamedTuple):
    """The entries that shape memories, with only the fields that do so."""

    entries: Entries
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
        fields = [("rating", 3), ("act", 3), ("day", DAY_BITS), ("card_id", CARD_BITS)]
        columns = read_columns(db, _SHAPING, fields, sure=True)
        entries: Any = np.zeros((len(columns[0]), len(Entry._fields)), np.int32).T
        entry: Any = Entry._make(entries)
        entry.rating[:], entry.act[:], entry.day[:], entry.card_id[:] = columns
        if (scheduled := entry.act == Act.SCHEDULE).any():
            source = f"{_STANDING} AND act = {Act.SCHEDULE:d}"
            fields = [("max(interval, 0)", 31), ("due_day", 31)]
            entry.interval[scheduled], entry.due_day[scheduled] = read_columns(db, source, fields)
        return MemoryLog(entries, parameters(db), version)


def save_parameters(
    db: sqlite3.Connection, w: Sequence[float], memories: Sequence[tuple[float, float, int]]
) -> None:
    """Leaves the cards as `log.rebuild` would, since parameters bear only on these two columns.

    Call it in a transaction. The slow part, `MemoryLog.memories`, needs none.
    """
    remember(db, "parameters", list(w))
    db.executemany("UPDATE cards SET stability = ?, difficulty = ? WHERE id = ?", memories)
