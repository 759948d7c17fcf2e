"""Fitting the scheduler to the learner, and taking a fit back. Run as a module, it fits if due."""

import sqlite3
import sys
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from flashnn.memory.optimizer import Fit, optimize
from flashnn.practice import autofit
from flashnn.store.connecting import connect
from flashnn.store.database import get_meta, outside_changes, set_meta, transaction
from flashnn.store.memories import MemoryLog, read_memory_log, save_parameters
from flashnn.store.parameters import parameters
from flashnn.system.errors import FlashnnError
from flashnn.system.home import Home

EARLIER = "earlier_parameters"  # those that each adopted fit replaced, oldest first
TRIES_WITHOUT_LOCK = 3


class _Overtaken(FlashnnError):
    """The parameters changed while a fit or a revert was being worked out."""


def fit_to_learner(db: sqlite3.Connection, announce: bool = False) -> Fit:
    """Adopts new parameters if they predict better. No due date moves."""
    try:
        return _fit(db, announce)
    except _Overtaken:
        if announce:  # the automatic fit gives way
            raise
        return _fit(db, announce)  # it is often still running just after a session


def _fit(db: sqlite3.Connection, announce: bool) -> Fit:
    log = read_memory_log(db)
    answers = log.answers()
    fit = optimize(answers.history, answers.day, answers.rating, log.parameters)
    del answers

    def note() -> None:
        set_meta(db, EARLIER, [*get_meta(db, EARLIER, []), log.parameters])
        autofit.postpone(db)
        autofit.set_notice(db, announce)

    if fit.adopted and fit.parameters != log.parameters:
        _switch(db, log, fit.parameters, note)
        return fit
    if fit.adopted:
        reason = "The parameters in force are already the best fit."
        return Fit(log.parameters, False, fit.log_loss_before, fit.log_loss_before, reason)
    return fit


def revert(db: sqlite3.Connection) -> Fit:
    """Goes back to the parameters before the latest adopted fit."""
    log = read_memory_log(db)
    if not (earlier := get_meta(db, EARLIER, [])):
        raise FlashnnError("There is no fit to take back. `flashnn optimize` makes one.")

    def note() -> None:
        set_meta(db, EARLIER, earlier[:-1])
        autofit.postpone(db, autofit.AFTER_REVERT)
        autofit.set_notice(db, False)

    _switch(db, log, earlier[-1], note)
    return Fit(
        tuple(earlier[-1]), False, None, None, "The parameters before the last fit are back."
    )


def _switch(
    db: sqlite3.Connection, log: MemoryLog, w: Sequence[float], note: Callable[[], None]
) -> None:
    """One transaction, and a short one: the replay is done first, and again if the log moved."""
    replaced = log.parameters
    for tries_left in reversed(range(TRIES_WITHOUT_LOCK)):
        memories = log.memories(w)
        with transaction(db):
            if parameters(db) != replaced:
                raise _Overtaken("Another window changed the parameters meanwhile. Try again.")
            is_stale = outside_changes(db) != log.version
            if not (is_stale and tries_left):
                save_parameters(db, w, read_memory_log(db).memories(w) if is_stale else memories)
                note()
                return
        log = read_memory_log(db)


def fit_if_due(home: Home) -> None:
    if not home.database.exists():
        return
    with closing(connect(home)) as db:
        with transaction(db):  # of two windows that finish together, one fits
            if not autofit.is_due(db):
                return
            autofit.postpone(db)
        fit_to_learner(db, announce=True)


if __name__ == "__main__":
    fit_if_due(Home(Path(sys.argv[1])))
