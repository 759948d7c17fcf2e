import os
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

import click

from flashnn.cli.output import json_option, print_json, say
from flashnn.cli.progress import progress_bar
from flashnn.system.errors import UsageError
from flashnn.system.home import Home, find_home
lazy from flashnn.store.backups.archive import Backup
lazy from flashnn.store.backups.catalog import Reason, free_path, list_backups, reason_of
lazy from flashnn.store.backups.making import back_up
lazy from flashnn.store.backups.pool import gone_from_pool
lazy from flashnn.store.connecting import connect
lazy from flashnn.store.database import peeking
lazy from flashnn.store.last_import import LastImport, last_import
lazy from flashnn.store.locks import exclusive

NAMED_FILES = 10

list_option = click.option("--list", "listing", is_flag=True, help="List the backups.")


@click.command("backup")
@click.argument("place", required=False, type=click.Path(), metavar="[FILE|FOLDER]")
@list_option
@json_option
def command(place: str | None, listing: bool, as_json: bool) -> None:
    """Save your progress, decks and settings in one zip file.

    It goes to backups/ in the home, beside the automatic ones. Name a file or folder, perhaps on
    another disk, for a backup that holds the pictures and sounds itself.
    """
    home, now = find_home(), time.time()
    if listing:
        print_backups(home, as_json)
        return
    with progress_bar(always=True) as progress:  # of an upgrade
        db = connect(home, progress)
    with closing(db), exclusive(home.backup_lock):
        path = _chosen(place, now) if place else free_path(home.backups, Reason.MANUAL, now)
        backup = back_up(home, db, path, now, self_contained=bool(place))
    if as_json:
        print_json(described(backup))
        return
    say(f"Saved {backup.contents} in {backup.path}.")
    say_left_out(backup, [])


def say_left_out(backup: Backup, missing: list[str], indent: str = "") -> None:
    if names := [*missing, *backup.manifest.left_out]:
        more = f" and {len(names) - NAMED_FILES:,} more" * (len(names) > NAMED_FILES)
        say(f"{indent}Left out of this backup: {', '.join(names[:NAMED_FILES])}{more}.")
    elif not backup.manifest.has_all_media:
        say(f"{indent}Pictures and sounds were left out of this backup.")


def _chosen(place: str, now: float) -> Path:
    """No folder is made: a missing one is likely a disk that is not plugged in."""
    path = Path(place).resolve()
    if path.is_dir():
        return free_path(path, Reason.MANUAL, now)
    if path.exists():
        raise UsageError(f"{path} exists already. Choose another name.")
    if not (folder := path if place.endswith(("/", os.sep)) else path.parent).is_dir():
        raise UsageError(f"There is no folder {folder}. Make it, or choose another place.")
    return path


def described(backup: Backup) -> dict[str, object]:
    facts, missing = backup.manifest, gone_from_pool(backup)
    return {
        "name": backup.name,
        "file": str(backup.path),
        "reason": reason_of(backup),
        "bytes": backup.path.stat().st_size,
        "made": facts.made.isoformat(),
        **facts.model_dump(include={"answers", "decks", "has_progress"}),
        "has_all_media": facts.has_all_media and not missing,
        "left_out": [*missing, *facts.left_out],
    }


def print_backups(home: Home, as_json: bool) -> None:
    backups = list_backups(home)
    if as_json:
        print_json([described(backup) for backup in backups])
    elif backups:
        width = max(len(backup.name) for backup in backups)
        for backup in backups:
            size = max(backup.path.stat().st_size / 1e6, 0.1)
            say(f"{backup.name:{width}}  {size:5.1f} MB  {backup.contents}")
            say_left_out(backup, gone_from_pool(backup), indent="  ")
        say(f"\nThese are in {home.backups}. `flashnn restore NAME` brings one back.")
    else:
        say("There is no backup yet. `flashnn backup` makes one, and so does studying.")
    if not as_json and (last := _last_import(home)):
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(last.at))
        say(f"`flashnn import --undo` takes back the import of {last.sources[0]} ({when}).")


def _last_import(home: Home) -> LastImport | None:
    """Backups are listed above all when the database is damaged, so it is not opened as usual."""
    with suppress(sqlite3.Error), peeking(home.database) as db:
        return last_import(db)
    return None
