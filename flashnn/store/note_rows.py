"""Adds, rewrites and retires the rows of notes and their cards."""

import sqlite3
from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

from flashnn.cards.card import Card, cards_of
from flashnn.cards.reader import parse_note
from flashnn.cards.siblings import label_of, match_labels, match_rewritten
from flashnn.store.database import among

_ADD_CARD = """
    INSERT INTO cards (note_id, slot, kind, gap, label, deck_id, line, present)
    VALUES (?, ?, ?, ?, ?, ?, ?, 1)"""


class Found(NamedTuple):
    """A note in a deck file."""

    deck_id: int
    line: int
    source: str
    builtin: bool
    cards: list[Card]

    @property
    def name(self) -> str:
        """Its explicit id. A user's ids cannot meet the built-in ones except by `replaces`."""
        note = self.cards[0].note
        builtin_id = note.id if self.builtin else note.replaces
        return f"built-in\n{builtin_id}" if builtin_id else note.id


class Stored(NamedTuple):
    """A note in the index."""

    id: int
    deck_id: int
    line: int
    source: str
    builtin: bool

    def found(self) -> Found:
        return Found(*self[1:], cards_of(parse_note(self.source)))


def add_notes(db: sqlite3.Connection, appeared: Sequence[Found]) -> None:
    (last,) = db.execute("SELECT total(seq) FROM sqlite_sequence WHERE name = 'notes'").fetchone()
    ids = range(int(last) + 1, int(last) + 1 + len(appeared))
    sources = (found.source for found in appeared)
    rows = zip(ids, _new_uids(db, appeared), sources, strict=True)
    db.executemany("INSERT INTO notes (id, uid, source) VALUES (?, ?, ?)", rows)
    db.executemany(
        _ADD_CARD,
        (
            (note_id, slot, str(card.kind), card.gap, label_of(card), found.deck_id, found.line)
            for note_id, found in zip(ids, appeared, strict=True)
            for slot, card in enumerate(found.cards, 1)
        ),
    )


def rewrite_note(db: sqlite3.Connection, note_id: int, found: Found, *, sure: bool = False) -> None:
    """If it is `sure` to be the same note, even wholly rewritten gaps keep their history."""
    query = """
        SELECT id, label, slot, present FROM cards WHERE note_id = ?
        ORDER BY present DESC, gap, slot"""
    old = db.execute(query, (note_id,)).fetchall()
    labels = [label_of(card) for card in found.cards]
    pairs = match_labels([row[1] for row in old], labels)
    if sure:
        left = {o: row[1] for o, row in enumerate(old) if row[3] and o not in pairs.values()}
        pairs |= match_rewritten(left, {n: x for n, x in enumerate(labels) if n not in pairs})
    db.execute("UPDATE notes SET source = ? WHERE id = ?", (found.source, note_id))
    slot = max(row[2] for row in old)
    for index, card in enumerate(found.cards):
        values = (str(card.kind), card.gap, labels[index], found.deck_id, found.line)
        if index in pairs:
            db.execute(
                "UPDATE cards SET kind = ?, gap = ?, label = ?, deck_id = ?, line = ?, present = 1 "
                "WHERE id = ?",
                (*values, old[pairs[index]][0]),
            )
        else:
            slot += 1
            db.execute(_ADD_CARD, (note_id, slot, *values))
    if dropped := [row[0] for index, row in enumerate(old) if index not in pairs.values()]:
        db.execute(f"UPDATE cards SET present = 0 WHERE id IN {among(dropped)}")


def retire_notes(db: sqlite3.Connection, note_ids: Sequence[int]) -> set[int]:
    """Hides the notes that have a history, which it returns, and forgets the others."""
    studied = f"""
        SELECT note_id FROM cards c WHERE note_id IN {among(note_ids)}
        AND EXISTS (SELECT 1 FROM log WHERE card_id = c.id)"""
    kept = {note_id for (note_id,) in db.execute(studied)}
    forgotten = among(set(note_ids) - kept)
    db.execute(f"UPDATE cards SET present = 0 WHERE note_id IN {among(kept)}")
    db.execute(f"DELETE FROM cards WHERE note_id IN {forgotten}")
    db.execute(f"DELETE FROM notes WHERE id IN {forgotten}")
    return kept


def _new_uids(db: sqlite3.Connection, appeared: Sequence[Found]) -> list[int]:
    """From each note's content, so that one deck gets the same ids on every machine."""
    wanted = [_uid(found) for found in appeared]
    taken = {uid for (uid,) in db.execute(f"SELECT uid FROM notes WHERE uid IN {among(wanted)}")}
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


def _uid(found: Found) -> int:
    note = found.cards[0].note
    text = found.name or f"{note.question}\0{note.answer}"
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest()) >> 2
