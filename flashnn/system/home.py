"""Where the user's data and the installed package's data live."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

lazy from platformdirs import user_data_path


class Home(NamedTuple):
    root: Path

    @property
    def decks(self) -> Path:
        return self.root / "decks"

    @property
    def database(self) -> Path:
        return self.root / "flashnn.db"

    @property
    def config(self) -> Path:
        return self.root / "config.toml"

    @property
    def backups(self) -> Path:
        return self.root / "backups"

    @property
    def database_files(self) -> list[Path]:
        """The database, and then the files that SQLite keeps beside it."""
        return [Path(f"{self.database}{end}") for end in ("", "-wal", "-shm", "-journal")]

    @property
    def use_lock(self) -> Path:
        """Shared by all that have the database open. A restore takes it alone."""
        return self.root / ".use-lock"

    @property
    def backup_lock(self) -> Path:
        return self.root / ".backup-lock"

    @property
    def restore_plan(self) -> Path:
        """It exists only while a restore is half done."""
        return self.root / ".restoring" / "plan.json"

    @property
    def damage_mark(self) -> Path:
        """While it exists, the whole database is checked before it is used."""
        return self.root / ".damage-seen"

    @property
    def loss_mark(self) -> Path:
        """It holds the number of the last backup of a database that went missing."""
        return self.root / ".database-lost"

    def mark_damaged(self) -> None:
        """So that no later command writes to the pages that can still be read."""
        with suppress(OSError):
            self.damage_mark.touch()


def find_home() -> Home:
    if chosen := os.environ.get("FLASHNN_HOME"):
        return Home(Path(chosen).expanduser().absolute())
    return Home(user_data_path("flashnn", appauthor=False))


def bundled(name: str) -> Path:
    """`decks` or `alembic`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    in_wheel = package / "bundled" / name
    return in_wheel if in_wheel.is_dir() else package.parent / name
