"""The notes that an import compares its own with."""

import sqlite3

lazy from sqlalchemy import ColumnElement, select

from flashnn.store.query import Query, Statement
lazy from flashnn.store.schema import among, cards, decks, given, is_present, notes, placed_cards

type StoredText = tuple[int, str]  # a note's id and its section


def _texts(condition: ColumnElement[bool]) -> Statement:
    found = select(notes.c.id, notes.c.source).select_from(placed_cards)
    return found.where(condition, is_present).group_by(cards.c.line, notes.c.id)


_IN_DECK = Query(lambda: _texts(decks.c.key == given("deck")))
_BY_UID = Query(lambda: _texts(notes.c.uid == given("uid")))
_CARD_IDS = Query(
    lambda: (
        select(cards.c.id)
        .join(decks, decks.c.id == cards.c.deck_id)
        .where(decks.c.key.in_(among("decks")), is_present)
    )
)


def texts_in(db: sqlite3.Connection, deck_key: str) -> list[StoredText]:
    """In the order of their lines."""
    return _IN_DECK(db, deck=deck_key).fetchall()


def note_with_uid(db: sqlite3.Connection, uid: int) -> StoredText | None:
    return next(_BY_UID(db, uid=uid), None)


def card_ids_in(db: sqlite3.Connection, deck_keys: list[str]) -> set[int]:
    return set(_CARD_IDS.column(db, decks=deck_keys))
