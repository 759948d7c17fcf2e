"""Makes files change together with the database, even if the process is killed between the two.

New files are staged first. The moves that put them in place are committed with the rows that
describe them, and are then made by whichever process comes next.
"""

import sqlite3
from collections.abc import Sequence

from flashnn.store.database import drop_meta, get_meta, set_meta, transaction
from flashnn.store.deck_files import stamp_of
from flashnn.store.deck_rows import restamp, stamps
from flashnn.system.files import move
from flashnn.system.home import Home

PROMISED = "promised"  # the stamp of a deck that is indexed and not yet in place
_KEY = "moves"

Move = tuple[str, str]  # from and to, relative to the home


def promise(db: sqlite3.Connection, moves: Sequence[Move]) -> None:
    set_meta(db, _KEY, moves)


def is_pending(db: sqlite3.Connection) -> bool:
    return get_meta(db, _KEY) is not None


def finish(db: sqlite3.Connection, home: Home) -> None:
    """No move replaces a file, so the list can be run again from its start."""
    with transaction(db):
        decks = stamps(db)
        for origin, key in get_meta(db, _KEY, ()):
            source, target = home.root / origin, home.root / key
            if not source.exists() or target.exists():
                continue
            move(source, target)  # decks/ may be a link to another disk
            if decks.get(key) == PROMISED:
                restamp(db, key, stamp_of(target))
        cancel(db)


def cancel(db: sqlite3.Connection) -> None:
    drop_meta(db, _KEY)
