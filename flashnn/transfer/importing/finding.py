"""The files that the named paths stand for, each read by the reader of its format."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from flashnn.formats.registry import detect, reader_of
from flashnn.formats.source import Options, Skip, Source, SourceFile
from flashnn.render.media_kinds import is_media
from flashnn.system.errors import FlashnnError
from flashnn.system.files import is_passed_over
from flashnn.transfer.importing.review_logs import ReviewLogs
lazy from flashnn.transfer.importing.anki import read_package

MAX_FILES = 100_000
_IN_FOLDERS = ".md .markdown .txt .text .csv .tsv .tab .xlsx .xls .xlsm .ods .apkg .colpkg"


class Wanted(NamedTuple):
    path: Path
    folder: Path | None = None  # the named folder that it was found in


def files_in(paths: Sequence[Path], skipped: list[Skip]) -> list[Wanted]:
    wanted: dict[Path, Wanted] = {}
    for path in paths:
        if not path.exists():
            raise FlashnnError(f"There is no file or folder {path}.")
        if not path.is_dir() and not path.is_file():
            raise FlashnnError(f"{path} is not an ordinary file. Save its text to one.")
        for file in _walk(path, skipped) if path.is_dir() else [Wanted(path)]:
            wanted.setdefault(file.path.resolve(), file)
    return list(wanted.values())


def _walk(top: Path, skipped: list[Skip]) -> Iterator[Wanted]:
    def unreadable(error: OSError) -> None:
        skipped.append(Skip(error.filename, f"it cannot be read: {error.strerror}"))

    inside, count = top.resolve(), 0
    for folder, folders, names in os.walk(top, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not is_passed_over(name))
        names = [name for name in names if not is_passed_over(name) and not is_media(name)]
        if (count := count + len(names)) > MAX_FILES:
            raise FlashnnError(f"{top} holds over {MAX_FILES:,} files. Name a smaller folder.")
        for path in (Path(folder, name) for name in sorted(names)):
            if path.suffix.lower() not in _IN_FOLDERS.split():
                skipped.append(Skip(str(path), "not a usual deck file; name it to import it"))
            elif not path.is_file() or not path.resolve().is_relative_to(inside):
                skipped.append(Skip(str(path), "it leads out of the folder; name it to import it"))
            else:
                yield Wanted(path, top)


def read_source(
    path: Path, format_name: str, options: Options, logs: ReviewLogs
) -> tuple[str, Source]:
    file = SourceFile(path)
    if not format_name and (path.suffix.lower() == ".json" or file.head.startswith(b'{"flashnn"')):
        why = "JSON cannot be imported; use .apkg or .csv, or for a whole home `flashnn restore`"
        return "json", Source(path, why_empty=why)
    if file.head.startswith(b"SQLite format 3\0"):
        why = "it is a database; in Anki, use File > Export to make an .apkg or .colpkg"
        return "database", Source(path, why_empty=why)
    if (name := format_name or detect(file)) == "anki":
        return name, read_package(path, options, logs)
    if name:
        source = reader_of(name).read(file, options)
        if file.encoding and not file.encoding.lower().startswith(("ascii", "utf")):
            source.notices.append(
                f"It does not say its encoding, and was read as {file.encoding}. "
                "If letters come out wrong, save it as UTF-8 and import it again."
            )
        return name, source
    why = "its format is not known; set one with --format" if file.text.strip() else "it is empty"
    return "unknown", Source(path, why_empty=why)
