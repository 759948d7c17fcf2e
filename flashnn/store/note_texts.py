"""The notes that an import compares its own with."""

import sqlite3
from typing import NamedTuple

lazy from sqlalchemy import select

from flashnn.store.query import Query, Statement
lazy from flashnn.store.schema import among, cards, decks, is_present, notes, placed_cards


class Held(NamedTuple):
    """A note that is in a deck now."""

    id: int
    uid: int
    deck: str
    line: int
    text: str


def _held(by: str) -> Statement:
    column = {"deck": decks.c.key, "id": notes.c.id, "uid": notes.c.uid, "family": cards.c.family}
    return (
        select(notes.c.id, notes.c.uid, decks.c.key, cards.c.line, notes.c.source)
        .select_from(placed_cards)
        .where(column[by].in_(among("values")), is_present)
        .group_by(cards.c.note_id)
    )


_HELD = {by: Query(_held, by) for by in ("deck", "id", "uid", "family")}


def held_notes(db: sqlite3.Connection, by: str, values: set[int] | set[str]) -> list[Held]:
    """`by` is "deck", "id", "uid" or "family"."""
    return list(map(Held._make, _HELD[by](db, values=values))) if values else []
