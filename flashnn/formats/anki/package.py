"""The zip file around an Anki collection: its database and its media, within limits."""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from compression import zstd
from contextlib import contextmanager
from functools import partial
from hashlib import file_digest
from io import BufferedReader, BytesIO
from pathlib import Path
from shutil import copyfileobj
from typing import Any, BinaryIO
from unicodedata import normalize
from zipfile import BadZipFile, ZipFile

from flashnn.formats.anki import protobuf
from flashnn.formats.source import Opener
from flashnn.formats.zips import ZipInput
from flashnn.system.errors import FlashnnError, is_disk_fault

# The newest comes first. Beside it, the oldest is a decoy that tells old programs to upgrade.
SIGNATURE = b"Exported by flashnn"  # a zip file's comment is its last bytes
COLLECTIONS = ("collection.anki21b", "collection.anki21", "collection.anki2")

MAX_FILE_BYTES = 4 * 2**30
MAX_TOTAL_BYTES = 64 * 2**30
MAX_LIST_BYTES = 256 * 2**20
MAX_EXPANSION = 200  # times the packed size, for anything larger than:
SMALL_BYTES = 64 * 2**20

_NEWEST_VERSION = 3  # of the package's layout
_DAMAGE = (BadZipFile, zlib.error, zstd.ZstdError, EOFError, NotImplementedError, RuntimeError)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Whatever a damaged package raises becomes one message."""
    try:
        yield
    except (*_DAMAGE, sqlite3.DatabaseError, ValueError, LookupError, TypeError) as error:
        if is_disk_fault(error):
            raise
        raise FlashnnError(
            f"{path} is damaged or is not an Anki package ({error}). Nothing was imported; "
            "download it or export it from Anki again."
        ) from error


class Package:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._zip = ZipInput(path)
        entries = self._zip.infolist()
        self._room = min(MAX_TOTAL_BYTES, _allowance(path.stat().st_size))
        if sum(entry.file_size for entry in entries) > self._room:
            raise self._too_large(f"unpacks to more than {self._room >> 20:,} MiB")
        self._names = set(self._zip.namelist())
        self._collection = next((name for name in COLLECTIONS if name in self._names), "")
        if not self._collection:
            raise ValueError("it holds no collection")
        self._zstd = self._collection == COLLECTIONS[0]
        self._media = {normalize("NFC", name): entry for entry, name in self._media_list()}

    def unpack_collection(self, target: Path) -> None:
        with target.open("wb") as file:
            file.writelines(self._pieces(self._collection, MAX_FILE_BYTES))

    def media(self, name: str) -> Opener | None:
        entry = self._media.get(normalize("NFC", name), "")
        return partial(self._pieces, entry, MAX_FILE_BYTES) if entry in self._names else None

    def _media_list(self) -> list[tuple[str, str]]:
        """Each file's entry in the zip, and its name."""
        listed = b"".join(self._pieces("media", MAX_LIST_BYTES)) if "media" in self._names else b""
        if not self._zstd:
            return list(dict(json.loads(listed or b"{}")).items())
        files = (file for _, file in protobuf.fields(listed) if isinstance(file, bytes))
        return [
            (str(dict(protobuf.fields(file)).get(255, index)), protobuf.text_field(file, 1))
            for index, file in enumerate(files)
        ]

    def _pieces(self, entry: str, limit: int) -> Iterator[bytes]:
        """Counted as they come, since a zstd frame does not say how large it is."""
        info = self._zip.getinfo(entry)
        limit, size = min(limit, _allowance(info.compress_size)), 0
        with reading(self.path), self._zip.open(entry) as packed:
            stream: Any = packed
            if self._zstd and info.file_size:  # which reads a few KiB at a time
                stream = zstd.ZstdFile(BufferedReader(stream, min(info.file_size, 2**20)))
            while piece := stream.read(2**20):
                size, self._room = size + len(piece), self._room - len(piece)
                if max(size, info.file_size) > limit or self._room < 0:
                    raise self._too_large(f"has a file that unpacks to over {limit >> 20:,} MiB")
                yield piece

    def _too_large(self, how: str) -> FlashnnError:
        return FlashnnError(
            f"{self.path} {how}, which is past the limit for a package of its size. Nothing was "
            "imported; if it is a real collection, export it from Anki one deck at a time."
        )


def _allowance(packed_size: int) -> int:
    return max(SMALL_BYTES, MAX_EXPANSION * packed_size)


def pack(path: Path, database: Path, media: Mapping[str, Path]) -> None:
    """In the newest generation, as Anki does by default."""
    with ZipFile(path, "w") as package:
        package.comment = SIGNATURE
        package.writestr("meta", protobuf.message(_NEWEST_VERSION))
        with database.open("rb") as file:
            _add(package, COLLECTIONS[0], file)
        listed = []
        for number, (name, source) in enumerate(media.items()):
            with source.open("rb") as file:
                digest, size = file_digest(file, "sha1").digest(), file.tell()
                _add(package, str(number), file)
            listed.append(protobuf.field(1, protobuf.message(name.encode(), size, digest)))
        _add(package, "media", BytesIO(b"".join(listed)))


def _add(package: ZipFile, name: str, file: BinaryIO) -> None:
    is_huge = file.seek(0, 2) > 2**30
    file.seek(0)
    with (
        package.open(name, "w", force_zip64=is_huge) as entry,
        zstd.ZstdFile(entry, "w", level=1) as packed,
    ):
        packed.write(b"")  # so that even an empty file has a frame
        copyfileobj(file, packed, 2**20)
