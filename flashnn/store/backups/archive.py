"""A backup file: writing one, and reading one that may have come from anywhere."""

import json
import os
import shutil
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path, PurePath
from typing import IO, Annotated, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from pydantic import AfterValidator, BaseModel, Field, TypeAdapter

from flashnn.system.errors import FlashnnError
from flashnn.system.files import PRIVATE, make_parents, replacing
from flashnn.system.text import plural

DATABASE, CONFIG, DECKS = "flashnn.db", "config.toml", "decks/"
DAMAGED = "damaged/"  # a database that could not be read, byte for byte
_MANIFEST, _POOLED = "backup.json", "media.json"  # apart, so that listing backups stays quick
_LONGEST_JSON = 128 * 2**20


class Unreadable(FlashnnError):
    """The file is damaged, or is no backup."""


def _within_home(name: str) -> str:
    parts = tuple(name.split("/"))
    if name in (_MANIFEST, _POOLED, DATABASE, CONFIG) or (
        name.startswith((DECKS, DAMAGED))
        and not any(part.startswith(".") or PurePath(part).drive for part in parts)
        and PurePath(name).parts == parts  # Windows also splits at a backslash
    ):
        return name
    raise ValueError(f"{name!r} is no part of a home")


type Name = Annotated[str, AfterValidator(_within_home)]


class Manifest(BaseModel, frozen=True):
    number: int  # counts up, so that a clock set back cannot reorder the backups
    made: datetime  # in the local time of its making
    has_progress: bool
    entries: int  # the length of the log, which only grows
    answers: int
    decks: int
    has_all_media: bool
    left_out: tuple[str, ...] = ()  # files and folders that the cards need and it does not hold


class Pooled(NamedTuple):
    """A picture or sound that lies in the pool beside the backup, named by its digest."""

    digest: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
    stamp: str
    mode: int


_POOLED_FILES = TypeAdapter(dict[Name, Pooled])


class Backup(NamedTuple):
    path: Path
    manifest: Manifest

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def contents(self) -> str:
        facts = self.manifest
        progress = plural(facts.answers, "answer") if facts.has_progress else "no usable progress"
        return f"{progress} and {plural(facts.decks, 'deck file')}"


def is_deck(name: str) -> bool:
    return name.lower().endswith(".md")


def write_backup(
    backup: Backup,
    files: Mapping[str, Path],
    pooled: Mapping[str, Pooled],
    mode_of: Callable[[str], int],
) -> None:
    with (
        replacing(backup.path, PRIVATE) as partial,
        ZipFile(partial, "w", strict_timestamps=False) as archive,
    ):
        # Undated, since a zip file cannot hold the 1970 of a clock that has lost its battery.
        archive.writestr(ZipInfo(_MANIFEST), backup.manifest.model_dump_json())
        archive.writestr(ZipInfo(_POOLED), json.dumps(pooled), ZIP_DEFLATED, 1)
        for name, source in files.items():
            is_media = name.startswith(DECKS) and not is_deck(name)  # and so packed already
            archive.write(source, name, ZIP_STORED if is_media else ZIP_DEFLATED, 1)
            archive.getinfo(name).external_attr = mode_of(name) << 16


def read_backup(path: Path) -> Backup:
    with _opened(path) as archive, archive.open(_MANIFEST) as file:
        return Backup(path, Manifest.model_validate_json(file.read(_LONGEST_JSON)))


def pooled_in(backup: Backup) -> dict[str, Pooled]:
    with _opened(backup.path) as archive:
        if _POOLED not in archive.namelist():  # release 0.1.0 had no pool
            return {}
        with archive.open(_POOLED) as file:
            return _POOLED_FILES.validate_json(file.read(_LONGEST_JSON))


def decks_in(backup: Backup) -> dict[str, ZipInfo]:
    with _opened(backup.path) as archive:
        return {one.filename: one for one in archive.infolist() if is_deck(one.filename)}


def is_intact(backup: Backup) -> bool:
    with suppress(Unreadable, OSError), _opened(backup.path) as archive:
        return archive.testzip() is None
    return False


def unpack(backup: Backup, folder: Path, wanted: tuple[str, ...]) -> list[str]:
    """Writes the files whose names start as wanted into the folder, and returns the names."""
    with _opened(backup.path) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        members = [member for member in members if _within_home(member.filename).startswith(wanted)]
        needed = sum(member.file_size for member in members)
        if needed > shutil.disk_usage(folder).free:
            raise FlashnnError(
                f"The disk is too full to unpack {backup.path}, so nothing was restored. "
                f"Free {(needed >> 20) + 1:,} MiB and try again."
            )
        for member in members:
            with archive.open(member) as source:
                write_out(source, folder / member.filename, member.external_attr >> 16)
    return [member.filename for member in members]


def write_out(source: IO[bytes], target: Path, mode: int) -> None:
    make_parents(target)
    target.touch(mode & 0o666 | PRIVATE, exist_ok=False)
    with target.open("wb") as file:
        shutil.copyfileobj(source, file)
        file.flush()
        os.fsync(file.fileno())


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
