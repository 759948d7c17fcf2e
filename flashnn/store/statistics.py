"""What the statistics are made of. Undone answers never count."""

import sqlite3
from typing import NamedTuple

import numpy as np

from flashnn.memory.progress import Act
from flashnn.memory.workload import Memories
from flashnn.store.bulk import Integers, read_columns
from flashnn.store.cards import EVERYTHING, Scope
from flashnn.store.log import id_before_today
from flashnn.store.log_columns import CARD_BITS, DAY_BITS, read_log

_MILLIONTHS = 1_000_000  # real numbers travel as whole ones


class GivenAnswers(NamedTuple):
    """In the order in which they were given."""

    rating: Integers
    phase_before: Integers
    day: Integers
    card_id: Integers
    duration: Integers  # milliseconds


class CardStates(NamedTuple):
    """The cards that are in a deck."""

    deck_id: Integers
    phase: Integers
    suspended: Integers
    interval: Integers
    memories: Memories


def answers_on(db: sqlite3.Connection, scope: Scope, days: range, start: float) -> GivenAnswers:
    """`start` is the Unix time at which the first day began. Gone cards keep theirs."""
    fields = ("act", *GivenAnswers._fields)
    act, *columns = read_log(db, fields, after_id=id_before_today(start))
    given = GivenAnswers(*columns)
    wanted = (act == Act.ANSWER) & (given.day >= days[0]) & (given.day <= days[-1])
    if scope != EVERYTHING:
        wanted &= np.isin(given.card_id, card_ids(db, scope))
    given = GivenAnswers(*(column[wanted].astype(np.int64) for column in given))
    return given._replace(duration=given.duration.clip(0))


def card_states(db: sqlite3.Connection, scope: Scope, today: int) -> CardStates:
    phase, suspended, missed, buried, due_day, last_day, deck_id, *memory = read_columns(
        db,
        f"cards c WHERE +present AND {scope.sql()}",
        [
            ("phase", 2),
            ("suspended", 1),
            ("missed", 1),
            (f"buried_on = {today}", 1),
            (f"due_day & {2**DAY_BITS - 1}", DAY_BITS),  # an imported day may be anything
            (f"last_day & {2**DAY_BITS - 1}", DAY_BITS),
            ("deck_id", _deck_bits(db)),
            (f"CAST(difficulty * {_MILLIONTHS} + 0.5 AS INTEGER)", 24),
            (f"CAST(stability * {_MILLIONTHS} + 0.5 AS INTEGER)", 36),
        ],
        sure=True,
    )
    due_in = np.maximum(np.where(missed, 0, due_day - today), buried)
    memories = Memories(
        memory[1] / _MILLIONTHS,
        memory[0] / _MILLIONTHS,
        np.maximum(today - last_day, 0),
        np.where(phase | missed, due_in, -1),
    )
    return CardStates(deck_id, phase, suspended, due_day - last_day, memories)


def card_ids(db: sqlite3.Connection, scope: Scope) -> Integers:
    """Those that have left their deck too."""
    return read_columns(db, f"cards c WHERE {scope.sql()}", [("id", CARD_BITS)])[0]


def _deck_bits(db: sqlite3.Connection) -> int:
    """Narrow columns share a number, and each number costs about as much as the row."""
    return int(db.execute("SELECT max(id) FROM decks").fetchone()[0] or 1).bit_length()
