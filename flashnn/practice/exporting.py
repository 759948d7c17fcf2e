"""Exporting: the extension names the format, and the file appears whole or not at all."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict
from datetime import date, datetime
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any, TextIO

from flashnn import __version__
from flashnn.errors import FlashnnError, UsageError
from flashnn.files import replacing
from flashnn.memory.progress import Act, Phase
from flashnn.practice.bulk_work import bulk_work
from flashnn.practice.listing import CardRows
from flashnn.store import log
from flashnn.store.cards import EVERYTHING, Scope, list_cards
from flashnn.store.collection import Collection


def export_cards(collection: Collection, scope: Scope, path: Path, now: float) -> int:
    """Returns the number of cards."""
    if not (write := _WRITERS.get(path.suffix.lower())):
        raise UsageError(f"The name {path.name!r} must end in .apkg, .csv or .json.")
    if path.is_dir():
        raise FlashnnError(f"{path} is a folder. Give the export another name.")
    db = collection.db
    query = f"SELECT count(*) FROM cards c WHERE present AND {scope.sql()}"
    with bulk_work(db), replacing(path) as partial:
        db.execute("BEGIN")  # one view of the collection, whatever another window does
        try:
            write(partial, collection, scope, now)
            return int(db.execute(query).fetchone()[0])
        finally:
            db.rollback()


def _write_package(path: Path, collection: Collection, scope: Scope, now: float) -> None:
    from flashnn.formats.anki.writer import write_package

    write_package(path, collection, scope, now)


def _write_table(path: Path, collection: Collection, scope: Scope, now: float) -> None:
    from flashnn.formats.csv_export import write_csv

    notes = groupby(list_cards(collection.db, scope), lambda stored: stored.note_id)
    firsts = (next(cards) for _, cards in notes)
    write_csv(path, ((stored.topic, stored.card.note) for stored in firsts))


def _write_everything(path: Path, collection: Collection, scope: Scope, now: float) -> None:
    db, rows = collection.db, CardRows(collection)
    about = {
        "flashnn": __version__,
        "exported": datetime.fromtimestamp(now).astimezone().isoformat(timespec="seconds"),
        "settings": asdict(collection.settings),
        "parameters": log.parameters(db),
    }
    cards = ({**rows.row(stored), "source": stored.source} for stored in list_cards(db, scope))
    chosen = "1" if scope == EVERYTHING else scope.sql()
    named = "cards c JOIN notes n ON n.id = c.note_id"
    public_id = "printf('%016x-%d', n.uid, c.slot)"
    gone = db.execute(f"SELECT {public_id}, source FROM {named} WHERE NOT present AND {chosen}")
    names = dict(db.execute(f"SELECT c.id, {public_id} FROM {named} WHERE {chosen}"))
    with path.open("w", encoding="utf-8") as file:
        file.write(json.dumps(about).removesuffix("}"))
        _write_list(file, "cards", cards)
        _write_list(file, "removed_cards", ({"id": name, "source": text} for name, text in gone))
        _write_list(file, "log", _log(collection, names))
        file.write("}\n")


def _log(collection: Collection, names: dict[int, str]) -> Iterator[dict[str, Any]]:
    day_text = cache(lambda day: date.fromordinal(day).isoformat() if day else None)
    acts, phases = ([member.name.lower() for member in kind] for kind in (Act, Phase))
    query = f"SELECT id, undone, {log.ENTRY_COLUMNS} FROM log ORDER BY id"
    for entry_id, undone, card, at, day, act, *rest in collection.db.execute(query):
        rating, duration, before, phase, step, due_day, due_at, interval = rest
        if card in names:
            yield {
                **{"id": str(entry_id), "card": names[card], "at": at, "day": day_text(day)},
                **{"act": acts[act], "rating": rating or None, "duration": duration},
                **{"phase_before": phases[before], "phase": phases[phase], "step": step},
                **{"due_day": day_text(due_day), "due_at": due_at or None, "interval": interval},
                "undone": bool(undone),
            }


def _write_list(file: TextIO, name: str, values: Iterator[object]) -> None:
    """A value to a line, so that a large log is never in memory at once."""
    file.write(f',\n"{name}": [')
    file.writelines(f"{',' * bool(n)}\n{json.dumps(value)}" for n, value in enumerate(values))
    file.write("\n]")


_WRITERS: dict[str, Callable[[Path, Collection, Scope, float], None]] = {
    ".apkg": _write_package,
    ".csv": _write_table,
    ".json": _write_everything,
}
