"""The files that the named paths stand for, each read by the reader of its format."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from flashnn.formats.documents import folder as card_folder
from flashnn.formats.documents.kinds import read_guessing
from flashnn.formats.registry import SUFFIXES, reader_of
from flashnn.formats.source import Options, Skip, Source, SourceFile
from flashnn.render.media_kinds import is_media
from flashnn.system.errors import FlashnnError
from flashnn.system.files import is_passed_over
from flashnn.transfer.importing.review_logs import ReviewLogs
lazy from flashnn.transfer.importing.anki import read_package

MAX_FILES = 100_000
MAX_BAD_LINES = 3  # with more, the file is in another encoding
_SAMPLED = 20  # files that tell whether a folder has a card in each


class Wanted(NamedTuple):
    path: Path  # a file, or a folder with a card in each file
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
        files = _usual_files(Path(folder), names, inside, skipped)
        if cards := _card_files(files):
            yield Wanted(inside) if Path(folder) == top else Wanted(Path(folder), top)
        yield from (Wanted(path, top) for path in files if path not in cards)


def _usual_files(folder: Path, names: list[str], top: Path, skipped: list[Skip]) -> list[Path]:
    files = []
    for path in (folder / name for name in sorted(names)):
        if path.suffix.lower() not in SUFFIXES or path.name.startswith("~$"):  # Office's lock
            skipped.append(Skip(str(path), "not a usual deck file; name it to import it"))
        elif not path.is_file() or not path.resolve().is_relative_to(top):
            skipped.append(Skip(str(path), "it leads out of the folder; name it to import it"))
        else:
            files.append(path)
    return files


def _card_files(files: list[Path]) -> set[Path]:
    """Empty unless most are cards: among decks, a title above some text is no card."""
    sample = [path for path in files if card_folder.may_be_card(path)][:_SAMPLED]
    count = sum(card_folder.card_in(path, Options()) is not None for path in sample)
    if count < max(2, 0.6 * len(sample)):
        return set()
    return {path for path in files if card_folder.card_in(path, Options())}


def read_source(
    path: Path, format_name: str, options: Options, logs: ReviewLogs
) -> tuple[str, Source]:
    if path.is_dir():
        names = [one.name for one in path.iterdir() if not is_passed_over(one.name)]
        files = _usual_files(path, names, path.resolve(), [])
        return "folder", card_folder.read(path, files, options)
    file = SourceFile(path, options.encoding)
    if file.head.startswith(b"SQLite format 3\0"):
        why = "it is a database; in Anki, use File > Export to make an .apkg or .colpkg"
        return "database", Source(path, why_empty=why)
    if format_name == "anki" or (not format_name and reader_of("anki").claim(file)):
        return "anki", read_package(path, options, logs)
    if format_name:
        name, source = format_name, reader_of(format_name).read(file, options)
    else:
        name, source = read_guessing(file, options, is_document=False)
    _tell_of_encoding(file, source, is_given=bool(options.encoding))
    return name, source


def _tell_of_encoding(file: SourceFile, source: Source, *, is_given: bool) -> None:
    way_out = "name its encoding, as in --encoding cp1252"
    if len(file.bad_lines) > MAX_BAD_LINES:
        raise FlashnnError(
            f"{file.path} is not {file.encoding.upper()}, from line {file.bad_lines[0]} on. "
            f"Save it as UTF-8, or {way_out}."
        )
    for line in file.bad_lines:
        source.skip(line, f"a byte is not {file.encoding.upper()}; retype it, or {way_out}")
    is_older = file.encoding and not file.encoding.lower().startswith("utf")
    if is_older and not is_given and not file.text.isascii():
        source.notices.append(
            f"It does not say its encoding, and was read as {file.encoding}. "
            f"If letters come out wrong, {way_out}."
        )
