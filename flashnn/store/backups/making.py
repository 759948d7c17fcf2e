"""Makes a backup of a home, without keeping a window that is in use waiting."""

import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing
from datetime import datetime
from itertools import accumulate
from pathlib import Path

from flashnn.store import database
from flashnn.store.backups.archive import CONFIG, DATABASE, Backup, Manifest, is_deck, write_backup
from flashnn.store.backups.catalog import list_backups
from flashnn.store.damage import damage_seen, is_sound
from flashnn.store.database import revision_of
from flashnn.store.log import count_answers, count_entries
from flashnn.system.files import is_passed_over, scratch_beside
from flashnn.system.home import Home
lazy from flashnn.store.migrate import old_log_size

MAX_MEDIA_BYTES = 20 * 2**20  # more than this is not copied again into every backup


def back_up(
    home: Home,
    db: sqlite3.Connection | None,
    path: Path,
    now: float,
    *,
    all_media: bool = False,
    also: Mapping[str, Path] = {},
) -> Backup:
    """Call it holding `home.backup_lock`. A damaged database is refused, not copied."""
    for left_by_a_kill in home.backups.glob(".*.partial"):
        left_by_a_kill.unlink()
    own = dict(own_files(home.decks))
    decks = {name: file for name, file in own.items() if is_deck(name)}
    sizes = accumulate(file.stat().st_size for name, file in own.items() if name not in decks)
    all_media = all_media or all(size <= MAX_MEDIA_BYTES for size in sizes)
    files = {**(own if all_media else decks), **also}
    if home.config.is_file():
        files[CONFIG] = home.config
    with scratch_beside(path) as copy:
        entries, answers = _copy_database(home, db, copy) if db else (0, 0)
        manifest = Manifest(
            number=max((backup.manifest.number for backup in list_backups(home)), default=0) + 1,
            made=datetime.fromtimestamp(now).astimezone().isoformat(timespec="seconds"),
            has_progress=db is not None,
            entries=entries,
            answers=answers,
            decks=len(decks),
            deck_bytes=sum(file.stat().st_size for file in decks.values()),
            has_all_media=all_media,
        )
        return write_backup(path, manifest, files | ({DATABASE: copy} if db else {}))


def own_files(folder: Path) -> Iterator[tuple[str, Path]]:
    """What lies in the folder itself, by name. A link leads to files that are kept elsewhere."""
    folders = [(folder.name, str(folder))]
    for prefix, path in folders:
        for entry in list(os.scandir(path)) if os.access(path, os.R_OK | os.X_OK) else ():
            name = f"{prefix}/{entry.name}".encode(errors="backslashreplace").decode()
            if is_passed_over(entry.name):
                continue
            if entry.is_dir(follow_symlinks=False):
                folders.append((name, entry.path))
            elif entry.is_file(follow_symlinks=False) and os.access(entry, os.R_OK):
                yield name, Path(entry)


def _copy_database(home: Home, db: sqlite3.Connection, path: Path) -> tuple[int, int]:
    """Returns the number of entries in the log, and of answers."""
    with closing(sqlite3.connect(path)) as copy:
        copy.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        db.backup(copy)
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as copy:
        if not is_sound(copy):
            raise damage_seen(home)
        if (revision := revision_of(copy)) != database.REVISION:
            return old_log_size(copy, str(revision))
        return count_entries(copy), count_answers(copy)
