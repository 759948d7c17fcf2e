"""An open home: its folders, its settings and its database, with the deck index up to date."""

import time
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from flashnn.memory.days import study_day
from flashnn.store import journal
from flashnn.store.connecting import connect
from flashnn.store.database import Database, outside_changes, transaction
from flashnn.store.deck_files import DeckFile, find_deck_files
from flashnn.store.deck_rows import stamps
from flashnn.store.handover import hand_over_if_replaced
from flashnn.system.home import Home, find_home
from flashnn.system.progress import OnProgress, unwatched
from flashnn.system.settings import Settings, load_settings
lazy from flashnn.store.indexing import index_decks


class Collection(NamedTuple):
    home: Home
    settings: Settings
    db: Database

    def day(self, now: float) -> int:
        return study_day(now, self.settings.rollover_hour)

    def when(self, now: float) -> tuple[int, int]:
        """The `at` and the `day` of a log entry."""
        return int(now * 1000), self.day(now)

    def refresh(self, edits: Mapping[str, int] = {}) -> bool:
        """Reads the decks that changed on disk, and says whether any did.

        `edits` has the id of each note that flashnn itself rewrote, by its new text.
        """
        db, seen = self.db, outside_changes(self.db)
        if not db.in_transaction:
            db.write_back()
        files, changed = self._changes()
        if not changed and not journal.is_pending(db):
            return False
        with transaction(db):
            if journal.is_pending(db) or outside_changes(db) != seen:  # another window came first
                journal.finish(db, self.home)
                files, changed = self._changes()
            when = self.when(time.time())
            index_decks(db, files, changed, when, edits=dict.fromkeys(changed, edits))
        return True

    def _changes(self) -> tuple[dict[str, DeckFile], set[str]]:
        """The deck files, and the keys of those that are new, changed or gone."""
        files = find_deck_files(self.home, self.settings)
        on_disk = {key: file.stamp for key, file in files.items()}
        return files, {key for key, _ in stamps(self.db).items() ^ on_disk.items()}


def open_collection(home: Home | None = None, progress: OnProgress = unwatched) -> Collection:
    home = home or find_home()
    db = connect(home, progress)  # first, since it may finish a restore of the settings
    try:
        db.look_after = partial(hand_over_if_replaced, db, home)
        collection = Collection(home, load_settings(home), db)
        collection.refresh()
    except BaseException:
        db.close()
        raise
    return collection
