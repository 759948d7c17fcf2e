"""A card's history is the entries under its key, and under every key that it continues."""

import sqlite3
from collections.abc import Iterable

lazy from sqlalchemy import Exists, Insert, delete, exists, insert, select

from flashnn.memory.progress import Act
from flashnn.store.query import Query
lazy from flashnn.store.schema import among, card_keys, cards, is_present, log, notes, stands


def has_entries() -> Exists:
    return exists().where(card_keys.c.card_id == cards.c.id, log.c.card == card_keys.c.key)


def has_history() -> Exists:
    """Whether the log holds anything about the card other than its edits."""
    return has_entries().where(log.c.act < Act.UNDO)


def _trace() -> Insert:
    own = select(cards.c.id, cards.c.key).where(cards.c.id.in_(among("ids")))
    line = own.cte("line", recursive=True, nesting=True)
    earlier = select(line.c.id, log.c.target).where(
        log.c.card == line.c.key, log.c.act == Act.CONTINUE, stands
    )
    return insert(card_keys).from_select(["card_id", "key"], select(line.union(earlier)))


_TRACE = Query(_trace)
_UNTRACE = Query(lambda: delete(card_keys).where(card_keys.c.card_id.in_(among("ids"))))
_HOLDERS = Query(
    lambda: select(card_keys.c.card_id).where(card_keys.c.key.in_(among("keys"))).distinct()
)
_TAKEN_OVER = Query(
    lambda: select((gone := cards.alias()).c.id).where(
        gone.c.present == 0,
        exists().where(
            card_keys.c.key == gone.c.key, cards.c.id == card_keys.c.card_id, is_present
        ),
    )
)
_NOTES_OF = Query(lambda: select(cards.c.note_id).where(cards.c.id.in_(among("ids"))))
_DELETE_CARDS = Query(lambda: delete(cards).where(cards.c.id.in_(among("ids"))))
_DELETE_EMPTY_NOTES = Query(
    lambda: delete(notes).where(
        notes.c.id.in_(among("ids")), ~exists().where(cards.c.note_id == notes.c.id)
    )
)


def trace(db: sqlite3.Connection, card_ids: list[int]) -> None:
    """Call it when these cards' keys, or the entries that say what they continue, have changed."""
    _UNTRACE(db, ids=card_ids)
    _TRACE(db, ids=card_ids)
    forget(db, _TAKEN_OVER.column(db))


def holders_of(db: sqlite3.Connection, keys: Iterable[int]) -> list[int]:
    return _HOLDERS.column(db, keys=list(keys))


def notes_of(db: sqlite3.Connection, card_ids: list[int]) -> list[int]:
    return _NOTES_OF.column(db, ids=card_ids)


def forget(db: sqlite3.Connection, card_ids: list[int]) -> None:
    """Deletes the cards from the index. The log keeps its entries."""
    note_ids = notes_of(db, card_ids)
    _UNTRACE(db, ids=card_ids)
    _DELETE_CARDS(db, ids=card_ids)
    _DELETE_EMPTY_NOTES(db, ids=note_ids)
