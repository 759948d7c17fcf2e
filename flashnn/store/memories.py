"""The log as the memory model needs it, and changing the parameters under every card at once."""

import sqlite3
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flashnn.memory.answers import Answers, answers_of
from flashnn.memory.progress import Act, Entry, Mark, Progress
from flashnn.memory.replay import replay
from flashnn.store.arrays import arrays_of
from flashnn.store.cards import EVERYTHING, Scope
from flashnn.store.database import outside_changes, set_meta, snapshot
from flashnn.store.parameters import parameters
from flashnn.store.query import Query, Statement
lazy from flashnn.store.schema import (
    as_lists,
    card_keys,
    cards,
    holder_in_scope,
    is_held,
    log,
    stands,
    turn,
    update_rows,
)

# The fields by which entries shape a memory. Nearly all are plain answers, which need only two.
_SHAPING = {
    True: ("day", "rating"),
    False: ("day", "rating", "act", "due_day", "interval", "marks", "ease", "amount"),
}


def _entries(plain: bool) -> Statement:
    is_plain = (log.c.act == Act.ANSWER) & (log.c.marks <= Mark.FILTERED.value)
    shapes = log.c.act.in_((Act.ANSWER, Act.RESET, Act.SCHEDULE, Act.MEMORY))
    columns = as_lists(turn, card_keys.c.card_id, *log.c[_SHAPING[plain]])
    chosen = is_plain if plain else ~is_plain & shapes
    return columns.where(is_held, holder_in_scope(), chosen, stands)


_ENTRIES = {plain: Query(_entries, plain) for plain in _SHAPING}
_SAVE = Query(lambda: update_rows(cards, "stability", "difficulty"))


class MemoryLog(NamedTuple):
    """The entries that shape memories, with only the fields that do so."""

    entries: NDArray[np.int32]  # a row for each field of Entry
    parameters: tuple[float, ...]
    version: int  # `outside_changes` when it was read

    def answers(self) -> Answers:
        return answers_of(self.entries)

    def memories(self, w: Sequence[float]) -> list[tuple[int, float, float]]:
        """Each card's id, stability and difficulty under these parameters."""
        card_ids, states = replay(w, self.entries)
        card: Any = Progress._make(states)
        order = np.argsort(card_ids)  # SQLite writes neighbouring rows much faster
        columns = (card_ids, card.stability, card.difficulty)
        return list(zip(*(column[order].tolist() for column in columns), strict=True))


def read_memory_log(db: sqlite3.Connection, scope: Scope = EVERYTHING) -> MemoryLog:
    version = outside_changes(db)
    with snapshot(db):
        kinds = {key: arrays_of(query(db, **scope._asdict())) for key, query in _ENTRIES.items()}
        w = parameters(db)
    turns = np.concatenate([columns.pop(0) for columns in kinds.values()])
    places = np.argsort(np.argsort(turns, kind="stable"))  # of each entry, in the merged order
    entries = np.zeros((len(Entry._fields), len(places)), np.int32)
    for plain, columns in kinds.items():
        own, places = np.split(places, [len(columns[0])])
        for name, values in zip(("card_id", *_SHAPING[plain]), columns, strict=True):
            entries[Entry._fields.index(name), own] = values
    return MemoryLog(entries, w, version)


def save_parameters(
    db: sqlite3.Connection, w: Sequence[float], memories: Sequence[tuple[int, float, float]]
) -> None:
    """Leaves the cards as a replay would, since parameters bear only on these two columns.

    Call it in a transaction. The slow part, `MemoryLog.memories`, needs none.
    """
    set_meta(db, "parameters", list(w))
    _SAVE.each(db, memories)
