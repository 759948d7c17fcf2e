"""Saves a window's answers when its database is replaced under it, as a sync tool may do.

The window goes on with the file that it has open, which no longer has a name. After each step, its
entries are merged into the file that took its place.
"""

import os
import time
from contextlib import closing

from flashnn.store import log
from flashnn.store.connecting import connect
from flashnn.store.database import Database
from flashnn.store.locks import exclusive
from flashnn.system.home import Home
lazy from flashnn.store.backups.catalog import Reason, free_path
lazy from flashnn.store.backups.making import back_up


def hand_over_if_replaced(db: Database, home: Home) -> None:
    if not db.is_replaced():
        return
    if db.handed_over is None:
        for path in home.database_files[1:]:
            # SQLite would take this connection's write-ahead log for the new file's.
            if path.exists() and any(os.path.samestat(path.stat(), own) for own in db.companions):
                path.unlink()
        with exclusive(home.backup_lock):  # quiz scores and plans are not in the log
            back_up(home, db, free_path(home.backups, Reason.BEFORE_LOSS, now := time.time()), now)
        db.handed_over = -1
    if (last := log.last_operation(db)) > db.handed_over:
        with closing(connect(home)) as newcomer:
            log.merge(newcomer, log.rows_after(db, db.handed_over))
        db.handed_over = last


def replaced_notice(db: Database) -> str:
    if db.handed_over is None:
        return ""
    return (
        f"{db.path} was replaced while it was open. The answers from both files are kept. "
        "Start flashnn again, and keep its home out of folders that are synced."
    )
