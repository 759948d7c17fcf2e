"""What the statistics are made of. Undone answers never count."""

import sqlite3
from typing import NamedTuple

import numpy as np

from flashnn.memory.progress import Act
from flashnn.memory.workload import Memories
from flashnn.store.bulk import Integers, read_columns
from flashnn.store.cards import EVERYTHING, Scope
from flashnn.store.log import id_before_today
from flashnn.store.memories import CARD_BITS, DAY_BITS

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
    cards = f"card_id IN (SELECT id FROM cards c WHERE {scope.sql()})"
    # Without an index, the log is read in the order of its ids.
    source = f"""log NOT INDEXED
        WHERE id >= {id_before_today(start)} AND act = {Act.ANSWER:d} AND NOT undone
            AND day BETWEEN {days[0]} AND {days[-1]} AND {1 if scope == EVERYTHING else cards}"""
    rating, phase, day, card_id, duration = read_columns(
        db,
        source,
        [
            ("rating", 3),
            ("phase_before", 2),
            (f"day - {days[0]}", len(days).bit_length()),
            ("card_id", _bits_of(db, "card_id", "log")),
            ("duration * (duration > 0)", 28),  # three days; being last, it spoils no other
        ],
        sure=True,
    )
    return GivenAnswers(rating, phase, day + days[0], card_id, duration)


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
            ("deck_id", _bits_of(db, "id", "decks")),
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


def _bits_of(db: sqlite3.Connection, column: str, table: str) -> int:
    """Narrow columns share a number, and each number costs about as much as the row."""
    return int(db.execute(f"SELECT max({column}) FROM {table}").fetchone()[0] or 1).bit_length()
