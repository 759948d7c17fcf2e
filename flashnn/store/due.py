"""The queries that a day's study queue is built from. Each is served by an index."""

import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from flashnn.memory.progress import Act, Phase
from flashnn.store.cards import Scope, deck_topics
from flashnn.store.log import id_before_today

# Before daily limits and the burying of siblings.
IS_DUE = "NOT suspended AND buried_on != :today AND (missed OR phase > 0 AND due_day <= :today)"
_SCHEDULED = "c.phase > 0 AND c.present = 1 AND c.suspended = 0"  # the cards in cards_by_due_day
_LEARNING = f"""{_SCHEDULED} AND c.phase IN ({Phase.LEARNING:d}, {Phase.RELEARNING:d})
    AND c.due_day <= :today"""
_NO_SIBLING_TODAY = """(c.last_day = :today OR NOT EXISTS (
    SELECT 1 FROM cards s WHERE s.note_id = c.note_id AND s.last_day = :today))"""


class Waiting(NamedTuple):
    id: int
    note_id: int
    phase: int
    due_at: int


class DueCards:
    """The cards in a scope that can be studied on one day."""

    def __init__(self, db: sqlite3.Connection, scope: Scope, today: int, bury_siblings: bool):
        self.db, self.scope, self.today = db, scope, today
        decks = Scope(scope.deck_ids).sql()  # a search's ids would be parsed again for each deck
        self._available = f"c.present = 1 AND c.suspended = 0 AND c.buried_on != :today AND {decks}"
        self._apart = _NO_SIBLING_TODAY if bury_siblings else "1"

    def learning(self) -> Iterator[Waiting]:
        return self._select(_LEARNING)

    def under_way(self) -> Iterator[Waiting]:
        """The learning cards that were answered today."""
        return self._select(f"{_LEARNING} AND c.last_day = :today")

    def reviews(self) -> Iterator[Waiting]:
        """The longest overdue first."""
        due = f"{_SCHEDULED} AND c.phase = {Phase.REVIEW:d} AND c.due_day <= :today"
        return self._select(due, order="c.due_day")

    def missed(self) -> Iterator[Waiting]:
        return self._select("c.missed = 1", apart=False)

    def new(self) -> Iterator[Waiting]:
        """In the order in which the decks teach them."""
        for deck_id in deck_topics(self.db):
            if self.scope.deck_ids is None or deck_id in self.scope.deck_ids:
                yield from self._select("c.deck_id = :deck AND c.phase = 0", "c.line", deck_id)

    def _select(
        self, condition: str, order: str = "NULL", deck: int = 0, apart: bool = True
    ) -> Iterator[Waiting]:
        query = f"""
            SELECT c.id, c.note_id, c.phase, c.due_at FROM cards c
            WHERE {condition} AND {self._available} AND {self._apart if apart else 1}
            ORDER BY {order}"""
        rows = self.db.execute(query, {"today": self.today, "deck": deck})
        chosen = self.scope.card_ids
        return (Waiting._make(row) for row in rows if chosen is None or row[0] in chosen)


def answers_today(db: sqlite3.Connection, today: int, now: float) -> dict[int, int]:
    """How many answers were given today, by the phase that the card was in."""
    query = f"""
        SELECT phase_before, count(*) FROM log
        WHERE id >= ? AND day = ? AND act = {Act.ANSWER:d} AND NOT undone GROUP BY 1"""
    return dict(db.execute(query, (id_before_today(now), today)))


def load_by_day(db: sqlite3.Connection, first_day: int, last_day: int) -> dict[int, int]:
    query = f"""
        SELECT due_day, count(*) FROM cards c
        WHERE {_SCHEDULED} AND c.phase = {Phase.REVIEW:d} AND due_day BETWEEN ? AND ? GROUP BY 1"""
    return dict(db.execute(query, (first_day, last_day)))


def first_due_day(db: sqlite3.Connection, scope: Scope, today: int) -> tuple[int, int] | None:
    """The next day after today on which scheduled cards wait, and how many."""
    scheduled = f"FROM cards c WHERE {_SCHEDULED} AND {scope.sql()}"
    firsts = [
        row[0]
        for phase in (Phase.LEARNING, Phase.REVIEW, Phase.RELEARNING)
        for row in db.execute(
            f"SELECT due_day {scheduled} AND phase = {phase:d} ORDER BY 1 LIMIT 1"
        )
    ]
    if not firsts:
        return None
    day = max(min(firsts), today + 1)
    query = f"SELECT count(*) {scheduled} AND phase IN (1, 2, 3) AND due_day <= ?"
    return day, db.execute(query, (day,)).fetchone()[0]


def weakest(db: sqlite3.Connection, scope: Scope, today: int, limit: int) -> list[int]:
    """Studied cards, those likeliest to be forgotten by tomorrow first."""
    # Recall falls as the time since the last review grows against the stability.
    query = f"""
        SELECT id FROM cards c WHERE present AND NOT suspended AND stability > 0 AND {scope.sql()}
        ORDER BY (max(:today - last_day, 0) + 1) / stability DESC, difficulty DESC LIMIT :limit"""
    return [card_id for (card_id,) in db.execute(query, {"today": today, "limit": limit})]
