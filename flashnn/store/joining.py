"""Mending a card's identity by hand: joining it to a history that has no card, or parting them."""

import sqlite3
from typing import NamedTuple

lazy from sqlalchemy import select

from flashnn.cards.reader import parse_note
from flashnn.cards.siblings import label_of, summary_from
from flashnn.memory.progress import Act
from flashnn.store import log as logbook
from flashnn.store.cards import keys_and_progress
from flashnn.store.database import Database, transaction
from flashnn.store.lineage import has_history, holders_of
from flashnn.store.note_rows import add_gone_card, readable_cards
from flashnn.store.query import Query
lazy from flashnn.store.schema import (
    card_keys,
    cards,
    decks,
    given,
    log,
    notes,
    placed_cards,
    stands,
)


class Orphan(NamedTuple):
    """A history whose card is in no deck."""

    key: int
    summary: str
    topic: str
    reviews: int


_ORPHANS = Query(
    lambda: (
        select(*cards.c["key", "reviews", "label", "gap", "kind"], notes.c.source, decks.c.topic)
        .select_from(placed_cards)
        .where(cards.c.present == 0, has_history())
    )
)
_JOINS = Query(
    lambda: (
        select(*log.c[logbook.Row._fields])
        .join(card_keys, card_keys.c.key == log.c.card)
        .where(
            card_keys.c.card_id == given("card"), log.c.act == Act.CONTINUE, log.c.was != "", stands
        )
        .order_by(log.c.operation.desc())
    )
)


def orphans(db: sqlite3.Connection) -> list[Orphan]:
    found = []
    for key, reviews, label, gap, kind, source, topic in _ORPHANS(db):
        own = (card for card in readable_cards(source) if card[1:] == (kind, gap))
        label = label or next(map(label_of, own), "")
        found.append(Orphan(key, summary_from(label, parse_note(source)), topic, reviews))
    return found


def joins_of(db: sqlite3.Connection, card_id: int) -> list[logbook.Row]:
    """The entries by which the card continues one that read otherwise, the latest first."""
    own_key, _ = keys_and_progress(db, [card_id])[card_id]
    return [
        row for row in map(logbook.Row._make, _JOINS(db, card=card_id)) if row.target != own_key
    ]


def join(db: Database, card_id: int, orphan: Orphan, at: int, day: int) -> None:
    with transaction(db):
        key, _ = keys_and_progress(db, [card_id])[card_id]
        row = logbook.Row(0, 0, key, at, day, Act.CONTINUE, target=orphan.key, was=orphan.summary)
        logbook.merge(db, logbook.signed(db, [row]))


def part(db: Database, card_id: int, wrong: logbook.Row, at: int, day: int) -> None:
    """The card keeps the answers since the join. Those before it are an orphan's again."""
    with transaction(db):
        # Two machines may each have seen the edit.
        logbook.undo(
            db, [row for row in joins_of(db, card_id) if row.target == wrong.target], at, day
        )
        if not holders_of(db, [wrong.target]):
            add_gone_card(db, card_id, wrong.target, wrong.was)
