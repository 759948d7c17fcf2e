"""The cards that a quiz draws on. No query here reads a large collection's rows one by one."""

import sqlite3
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from flashnn.store.cards import Scope, StoredCard

NEIGHBOURS = 60  # notes on each side of a card
SAME_QUESTION_REACH = 3000
_PRIME = 1_000_003


class Candidate(NamedTuple):
    id: int
    stability: float
    difficulty: float
    lapses: int
    last_day: int
    missed: int
    asked: int  # in earlier quizzes
    right: int


def candidates(db: sqlite3.Connection, scope: Scope, about: int, random: Random) -> list[Candidate]:
    """The scope's cards in the order of their ids; of many, a sample and those missed before."""
    in_scope = f"FROM cards c INDEXED BY cards_by_deck WHERE {scope.sql(by_deck=True)}"
    (count,) = db.execute(f"SELECT count(*) {in_scope}").fetchone()
    query = f"""
        SELECT id, stability, difficulty, lapses, last_day, missed,
            (SELECT count(*) FROM quiz_answers WHERE card_id = c.id),
            (SELECT count(*) FROM quiz_answers WHERE card_id = c.id AND correct)
        FROM cards c WHERE present AND NOT suspended AND id IN (
            SELECT id {in_scope} AND (id * :step + :start) % {_PRIME} < :share
            UNION SELECT id FROM (
                SELECT id FROM cards c WHERE missed = 1 AND {scope.sql()} ORDER BY id LIMIT :about))
        ORDER BY id"""
    values = {"step": random.randrange(1, _PRIME), "start": random.randrange(_PRIME)}
    share = _PRIME * about // max(count, 1) + 1
    while True:
        rows = db.execute(query, {**values, "share": share, "about": about}).fetchall()
        if len(rows) >= about // 2 or share >= _PRIME:  # else most of them are suspended or gone
            return list(map(Candidate._make, rows))
        share *= 8


def neighbours(db: sqlite3.Connection, stored: StoredCard) -> list[int]:
    """Cards of the same kind and topic that were added at about the same place."""
    query = """
        SELECT c.id FROM cards c INDEXED BY cards_by_note CROSS JOIN decks d ON d.id = c.deck_id
        WHERE note_id BETWEEN :note - :reach AND :note + :reach AND note_id != :note
            AND present AND kind = :kind AND d.topic = :topic
        ORDER BY abs(note_id - :note), c.id LIMIT 2 * :reach"""
    values = {"note": stored.note_id, "kind": stored.card.kind.value, "topic": stored.topic}
    return [card_id for (card_id,) in db.execute(query, {**values, "reach": NEIGHBOURS})]


def notes_holding(db: sqlite3.Connection, stored: StoredCard, text: str) -> Iterator[str]:
    """The sources of some other notes, further afield, in which this text stands."""
    query = """
        SELECT source FROM notes WHERE id BETWEEN :note - :reach AND :note + :reach
        AND id != :note AND instr(source, :text) ORDER BY id LIMIT 100"""
    values = {"note": stored.note_id, "reach": SAME_QUESTION_REACH, "text": text}
    return (source for (source,) in db.execute(query, values))
