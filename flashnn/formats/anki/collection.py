"""Reads the collection in an Anki package: its notes, its schedules and its review log."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from flashnn.formats.anki.catalog import Catalog, open_database, read_catalog
from flashnn.formats.anki.notes import Drafter
from flashnn.formats.anki.package import Package, reading
from flashnn.formats.anki.schedules import Cards, ReviewLog, read_cards, read_log, schedules_of
from flashnn.formats.source import History, Source
from flashnn.memory.progress import Phase
from flashnn.text import plural

_NOTES = """
    SELECT id, CAST(guid AS TEXT), mid, CAST(flds AS TEXT), trim(tags) FROM notes
    WHERE id IN (SELECT value FROM json_each(?))"""
_NOTES_AT_ONCE = 5000


def read_package(path: Path, rollover_hour: int) -> Source:
    source = Source(path)
    with reading(path), TemporaryDirectory(prefix="flashnn-") as folder:
        package, database = Package(path), Path(folder, "collection")
        package.unpack_collection(database)
        with closing(open_database(database)) as db, ThreadPoolExecutor(1) as other_core:
            catalog = read_catalog(db)
            cards = read_cards(db, catalog)
            if not cards.id.size:
                return Source(path, why_empty="the Anki collection in it is empty")
            reviews = other_core.submit(_read_log, database, cards, catalog, rollover_hour)
            drafter = Drafter(source, catalog, len(cards.id), package.media)
            _draft_notes(db, cards, drafter)
            log = reviews.result()
        places = np.array(drafter.places).T
        schedules = schedules_of(cards, places[1:], catalog, rollover_hour)
    pictures = drafter.occlusions.pictures
    source.media = lambda name: pictures.get(name) or package.media(name)
    source.history = History(places[0], schedules, log.entries)
    without_card = log.without_card + int(np.sum(places[0][log.entries[0]] < 0))
    for count, why in ((log.not_answers, "not answers"), (without_card, "of no card imported")):
        if count:
            source.notices.append(f"Left out {plural(count, 'row')} of the review log: {why}.")
    return source


def _read_log(database: Path, cards: Cards, catalog: Catalog, rollover_hour: int) -> ReviewLog:
    with closing(open_database(database)) as db:
        return read_log(db, cards.id, catalog, rollover_hour)


def _draft_notes(db: sqlite3.Connection, cards: Cards, drafter: Drafter) -> None:
    """Studied notes as they were made, then new ones in the order that Anki would show them."""
    by_note = np.lexsort((cards.ordinal, cards.note))
    note_ids, starts = np.unique(cards.note[by_note], return_index=True)
    positions = np.where(cards.phase == Phase.NEW, cards.due, -1)
    order = np.argsort(np.minimum.reduceat(positions[by_note], starts), kind="stable")
    notes = np.array([note_ids, starts, np.append(starts[1:], len(by_note))]).T[order]
    columns = (by_note, cards.ordinal[by_note], cards.deck[by_note])
    its_cards = list(zip(*(column.tolist() for column in columns), strict=True))
    for first in range(0, len(notes), _NOTES_AT_ONCE):
        part = notes[first : first + _NOTES_AT_ONCE]
        rows = {row[0]: row for row in db.execute(_NOTES, (str(part[:, 0].tolist()),))}
        for note_id, start, end in part.tolist():
            if note_id in rows:
                drafter.add(rows[note_id], its_cards[start:end])
            else:
                drafter.source.skip(f"note {note_id}", "it has cards but is not in the package")
