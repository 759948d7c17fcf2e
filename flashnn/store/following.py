"""Decides which stored note each note that a scan gained is, if any.

Only what the same scan lost may have been edited. A note that left earlier comes back by its id or
by its very text, and never by a likeness.
"""

import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

lazy from sqlalchemy import ColumnElement, exists, func, select

from flashnn.cards.keys import digest, name_of, outline_of, uid_of
from flashnn.store.database import Database
from flashnn.store.deck_files import DeckFile
from flashnn.store.deck_rows import listed_decks
from flashnn.store.lineage import has_history
from flashnn.store.note_rows import (
    Found,
    Stored,
    add_notes,
    forget_notes,
    readable_cards,
    retire_notes,
    rewrite_notes,
)
from flashnn.store.query import Query, Statement
lazy from flashnn.cards.identity import Sighting, match_notes
lazy from flashnn.store.schema import (
    among,
    cards,
    given,
    is_builtin,
    is_present,
    notes,
    placed_cards,
    unindexed,
)


class Difference(NamedTuple):
    missing: list[Stored]
    appeared: list[Found]
    followed: list[tuple[Stored, Found]]
    edited: dict[int, Found]  # by the id of the note that it surely is


def _notes(*conditions: ColumnElement[bool]) -> Statement:
    place = (notes.c.id, cards.c.deck_id, cards.c.line, notes.c.source, is_builtin)
    return (
        select(*place, func.min(cards.c.key))
        .select_from(placed_cards)
        .where(*conditions)
        .group_by(unindexed(notes.c.id))
        .order_by(cards.c.deck_id, cards.c.line)
    )


def _has_left() -> ColumnElement[bool]:
    sibling = cards.alias()
    is_here = exists().where(sibling.c.note_id == cards.c.note_id, sibling.c.present == 1)
    return (cards.c.present == 0) & ~is_here


def _heading() -> ColumnElement[str]:
    end = func.instr(notes.c.source + "\n", "\n")
    return func.rtrim(func.substr(notes.c.source, 1, end - 1))


_IN_DECK = Query(lambda: _notes(cards.c.deck_id == given("deck"), is_present))
_EVEN_IF_GONE = Query(lambda: _notes(notes.c.id.in_(among("ids"))))
_GONE = Query(lambda: _notes(_has_left()))
_HEADED = Query(lambda: select(notes.c.id).where(_heading().in_(among("headings"))))
_BY_IDS = Query(lambda: _notes(notes.c.id.in_(among("ids")), is_present))
_STUDIED = Query(
    lambda: select(cards.c.note_id).where(cards.c.note_id.in_(among("ids")), has_history())
)


def notes_in(db: sqlite3.Connection, deck_id: int) -> list[Stored]:
    """In the order of their lines."""
    return list(map(Stored._make, _IN_DECK(db, deck=deck_id)))


def reconcile(
    db: Database, scan: Difference, files: dict[str, DeckFile], at: int, day: int
) -> None:
    missing, appeared, followed, edited = scan
    sure = {row[0]: Stored._make(row) for row in _EVEN_IF_GONE(db, ids=list(edited))}
    followed += [(stored, edited.pop(note_id)) for note_id, stored in sure.items()]
    appeared += edited.values()
    missing = [stored for stored in missing if stored.id not in sure]
    missing, appeared = _pair(missing, appeared, followed, edits=True)
    _, appeared = _pair(_may_be_back(db, appeared, followed), appeared, followed, edits=False)
    missing = _pair_with_copies(db, missing, followed, files)
    retire_notes(db, [stored.id for stored in missing])
    rewrite_notes(db, followed, at, day, sure)
    add_notes(db, appeared)


def _pair(
    old: list[Stored], new: list[Found], followed: list[tuple[Stored, Found]], *, edits: bool
) -> tuple[list[Stored], list[Found]]:
    """Adds the pairs that it finds to `followed`, and returns the notes that are left."""
    if not old or not new:
        return old, new
    sightings = _sightings(old)
    pairs = match_notes(list(sightings.values()), list(_sightings(new).values()), edits=edits)
    readable = list(sightings)
    paired = {readable[place]: new[index] for index, place in pairs.items()}
    followed += paired.items()
    return [o for o in old if o not in paired], [n for i, n in enumerate(new) if i not in pairs]


def _sightings[Seen: (Stored, Found)](seen: Sequence[Seen]) -> dict[Seen, Sighting]:
    firsts = ((note, card) for note in seen for card in readable_cards(note.source)[:1])
    return {n: Sighting(card, n.deck_id, name_of(card.note, n.builtin)) for n, card in firsts}


def _may_be_back(
    db: Database, appeared: list[Found], followed: list[tuple[Stored, Found]]
) -> list[Stored]:
    """Of the notes that left earlier, those worth parsing. A missing folder leaves thousands."""
    if not appeared or not (gone := list(map(Stored._make, _GONE(db)))):
        return []
    headings, placed = {_heading_of(found) for found in appeared}, {s.id for s, _ in followed}
    any_id = any("<!--" in found.source for found in appeared)
    alike = (s for s in gone if _heading_of(s) in headings or (any_id and "<!--" in s.source))
    return [stored for stored in alike if stored.id not in placed]


def _pair_with_copies(
    db: Database,
    missing: list[Stored],
    followed: list[tuple[Stored, Found]],
    files: dict[str, DeckFile],
) -> list[Stored]:
    """A card that was pasted elsewhere before it was cut takes the place of its unstudied copy."""
    if not (studied := set(_STUDIED.column(db, ids=[stored.id for stored in missing]))):
        return missing
    lost = [stored for stored in missing if stored.id in studied]
    alike = _HEADED.column(db, headings=list(map(_heading_of, lost)))
    changed = {stored.id for stored in missing} | {stored.id for stored, _ in followed}
    unstudied = set(alike) - changed - set(_STUDIED.column(db, ids=alike))
    names = {deck.id: files[deck.key].topic for deck in listed_decks(db)}
    copies = {}
    for copy in map(Stored._make, _BY_IDS(db, ids=unstudied)):
        outline = outline_of(readable_cards(copy.source), copy.builtin)
        copies[Found(*copy[1:-1], uid_of(outline, digest(names[copy.deck_id])), outline[2])] = (
            copy.id
        )
    _, unused = _pair(lost, list(copies), followed, edits=False)
    forget_notes(db, [copies[found] for found in copies.keys() - unused])
    moved = {stored.id for stored, _ in followed}
    return [stored for stored in missing if stored.id not in moved]


def _heading_of(note: Stored | Found) -> str:
    return note.source.partition("\n")[0].rstrip()
