"""Real review logs, and Anki's view of a log: an oracle for the tests and the benchmarks."""

import csv
import sqlite3
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

import numpy as np
from anki.collection import Collection

from benchmarks.learners import Log
from flashnn.memory.days import day_start, study_day
from flashnn.memory.parameters import DEFAULT_PARAMETERS

ROLLOVER_HOUR = 4  # Anki's default too
ANKI_LEARNING, ANKI_REVIEW = 0, 1


def sample_logs(samples: Path) -> dict[str, Log]:
    """The real logs among the public sample files."""
    return {
        "py-fsrs": read_csv(samples / "review-logs/py-fsrs.csv"),
        "french-cloze": read_package(samples / "anki-package/french-cloze-history-v21.apkg"),
    }


def read_csv(path: Path) -> Log:
    """A log with the columns card_id, review_rating and review_time (ISO 8601)."""
    with path.open(newline="") as file:
        rows = [
            (
                datetime.fromisoformat(row["review_time"]).timestamp() * 1000,
                row["card_id"],
                row["review_rating"],
            )
            for row in csv.DictReader(file)
        ]
    return _log(sorted((int(at), int(card), int(rating)) for at, card, rating in rows))


def read_package(path: Path) -> Log:
    """The answers in an .apkg of the `anki21` kind, for cards whose log starts with learning."""
    with (
        zipfile.ZipFile(path) as package,
        tempfile.TemporaryDirectory() as folder,
        closing(sqlite3.connect(package.extract("collection.anki21", folder))) as database,
    ):
        rows = database.execute(
            """SELECT id, cid, ease FROM revlog WHERE ease > 0 AND type < 3 AND cid IN (
                       SELECT cid FROM (SELECT cid, type, min(id) FROM revlog GROUP BY cid)
                       WHERE type = 0)
                   ORDER BY id"""
        ).fetchall()
    return _log(rows)


def _log(rows: list[tuple[int, int, int]]) -> Log:
    milliseconds, card, rating = np.array(rows).T
    return Log(card, np.array([study_day(at / 1000, ROLLOVER_HOUR) for at in milliseconds]), rating)


@contextmanager
def in_anki(log: Log, parameters=()) -> Iterator[Collection]:
    """A scratch Anki collection that holds the log. A card's id there is its number plus 1."""
    names, first_places = np.unique(log.card, return_index=True)
    is_first = np.zeros(len(log.card), bool)
    is_first[first_places] = True
    noon = {day: int(day_start(day, 12)) * 1000 for day in np.unique(log.day).tolist()}
    rows = [
        (noon[day] + place, card + 1, rating, ANKI_LEARNING if first else ANKI_REVIEW)
        for place, (card, day, rating, first) in enumerate(
            zip(*(column.tolist() for column in (*log, is_first)), strict=True)
        )
    ]
    with tempfile.TemporaryDirectory() as folder:
        collection = Collection(str(Path(folder, "collection.anki2")))
        try:
            collection.set_config("fsrs", True)
            preset = collection.decks.config_dict_for_deck_id(1)
            preset["fsrsParams6"] = [float(value) for value in parameters]
            collection.decks.update_config(preset)
            note = collection.new_note(collection.models.by_name("Basic"))
            note["Front"] = "front"
            collection.add_note(note, 1)
            collection.db.execute("DELETE FROM cards")
            collection.db.executemany(
                "INSERT INTO cards VALUES (?,?,1,0,0,0,2,2,0,1,2500,1,0,0,0,0,0,'')",
                [(name + 1, note.id) for name in names.tolist()],
            )
            collection.db.executemany(
                "INSERT INTO revlog VALUES (?, ?, 0, ?, 1, 1, 2500, 5000, ?)", rows
            )
            yield collection
        finally:
            collection.close()


def anki_fit(log: Log) -> list[float]:
    """What Anki's Optimize button gives."""
    with in_anki(log) as collection:
        response = collection._backend.compute_fsrs_params(
            search="",
            current_params=[],
            ignore_revlogs_before_ms=0,
            num_of_relearning_steps=1,
            health_check=False,
        )
    return list(response.params or DEFAULT_PARAMETERS)
