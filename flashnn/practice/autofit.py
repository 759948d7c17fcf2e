"""When the optimiser runs by itself. This is on the path to the first card, so it stays light."""

import sqlite3
from contextlib import suppress

from flashnn.store.collection import Collection
from flashnn.store.database import get_meta, set_meta
from flashnn.store.log import count_answers, last_day
from flashnn.system.background import start_module

FEWEST_NEW_ANSWERS = 200
GROWTH = 0.1
AFTER_REVERT = 5  # times the usual wait
NOTICE = "Scheduling was fitted to your reviews. `flashnn optimize --revert` undoes it."


def is_due(db: sqlite3.Connection) -> bool:
    return count_answers(db) >= int(get_meta(db, "next_fit", FEWEST_NEW_ANSWERS))


def postpone(db: sqlite3.Connection, waits: int = 1) -> None:
    size = count_answers(db)
    set_meta(db, "next_fit", size + waits * max(FEWEST_NEW_ANSWERS, int(GROWTH * size)))


def start_if_due(collection: Collection) -> None:
    """For the end of a session."""
    with suppress(OSError, sqlite3.Error):  # the next session tries again
        if is_due(collection.db):
            start_module("flashnn.practice.optimizing", collection.home)


def set_notice(db: sqlite3.Connection, wanted: bool) -> None:
    set_meta(db, "fit_notice", last_day(db) if wanted else None)


def fit_notice(db: sqlite3.Connection) -> str:
    """A line about an automatic fit. It lapses with a later day's first answer, not by a write."""
    fitted_on = get_meta(db, "fit_notice")
    return NOTICE if fitted_on and fitted_on == last_day(db) else ""
