"""Cards as they are stored: their text, their place and their progress."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from flashnn.cards.card import Card, Kind
from flashnn.cards.reader import parse_note
from flashnn.memory.progress import Progress
from flashnn.store.database import among

_SELECT = f"""
    SELECT c.id, c.note_id, n.uid, c.slot, d.key, d.topic, c.line, n.source, c.kind, c.gap,
        {", ".join(f"c.{name}" for name in Progress._fields)}
    FROM cards c CROSS JOIN notes n ON n.id = c.note_id CROSS JOIN decks d ON d.id = c.deck_id"""

# The order in which a learner meets decks: their own first.
DECK_ORDER = "d.key LIKE 'builtin/%', d.rank IS NULL, d.rank, d.sort_key, d.key"


class Scope(NamedTuple):
    """Which cards a command is about. None leaves that side open."""

    deck_ids: frozenset[int] | None = None
    card_ids: frozenset[int] | None = None

    def sql(self, *, by_deck: bool = False) -> str:
        """A condition on `cards c`. The plus signs leave the choice of index to the query;
        `by_deck` lets it look the decks up."""
        deck = "c.deck_id" if by_deck else "+c.deck_id"
        decks = "1" if self.deck_ids is None else f"{deck} IN {among(self.deck_ids)}"
        cards = "1" if self.card_ids is None else f"+c.id IN {among(self.card_ids)}"
        return f"{decks} AND {cards}"


EVERYTHING = Scope()


class StoredCard(NamedTuple):
    id: int
    note_id: int
    public_id: str
    deck_key: str
    topic: str
    line: int
    source: str
    card: Card
    progress: Progress


def deck_topics(db: sqlite3.Connection) -> dict[int, str]:
    """By deck id, in the order in which the decks are met."""
    query = f"SELECT id, topic FROM decks d WHERE stamp != '' ORDER BY {DECK_ORDER}"
    return dict(db.execute(query))


def load_card(db: sqlite3.Connection, card_id: int) -> StoredCard | None:
    row = db.execute(f"{_SELECT} WHERE c.id = ? AND c.present = 1", (card_id,)).fetchone()
    return _stored(row) if row else None


def load_cards(db: sqlite3.Connection, card_ids: Iterable[int]) -> Iterator[StoredCard]:
    return filter(None, (load_card(db, card_id) for card_id in card_ids))


def list_cards(db: sqlite3.Connection, scope: Scope = EVERYTHING) -> Iterator[StoredCard]:
    """In the order of the decks and their lines."""
    in_deck = "c.line, c.gap, c.slot"
    if scope.card_ids is not None:
        chosen = f"c.id IN {among(scope.card_ids)} AND {Scope(scope.deck_ids).sql()}"
        query = f"{_SELECT} WHERE c.present AND {chosen} ORDER BY {DECK_ORDER}, {in_deck}"
        yield from map(_stored, db.execute(query))
        return
    # Deck by deck, so that the first card does not wait for all of them to be sorted.
    query = f"{_SELECT} WHERE c.deck_id = ? AND c.present = 1 ORDER BY {in_deck}"
    for deck_id in deck_topics(db):
        if scope.deck_ids is None or deck_id in scope.deck_ids:
            yield from map(_stored, db.execute(query, (deck_id,)))


def _stored(row: Any) -> StoredCard:
    card_id, note_id, uid, slot, key, topic, line, source, kind, gap = row[:10]
    card = Card(parse_note(source), Kind(kind), gap)
    progress = Progress._make(row[10:])
    return StoredCard(
        card_id, note_id, f"{uid:016x}-{slot}", key, topic, line, source, card, progress
    )
