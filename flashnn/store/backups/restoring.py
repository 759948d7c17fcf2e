"""Puts a backup in place of the home's files, all or nothing.

The backup is unpacked and checked beside them, and they are saved. Writing the plan is the step
that counts: from then on, whichever process comes next carries it out before it opens anything.
"""

import filecmp
import json
import os
import shutil
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from flashnn.store import journal
from flashnn.store.backups import archive
from flashnn.store.backups.archive import CONFIG, DAMAGED, DATABASE, DECKS, Backup, Name, is_deck
from flashnn.store.backups.catalog import Reason, free_path
from flashnn.store.backups.contents import own_files
from flashnn.store.backups.damage import Damaged, is_sound
from flashnn.store.backups.making import back_up
from flashnn.store.backups.pool import POOL, digest_of
from flashnn.store.database import REVISION, require_writable, revision_of
from flashnn.store.locks import exclusive
from flashnn.system.errors import FlashnnError, is_damage
from flashnn.system.files import move, write_whole
from flashnn.system.home import Home
lazy from flashnn.store.migrate import require_known

PARTS = {"progress": (DATABASE,), "decks": (DECKS,), "settings": (CONFIG,)}
WINDOW_SECONDS = 5  # for a command that is just finishing


class Plan(NamedTuple):
    written: list[Name]
    removed: list[Name]


class Restored(NamedTuple):
    saved: Backup  # what was there before
    plan: Plan
    missing: list[str]  # pictures and sounds that are in no pool


def restore(home: Home, backup: Backup, now: float, only: Sequence[str] = ()) -> Restored:
    """Refused while another window is open, since the cards that it shows may cease to exist."""
    wanted = tuple(name for part in only or PARTS for name in PARTS[part])
    if DATABASE in wanted and not backup.manifest.has_progress:
        raise FlashnnError(f"{backup.path} holds no usable progress. Add `--only decks`.")
    require_writable(home)
    stage = home.restore_plan.parent
    with exclusive(home.backup_lock), exclusive(home.use_lock, WINDOW_SECONDS):
        finish_restore(home)
        stage.mkdir(0o700)
        try:
            names = archive.unpack(backup, stage, wanted)
            if DATABASE in wanted:
                _check_database(stage / DATABASE, backup)
            fetched, missing = _fetch_media(home, backup) if DECKS in wanted else ([], [])
            plan = _plan(home, names + fetched, with_decks=DECKS in wanted)
            saved = _save(home, now, plan)
            write_whole(home.restore_plan, json.dumps(plan).encode())
        finally:
            finish_restore(home)
    return Restored(saved, plan, missing)


def finish_restore(home: Home) -> None:
    """Call it holding `home.backup_lock`. It can be run again from its start."""
    stage = home.restore_plan.parent
    if home.restore_plan.exists():
        written, removed = _read_plan(home.restore_plan)
        for name in removed:
            (home.root / name).unlink(missing_ok=True)
        if (stage / DATABASE).exists():  # SQLite would apply the old one's log to it
            for companion in (*home.database_files[1:], home.damage_mark, home.loss_mark):
                companion.unlink(missing_ok=True)
        for name in written:
            if (stage / name).exists():
                move(stage / name, (home.root / name).resolve())
        home.restore_plan.unlink()
    shutil.rmtree(stage, ignore_errors=True)


def _read_plan(path: Path) -> Plan:
    try:
        return TypeAdapter(Plan).validate_python(json.loads(path.read_bytes()))
    except ValueError:
        raise FlashnnError(
            f"A restore was cut short, and its plan is damaged. Delete {path} and restore again."
        ) from None


def _fetch_media(home: Home, backup: Backup) -> tuple[list[str], list[str]]:
    """Stages the pooled files that the home lacks. Returns their names, and those not found."""
    fetched, missing = [], []
    for name, (digest, _, mode) in archive.pooled_in(backup).items():
        if not name.startswith(DECKS) or digest_of(home.root / name) == digest:
            continue
        copies = (folder / POOL / digest for folder in (backup.path.parent, home.backups))
        if copy := next((copy for copy in copies if digest_of(copy) == digest), None):
            with copy.open("rb") as source:
                archive.write_out(source, home.restore_plan.parent / name, mode)
            fetched.append(name)
        else:
            missing.append(name)
    return fetched, missing


def _check_database(path: Path, backup: Backup) -> None:
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        if not is_sound(db) or (revision := revision_of(db)) is None:
            raise FlashnnError(f"The database in {backup.path} is damaged. Try an older backup.")
        if revision != REVISION:
            require_known(revision, backup.path)
        journal.cancel(db)  # its moves could name any file


def _plan(home: Home, names: list[str], *, with_decks: bool) -> Plan:
    stage = home.restore_plan.parent
    _finish_import(home)
    written = [
        name for name in names if name == DATABASE or _differ(stage / name, home.root / name)
    ]
    present = own_files(home)[0].items() if with_decks else ()
    decks = {file.relative_to(home.root).as_posix() for name, file in present if is_deck(name)}
    removed = sorted(decks - set(names))
    for name in (*written, *removed):
        _check_place(home, name)
    return Plan(written, removed)


def _check_place(home: Home, name: str) -> None:
    """Whatever could stop a move shows here, while the restore can still be called off."""
    place = home.root
    for depth, part in enumerate(parts := name.split("/")):
        place /= part
        if not os.path.lexists(place):
            return
        fits = place.is_file() if depth == len(parts) - 1 else place.is_dir()
        if not fits or not os.access(place, os.W_OK) or (depth and place.is_symlink()):
            raise FlashnnError(
                f"{place} is a link, read-only or in the way of {name}, so nothing was restored. "
                "Move it, or add `--only progress`."
            )


def _differ(staged: Path, present: Path) -> bool:
    return not present.exists() or not filecmp.cmp(staged, present, shallow=False)


def _finish_import(home: Home) -> None:
    if _has_database(home):
        with closing(sqlite3.connect(home.database)) as db, suppress(sqlite3.DatabaseError):
            if journal.is_pending(db):
                journal.finish(db, home)


def _save(home: Home, now: float, plan: Plan) -> Backup:
    """What is about to be overwritten goes into the zip file itself, which is never skipped."""
    places = {name: home.root / name for name in plan.written if name.startswith(DECKS)}
    also = {name: place for name, place in places.items() if place.exists()}
    path = free_path(home.backups, Reason.BEFORE_RESTORE, now)
    try:
        if _has_database(home):
            with closing(sqlite3.connect(home.database)) as db:
                if revision_of(db):
                    return back_up(home, db, path, now, also=also)
    except (Damaged, sqlite3.DatabaseError) as error:
        if not (isinstance(error, Damaged) or is_damage(error)):
            raise
    remains = {DAMAGED + file.name: file for file in home.database_files if file.exists()}
    return back_up(home, None, path, now, also=also | remains)


def _has_database(home: Home) -> bool:
    return home.database.exists() and home.database.stat().st_size > 0
