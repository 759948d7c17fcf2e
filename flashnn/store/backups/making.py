"""Makes a backup of a home, without keeping a window that is in use waiting."""

import os
import sqlite3
from collections.abc import Mapping
from contextlib import closing, suppress
from datetime import datetime
from functools import partial
from itertools import accumulate
from pathlib import Path
from shutil import disk_usage

from flashnn.store import database
from flashnn.store.backups import archive, pool
from flashnn.store.backups.archive import CONFIG, DATABASE, Backup, Manifest, Pooled, is_deck
from flashnn.store.backups.catalog import list_backups
from flashnn.store.backups.contents import left_out, own_files
from flashnn.store.backups.damage import damage_seen, is_sound
from flashnn.store.database import revision_of
from flashnn.store.deck_files import stamp_of
from flashnn.store.log import count_answers, count_entries
from flashnn.system.files import PRIVATE, scratch_beside
from flashnn.system.home import Home
lazy from flashnn.store.migrate import old_log_size

SPARE_BYTES = 100 * 2**20  # of the disk, left for answers


def back_up(
    home: Home,
    db: sqlite3.Connection | None,
    path: Path,
    now: float,
    *,
    self_contained: bool = False,
    also: Mapping[str, Path] = {},
) -> Backup:
    """Call it holding `home.backup_lock`. A damaged database is refused, not copied."""
    for left_by_a_kill in home.backups.rglob(".*.partial"):
        left_by_a_kill.unlink()
    latest = list_backups(home)[:1]
    own, others = own_files(home)
    files = {name: file for name, file in own.items() if self_contained or is_deck(name)}
    files |= also
    if home.config.is_file():
        files[CONFIG] = home.config
    with scratch_beside(path) as copy:
        entries, answers = _copy_database(home, db, copy) if db else (0, 0)
        media = {name: file for name, file in own.items() if name not in files}
        pooled = _pooled(home, path.parent / pool.POOL, media, latest, copy.stat().st_size)
        others += [file for name, file in media.items() if name not in pooled]
        lacking, has_all_media = left_out(home, own, others)
        manifest = Manifest(
            number=latest[0].manifest.number + 1 if latest else 1,
            made=datetime.fromtimestamp(int(now)).astimezone(),
            has_progress=db is not None,
            entries=entries,
            answers=answers,
            decks=sum(map(is_deck, own)),
            has_all_media=has_all_media,
            left_out=tuple(os.fsencode(one).decode(errors="replace") for one in lacking),
        )
        files |= {DATABASE: copy} if db else {}
        archive.write_backup(backup := Backup(path, manifest), files, pooled, partial(_mode, home))
    return backup


def _pooled(
    home: Home, folder: Path, media: dict[str, Path], latest: list[Backup], reserve: int
) -> dict[str, Pooled]:
    """A file for which the disk has no room is left out, so that the progress is still saved."""
    known = {(name, one.stamp): one.digest for name, one in pool.pooled_by(latest)}
    pooled = {}
    for name, file in media.items():
        stamp = stamp_of(file)
        digest = known.get((name, stamp)) or pool.digest_of(file)
        if not pool.holds(folder, digest, file):
            if disk_usage(folder.parent).free < file.stat().st_size + reserve + SPARE_BYTES:
                continue
            digest = pool.add(folder, file)
        pooled[name] = Pooled(digest, stamp, _mode(home, name))
    return pooled


def _mode(home: Home, name: str) -> int:
    """A folder that others cannot enter makes the files in it private."""
    with suppress(OSError):
        paths = accumulate(name.split("/"), os.path.join)
        *folders, mode = ((home.root / path).stat().st_mode for path in paths)
        if all(folder & 0o001 for folder in folders):
            return mode
    return PRIVATE


def _copy_database(home: Home, db: sqlite3.Connection, path: Path) -> tuple[int, int]:
    """Returns the number of entries in the log, and of answers."""
    with closing(sqlite3.connect(path)) as copy:
        copy.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        db.backup(copy)
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as copy:
        if not is_sound(copy):
            raise damage_seen(home)
        revision = str(revision_of(copy))
        old_size = old_log_size(copy, revision) if revision != database.REVISION else None
        return old_size or (count_entries(copy), count_answers(copy))
