"""Exporting: the extension names the format, and the file appears whole or not at all."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import asdict
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, TextIO

from flashnn import __version__
from flashnn.store import as_json
from flashnn.store.anki_notes import add_versions
from flashnn.store.card_values import CardRows
from flashnn.store.cards import Scope, count_cards, list_cards
from flashnn.store.collection import Collection
from flashnn.store.database import get_meta, set_meta, snapshot, transaction
from flashnn.store.parameters import parameters
from flashnn.system.errors import FlashnnError, UsageError
from flashnn.system.files import replacing, sha256_of
lazy from flashnn.formats.anki.package import SIGNATURE
lazy from flashnn.formats.csv_export import write_csv
lazy from flashnn.transfer.anki_export import write_package

_WRITTEN = "exported"  # in `meta`: the digests of the latest tables
_REMEMBERED = 1000
_JSON_START = b'{"flashnn": "'


class Exported(NamedTuple):
    cards: int
    notices: list[str]


def export_cards(
    collection: Collection, scope: Scope, path: Path, now: float, *, force: bool = False
) -> Exported:
    db, suffix = collection.db, path.suffix.lower()
    if suffix not in (".apkg", *_WRITERS):
        raise UsageError(f"The name {path.name!r} must end in .apkg, .csv or .json.")
    if path.is_dir():
        raise FlashnnError(f"{path} is a folder. Give the export another name.")
    is_taken = path.is_file() and path.stat().st_size and not force
    if is_taken and not _is_an_export(db, path):
        raise FlashnnError(
            f"{path} exists, and is not an export as flashnn wrote it. Give the export another "
            "name, or add --force to replace the file."
        )
    with replacing(path) as partial:
        with snapshot(db):
            if suffix == ".apkg":
                notices, versions = write_package(partial, collection, scope, now)
            else:
                notices, versions = [], []
                _WRITERS[suffix](partial, collection, scope, now)
            cards = count_cards(db, scope)
        with transaction(db):
            add_versions(db, versions)
            if suffix == ".csv":
                earlier = get_meta(db, _WRITTEN, [])[-_REMEMBERED:]
                set_meta(db, _WRITTEN, [*earlier, _digest(partial)])
    return Exported(cards, notices)


def _is_an_export(db: sqlite3.Connection, path: Path) -> bool:
    """People go on to edit a table, so only its digest can tell."""
    if path.suffix.lower() == ".csv":
        return _digest(path) in get_meta(db, _WRITTEN, ())
    with path.open("rb") as file:
        start = file.read(len(_JSON_START))
        file.seek(max(path.stat().st_size - len(SIGNATURE), 0))
        return start == _JSON_START or file.read() == SIGNATURE


def _digest(path: Path) -> str:
    return sha256_of(path)[:16]


def _write_table(path: Path, collection: Collection, scope: Scope, now: float) -> None:
    notes = groupby(list_cards(collection.db, scope), lambda stored: stored.note_id)
    firsts = (next(cards) for _, cards in notes)
    write_csv(path, ((stored.topic, stored.card.note) for stored in firsts))


def _write_everything(path: Path, collection: Collection, scope: Scope, now: float) -> None:
    db, rows = collection.db, CardRows(collection)
    about = {
        "flashnn": __version__,
        "exported": datetime.fromtimestamp(now).astimezone().isoformat(timespec="seconds"),
        "settings": asdict(collection.settings),
        "parameters": parameters(db),
    }
    cards = ({**rows.row(stored), "source": stored.source} for stored in list_cards(db, scope))
    with path.open("w") as file:
        file.write(json.dumps(about).removesuffix("}"))
        _write_list(file, "cards", map(json.dumps, cards))
        _write_list(file, "removed_cards", as_json.removed_cards(db, scope))
        _write_list(file, "log", as_json.log_entries(db, scope))
        file.write("}\n")


def _write_list(file: TextIO, name: str, values: Iterator[str]) -> None:
    """A value to a line, so that a large log is never in memory at once."""
    file.write(f',\n"{name}": [\n{next(values, "")}')
    file.writelines(f",\n{value}" for value in values)
    file.write("\n]")


_WRITERS: dict[str, Callable[[Path, Collection, Scope, float], None]] = {
    ".csv": _write_table,
    ".json": _write_everything,
}
