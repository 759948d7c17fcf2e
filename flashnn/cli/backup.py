import os
import time
from contextlib import closing
from pathlib import Path

import click

from flashnn.cli.output import json_option, print_json, say
from flashnn.store.backups.archive import Backup
from flashnn.store.backups.catalog import Reason, free_path, list_backups, reason_of
from flashnn.system.errors import UsageError
from flashnn.system.home import Home, find_home
lazy from flashnn.store.backups.making import back_up
lazy from flashnn.store.connecting import connect
lazy from flashnn.store.locks import exclusive

list_option = click.option("--list", "listing", is_flag=True, help="List the backups.")


@click.command("backup")
@click.argument("place", required=False, type=click.Path(), metavar="[FILE|FOLDER]")
@list_option
@json_option
def command(place: str | None, listing: bool, as_json: bool) -> None:
    """Save your progress, decks and settings in one zip file.

    It goes to backups/ in the home, beside the automatic ones. Name a file or folder, perhaps on
    another disk, for a backup that also holds every picture and sound.
    """
    home, now = find_home(), time.time()
    if listing:
        print_backups(home, as_json)
        return
    with closing(connect(home)) as db, exclusive(home.backup_lock):
        path = _chosen(place, now) if place else free_path(home.backups, Reason.MANUAL, now)
        backup = back_up(home, db, path, now, all_media=bool(place))
    if as_json:
        print_json(described(backup))
        return
    say(f"Saved {backup.contents} in {backup.path}.")
    if not backup.manifest.has_all_media:
        say("Pictures and sounds are left out for their size; `flashnn backup FILE` takes them.")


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
    return {
        "name": backup.name,
        "file": str(backup.path),
        "reason": reason_of(backup),
        "bytes": backup.path.stat().st_size,
        **{
            key: getattr(backup.manifest, key)
            for key in ("made", "answers", "decks", "has_progress", "has_all_media")
        },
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
        say(f"\nThese are in {home.backups}. `flashnn restore NAME` brings one back.")
    else:
        say("There is no backup yet. `flashnn backup` makes one, and so does studying.")
