"""Anki's cards as arrays, in flashnn's terms."""

import sqlite3
from datetime import UTC, date, datetime, timedelta
from typing import Any, NamedTuple

import numpy as np

from flashnn.formats.anki.catalog import Catalog
from flashnn.formats.source import Schedule
from flashnn.memory.days import study_days
from flashnn.memory.progress import Phase
from flashnn.store.bulk import Integers, read_columns

SUSPENDED = -1  # a queue
A_TIME = 1_000_000_000  # a larger `due` is a Unix time, and a smaller one a day or a position
LAST_TIME = 2**32 - 1
MAX_INTERVAL = 365_000  # days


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
    phase = "type * (type != 1 OR NOT odid)" if is_first_scheduler(catalog) else "type"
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


def is_first_scheduler(catalog: Catalog) -> bool:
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
