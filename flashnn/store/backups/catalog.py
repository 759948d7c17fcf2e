"""The backups that a home holds, and which of them are let go."""

import shlex
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from enum import StrEnum
from itertools import count, pairwise
from pathlib import Path

from flashnn.store.backups.archive import Backup, Unreadable, decks_in, is_intact, read_backup
from flashnn.store.backups.pool import POOL, prune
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
    """The last backup of a lost database wins over a newer one that has fewer answers."""
    newest, lost = _first_good(list_backups(home)), last_before_loss(home)
    return lost if newest and lost and lost.manifest.answers > newest.manifest.answers else newest


def last_before_loss(home: Home) -> Backup | None:
    with suppress(OSError, ValueError):
        number = int(home.loss_mark.read_bytes())
        return _first_good([one for one in list_backups(home) if one.manifest.number <= number])
    return None


def _first_good(backups: list[Backup]) -> Backup | None:
    """What a restore replaced was not wanted, so it comes last."""
    backups.sort(key=lambda one: reason_of(one) is Reason.BEFORE_RESTORE)
    return next((one for one in backups if one.manifest.has_progress and is_intact(one)), None)


def find_backup(home: Home, name: str) -> Backup:
    """By its file, its name, or the start of its name: a date gives that day's last backup."""
    if name == LATEST:
        return _latest(home)
    for path in (Path(name), home.backups / name, home.backups / f"{name}.zip"):
        if found := next(filter(Path.is_file, (path, _set_aside(path))), None):
            return read_backup(found)
    if name and (like := [one for one in list_backups(home) if one.name.startswith(name)]):
        return like[0]
    raise UsageError(f"There is no backup {name!r}. `flashnn restore` lists them.")


def _latest(home: Home) -> Backup:
    if not (newest := _first_good(list_backups(home))):
        raise UsageError(f"{home.backups} holds no good backup. `flashnn backup` makes one.")
    if (fuller := newest_good(home) or newest) != newest:
        raise UsageError(
            f"The latest backup was made after {home.database.name} went missing. Choose one: "
            f"`flashnn restore {shlex.quote(fuller.name)}` brings back {fuller.contents}, "
            f"and `flashnn restore {shlex.quote(newest.name)}` {newest.contents}."
        )
    return newest


def free_path(folder: Path, reason: Reason, now: float) -> Path:
    time = f"{datetime.fromtimestamp(now):%Y-%m-%d-%H%M%S}"
    paths = (folder / f"{time}{f'-{n}' if n > 1 else ''}-{reason}.zip" for n in count(1))
    return next(path for path in paths if not path.exists() and not _set_aside(path).exists())


def rotate(home: Home) -> None:
    """The last backup before history or a deck went missing is set aside for good."""
    lost = last_before_loss(home)
    for newer, older in pairwise(list_backups(home)):
        if reason_of(older) is Reason.AUTOMATIC and (older == lost or _shrank(older, newer)):
            older.path.rename(_set_aside(older.path))
    for backup in _outdated([b for b in list_backups(home) if reason_of(b) is Reason.AUTOMATIC]):
        backup.path.unlink()
    left = list_backups(home)
    if len(left) == len(list(home.backups.glob("*.zip"))):  # one that cannot be read may need any
        prune(home.backups / POOL, left)


def _set_aside(path: Path) -> Path:
    return path.parent / path.name.replace(Reason.AUTOMATIC, Reason.BEFORE_LOSS)


def _shrank(older: Backup, newer: Backup) -> bool:
    """Whether the log is shorter, or a deck is gone or cut by over half. A moved deck is not."""
    decks = decks_in(newer)
    texts = {(deck.CRC, deck.file_size) for deck in decks.values()}
    return newer.manifest.entries < older.manifest.entries or any(
        name not in decks or 2 * decks[name].file_size < was.file_size
        for name, was in decks_in(older).items()
        if (was.CRC, was.file_size) not in texts
    )


def _outdated(backups: Sequence[Backup]) -> set[Backup]:
    kept = set(backups[:KEPT_LATEST])
    for pattern, periods in KEPT_PERIODS.items():
        newest: dict[str, Backup] = {}
        for backup in backups:
            newest.setdefault(backup.manifest.made.strftime(pattern), backup)
        kept.update(list(newest.values())[:periods])
    return set(backups) - kept
