"""Writes an .apkg with the cards, their media, their answers and their due dates."""

import json
import sqlite3
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from hashlib import file_digest, sha1
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from flashnn.cards.card import Card, Kind, cloze_of
from flashnn.cards.reader import parse_note
from flashnn.formats.anki import blank
from flashnn.formats.anki.fields import FieldWriter
from flashnn.formats.anki.review_log import EASE, revlog_columns
from flashnn.marks import unmarked
from flashnn.memory.days import day_start
from flashnn.memory.progress import Act
from flashnn.store.bulk import insert_columns, read_columns
from flashnn.store.cards import DECK_ORDER, Scope
from flashnn.store.collection import Collection
from flashnn.store.deck_files import path_of
from flashnn.store.topics import fold

_HEADROOM = 10**9  # ids are times in Anki, so ours are counted from a fortnight ago
_NOTES = """
    SELECT n.id, n.uid, n.source, c.kind FROM flashnn.cards c
    CROSS JOIN flashnn.notes n ON n.id = c.note_id
    WHERE c.deck_id = ? AND c.present GROUP BY n.id"""
_LAST_REVIEW = f"""coalesce(
    (SELECT at / 1000 FROM flashnn.log WHERE card_id = c.id AND act = {Act.ANSWER:d} AND NOT undone
        ORDER BY id DESC),
    :created + (last_day - :day) * 86400)"""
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
        with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as package:
            package.write(database, "collection.anki21")
            package.writestr("media", json.dumps(dict(enumerate(media.files))))
            for number, file in enumerate(media.files.values()):
                package.write(file, str(number), ZIP_STORED)


def _fill(
    db: sqlite3.Connection, collection: Collection, scope: Scope, media: "_Media", now: float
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
    [card_ids] = read_columns(db, chosen, [("id", 64)])
    values = {"first": first, "now": int(now), "day": day, "steps": len(settings.learning_steps)}
    values["created"] = int(created)
    with ThreadPoolExecutor(1) as other_core:
        log = other_core.submit(revlog_columns, collection.home.database, card_ids, first)
        position = 0
        for deck, key, topic in decks:
            fields = FieldWriter(partial(media.pack, path_of(key, collection.home).parent))
            db.executemany(
                f"INSERT INTO main.notes VALUES (?, ?, ?, {int(now)}, 0, ?, ?, ?, ?, 0, '')",
                list(_notes(db, deck, fields, first)),
            )
            place = {"deck": deck, "anki_deck": numbers[fold(topic)], "position": position}
            db.execute(_CARDS, values | place)
            last_line = "SELECT max(line) FROM flashnn.cards WHERE deck_id = ?"
            position += db.execute(last_line, (deck,)).fetchone()[0]
        insert_columns(db, "main.revlog", log.result())


def _notes(
    db: sqlite3.Connection, deck: int, fields: FieldWriter, first: int
) -> Iterator[tuple[object, ...]]:
    for note_id, uid, source, kind in db.execute(_NOTES, (deck,)).fetchall():
        note = parse_note(source)
        if kind == "cloze":
            parts, extra = cloze_of(note)
            note_type, front, back = blank.CLOZE, fields.cloze(parts), fields.html(extra)
        else:
            front, back = note[:2]
            if kind not in ("basic", "reversed"):
                front, back = map(unmarked, Card(note, Kind(kind)).faces()[:2])
            note_type = blank.REVERSED if note.reverse else blank.BASIC
            front, back = fields.html(front), fields.html(back)
        if "\x1f" in source:
            front, back = front.replace("\x1f", " "), back.replace("\x1f", " ")
        tags = f" {' '.join(note.tags)} " if note.tags else ""
        checksum = int.from_bytes(sha1(front.encode(), usedforsecurity=False).digest()[:4])
        text = f"{front}\x1f{back}"
        yield first + note_id, f"flashnn{uid:x}", note_type, tags, text, front[:60], checksum


class _Media:
    """Anki keeps all media in one folder, so two different files of one name are told apart."""

    def __init__(self) -> None:
        self.files: dict[str, Path] = {}
        self._digests: dict[str, str] = {}

    def pack(self, folder: Path, name: str) -> str | None:
        from flashnn.formats.names import safe_file_name
        from flashnn.render.media import find_media

        if not (path := find_media(name, folder)):
            return None
        with path.open("rb") as file:
            digest = file_digest(file, "sha256").hexdigest()
        packed = safe_file_name(path.name.replace("[", "").replace("]", "").replace("^", ""))
        if self._digests.setdefault(packed.casefold(), digest) != digest:
            packed = f"{digest[:10]}-{packed}"
        self.files[packed] = path
        return packed
