"""Opens flashnn.db, after finishing a restore that was cut short and upgrading an old file."""

import sqlite3
import time
from contextlib import ExitStack

from flashnn.store import database
from flashnn.store.database import (
    CACHE_KIBIBYTES,
    Database,
    require_writable,
    revision_of,
    table_names,
)
from flashnn.store.locks import BUSY_SECONDS, exclusive, shared
from flashnn.system.home import Home
from flashnn.system.progress import OnProgress, unwatched
lazy from flashnn.store.backups.catalog import Reason, free_path, newest_good
lazy from flashnn.store.backups.damage import Damaged, note_loss, require_sound
lazy from flashnn.store.backups.making import back_up
lazy from flashnn.store.backups.restoring import finish_restore
lazy from flashnn.store.migrate import require_known, upgrade

PAGE_BYTES = 16_384  # a whole collection is written and copied in a quarter of the calls
LARGE_BYTES = 2 * 2**20  # a smaller file is upgraded before anyone wonders
UPGRADING = "Upgrading your history to this version of flashnn"


def connect(home: Home, progress: OnProgress = unwatched) -> Database:
    require_writable(home)
    with ExitStack() as on_failure:
        lock = shared(home.use_lock)
        on_failure.callback(lock.close)
        if home.restore_plan.parent.exists():
            with exclusive(home.backup_lock):
                finish_restore(home)
        if not (existed := home.database.exists()) and home.backups.exists():
            note_loss(home)
        db = sqlite3.connect(
            home.database, timeout=BUSY_SECONDS, isolation_level=None, factory=Database
        )
        db.use_lock = lock
        on_failure.callback(db.close)
        db.execute(f"PRAGMA cache_size = -{CACHE_KIBIBYTES}")
        if home.damage_mark.exists():
            require_sound(db, home)
        if revision_of(db) != database.REVISION:
            db.execute(f"PRAGMA page_size = {PAGE_BYTES}")  # heeded only by a new file
            _migrate(db, home, existed, progress if db.opened.st_size > LARGE_BYTES else unwatched)
        _use_write_ahead_log(db)
        db.execute("PRAGMA synchronous = FULL")  # an answer outlives a power cut too
        table_names(db)  # the first read opens the write-ahead log
        db.companions = [path.stat() for path in home.database_files[1:] if path.exists()]
        on_failure.pop_all()
    return db


def _migrate(db: Database, home: Home, existed: bool, progress: OnProgress) -> None:
    progress(UPGRADING, 0)
    with exclusive(home.backup_lock):  # a second launch waits its turn
        if (revision := revision_of(db)) == database.REVISION:
            return
        if revision is not None:
            require_known(revision, home.database)
            now = time.time()
            back_up(home, db, free_path(home.backups, Reason.BEFORE_UPGRADE, now), now)
        elif table_names(db):
            raise Damaged(home)
        elif existed and newest_good(home):  # with no backup, a first launch was cut short
            raise Damaged(home, "empty")
        upgrade(db, lambda done: progress(UPGRADING, 0.1 + 0.6 * done))


def _use_write_ahead_log(db: Database) -> None:
    """Readers and a writer then never block each other."""
    try:
        db.execute("PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        # The switch does not wait for a second first launch; whichever comes later makes it.
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
