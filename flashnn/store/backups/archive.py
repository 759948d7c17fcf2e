"""A backup file: writing one, and reading one that may have come from anywhere."""

import json
import os
import shutil
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from flashnn.system.errors import FlashnnError
from flashnn.system.files import replacing
from flashnn.system.text import plural

DATABASE, CONFIG, DECKS = "flashnn.db", "config.toml", "decks/"
DAMAGED = "damaged/"  # a database that could not be read, byte for byte
_MANIFEST = "backup.json"
_LONGEST_MANIFEST = 10_000


class Unreadable(FlashnnError):
    """The file is damaged, or is no backup."""


class Manifest(NamedTuple):
    number: int  # counts up, so that a clock set back cannot reorder the backups
    made: str  # ISO 8601, in the local time of its making
    has_progress: bool
    entries: int  # the length of the log, which only grows
    answers: int
    decks: int
    deck_bytes: int
    has_all_media: bool


class Backup(NamedTuple):
    path: Path
    manifest: Manifest

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def made(self) -> datetime:
        return datetime.fromisoformat(self.manifest.made)

    @property
    def contents(self) -> str:
        facts = self.manifest
        progress = plural(facts.answers, "answer") if facts.has_progress else "no usable progress"
        return f"{progress} and {plural(facts.decks, 'deck file')}"


def is_deck(name: str) -> bool:
    return name.lower().endswith(".md")


def write_backup(path: Path, manifest: Manifest, files: Mapping[str, Path]) -> Backup:
    with replacing(path) as partial, ZipFile(partial, "w", strict_timestamps=False) as archive:
        # Undated, since a zip file cannot hold the 1970 of a clock that has lost its battery.
        archive.writestr(ZipInfo(_MANIFEST), json.dumps(manifest._asdict()))
        for name, source in files.items():
            is_media = name.startswith(DECKS) and not is_deck(name)  # and so packed already
            archive.write(source, name, ZIP_STORED if is_media else ZIP_DEFLATED, 1)
    return Backup(path, manifest)


def read_backup(path: Path) -> Backup:
    with _opened(path) as archive, archive.open(_MANIFEST) as file:
        fields = json.loads(file.read(_LONGEST_MANIFEST))
        manifest = Manifest(*(kind(fields[key]) for key, kind in Manifest.__annotations__.items()))
        datetime.fromisoformat(manifest.made)
    return Backup(path, manifest)


def is_intact(backup: Backup) -> bool:
    with suppress(Unreadable, OSError), _opened(backup.path) as archive:
        return archive.testzip() is None
    return False


def unpack(backup: Backup, folder: Path, wanted: tuple[str, ...]) -> list[str]:
    """Writes the files whose names start as wanted into the folder, and returns the names."""
    with _opened(backup.path) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        for member in members:
            if not _belongs(member.filename, folder):
                raise Unreadable(
                    f"{backup.path} holds {member.filename[:80]!r}, which is no part of a home. "
                    "Nothing was restored."
                )
        members = [member for member in members if member.filename.startswith(wanted)]
        needed = sum(member.file_size for member in members)
        if needed > shutil.disk_usage(folder).free:
            raise FlashnnError(
                f"The disk is too full to unpack {backup.path}, so nothing was restored. "
                f"Free {(needed >> 20) + 1:,} MiB and try again."
            )
        for member in members:
            target = folder / member.filename
            target.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(member) as source, target.open("xb") as file:
                shutil.copyfileobj(source, file)
                file.flush()
                os.fsync(file.fileno())
    return [member.filename for member in members]


def _belongs(name: str, folder: Path) -> bool:
    if name in (_MANIFEST, DATABASE, CONFIG):
        return True
    parts = name.split("/")
    return (
        name.startswith((DECKS, DAMAGED))
        and all(part and not part.startswith(".") for part in parts)
        and (folder / name).parts == (*folder.parts, *parts)  # Windows also splits at \ and C:
    )


@contextmanager
def _opened(path: Path) -> Iterator[ZipFile]:
    faults = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, OverflowError)
    clashes = (FileExistsError, NotADirectoryError)  # two of its files have one name
    try:
        with ZipFile(path) as archive:
            yield archive
    except (*faults, *clashes, RuntimeError):
        raise Unreadable(
            f"{path} is damaged, or is not a flashnn backup. `flashnn restore` lists the others."
        ) from None
