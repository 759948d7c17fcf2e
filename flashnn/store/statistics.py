"""What the statistics are made of. Undone answers never count."""

import sqlite3
from typing import NamedTuple

from flashnn.memory.progress import Act
from flashnn.memory.workload import Memories
from flashnn.store.bulk import Integers, read_columns
from flashnn.store.cards import EVERYTHING, Scope
from flashnn.store.log import entry_id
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


def answers_since(db: sqlite3.Connection, scope: Scope, since: float) -> GivenAnswers:
    """At least those from a Unix time on. Cards that have left their deck keep their answers."""
    cards = f"+card_id IN (SELECT id FROM cards c WHERE {scope.sql()})"
    source = f"""(
        SELECT rating, phase_before, day, card_id, duration FROM log
        WHERE id >= {entry_id(int(since * 1000), 0)} AND act = {Act.ANSWER:d} AND NOT undone
            AND {1 if scope == EVERYTHING else cards}
        ORDER BY id)"""
    fields = [("rating", 3), ("phase_before", 2), ("day", DAY_BITS), ("card_id", CARD_BITS)]
    return GivenAnswers(*read_columns(db, source, [*fields, ("max(duration, 0)", 40)]))


def card_states(db: sqlite3.Connection, scope: Scope, today: int) -> CardStates:
    due_in = f"max(iif(missed, 0, due_day - {today}), buried_on = {today})"
    deck_id, phase, suspended, interval, wait, elapsed, stability, difficulty = read_columns(
        db,
        f"cards c WHERE +present AND {scope.sql()}",
        [
            ("deck_id", 31),
            ("phase", 2),
            ("suspended", 1),
            ("max(due_day - last_day, 0)", DAY_BITS),
            (f"iif(phase OR missed, {due_in} + 1, 0)", DAY_BITS),
            (f"max({today} - last_day, 0)", DAY_BITS),
            (f"CAST(stability * {_MILLIONTHS} + 0.5 AS INTEGER)", 36),
            (f"CAST(difficulty * {_MILLIONTHS} + 0.5 AS INTEGER)", 24),
        ],
    )
    memories = Memories(stability / _MILLIONTHS, difficulty / _MILLIONTHS, elapsed, wait - 1)
    return CardStates(deck_id, phase, suspended, interval, memories)


def card_ids(db: sqlite3.Connection, scope: Scope) -> Integers:
    """Those that have left their deck too."""
    return read_columns(db, f"cards c WHERE {scope.sql()}", [("id", CARD_BITS)])[0]


def deck_topics(db: sqlite3.Connection) -> dict[int, str]:
    return dict(db.execute("SELECT id, topic FROM decks ORDER BY topic"))
