"""Writes an .apkg with the cards, their media, their answers and their due dates."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from functools import cache, partial
from hashlib import file_digest
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from flashnn.formats.anki import blank
from flashnn.formats.anki.log_writer import EASE, last_answers, revlog_columns
from flashnn.formats.anki.note_rows import Row, Stored, note_rows
from flashnn.formats.anki.package import pack
from flashnn.memory.days import day_start
from flashnn.store.bulk import insert_columns, pieces_of, read_columns
from flashnn.store.cards import DECK_ORDER, Scope
from flashnn.store.collection import Collection
from flashnn.store.deck_files import path_of
from flashnn.store.many_rows import insert_rows
from flashnn.store.topics import fold
from flashnn.system.home import Home
from flashnn.system.parallel import in_parallel
lazy from flashnn.formats.names import safe_file_name
lazy from flashnn.render.media import find_media

_NOTES_AT_ONCE = 2000
_HEADROOM = 10**9  # ids are times in Anki, so ours are counted from a fortnight ago
_NOTES = """
    SELECT ? + n.id, n.uid, n.source, c.kind FROM flashnn.cards c
    CROSS JOIN flashnn.notes n ON n.id = c.note_id
    WHERE c.deck_id = ? AND c.present GROUP BY n.id"""
_LAST_REVIEW = """coalesce(
    (SELECT at FROM last_answers WHERE id = :first + c.id), :created + (last_day - :day) * 86400)"""
_CARDS = f"""
    INSERT INTO main.cards SELECT
        :first + id, :first + note_id, :anki_deck,
        CASE kind WHEN 'cloze' THEN gap - 1 ELSE kind = 'reversed' END, :now, 0, phase,
        CASE WHEN suspended THEN -1 WHEN phase = 0 THEN 0 WHEN due_at THEN 1
            WHEN phase = 2 THEN 2 ELSE 3 END,
        CASE WHEN phase = 0 THEN :position + line WHEN due_at THEN due_at ELSE due_day - :day END,
        CASE WHEN phase < 2 THEN 0 WHEN last_day THEN max(due_day - last_day, 1) ELSE 1 END,
        (phase > 0) * {EASE}, reviews, lapses,
        CASE phase WHEN 1 THEN max(:steps - step, 1) WHEN 3 THEN 1 ELSE 0 END, 0, 0, 0,
        CASE WHEN stability
            THEN printf('{{"s":%.4f,"d":%.3f,"lrt":%d}}', stability, difficulty, {_LAST_REVIEW})
            ELSE '{{}}' END
    FROM flashnn.cards c WHERE deck_id = :deck AND present"""


def write_package(path: Path, collection: Collection, scope: Scope, now: float) -> None:
    media = _Media()
    with TemporaryDirectory(prefix="flashnn-") as folder:
        database = Path(folder, "collection")
        with closing(sqlite3.connect(database, isolation_level=None)) as db:
            db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            db.execute("ATTACH ? AS flashnn", (str(collection.home.database),))
            db.execute("BEGIN")  # one view of the collection, whatever another window does
            _fill(db, collection, scope, media, now)
            db.commit()
        pack(path, database, media.files)


def _fill(
    db: sqlite3.Connection, collection: Collection, scope: Scope, media: _Media, now: float
) -> None:
    chosen = f"flashnn.cards c WHERE present AND {scope.sql()}"
    query = f"""SELECT id, key, topic FROM flashnn.decks d
        WHERE id IN (SELECT deck_id FROM {chosen}) ORDER BY {DECK_ORDER}"""
    decks = db.execute(query).fetchall()
    names = {fold(topic): topic.replace("/", "::") for _, _, topic in decks}
    numbers = {name: number for number, name in enumerate(names, 2)}
    (earliest,) = db.execute(f"SELECT min(due_day) FROM {chosen} AND phase").fetchone()
    day, settings = min(earliest or 10**7, collection.day(now)) - 1, collection.settings
    created = day_start(day, settings.rollover_hour)
    blank.create_collection(db, list(names.values()), created, now, settings)
    first = int(now * 1000) - _HEADROOM
    values = {"first": first, "now": int(now), "day": day, "created": int(created)}
    values |= {"steps": len(settings.learning_steps), "position": 0}
    parts = _store_notes_with_media(db, collection.home, decks, media, first, int(now))
    with in_parallel(partial(note_rows, int(now)), parts) as made:
        [card_ids] = read_columns(db, chosen, [("id", 64)])
        _store_log_and_notes(db, revlog_columns(db, card_ids, first), made)
    for deck, _, topic in decks:
        db.execute(_CARDS, values | {"deck": deck, "anki_deck": numbers[fold(topic)]})
        last_line = "SELECT max(line) FROM flashnn.cards WHERE deck_id = ?"
        values["position"] += db.execute(last_line, (deck,)).fetchone()[0]


def _store_log_and_notes(
    db: sqlite3.Connection, revlog: dict[str, Any], notes: Iterable[list[Row]]
) -> None:
    """In turns, so that the rows from the workers do not pile up in memory."""
    for answers, rows in zip_longest(pieces_of(revlog), notes):
        if answers:
            insert_columns(db, "main.revlog", answers)
        insert_rows(db, "main.notes", rows or ())
    db.execute("CREATE TEMP TABLE last_answers (id INTEGER PRIMARY KEY, at)")
    insert_columns(db, "last_answers", last_answers(revlog))


def _store_notes_with_media(
    db: sqlite3.Connection,
    home: Home,
    decks: list[tuple[int, str, str]],
    media: _Media,
    first: int,
    now: int,
) -> list[list[Stored]]:
    """Returns the other notes, in parts that any process can turn into rows."""
    others: list[Stored] = []
    for deck, key, _ in decks:
        notes = db.execute(_NOTES, (first, deck)).fetchall()
        others += [note for note in notes if "![" not in note[2]]
        pack_file = partial(media.pack, path_of(key, home).parent)
        with_media = (note for note in notes if "![" in note[2])
        insert_rows(db, "main.notes", note_rows(now, with_media, pack_file))
    return [others[at : at + _NOTES_AT_ONCE] for at in range(0, len(others), _NOTES_AT_ONCE)]


class _Media:
    """Anki keeps all media in one folder, so two different files of one name are told apart."""

    def __init__(self) -> None:
        self.files: dict[str, Path] = {}
        self._digests: dict[str, str] = {}
        self.pack = cache(self._pack)

    def _pack(self, folder: Path, name: str) -> str | None:
        if not (path := find_media(name, folder)):
            return None
        with path.open("rb") as file:
            digest = file_digest(file, "sha256").hexdigest()
        packed = safe_file_name(path.name.replace("[", "").replace("]", "").replace("^", ""))
        if self._digests.setdefault(packed.casefold(), digest) != digest:
            packed = f"{digest[:10]}-{packed}"
        self.files[packed] = path
        return packed
