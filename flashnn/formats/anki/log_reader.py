"""Anki's review log as flashnn's entries."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from flashnn.formats.anki.catalog import Catalog, open_database
from flashnn.formats.anki.schedules import LAST_TIME, MAX_INTERVAL, is_first_scheduler
from flashnn.memory.days import study_days
from flashnn.memory.progress import Act, Entry, Phase
from flashnn.memory.replay import Entries, entries_at, order_by_card
from flashnn.store.bulk import Integers, positions_in, read_in_pieces

LEARN, REVIEW, RELEARN, FILTERED, MANUAL = range(5)  # the kinds of row
MAX_WAIT = 100_000_000  # seconds
MAX_DURATION = 3_600_000  # milliseconds
USUAL_GROWTH = 2.5  # of an interval at a review

_PHASE_BEFORE = np.array([Phase.LEARNING, Phase.REVIEW, Phase.RELEARNING, Phase.LEARNING, 0])
_COLUMNS = [
    *((name, 64) for name in ("id", "cid", "lastIvl", "time", "ivl")),
    ("ease", 4),
    ("type", 3),
    ("factor != 0", 1),
]
# No wider than need be: the time goes into moving a million of each through memory.
_TYPES = dict.fromkeys(Entry._fields, "i1") | {"at": "i8", "due_at": "u4"}
_TYPES |= dict.fromkeys(("card_id", "day", "duration", "due_day", "interval"), "i4")


class ReviewLog(NamedTuple):
    entries: Entries  # as `History.entries`
    not_answers: int
    without_card: int


class _Rows(NamedTuple):
    at: Integers
    card: Integers
    last_interval: Integers
    duration: Integers
    wait: Integers  # days or, as a negative number, seconds
    ease: Integers
    kind: Integers
    has_factor: Integers


def read_review_log(
    database: Path, card_ids: Integers, catalog: Catalog, rollover_hour: int
) -> ReviewLog:
    """It may run in a process of its own."""
    with closing(open_database(database)) as db:
        return _read(db, card_ids, catalog, rollover_hour)


def _read(
    db: sqlite3.Connection, card_ids: Integers, catalog: Catalog, rollover_hour: int
) -> ReviewLog:
    (total,) = db.execute("SELECT count(*) FROM revlog").fetchone()
    columns = [np.empty(total, kind) for kind in (*_TYPES.values(), "i1", "i4")]
    count = without_card = 0
    for piece in read_in_pieces(db, "revlog", _COLUMNS):
        rows, orphans = _usable(_Rows(*piece), card_ids)
        entry = _entries_of(rows, is_first_scheduler(catalog), rollover_hour)
        start, count, without_card = count, count + len(rows.at), without_card + orphans
        values = (*entry, rows.kind, rows.last_interval.clip(0, MAX_INTERVAL))
        for column, value in zip(columns, values, strict=True):
            column[start:count] = value
    *entries, kinds, last_intervals = (column[:count] for column in columns)
    places, implied = _mark_beginnings(entries, kinds, last_intervals)
    if len(places):
        entries = [np.insert(old, places, new) for old, new in zip(entries, implied, strict=True)]
    return ReviewLog(entries, total - count - without_card, without_card)


def _usable(rows: _Rows, card_ids: Integers) -> tuple[_Rows, int]:
    """In time order, with each card's place for its id; and how many rows have no card."""
    card, ease, kind = positions_in(card_ids, rows.card), rows.ease, rows.kind
    has_card, has_factor = card_ids[card] == rows.card, rows.has_factor > 0
    # A filtered deck that does not reschedule leaves rows that Anki's FSRS ignores too.
    answered = (ease >= 1) & (ease <= 4) & (kind < MANUAL) & ((kind != FILTERED) | has_factor)
    reset = (kind == MANUAL) & ~has_factor
    usable = (answered | reset) & (rows.at > 1000 * 86400 * 7) & (rows.at < LAST_TIME * 1000)
    kept = np.flatnonzero(usable & has_card)
    kept = kept[np.argsort(rows.at[kept], kind="stable")]
    return _Rows(*(column[kept] for column in rows._replace(card=card))), int(np.sum(~has_card))


def _entries_of(rows: _Rows, first_scheduler: bool, rollover_hour: int) -> tuple[Any, ...]:
    at, card, last_interval, duration, wait, rating, kind, _ = rows
    if first_scheduler:  # it had no Hard while learning, so its 2 and 3 were Good and Easy
        rating = rating + (np.isin(kind, (LEARN, RELEARN)) & np.isin(rating, (2, 3)))
    before = _PHASE_BEFORE[kind]
    before[(kind == FILTERED) & (last_interval > 0)] = Phase.REVIEW
    day, interval = study_days(at // 1000, rollover_hour), wait.clip(0, MAX_INTERVAL)

    phase, due_day, due_at = np.full_like(at, Phase.REVIEW), day + interval, np.zeros_like(at)
    timed = np.flatnonzero(wait <= 0)
    phase[timed] = np.where(before[timed] == Phase.LEARNING, Phase.LEARNING, Phase.RELEARNING)
    due_at[timed] = (at[timed] // 1000 - wait[timed].clip(-MAX_WAIT)).clip(max=LAST_TIME)
    due_day[timed] = study_days(due_at[timed], rollover_hour)

    duration, step = duration.clip(0, MAX_DURATION), np.zeros_like(at)
    of_answers = (rating, duration, before, phase, step, due_day, due_at, interval)
    reset = np.flatnonzero(kind == MANUAL)
    for column in of_answers:
        column[reset] = 0
    return card, at, day, np.where(kind == MANUAL, Act.RESET, Act.ANSWER), *of_answers


def _mark_beginnings(entries: Entries, kinds: Any, last_intervals: Any) -> tuple[Integers, Entries]:
    """Marks new cards' first answers. Returns the entries that the log lacks, and their places.

    A card that is back in learning was reset. One whose log begins with a review had a memory.
    """
    entry: Any = Entry._make(entries)
    by_card = order_by_card(entry.card_id)
    kind, follows = kinds[by_card], np.diff(entry.card_id[by_card], prepend=-1) == 0
    earlier = np.roll(kind, 1)
    forgotten = follows & (kind == LEARN) & ((earlier == REVIEW) | (earlier == RELEARN))
    afresh = np.flatnonzero(~follows | (earlier == MANUAL) | forgotten)
    places, reset = by_card[afresh], forgotten[afresh]
    entry.phase_before[places[entry.phase_before[places] == Phase.LEARNING]] = Phase.NEW

    first: Any = Entry._make(entries_at(entries, places))
    stated = last_intervals[places]
    interval = np.where(stated > 0, stated, first.interval // USUAL_GROWTH) * ~reset
    # The id of an entry is its time, so the millisecond before it must be free.
    has_room = ~follows[afresh] | (first.at - entry.at[by_card[afresh - 1]] > 1)
    needed = has_room & (reset | ((first.phase_before == Phase.REVIEW) & (interval > 0)))
    act, phase = np.where(reset, Act.RESET, Act.SCHEDULE), Phase.REVIEW * ~reset
    outcome: Any = (phase, 0, first.day * ~reset, 0, interval)
    implied = Entry(first.card_id, first.at - 1, first.day, act, 0, 0, 0, *outcome)
    return places[needed], entries_at(np.broadcast_arrays(*implied), np.flatnonzero(needed))
