"""Merges another program's history into the log. Doing it again changes nothing.

A source's entries wait in a scratch file, where they name cards by the source's own numbers.
"""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

lazy from sqlalchemy import (
    ColumnElement,
    Delete,
    Insert,
    case,
    delete,
    exists,
    func,
    insert,
    select,
)
lazy from sqlalchemy.schema import CreateTable

from flashnn.cards.keys import key_of
from flashnn.memory.progress import Act
from flashnn.store.database import attached
from flashnn.store.query import Query, Statement
lazy from flashnn.store.replaying import rebuild
lazy from flashnn.store.schema import (
    among,
    arrivals,
    card_keys,
    cards,
    given,
    incoming,
    insert_rows,
    is_present,
    log,
    notes,
    scratch,
    shapes_progress,
    turn,
)


class Sibling(NamedTuple):
    """A card that entries may be imported for."""

    id: int
    key: int
    origin: int  # of those entries: for a note from Anki, it is made of Anki's id and card number


class Known(NamedTuple):
    """What the log holds about a card. Times are Unix milliseconds, or 0."""

    own_at: int = 0  # the user's latest act in flashnn
    imported_at: int = 0
    imported_answer_at: int = 0
    own_suspension: int = 0


def _is_sent(answers: bool) -> ColumnElement[bool]:
    is_answer = incoming.c.act == Act.ANSWER
    return (incoming.c.source == given("source")) & (is_answer if answers else ~is_answer)


def _drop_repeats(answers: bool) -> Delete:
    """An entry that went out in an export comes back with no id, but with its very time."""
    is_here = exists().where(
        arrivals.c.card == incoming.c.card,
        log.c.at == incoming.c.at,
        card_keys.c.card_id == arrivals.c.card_id,
        card_keys.c.key == log.c.card,
    )
    return delete(incoming).where(_is_sent(answers), is_here)


def _merge(answers: bool) -> Insert:
    fields = {column.name: column for column in incoming.c if column.name != "source"}
    fields |= {"card": arrivals.c.key, "origin": arrivals.c.origin}
    rows = select(*fields.values()).where(_is_sent(answers), arrivals.c.card == incoming.c.card)
    return insert(log).prefix_with("OR IGNORE").from_select(list(fields), rows)


def _known() -> Statement:
    own, imported = log.c.operation > 0, log.c.operation == 0
    # An undo is an act too, but one that is dated in the future was made under a wrong clock.
    counts = shapes_progress | ((log.c.act == Act.UNDO) & (log.c.at <= given("now")))
    latest = (own, imported, imported & (log.c.act == Act.ANSWER))
    return (
        select(card_keys.c.card_id, *(func.max(case((kind, turn), else_=0)) for kind in latest))
        .add_columns(func.max(own & (log.c.act == Act.SUSPEND)))
        .where(card_keys.c.card_id.in_(among("ids")), log.c.card == card_keys.c.key, counts)
        .group_by(card_keys.c.card_id)
    )


_CREATE = [
    Query(lambda name: CreateTable(scratch.tables[f"incoming.{name}"], if_not_exists=True), name)
    for name in ("entries", "arrivals", "study_days")
]
_CLEAR = Query(lambda: delete(arrivals))
_ARRIVE = Query(lambda: insert_rows(arrivals, "card", "card_id", "key", "origin"))
_STEPS = {kind: (Query(_drop_repeats, kind), Query(_merge, kind)) for kind in (True, False)}
_SIBLINGS = Query(
    lambda: select(*cards.c["note_id", "gap", "kind", "id", "key", "slot"], notes.c.uid).where(
        cards.c.note_id.in_(among("ids")), is_present, notes.c.id == cards.c.note_id
    )
)
_KNOWN = Query(_known)


@contextmanager
def receiving(db: sqlite3.Connection, path: Path) -> Iterator[None]:
    with attached(db, path, "incoming"):
        for query in _CREATE:
            query(db)
        yield


def siblings_in(db: sqlite3.Connection, note_ids: set[int]) -> dict[tuple[int, int], Sibling]:
    """By note id and `keys.sibling_number`."""
    return {
        (note_id, gap or 1 + (kind == "reversed")): Sibling(card_id, key, key_of(uid, slot))
        for note_id, gap, kind, card_id, key, slot, uid in _SIBLINGS(db, ids=note_ids)
    }


def known_about(db: sqlite3.Connection, card_ids: list[int], now: float) -> dict[int, Known]:
    return {row[0]: Known._make(row[1:]) for row in _KNOWN(db, ids=card_ids, now=now * 1000)}


def merge_sent(
    db: sqlite3.Connection, source: int, found: Mapping[int, Sibling]
) -> tuple[int, int]:
    """`found` is by the source's numbers. Counts the answers that were here, and the new ones."""
    _CLEAR(db)
    _ARRIVE.each(db, ((number, *card) for number, card in found.items()))
    counts = {
        answers: (drop(db, source=source).rowcount, merge(db, source=source).rowcount)
        for answers, (drop, merge) in _STEPS.items()
    }
    if any(added for _, added in counts.values()):
        rebuild(db, list({card.id for card in found.values()}))
    return counts[True]
