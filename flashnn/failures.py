"""What to tell the user when the disk or the database fails."""

import errno
import sqlite3

from flashnn.errors import FlashnnError
from flashnn.home import find_home

EXPLAINED = (FlashnnError, OSError, sqlite3.Error)

FULL_DISK = "The disk is full, so the last step was not saved. Free some space and try again."
FAILING_DISK = (
    "The disk is full or failing, so the last step was not saved. Free some space and try again."
)


def explain(error: Exception) -> str:
    if isinstance(error, OSError):
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            return FULL_DISK
        return f"{error.filename}: {error.strerror}." if error.filename else str(error)
    if isinstance(error, sqlite3.Error):
        return _explain_database(error)
    return str(error)


def _explain_database(error: sqlite3.Error) -> str:
    from flashnn.store.damage import damage_seen, is_damage

    if is_damage(error):
        return str(damage_seen(find_home()))
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_FULL:
            return FULL_DISK
        case sqlite3.SQLITE_IOERR:
            return FAILING_DISK
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN:
            return f"The files in {find_home().root} cannot be written. Check their permissions."
    return f"The database could not be used: {error}."
