"""The files of an import, kept aside until the database has agreed to them."""

import os
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from flashnn.errors import FlashnnError
from flashnn.home import Home
from flashnn.store import journal
from flashnn.store.collection import Collection
from flashnn.store.locks import exclusive

_FOLDER = ".importing"


class Staged(NamedTuple):
    name: str  # relative to the home
    digest: str


class Staging:
    """Keys are paths relative to the home, as a deck's key is."""

    def __init__(self, home: Home, backup_name: str) -> None:
        self.home = home
        self._backups = f"{home.backups.name}/{backup_name}"
        while (home.root / self._backups).exists():
            self._backups += "+"
        self._count = 0
        self._placed: dict[str, str] = {}
        self._displaced: dict[str, str] = {}

    def stage(self, pieces: Iterable[bytes], *, durable: bool = False) -> Staged:
        self._count += 1
        name, digest = f"{_FOLDER}/{self._count}", sha256()
        with (self.home.root / name).open("wb") as file:
            for piece in pieces:
                file.write(piece)
                digest.update(piece)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        return Staged(name, digest.hexdigest())

    def place(self, staged: str, key: str) -> None:
        self._placed[key] = staged

    def displace(self, key: str) -> str:
        """Has the file moved to the backups, and says where."""
        if not self._placed.pop(key, None):
            self._displaced[key] = f"{self._backups}/{key.partition('/')[2]}"
        return self._displaced.get(key, "")

    def current(self, key: str) -> Path | None:
        """Where the content is that the key will have."""
        if key in self._placed:
            return self.home.root / self._placed[key]
        path = self.home.root / key
        return path if key not in self._displaced and os.path.lexists(path) else None

    def moves(self) -> list[journal.Move]:
        return [*self._displaced.items(), *((name, key) for key, name in self._placed.items())]

    def make_folders(self) -> None:
        """Whatever could stop a move shows here, while the import can still be called off."""
        for folder in {(self.home.root / key).parent for move in self.moves() for key in move}:
            folder.mkdir(parents=True, exist_ok=True)
            if not os.access(folder, os.W_OK):
                raise FlashnnError(f"{folder} cannot be written to, so nothing was imported.")


@contextmanager
def staging_area(collection: Collection, backup_name: str) -> Iterator[Staging]:
    """One import at a time has it."""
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
