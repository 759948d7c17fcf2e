"""Cards as they are stored: their text, their place and their progress."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

lazy from sqlalchemy import ColumnElement, func, select

from flashnn.cards.card import Card, Kind
from flashnn.cards.macros import stored_macros, with_macros
from flashnn.cards.reader import parse_note
from flashnn.memory.progress import Progress
from flashnn.store.query import Query, Statement
lazy from flashnn.store.schema import (
    among,
    cards,
    deck_order,
    decks,
    given,
    in_scope,
    is_present,
    notes,
    placed_cards,
)


def _select(condition: ColumnElement[bool]) -> Statement:
    place = (cards.c.id, cards.c.note_id, notes.c.uid, cards.c.slot, decks.c.key, decks.c.topic)
    text = (cards.c.key, cards.c.family, cards.c.line, notes.c.source, cards.c.kind, cards.c.gap)
    return (
        select(*place, *text, decks.c.macros, *cards.c[Progress._fields])
        .select_from(placed_cards)
        .where(is_present, condition)
        .order_by(*deck_order, cards.c.line, cards.c.gap, cards.c.kind)
    )


_BY_ID = Query(lambda: _select(cards.c.id == given("id")))
_BY_IDS = Query(lambda: _select(cards.c.id.in_(among("ids")) & in_scope()))
_BY_DECK = Query(lambda: _select(decks.c.id == given("deck")))
_COUNT = Query(lambda: select(func.count()).where(is_present, in_scope()))
_PROGRESS = Query(
    lambda: select(*cards.c["id", "key", *Progress._fields]).where(cards.c.id.in_(among("ids")))
)
_TOPICS = Query(
    lambda: select(decks.c.id, decks.c.topic).where(decks.c.stamp != "").order_by(*deck_order)
)


class Scope(NamedTuple):
    """Which cards a command is about. None leaves that side open."""

    deck_ids: frozenset[int] | None = None
    card_ids: frozenset[int] | None = None


EVERYTHING = Scope()


class StoredCard(NamedTuple):
    id: int
    note_id: int
    public_id: str
    deck_key: str
    topic: str
    line: int
    source: str
    card: Card  # with its deck's macros written out
    progress: Progress
    key: int  # in the log
    family: int  # shared with its siblings


def deck_topics(db: sqlite3.Connection) -> dict[int, str]:
    """By deck id, in the order in which the decks are met."""
    return dict(_TOPICS(db))


def decks_in(db: sqlite3.Connection, scope: Scope) -> list[int]:
    """In the order in which they are met."""
    return [deck for deck in deck_topics(db) if scope.deck_ids is None or deck in scope.deck_ids]


def load_card(db: sqlite3.Connection, card_id: int) -> StoredCard | None:
    row = _BY_ID(db, id=card_id).fetchone()
    return _stored(row) if row else None


def load_cards(db: sqlite3.Connection, card_ids: Iterable[int]) -> Iterator[StoredCard]:
    return filter(None, (load_card(db, card_id) for card_id in card_ids))


def list_cards(db: sqlite3.Connection, scope: Scope = EVERYTHING) -> Iterator[StoredCard]:
    """In the order of the decks and their lines."""
    if scope.card_ids is not None:
        yield from map(
            _stored, _BY_IDS(db, ids=scope.card_ids, deck_ids=scope.deck_ids, card_ids=None)
        )
        return
    # Deck by deck, so that the first card does not wait for all of them to be sorted.
    for deck_id in decks_in(db, scope):
        yield from map(_stored, _BY_DECK(db, deck=deck_id))


def count_cards(db: sqlite3.Connection, scope: Scope) -> int:
    return int(_COUNT.value(db, **scope._asdict()))


def keys_and_progress(db: sqlite3.Connection, ids: list[int]) -> dict[int, tuple[int, Progress]]:
    """By id, in ascending order. Cards that have left their deck count too."""
    return {row[0]: (row[1], Progress._make(row[2:])) for row in _PROGRESS(db, ids=ids)}


def _stored(row: Any) -> StoredCard:
    card_id, note_id, uid, slot, deck_key, topic, key, family, line, source, kind, gap = row[:12]
    note = with_macros(parse_note(source), stored_macros(row[12]))
    card, progress = Card(note, Kind(kind), gap), Progress._make(row[13:])
    place = (card_id, note_id, f"{uid:016x}-{slot}", deck_key, topic, line)
    return StoredCard(*place, source, card, progress, key, family)
