"""Merges another program's history into the log. Doing it again changes nothing.

A source's entries wait in a scratch file, where they name cards by the source's own numbers.
"""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

lazy from sqlalchemy import (
    ClauseElement,
    Insert,
    case,
    delete,
    func,
    insert,
    select,
    tuple_,
)
lazy from sqlalchemy.schema import CreateTable

from flashnn.cards.keys import key_of
from flashnn.memory.progress import LAST_DIFFICULTY_EASE, MAX_EASE, Act, Outcome, Phase, Rating
from flashnn.store.database import attached
from flashnn.store.lineage import holders_of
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
    is_held,
    is_present,
    log,
    scratch,
    shapes_progress,
    turn,
    unindexed,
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
    own_switch_at: int = 0  # a switch suspends or unsuspends
    imported_suspend_at: int = 0
    imported_unsuspend_at: int = 0


class News(NamedTuple):
    """What a card's new entries come to."""

    answers: int = 0
    lapses: int = 0
    resets: int = 0
    ease: int = 0  # the last factor among them


class Added(NamedTuple):
    answers: int = 0
    repeats: int = 0  # answers that were here already
    outcomes: Mapping[int, tuple[int, ...]] = {}  # where the source's last row put each card
    news: Mapping[int, News] = {}


def _drop_repeats() -> ClauseElement:
    """An entry that went out in an export comes back with no id, but with its very time."""
    here = select(given("source"), arrivals.c.card, log.c.at).where(
        card_keys.c.card_id == arrivals.c.card_id, is_held
    )
    is_here = tuple_(*incoming.c["source", "card", "at"]).in_(here)
    return delete(incoming).where(is_here).returning(incoming.c.act)


def _merge() -> Insert:
    sent = {column.name: column for column in incoming.c if column.name != "source"}
    fields = sent | {"card": arrivals.c.key, "origin": arrivals.c.origin, "target": given("batch")}
    rows = select(*fields.values()).where(
        incoming.c.source == given("source"), incoming.c.card == arrivals.c.card
    )
    # In the order of the keys, each row goes at the end of the last.
    return (
        insert(log)
        .prefix_with("OR IGNORE")
        .from_select(list(fields), rows.order_by(arrivals.c.key))
    )


def _news() -> Statement:
    row = incoming.c
    is_reset = row.act == Act.RESET
    is_lapse = (row.rating == Rating.AGAIN) & (row.phase_before == Phase.REVIEW)
    # With the time in its high bits, the greatest is the last. A reset has the ease 0.
    last_ease = func.max(row.at * (MAX_EASE + 1) + row.ease).filter(
        (row.ease > LAST_DIFFICULTY_EASE) | is_reset
    )
    counts = (func.count().filter(kind) for kind in (~is_reset, is_lapse, is_reset))
    return (
        select(arrivals.c.card_id, *counts, func.coalesce(last_ease % (MAX_EASE + 1), 0))
        .where(row.source == given("source"), row.card == unindexed(arrivals.c.card))
        .group_by(arrivals.c.key)
    )


def _known() -> Statement:
    own, imported = log.c.operation > 0, log.c.operation == 0
    # An undo is an act too, but one that is dated in the future was made under a wrong clock.
    counts = shapes_progress | ((log.c.act == Act.UNDO) & (log.c.at <= given("now")))
    act = log.c.act
    latest = (
        own,
        imported,
        imported & (act == Act.ANSWER),
        own & act.in_((Act.SUSPEND, Act.UNSUSPEND)),
        imported & (act == Act.SUSPEND),
        imported & (act == Act.UNSUSPEND),
    )
    return (
        select(card_keys.c.card_id, *(func.max(case((kind, turn), else_=0)) for kind in latest))
        .where(card_keys.c.card_id.in_(among("ids")), is_held, counts)
        .group_by(card_keys.c.card_id)
    )


_CREATE = [
    Query(lambda name: CreateTable(scratch.tables[f"incoming.{name}"], if_not_exists=True), name)
    for name in ("entries", "arrivals", "study_days")
]
_CLEAR = Query(lambda: delete(arrivals))
_ARRIVE = Query(lambda: insert_rows(arrivals, "card", "logged_at", "card_id", "key", "origin"))
_DROP_REPEATS = Query(_drop_repeats)
_MERGE = Query(_merge)
_NEWS = Query(_news)
_LAST_OUTCOMES = Query(
    lambda: select(arrivals.c.card_id, *log.c[Outcome._fields]).where(
        log.c.card == unindexed(arrivals.c.key), log.c.at == arrivals.c.logged_at
    )
)
_SIBLINGS = Query(
    lambda: select(*cards.c["note_id", "gap", "kind", "id", "key", "slot", "family"]).where(
        cards.c.note_id.in_(among("ids")), is_present
    )
)
_KNOWN = Query(_known)
_TAKE_BACK = Query(
    lambda: (
        delete(log)
        .where(log.c.operation == 0, log.c.act < Act.UNDO, log.c.target == given("batch"))
        .returning(log.c.card, log.c.act)
    )
)


@contextmanager
def receiving(db: sqlite3.Connection, path: Path) -> Iterator[None]:
    with attached(db, path, "incoming"):
        for query in _CREATE:
            query(db)
        yield


def siblings_in(db: sqlite3.Connection, note_ids: set[int]) -> dict[tuple[int, int], Sibling]:
    """By note id and `keys.sibling_number`."""
    return {
        (note_id, gap or 1 + (kind == "reversed")): Sibling(card_id, key, key_of(family, slot))
        for note_id, gap, kind, card_id, key, slot, family in _SIBLINGS(db, ids=note_ids)
    }


def known_about(db: sqlite3.Connection, card_ids: list[int], now: float) -> dict[int, Known]:
    return {row[0]: Known._make(row[1:]) for row in _KNOWN(db, ids=card_ids, now=now * 1000)}


def take_back(db: sqlite3.Connection, batch: int) -> int:
    """Removes the entries that an import added, and returns how many were answers."""
    keys, answers = set(), 0
    for key, act in _TAKE_BACK(db, batch=batch):
        keys.add(key)
        answers += act == Act.ANSWER
    rebuild(db, holders_of(db, keys))
    return answers


def add_sent(
    db: sqlite3.Connection, source: int, found: list[tuple[int, int, Sibling]], batch: int
) -> Added:
    """`found` has each card's number in the source, and the time of its last row there."""
    _CLEAR(db)
    _ARRIVE.each(db, sorted(((*theirs, *card) for *theirs, card in found), key=itemgetter(3)))
    repeats = _DROP_REPEATS.column(db, source=source)
    news = {row[0]: News._make(row[1:]) for row in _NEWS(db, source=source)}
    _MERGE(db, source=source, batch=batch)
    outcomes = {row[0]: row[1:] for row in _LAST_OUTCOMES(db)}
    answers = sum(card.answers for card in news.values())
    return Added(answers, repeats.count(Act.ANSWER), outcomes, news)
