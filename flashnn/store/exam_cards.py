"""What exam plans read of the cards and the log."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

lazy import numpy as np
lazy from numpy.typing import NDArray

from flashnn.memory.progress import Act, Phase
from flashnn.store.cards import Scope, deck_topics
from flashnn.store.database import among
from flashnn.store.due import Waiting
from flashnn.store.log import id_before_today
lazy from flashnn.memory.exam.priorities import Cards

_ANSWER = f"act = {Act.ANSWER:d} AND NOT undone"


class Answered(NamedTuple):
    deck_id: int
    note_id: int
    phase_before: int
    duration: int


def load_material(db: sqlite3.Connection, scope: Scope) -> tuple[NDArray[Any], NDArray[Any], Cards]:
    """The cards that are not suspended, in deck order."""
    query = f"""
        SELECT id, deck_id, line, {", ".join(Cards._fields)} FROM cards c
        WHERE present AND NOT suspended AND {scope.sql()}"""
    values = np.fromiter(chain.from_iterable(db.execute(query)), float)
    columns = values.reshape(-1, 3 + len(Cards._fields)).T
    ids, decks, lines = columns[:3].astype(int)
    in_order = np.fromiter(deck_topics(db), int)
    rank = np.zeros(max(decks.max(initial=0), in_order.max(initial=0)) + 1, int)
    rank[in_order] = np.arange(len(in_order))
    order = np.lexsort((ids, lines, rank[decks]))
    return ids[order], decks[order], Cards(*columns[3:, order])


def still_waiting(db: sqlite3.Connection, card_ids: Sequence[int], today: int) -> Iterator[Waiting]:
    """Those that can be shown and have not been, in the order given. Steps are left out."""
    query = f"""
        SELECT c.id, c.note_id, c.phase, c.due_at
        FROM json_each(:ids) CROSS JOIN cards c ON c.id = value
        WHERE present AND NOT suspended AND NOT missed AND buried_on != :today
            AND last_day < :today AND phase IN ({Phase.NEW:d}, {Phase.REVIEW:d})"""
    return map(Waiting._make, db.execute(query, {"ids": json.dumps(card_ids), "today": today}))


def count_new(db: sqlite3.Connection, scope: Scope) -> int:
    query = "SELECT count(*) FROM cards c WHERE phase = 0 AND present AND NOT suspended"
    return int(db.execute(f"{query} AND {scope.sql()}").fetchone()[0])


def decks_of(db: sqlite3.Connection, card_ids: Sequence[int]) -> list[int]:
    query = f"SELECT deck_id FROM cards WHERE id IN {among(card_ids)}"
    return [deck_id for (deck_id,) in db.execute(query)]


def answered_today(db: sqlite3.Connection, today: int, now: float) -> list[Answered]:
    query = f"""
        SELECT c.deck_id, c.note_id, phase_before, duration
        FROM log CROSS JOIN cards c ON c.id = card_id
        WHERE log.id >= ? AND day = ? AND {_ANSWER} ORDER BY log.id"""
    return list(map(Answered._make, db.execute(query, (id_before_today(now), today))))


def latest_durations(db: sqlite3.Connection, count: int) -> list[int]:
    query = f"SELECT duration FROM log WHERE {_ANSWER} ORDER BY id DESC LIMIT ?"
    return [duration for (duration,) in db.execute(query, (count,))]


def changes_today(db: sqlite3.Connection, today: int, now: float) -> Any:
    """Differs once a deck is edited, or a card is suspended, reset or moved to another day."""
    query = f"""
        SELECT count(*), sum(undone), (SELECT group_concat(stamp) FROM decks)
        FROM log WHERE id >= ? AND day = ? AND act != {Act.ANSWER:d}"""
    return db.execute(query, (id_before_today(now), today)).fetchone()
