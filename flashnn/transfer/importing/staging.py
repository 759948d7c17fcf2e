"""The files of an import, kept aside until the database has agreed to them."""

import os
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from flashnn.store import journal
from flashnn.store.collection import Collection
from flashnn.store.locks import exclusive
from flashnn.system.errors import FlashnnError
from flashnn.system.files import sha256_of
from flashnn.system.home import Home

_FOLDER = ".importing"


class Staged(NamedTuple):
    name: str  # relative to the home
    digest: str


class Staging:
    """Keys are paths relative to the home, as a deck's key is."""

    def __init__(self, home: Home, backup_name: str) -> None:
        self.home = home
        self.folder = home.root / _FOLDER
        self._backups = f"{home.backups.name}/{backup_name}"
        while (home.root / self._backups).exists():
            self._backups += "+"
        self._count = 0
        self._placed: dict[str, str] = {}
        self.displaced: dict[str, str] = {}  # where each goes

    def stage(self, pieces: Iterable[bytes]) -> Staged:
        name, digest = self._new_name(), sha256()
        with (self.home.root / name).open("wb") as file:
            for piece in pieces:
                file.write(piece)
                digest.update(piece)
            file.flush()
            os.fsync(file.fileno())
        return Staged(name, digest.hexdigest())

    def copy(self, staged: str) -> str:
        name, root = self._new_name(), self.home.root
        try:
            os.link(f"{root}/{staged}", f"{root}/{name}")  # which takes no room and no time
        except OSError:  # some disks have no links
            shutil.copyfile(root / staged, root / name)
        return name

    def _new_name(self) -> str:
        self._count += 1
        return f"{_FOLDER}/{self._count}"

    def place(self, staged: str, key: str) -> None:
        self._placed[key] = staged

    def replace(self, staged: str, key: str) -> None:
        """Has the present file, if there is one, moved to the backups."""
        if self.has(key):
            shutil.copymode(self._path(key), self.home.root / staged)
            self.displace(key)
        self.place(staged, key)

    def displace(self, key: str) -> None:
        if not self._placed.pop(key, None):
            name = key.replace(":", "").lstrip("/").removeprefix("decks/")
            self.displaced[key] = f"{self._backups}/{name}"

    def has(self, key: str) -> bool:
        """Whether there will be a file."""
        on_disk = key not in self.displaced and os.path.lexists(self.home.root / key)
        return on_disk or key in self._placed

    def digest_of(self, key: str) -> str:
        """Of the content that the key will have, or empty."""
        return sha256_of(self._path(key)) if self.has(key) else ""

    def _path(self, key: str) -> Path:
        return self.home.root / self._placed.get(key, key)

    def moves(self) -> list[journal.Move]:
        away = [(self._target(key), backup) for key, backup in self.displaced.items()]
        return away + [(name, self._target(key)) for key, name in self._placed.items()]

    def _target(self, key: str) -> str:
        """A link stays, and the file that it leads to is replaced."""
        is_link = key in self.displaced and (self.home.root / key).is_symlink()
        return (self.home.root / key).resolve().as_posix() if is_link else key

    def promise(self, db: sqlite3.Connection) -> None:
        """Whatever could stop a move shows here, while the import can still be called off."""
        for name in {key.rpartition("/")[0] for move in self.moves() for key in move}:
            folder = self.home.root / name
            folder.mkdir(parents=True, exist_ok=True)
            if not os.access(folder, os.W_OK):
                raise FlashnnError(f"{folder} cannot be written to, so nothing was changed.")
        journal.promise(db, self.moves())


@contextmanager
def staging_area(collection: Collection, now: float) -> Iterator[Staging]:
    """One import at a time has it."""
    backup_name = f"{datetime.fromtimestamp(now):%Y-%m-%d-%H%M%S}-import"
    home, folder = collection.home, collection.home.root / _FOLDER
    with exclusive(home.root / ".import-lock"):
        collection.refresh()  # finishes a killed import that had been committed
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        try:
            yield Staging(home, backup_name)
        finally:
            with suppress(sqlite3.Error):
                if not journal.is_pending(collection.db):
                    shutil.rmtree(folder, ignore_errors=True)
