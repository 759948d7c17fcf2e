"""Anki's cards and review log as arrays, in flashnn's terms."""

import sqlite3
from datetime import UTC, date, datetime, timedelta
from typing import Any, NamedTuple

import numpy as np

from flashnn.formats.anki.catalog import Catalog
from flashnn.formats.source import Schedule
from flashnn.memory.days import study_days
from flashnn.memory.progress import Act, Entry, Phase
from flashnn.memory.replay import order_by_card
from flashnn.store.bulk import Integers, positions_in, read_columns, read_in_pieces

LEARN, REVIEW, RELEARN, FILTERED, MANUAL = range(5)  # the kinds of row in the review log
SUSPENDED = -1  # a queue
A_TIME = 1_000_000_000  # a larger `due` is a Unix time, and a smaller one a day or a position
LAST_TIME = 2**32 - 1
MAX_INTERVAL = 365_000  # days
MAX_WAIT = 100_000_000  # seconds
MAX_DURATION = 3_600_000  # milliseconds
USUAL_GROWTH = 2.5  # of an interval at a review


class Cards(NamedTuple):
    """In the order of their ids. A card in a filtered deck has its home's deck and due date."""

    id: Integers
    note: Integers
    ordinal: Integers
    deck: Integers
    phase: Integers  # Anki's `type` has the same numbers
    suspended: Integers
    due: Integers
    interval: Integers
    steps_left: Integers
    changed_at: Integers


def read_cards(db: sqlite3.Connection, catalog: Catalog) -> Cards:
    # Under the first scheduler, a card that left a filtered deck half learnt was new again.
    phase = "type * (type != 1 OR NOT odid)" if _is_first_scheduler(catalog) else "type"
    columns = [
        ("id", 64),
        ("nid", 64),
        ("ord", 16),
        ("CASE WHEN odid THEN odid ELSE did END", 64),
        (phase, 2),
        (f"queue = {SUSPENDED}", 1),
        ("CASE WHEN odid AND odue THEN odue ELSE due END", 64),
        (f"min(max(ivl, 0), {MAX_INTERVAL})", 20),
        ("left % 1000", 10),
        (f"min(max(mod, 0), {LAST_TIME})", 32),
    ]
    cards = read_columns(db, "cards", columns)
    order = np.argsort(cards[0], kind="stable")
    return Cards(*(column[order] for column in cards))


def _is_first_scheduler(catalog: Catalog) -> bool:
    return bool(catalog.settings.get("schedVer", 1) == 1)


def first_day(catalog: Catalog) -> int:
    """The study day that Anki calls day 0."""
    minutes_west = catalog.settings.get("creationOffset")
    if minutes_west is None:
        return date.fromtimestamp(catalog.created).toordinal()
    return (
        datetime.fromtimestamp(catalog.created, UTC) - timedelta(minutes=minutes_west)
    ).toordinal()


def schedules_of(cards: Cards, places: Integers, catalog: Catalog, rollover_hour: int) -> Integers:
    """`places` has each card's note and sibling."""
    started = cards.phase != Phase.NEW
    timed = started & (cards.due > A_TIME)
    due_at = np.where(timed, cards.due.clip(max=LAST_TIME), 0)
    due_day = np.where(started, first_day(catalog) + cards.due.clip(-10_000, MAX_INTERVAL), 0)
    due_day[timed] = study_days(due_at[timed], rollover_hour)
    # The first scheduler left a lapsed card's type at "review".
    phase = np.where(timed & (cards.phase == Phase.REVIEW), Phase.RELEARNING, cards.phase)
    step = (phase == Phase.LEARNING) & (cards.steps_left == 1)
    schedule: Any = (*places, due_day, cards.interval * started, phase, step, due_at)
    rows = Schedule(*schedule, cards.suspended, cards.changed_at * 1000)  # type: ignore[call-arg]
    return np.array(rows, np.int64)


class ReviewLog(NamedTuple):
    entries: Integers  # as `History.entries`
    not_answers: int
    without_card: int


_LOG_COLUMNS = [
    *((name, 64) for name in ("id", "cid", "lastIvl", "time", "ivl")),
    ("ease", 4),
    ("type", 3),
    ("factor != 0", 1),
]


def read_log(
    db: sqlite3.Connection, card_ids: Integers, catalog: Catalog, rollover_hour: int
) -> ReviewLog:
    (total,) = db.execute("SELECT count(*) FROM revlog").fetchone()
    # With room for an implied entry before each row. What is never written takes no memory.
    entries = np.zeros((len(Entry._fields), 2 * total), np.int64)
    kinds, last_intervals = np.zeros(total, np.int8), np.zeros(total, np.int32)
    count = without_card = 0
    for piece in read_in_pieces(db, "revlog", _LOG_COLUMNS):
        rows, orphans = _usable_rows(piece, card_ids)
        start, count, without_card = count, count + len(rows[0]), without_card + orphans
        _fill(entries[:, start:count], rows, _is_first_scheduler(catalog), rollover_hour)
        kinds[start:count], last_intervals[start:count] = rows[6], rows[2].clip(0, MAX_INTERVAL)
    places, implied = _mark_beginnings(entries[:, :count], kinds[:count], last_intervals)
    end = count + len(places)
    if len(places):
        for field, values in zip(entries, implied, strict=True):
            field[:end] = np.insert(field[:count], places, values)
    return ReviewLog(entries[:, :end], total - count - without_card, without_card)


def _usable_rows(rows: list[Integers], card_ids: Integers) -> tuple[list[Integers], int]:
    """In time order; and how many rows have no card."""
    at, card_id, *_, ease, kind, has_factor = rows
    card = positions_in(card_ids, card_id)
    has_card = card_ids[card] == card_id
    # A filtered deck that does not reschedule leaves rows that Anki's FSRS ignores too.
    answered = (ease >= 1) & (ease <= 4) & (kind < MANUAL) & ((kind != FILTERED) | (has_factor > 0))
    reset = (kind == MANUAL) & (has_factor == 0)
    usable = (answered | reset) & (at > 1000 * 86400 * 7) & (at < LAST_TIME * 1000)
    kept = np.flatnonzero(usable & has_card)
    kept = kept[np.argsort(at[kept], kind="stable")]
    rows[1], rows[-1] = card, reset
    return [row[kept] for row in rows], int(np.sum(~has_card))


def _fill(
    entries: Integers, rows: list[Integers], first_scheduler: bool, rollover_hour: int
) -> None:
    at, card, last_interval, duration, wait, ease, kind, reset = rows
    entry: Any = Entry._make(entries)
    answered, in_days = reset == 0, wait > 0  # Anki writes seconds as a negative number
    entry.card_id[:], entry.at[:], entry.duration[:] = card, at, duration.clip(0, MAX_DURATION)
    entry.day[:] = study_days(at // 1000, rollover_hour)
    entry.act[~answered] = Act.RESET
    entry.rating[:] = ease
    if first_scheduler:  # it had no Hard while learning, so its 2 and 3 were Good and Easy
        entry.rating[np.isin(kind, (LEARN, RELEARN)) & np.isin(ease, (2, 3))] += 1

    before = np.array([Phase.LEARNING, Phase.REVIEW, Phase.RELEARNING, Phase.LEARNING, 0])[kind]
    before[(kind == FILTERED) & (last_interval > 0)] = Phase.REVIEW
    entry.phase[:] = np.where(before == Phase.LEARNING, Phase.LEARNING, Phase.RELEARNING)
    entry.phase[in_days] = Phase.REVIEW
    entry.phase_before[:] = before

    entry.interval[:] = wait.clip(0, MAX_INTERVAL)
    entry.due_day[:] = entry.day + entry.interval
    timed = np.flatnonzero(~in_days)
    entry.due_at[timed] = (at[timed] // 1000 - wait[timed].clip(-MAX_WAIT)).clip(max=LAST_TIME)
    entry.due_day[timed] = study_days(entry.due_at[timed], rollover_hour)
    entries[Entry._fields.index("rating") :, ~answered] = 0


def _mark_beginnings(entries: Integers, kind: Any, last_interval: Any) -> tuple[Integers, Integers]:
    """Marks new cards' first answers. Returns the entries that the log lacks, and their places.

    A card that is back in learning was reset. One whose log begins with a review had a memory.
    """
    entry: Any = Entry._make(entries)
    by_card = order_by_card(entry.card_id)
    rows, earlier = by_card[1:], by_card[:-1]
    follows = np.diff(entry.card_id[by_card]) == 0
    afresh, forgotten, room = (np.full(len(kind), value) for value in (True, False, True))
    forgotten[rows] = follows & (kind[rows] == LEARN) & np.isin(kind[earlier], (REVIEW, RELEARN))
    afresh[rows] = ~follows | (kind[earlier] == MANUAL) | forgotten[rows]
    room[rows] = ~follows | (np.diff(entry.at[by_card]) > 1)  # the id of an entry is its time
    entry.phase_before[afresh & (entry.phase_before == Phase.LEARNING)] = Phase.NEW

    under_way = afresh & (entry.phase_before == Phase.REVIEW)
    places = np.flatnonzero((forgotten | under_way) & room)
    first: Any = Entry._make(entries[:, places])
    reset, stated = forgotten[places], last_interval[places]
    interval = np.where(stated > 0, stated, first.interval // USUAL_GROWTH) * ~reset
    act, phase = np.where(reset, Act.RESET, Act.SCHEDULE), Phase.REVIEW * ~reset
    outcome: Any = (phase, 0, first.day * ~reset, 0, interval)
    implied = Entry(first.card_id, first.at - 1, first.day, act, 0, 0, 0, *outcome)  # type: ignore[arg-type]
    needed = reset | (interval > 0)
    return places[needed], np.array(np.broadcast_arrays(*implied), np.int64)[:, needed]
