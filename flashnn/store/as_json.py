"""Rows as JSON text. SQLite writes a million of them in a fraction of Python's time."""

import sqlite3
from collections.abc import Iterator
from enum import IntEnum
from typing import Any

lazy from sqlalchemy import ColumnElement, Text, case, cast, func, select

from flashnn.memory.progress import Act, Phase
from flashnn.store.cards import Scope
from flashnn.store.lineage import has_history
from flashnn.store.query import Query, Statement
lazy from flashnn.store.schema import card_keys, cards, in_scope, log, notes, stands

_JULIAN_DAY_ZERO = 1721424.5  # of the day before `date.min`


def _object(**fields: Any) -> ColumnElement[str]:
    return func.json_object(*(part for field in fields.items() for part in field))


def _card_id() -> ColumnElement[str]:
    return case((notes.c.id > 0, func.printf("%016x-%d", notes.c.uid, cards.c.slot)))


def _entry_id(origin: ColumnElement[int], seq: ColumnElement[int]) -> ColumnElement[str]:
    """An entry from release 0.1.0 has no origin, and keeps the id that it had."""
    return case((origin == 0, cast(seq, Text)), else_=func.printf("%016x:%d", origin, seq))


def _date(day: ColumnElement[int]) -> ColumnElement[str]:
    return func.date(func.nullif(day, 0) + _JULIAN_DAY_ZERO)


def _name(number: ColumnElement[int], kind: type[IntEnum]) -> ColumnElement[str]:
    return case({member.value: member.name.lower() for member in kind}, value=number)


def _entries() -> Statement:
    fields = {
        "id": _entry_id(log.c.origin, log.c.seq),
        "card": _card_id(),
        "at": log.c.at,
        "day": _date(log.c.day),
        "act": _name(log.c.act, Act),
        "rating": func.nullif(log.c.rating, 0),
        "duration": log.c.duration,
        "phase_before": _name(log.c.phase_before, Phase),
        "phase": _name(log.c.phase, Phase),
        "step": log.c.step,
        "due_day": _date(log.c.due_day),
        "due_at": func.nullif(log.c.due_at, 0),
        "interval": log.c.interval,
        "undone": func.json(case((stands, "false"), else_="true")),
        "undoes": case((log.c.act == Act.UNDO, _entry_id(log.c.target, log.c.target_seq))),
    }
    extras = {name: log.c[name] for name in ("marks", "ease", "amount")}
    has_extras = log.c.marks + log.c.ease + log.c.amount > 0  # only imported entries do
    entry = case((has_extras, _object(**fields, **extras)), else_=_object(**fields))
    named = (
        log.outerjoin(card_keys, card_keys.c.key == log.c.card)
        .outerjoin(cards, cards.c.id == card_keys.c.card_id)
        .outerjoin(notes, notes.c.id == cards.c.note_id)
    )
    # The upgrade from release 0.1.0 added these, and nobody did them.
    is_bookkeeping = ((log.c.act == Act.UNDO) & (log.c.origin == 0)) | (log.c.target < 0)
    return (
        select(entry)
        .select_from(named)
        .where(in_scope(), ~is_bookkeeping)
        .order_by(log.c.at, log.c.seq)
    )


_ENTRIES = Query(_entries)
_REMOVED = Query(
    lambda: (
        select(_object(id=_card_id(), source=notes.c.source))
        .join_from(cards, notes, notes.c.id == cards.c.note_id)
        .where(cards.c.present == 0, has_history(), in_scope())
    )
)


def removed_cards(db: sqlite3.Connection, scope: Scope) -> Iterator[str]:
    return (text for (text,) in _REMOVED(db, **scope._asdict()))


def log_entries(db: sqlite3.Connection, scope: Scope) -> Iterator[str]:
    return (text for (text,) in _ENTRIES(db, **scope._asdict()))
