"""What the index knows of each deck file."""

import json
import re
import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

lazy from sqlalchemy import exists, select

from flashnn.cards.deck import Problem
from flashnn.store.query import Query
lazy from flashnn.store.schema import (
    cards,
    deck_order,
    decks,
    given,
    insert_rows,
    is_present,
    update_rows,
)


class DeckRow(NamedTuple):
    """`schema.decks` explains the fields. The lists and the macros are JSON."""

    id: int
    key: str
    stamp: str
    topic: str
    aliases: str
    rank: float | None
    problems: str
    replaces: str
    front_matter: str | None
    macros: str


_LISTED = Query(
    lambda: select(*decks.c[DeckRow._fields]).where(decks.c.stamp != "").order_by(*deck_order)
)
_BY_KEY = Query(lambda: select(*decks.c[DeckRow._fields]).where(decks.c.key == given("key")))
_STAMPS = Query(lambda: select(decks.c.key, decks.c.stamp).where(decks.c.stamp != ""))
_PROBLEMS = Query(
    lambda: select(decks.c.key, decks.c.problems).where(decks.c.problems != "[]").order_by("key")
)
_REPLACING = Query(lambda: select(decks.c.replaces).where(decks.c.replaces != "[]"))
_WITH_CARDS = Query(
    lambda: select(decks.c.id).where(exists().where(cards.c.deck_id == decks.c.id, is_present))
)
_ADD = Query(lambda: insert_rows(decks, "key", "sort_key").on_conflict_do_nothing())
_SAVE = Query(lambda: update_rows(decks, *DeckRow._fields[1:]))


def listed_decks(db: sqlite3.Connection) -> list[DeckRow]:
    """Those whose file is there, in the order in which they are met."""
    return list(map(DeckRow._make, _LISTED(db)))


def replaced_builtins(db: sqlite3.Connection) -> set[str]:
    """The ids of the built-in cards of which the user has a version."""
    return {name for names in _REPLACING.column(db) for name in json.loads(names)}


def stamps(db: sqlite3.Connection) -> dict[str, str]:
    return dict(_STAMPS(db))


def decks_with_cards(db: sqlite3.Connection) -> set[int]:
    return set(_WITH_CARDS.column(db))


def deck_problems(db: sqlite3.Connection) -> Iterator[tuple[str, Problem]]:
    """What kept cards from loading, by deck key."""
    for key, problems in _PROBLEMS(db).fetchall():
        yield from ((key, Problem(*problem)) for problem in json.loads(problems))


def deck_row(db: sqlite3.Connection, key: str) -> DeckRow:
    """It is added if there is none."""
    # A deck comes before its sub-decks, and numbers go by their value.
    name = key.casefold().removesuffix(".md").replace("/", "\t")
    _ADD.each(db, [(key, re.sub(r"\d+", lambda number: number[0].zfill(12), name))])
    return DeckRow._make(_BY_KEY(db, key=key).fetchone())


def save_deck(db: sqlite3.Connection, row: DeckRow) -> None:
    _SAVE.each(db, [row])


def restamp(db: sqlite3.Connection, key: str, stamp: str) -> None:
    save_deck(db, deck_row(db, key)._replace(stamp=stamp))
