"""Finds what `u` may take back: an act of the user's on cards that are all in view."""

import sqlite3

lazy from sqlalchemy import ColumnElement, select

from flashnn.memory.progress import Act
from flashnn.store.cards import EVERYTHING, Scope
from flashnn.store.log import Row, rows_of
from flashnn.store.query import Query
lazy from flashnn.store.schema import (
    among,
    card_keys,
    cards,
    given,
    in_scope,
    is_present,
    log,
    shapes_progress,
    unindexed,
)


def _is_in_view() -> ColumnElement[bool]:
    return (cards.c.id == card_keys.c.card_id) & is_present & in_scope()


_LATEST = Query(
    lambda: (
        select(log.c.operation)
        .where(log.c.operation > 0, log.c.operation < given("before"), shapes_progress)
        .where(card_keys.c.key == unindexed(log.c.card), _is_in_view())
        .order_by(log.c.operation.desc())
        .limit(1)
    )
)
_CARDS = Query(lambda: select(cards.c.id).where(card_keys.c.key.in_(among("keys")), _is_in_view()))


def latest_in(db: sqlite3.Connection, scope: Scope) -> list[Row]:
    """The entries of the latest such operation, if there is one."""
    operation = 2**63 - 1
    while operation := _LATEST.value(db, before=operation, **scope._asdict()):
        rows = rows_of(db, operation)
        if rows[0].act < Act.UNDO and cards_of(db, rows, scope) == cards_of(db, rows, EVERYTHING):
            return rows
    return []


def cards_of(db: sqlite3.Connection, rows: list[Row], scope: Scope) -> list[int]:
    return _CARDS.column(db, keys=[row.card for row in rows], **scope._asdict())
