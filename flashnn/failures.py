"""What to tell the user when the disk or the database fails."""

import errno
import sqlite3

FULL_DISK = "The disk is full, so the last step was not saved. Free some space and try again."


def explain(error: Exception) -> str:
    if isinstance(error, OSError):
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            return FULL_DISK
        return f"{error.filename}: {error.strerror}." if error.filename else str(error)
    if isinstance(error, sqlite3.Error):
        if getattr(error, "sqlite_errorname", "") == "SQLITE_FULL":
            return FULL_DISK
        return f"The database could not be used: {error}."
    return str(error)
