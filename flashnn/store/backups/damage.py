"""Recognising a damaged or lost database, and telling the user the way back."""

import shlex
import sqlite3

from flashnn.store.backups.catalog import last_before_loss, newest_good
from flashnn.store.database import CACHE_KIBIBYTES
from flashnn.system.errors import FlashnnError, is_damage
from flashnn.system.files import write_whole
from flashnn.system.home import Home


class Damaged(FlashnnError):
    def __init__(self, home: Home, state: str = "damaged") -> None:
        way_out = way_back(home) or (
            f"{home.backups} holds no good backup; to start afresh, move the file away."
        )
        super().__init__(f"{home.database} is {state}, and is left as it is. {way_out}")


def way_back(home: Home) -> str:
    """A sentence that names the newest good backup, if there is one."""
    if not (good := newest_good(home)):
        return ""
    return (
        f"The newest good backup is {good.path}, with {good.contents}: "
        f"`flashnn restore {shlex.quote(good.name)}` brings it back."
    )


def note_loss(home: Home) -> None:
    """Call it when the database is missing, before a new one takes its place."""
    if good := newest_good(home):
        write_whole(home.loss_mark, b"%d" % good.manifest.number)


def loss_warning(home: Home) -> str:
    """It is given until a restore, or until the new history has as many answers as the lost."""
    if (good := newest_good(home)) and good.manifest.answers and good == last_before_loss(home):
        return (
            f"{home.database} went missing, so every card started as new. {way_back(home)} "
            f"To go on without it, delete {home.loss_mark}."
        )
    home.loss_mark.unlink(missing_ok=True)
    return ""


def damage_seen(home: Home) -> Damaged:
    home.mark_damaged()
    return Damaged(home)


def require_sound(db: sqlite3.Connection, home: Home) -> None:
    if not is_sound(db):
        raise Damaged(home)
    home.damage_mark.unlink(missing_ok=True)  # the user has replaced the file


def is_sound(db: sqlite3.Connection) -> bool:
    """Reads every page, so it is not for the way to the first card."""
    try:
        db.execute(f"PRAGMA cache_size = -{CACHE_KIBIBYTES}")
        return db.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return False
        raise
