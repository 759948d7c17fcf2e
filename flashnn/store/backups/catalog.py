"""The backups that a home holds, and which of them are let go."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from enum import StrEnum
from itertools import count, pairwise
from pathlib import Path

from flashnn.store.backups.archive import Backup, Unreadable, is_intact, read_backup
from flashnn.system.errors import UsageError
from flashnn.system.home import Home

LATEST = "latest"
KEPT_LATEST = 3
KEPT_PERIODS = {"%Y %j": 7, "%G %V": 4, "%Y %m": 4}  # days, weeks and months that have a backup


class Reason(StrEnum):
    """Why a backup was made; its name ends with this. Only automatic ones are ever deleted."""

    AUTOMATIC = "automatic"
    MANUAL = "manual"
    BEFORE_UPGRADE = "before-upgrade"
    BEFORE_RESTORE = "before-restore"
    BEFORE_LOSS = "before-loss"


def reason_of(backup: Backup) -> Reason:
    return next((reason for reason in Reason if backup.name.endswith(reason)), Reason.MANUAL)


def list_backups(home: Home) -> list[Backup]:
    """Newest first."""
    backups = []
    for path in home.backups.glob("*.zip"):
        with suppress(Unreadable, OSError):
            backups.append(read_backup(path))
    return sorted(backups, key=lambda backup: (backup.manifest.number, backup.name), reverse=True)


def newest_good(home: Home) -> Backup | None:
    """What a restore replaced was not wanted, so it comes last."""
    backups = sorted(list_backups(home), key=lambda one: reason_of(one) is Reason.BEFORE_RESTORE)
    return next((one for one in backups if one.manifest.has_progress and is_intact(one)), None)


def find_backup(home: Home, name: str) -> Backup:
    """By its file, its name, or the start of its name: a date gives that day's last backup."""
    if name == LATEST:
        if good := newest_good(home):
            return good
        raise UsageError(f"{home.backups} holds no good backup. `flashnn backup` makes one.")
    for path in (Path(name), home.backups / name, home.backups / f"{name}.zip"):
        if path.is_file():
            return read_backup(path)
    start = name.removesuffix(".zip").removesuffix(Reason.AUTOMATIC)  # `rotate` may rename it
    if start and (like := [one for one in list_backups(home) if one.name.startswith(start)]):
        return like[0]
    raise UsageError(f"There is no backup {name!r}. `flashnn restore` lists them.")


def free_path(folder: Path, reason: Reason, now: float) -> Path:
    time = f"{datetime.fromtimestamp(now):%Y-%m-%d-%H%M%S}"
    paths = (folder / f"{time}{f'-{n}' if n > 1 else ''}-{reason}.zip" for n in count(1))
    return next(path for path in paths if not path.exists())


def rotate(home: Home) -> None:
    """The last backup before history or decks went missing is set aside for good."""
    for newer, older in pairwise(list_backups(home)):
        now, was = newer.manifest, older.manifest
        shrank = now.entries < was.entries or 2 * now.deck_bytes < was.deck_bytes
        if shrank and reason_of(older) is Reason.AUTOMATIC:
            older.path.rename(free_path(home.backups, Reason.BEFORE_LOSS, older.made.timestamp()))
    for backup in _outdated([b for b in list_backups(home) if reason_of(b) is Reason.AUTOMATIC]):
        backup.path.unlink()


def _outdated(backups: Sequence[Backup]) -> set[Backup]:
    kept = set(backups[:KEPT_LATEST])
    for pattern, periods in KEPT_PERIODS.items():
        newest: dict[str, Backup] = {}
        for backup in backups:
            newest.setdefault(backup.made.strftime(pattern), backup)
        kept.update(list(newest.values())[:periods])
    return set(backups) - kept
