"""Errors that are shown to the user as a sentence, never as a traceback."""

import errno
import sqlite3
from collections.abc import Iterable
lazy from difflib import get_close_matches

from flashnn.system.home import find_home


class FlashnnError(Exception):
    """The message names the cause and the way out. Exit status 1."""


class UsageError(FlashnnError):
    """The user asked for something that does not exist or is not allowed. Exit status 2."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to a message, with its leading space; empty if nothing is close."""
    close = get_close_matches(word.casefold(), list(known), n=3, cutoff=0.55)
    return f" Did you mean {' or '.join(repr(name) for name in close)}?" if close else ""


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
    home = find_home()
    if is_damage(error):
        home.mark_damaged()
        return f"{home.database} is damaged, and is left as it is. `flashnn restore` lists backups."
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_FULL:
            return FULL_DISK
        case sqlite3.SQLITE_IOERR:
            return FAILING_DISK
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN:
            return f"The files in {home.root} cannot be written. Check their permissions."
    return f"The database could not be used: {error}."


def is_damage(error: BaseException) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_disk_fault(error: BaseException) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
