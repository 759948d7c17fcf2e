"""An open home: its folders, its settings and its database, with the deck index up to date."""

import sqlite3
from typing import NamedTuple

from flashnn.memory.days import study_day
from flashnn.store import journal
from flashnn.store.database import connect, outside_changes, transaction
from flashnn.store.deck_files import changes, find_deck_files
from flashnn.system.home import Home, find_home
from flashnn.system.settings import Settings, load_settings
lazy from flashnn.store.indexing import index_decks


class Collection(NamedTuple):
    home: Home
    settings: Settings
    db: sqlite3.Connection

    def day(self, now: float) -> int:
        return study_day(now, self.settings.rollover_hour)

    def refresh(self) -> bool:
        """Reads the decks that changed on disk, and says whether any did."""
        db, seen = self.db, outside_changes(self.db)
        files = find_deck_files(self.home, self.settings)
        changed = changes(db, files)
        if not changed and not journal.is_pending(db):
            return False
        with transaction(db):
            if journal.is_pending(db) or outside_changes(db) != seen:  # another window came first
                journal.finish(db, self.home)
                files = find_deck_files(self.home, self.settings)
                changed = changes(db, files)
            index_decks(db, files, changed, {})
        return True


def open_collection(home: Home | None = None) -> Collection:
    home = home or find_home()
    db = connect(home)  # first, since it may finish a restore of the settings
    try:
        collection = Collection(home, load_settings(home), db)
        collection.refresh()
    except BaseException:
        db.close()
        raise
    return collection
