"""Adds, rewrites and retires the rows of notes and their cards."""

import sqlite3
from collections.abc import Iterator, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from flashnn.cards.card import Card, Kind, cards_of
from flashnn.cards.note import Note
from flashnn.cards.reader import parse_note
from flashnn.cards.siblings import label_of, match_labels, match_rewritten
from flashnn.store.cards import StoredCard
from flashnn.store.database import among
from flashnn.store.log import HAS_HISTORY
from flashnn.store.many_rows import insert_rows

_CARD_COLUMNS = "cards (note_id, slot, kind, gap, deck_id, line, present)"

CardRow = tuple[int, str, int]  # the slot that it has in a new note, its kind and its gap
# All that the index keeps of a note besides its text: the uid that it would like, and its cards.
Outline = tuple[int, tuple[CardRow, ...]]

_ONE_BASIC_CARD = ((1, str(Kind.BASIC), 0),)  # shared, since most notes are this


class Found(NamedTuple):
    """A note in a deck file."""

    deck_id: int
    line: int
    source: str
    builtin: bool
    outline: Outline


class Stored(NamedTuple):
    """A note in the index."""

    id: int
    deck_id: int
    line: int
    source: str
    builtin: bool


def name_of(note: Note, builtin: bool) -> str:
    """Its explicit id. A user's ids cannot meet the built-in ones except by `replaces`."""
    builtin_id = note.id if builtin else note.replaces
    return f"built-in\n{builtin_id}" if builtin_id else note.id


def outline_of(cards: Sequence[Card], builtin: bool = False) -> Outline:
    """The uid comes from the content, so that one deck gets the same ids on every machine."""
    note, kind, _ = cards[0]
    text = name_of(note, builtin) or f"{note.question}\0{note.answer}"
    uid = int.from_bytes(blake2b(text.encode(), digest_size=8).digest()) >> 2
    if len(cards) == 1 and kind == "basic":
        return uid, _ONE_BASIC_CARD
    return uid, _rows_of(*[card[1:] for card in cards])


@lru_cache(maxsize=256)
def _rows_of(*kinds_and_gaps: tuple[Kind, int]) -> tuple[CardRow, ...]:
    return tuple((slot, str(kind), gap) for slot, (kind, gap) in enumerate(kinds_and_gaps, 1))


def add_notes(db: sqlite3.Connection, appeared: Sequence[Found]) -> Iterator[tuple[str, int]]:
    """Returns the text and the id of each."""
    (last,) = db.execute("SELECT total(seq) FROM sqlite_sequence WHERE name = 'notes'").fetchone()
    ids = range(int(last) + 1, int(last) + 1 + len(appeared))
    uids = _free_uids(db, [found.outline[0] for found in appeared], int(last))
    sources = [found.source for found in appeared]
    insert_rows(db, "notes (id, uid, source)", zip(ids, uids, sources, strict=True))
    cards = (
        (note_id, slot, kind, gap, deck_id, line, 1)
        for note_id, (deck_id, line, _, _, (_, rows)) in zip(ids, appeared, strict=True)
        for slot, kind, gap in rows
    )
    insert_rows(db, _CARD_COLUMNS, cards)
    return zip(sources, ids, strict=True)


def rewrite_note(db: sqlite3.Connection, note_id: int, found: Found, *, sure: bool = False) -> None:
    """If it is `sure` to be the same note, even wholly rewritten gaps keep their history."""
    query = """
        SELECT id, slot, present, label, kind, gap FROM cards WHERE note_id = ?
        ORDER BY present DESC, gap, slot"""
    old = db.execute(query, (note_id,)).fetchall()
    (source,) = db.execute("SELECT source FROM notes WHERE id = ?", (note_id,)).fetchone()
    in_source = _labels_in(source)
    was = [label or in_source.get((kind, gap), "") for *_, label, kind, gap in old]
    labels = list(_labels_in(found.source).values())
    pairs = match_labels(was, labels)
    if sure:
        left = {o: was[o] for o, row in enumerate(old) if row[2] and o not in pairs.values()}
        pairs |= match_rewritten(left, {n: x for n, x in enumerate(labels) if n not in pairs})
    db.execute("UPDATE notes SET source = ? WHERE id = ?", (found.source, note_id))
    slot = max(row[1] for row in old)
    for index, (_, kind, gap) in enumerate(found.outline[1]):
        values = (kind, gap, found.deck_id, found.line)
        if index in pairs:
            db.execute(
                "UPDATE cards SET kind = ?, gap = ?, deck_id = ?, line = ?, label = '', "
                "present = 1 WHERE id = ?",
                (*values, old[pairs[index]][0]),
            )
        else:
            slot += 1
            insert_rows(db, _CARD_COLUMNS, [(note_id, slot, *values, 1)])
    dropped = [(was[o], row[0]) for o, row in enumerate(old) if o not in pairs.values()]
    db.executemany("UPDATE cards SET present = 0, label = ? WHERE id = ?", dropped)


def _labels_in(source: str) -> dict[tuple[Kind, int], str]:
    return {(card.kind, card.gap): label_of(card) for card in cards_of(parse_note(source))}


def retire_notes(db: sqlite3.Connection, note_ids: Sequence[int]) -> set[int]:
    """Hides the notes that have a history, which it returns, and forgets the others."""
    studied = f"SELECT note_id FROM cards c WHERE note_id IN {among(note_ids)} AND {HAS_HISTORY}"
    kept = {note_id for (note_id,) in db.execute(studied)}
    forgotten = among(set(note_ids) - kept)
    db.execute(f"UPDATE cards SET present = 0 WHERE note_id IN {among(kept)}")
    db.execute(f"DELETE FROM cards WHERE note_id IN {forgotten}")
    db.execute(f"DELETE FROM notes WHERE id IN {forgotten}")
    return kept


def _free_uids(db: sqlite3.Connection, wanted: list[int], notes_so_far: int) -> list[int]:
    few = f"WHERE uid IN {among(wanted)}" if len(wanted) < notes_so_far else ""
    taken = {uid for (uid,) in db.execute(f"SELECT uid FROM notes {few}")}
    if len(taken.union(wanted)) == len(taken) + len(wanted):
        return wanted
    last_given: dict[int, int] = {}
    uids = []
    for uid in wanted:
        if uid in taken:  # a second copy of the same note takes the next free number
            copy = last_given.get(uid, uid) + 1
            while db.execute("SELECT 1 FROM notes WHERE uid = ?", (copy,)).fetchone():
                copy += 1
            last_given[uid] = copy
        taken.add(uid)
        uids.append(last_given.get(uid, uid))
    return uids


def kept_for_history(db: sqlite3.Connection, gone: StoredCard) -> StoredCard:
    """A card that left its deck while it was shown. If it was forgotten, it gets a row again."""
    uid, slot = int(gone.public_id[:16], 16), int(gone.public_id[17:])
    db.execute("INSERT OR IGNORE INTO notes (uid, source) VALUES (?, ?)", (uid, gone.source))
    (note_id,) = db.execute("SELECT id FROM notes WHERE uid = ?", (uid,)).fetchone()
    db.execute(
        "INSERT OR IGNORE INTO cards (note_id, slot, kind, gap, label, deck_id) "
        "SELECT ?, ?, ?, ?, ?, id FROM decks WHERE key = ?",
        (note_id, slot, str(gone.card.kind), gone.card.gap, label_of(gone.card), gone.deck_key),
    )
    query = "SELECT id FROM cards WHERE note_id = ? AND slot = ?"
    return gone._replace(id=db.execute(query, (note_id, slot)).fetchone()[0], note_id=note_id)
