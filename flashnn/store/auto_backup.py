"""When backups are made unasked. Every launch imports this, so it stays light.

Run as a module, it makes one.
"""

import os
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Timer
lazy from shutil import disk_usage

from flashnn.store.connecting import connect
from flashnn.store.locks import Busy, exclusive
from flashnn.store.log import last_operation
from flashnn.system.background import start_module
from flashnn.system.errors import EXPLAINED, FlashnnError, explain
from flashnn.system.home import Home
lazy from flashnn.store.backups.catalog import Reason, free_path, rotate
lazy from flashnn.store.backups.contents import own_files
lazy from flashnn.store.backups.damage import loss_warning
lazy from flashnn.store.backups.making import SPARE_BYTES, back_up

GAP_SECONDS = 5 * 60  # so that a script that adds cards one by one does not make a backup for each
# Many end a session by closing the terminal, so the day's first backup does not wait for the end.
EARLY_AFTER_SECONDS = 30
EARLY_GAP_SECONDS = 12 * 3600
SMALL_DATABASE_BYTES = 4 * 2**20  # copied in about the time that another process takes to start
SMALL_DECKS_BYTES = 64 * 2**20


@contextmanager
def backing_up(home: Home, db: sqlite3.Connection) -> Iterator[None]:
    """For the length of a command. It is followed by a backup if it changed anything."""
    changes, last_entry = db.total_changes, last_operation(db)
    early = Timer(EARLY_AFTER_SECONDS, _start_early, (home,))
    early.daemon = True
    early.start()
    try:
        yield
    finally:
        early.cancel()
        with suppress(OSError, sqlite3.Error):  # the next command tries again
            changed = db.total_changes != changes
            if last_operation(db) != last_entry or (changed and _is_due(home, GAP_SECONDS)):
                _start(home)


def last_failure(home: Home) -> str:
    """A sentence if the latest automatic backup could not be made, or the database was lost."""
    warnings = [loss_warning(home)] if home.loss_mark.exists() else []
    with suppress(OSError):
        if cause := _last_try(home).read_text("utf-8", "replace"):
            warnings.append(f"The last automatic backup failed. {cause}")
    return " ".join(filter(None, warnings))


def back_up_and_rotate(home: Home, now: float) -> None:
    failure = ""
    try:
        with closing(connect(home)) as db, exclusive(home.backup_lock, seconds=0):
            _back_up_and_rotate(home, db, now)
    except Busy:  # another backup, or a restore, is under way
        return
    except EXPLAINED as error:
        failure = explain(error)
    if not home.damage_mark.exists():  # which every command tells of, until it is mended
        _last_try(home).write_text(failure, "utf-8", "replace")


def _back_up_and_rotate(home: Home, db: sqlite3.Connection, now: float) -> None:
    home.backups.mkdir(exist_ok=True)
    if disk_usage(home.backups).free < 2 * home.database.stat().st_size + SPARE_BYTES:
        raise FlashnnError("The disk is nearly full. Free some space.")
    back_up(home, db, free_path(home.backups, Reason.AUTOMATIC, now), now)
    rotate(home)


def _start(home: Home) -> None:
    stored = sum(file.stat().st_size for file in home.database_files if file.exists())
    sizes = (file.stat().st_size for file in own_files(home)[0].values())
    if stored < SMALL_DATABASE_BYTES and sum(sizes) < SMALL_DECKS_BYTES:
        back_up_and_rotate(home, time.time())
    else:
        _last_try(home).touch()
        start_module(__name__, home)


def _start_early(home: Home) -> None:
    with suppress(OSError):
        if _is_due(home, EARLY_GAP_SECONDS):
            start_module(__name__, home)


def _is_due(home: Home, gap: float) -> bool:
    last = _last_try(home).stat().st_mtime if _last_try(home).exists() else 0
    return abs(time.time() - last) >= gap  # a clock can be set back


def _last_try(home: Home) -> Path:
    return home.root / ".last-backup"


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(19)
    if (given := Home(Path(sys.argv[1]))).database.exists():
        back_up_and_rotate(given, time.time())
