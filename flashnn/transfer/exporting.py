"""Exporting: the extension names the format, and the file appears whole or not at all."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import TextIO

from flashnn import __version__
from flashnn.store import as_json
from flashnn.store.card_values import CardRows
from flashnn.store.cards import Scope, count_cards, list_cards
from flashnn.store.collection import Collection
from flashnn.store.database import snapshot
from flashnn.store.parameters import parameters
from flashnn.system.errors import FlashnnError, UsageError
from flashnn.system.files import replacing
lazy from flashnn.formats.csv_export import write_csv
lazy from flashnn.transfer.anki_export import write_package


def export_cards(collection: Collection, scope: Scope, path: Path, now: float) -> int:
    """Returns the number of cards."""
    if not (write := _WRITERS.get(path.suffix.lower())):
        raise UsageError(f"The name {path.name!r} must end in .apkg, .csv or .json.")
    if path.is_dir():
        raise FlashnnError(f"{path} is a folder. Give the export another name.")
    db = collection.db
    with replacing(path) as partial, snapshot(db):
        write(partial, collection, scope, now)
        return count_cards(db, scope)


def _write_package(path: Path, collection: Collection, scope: Scope, now: float) -> None:
    """Only this format loads NumPy and the converters."""
    write_package(path, collection, scope, now)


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
    ".apkg": _write_package,
    ".csv": _write_table,
    ".json": _write_everything,
}
