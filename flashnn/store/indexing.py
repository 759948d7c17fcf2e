"""Reads changed decks into the index. Imported only when a deck has changed."""

import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from flashnn.cards.card import Card, cards_of
from flashnn.cards.deck import Deck, clean_topic, read_deck
from flashnn.cards.note import CardError
from flashnn.cards.ordinary import is_ordinary_note
from flashnn.cards.reader import Section, parse_note
from flashnn.store.database import among
from flashnn.store.deck_files import BUILTIN, DeckFile
from flashnn.store.log import HAS_HISTORY
from flashnn.store.note_rows import (
    Found,
    Outline,
    Stored,
    add_notes,
    name_of,
    outline_of,
    retire_notes,
    rewrite_note,
)
lazy from flashnn.cards.identity import Sighting, match_notes

_MAY_REPLACE = re.compile(r"<!--[ \t]*+(?i:replaces)").search


class KnownDeck(NamedTuple):
    """A deck that need not be read, with the outlines of the sections that need not be parsed."""

    deck: Deck
    outlines: Mapping[str, Outline] = {}


@dataclass
class _Difference:
    missing: list[Stored] = field(default_factory=list)
    appeared: list[Found] = field(default_factory=list)


def index_decks(
    db: sqlite3.Connection,
    files: dict[str, DeckFile],
    changed: set[str],
    known: Mapping[str, KnownDeck],
) -> Iterator[tuple[str, int]]:
    """Returns the new notes' texts and ids. A changed key with no file is a deck that is gone."""
    difference = _Difference()

    def compare(key: str, replaced: set[str]) -> None:
        file = files.get(key)
        read = known.get(key) or KnownDeck(read_deck(Path(file.path)) if file else Deck())
        _compare(db, key, file, read if file else KnownDeck(Deck()), replaced, difference)

    replaced_before = _replaced(db)
    for key in sorted(changed):
        if not key.startswith(BUILTIN):
            compare(key, set())
    replaced = _replaced(db)
    for key in sorted(changed if replaced == replaced_before else changed | set(files)):
        if key.startswith(BUILTIN):
            compare(key, replaced)
    return _reconcile(db, difference)


def _replaced(db: sqlite3.Connection) -> set[str]:
    query = "SELECT value FROM decks, json_each(replaces) WHERE replaces != '[]'"
    return {name for (name,) in db.execute(query)}


def _compare(
    db: sqlite3.Connection,
    key: str,
    file: DeckFile | None,
    read: KnownDeck,
    replaced: set[str],
    difference: _Difference,
) -> None:
    """Moves the deck's unchanged notes to their new lines, and notes down the rest."""
    db.execute("INSERT OR IGNORE INTO decks (key, sort_key) VALUES (?, ?)", (key, _sort_key(key)))
    (deck_id,) = db.execute("SELECT id FROM decks WHERE key = ?", (key,)).fetchone()
    builtin, (deck, outlines) = key.startswith(BUILTIN), read
    waiting: dict[str, list[Stored]] = defaultdict(list)
    for stored in reversed(_stored_notes(db, f"c.deck_id = {deck_id} AND c.present = 1")):
        waiting[stored.source].append(stored)
    if file and file.may_be_ordinary and is_ordinary_note(deck, had_cards=bool(waiting)):
        deck = Deck()
    fresh, moves = [], []
    for section in deck.sections:
        if replaced and _comment(section, "id") in replaced:
            continue
        if not waiting or not (same := waiting.get(section.source)):
            fresh.append(section)
        elif (kept := same.pop()).line != section.line:
            moves.append((section.line, kept.id))
    db.executemany("UPDATE cards SET line = ? WHERE note_id = ?", moves)
    difference.missing += sorted((n for same in waiting.values() for n in same), key=lambda n: n[2])
    for section in fresh:
        if outline := outlines.get(section.source) or _outline(deck, section, builtin):
            difference.appeared.append(Found(deck_id, *section, builtin, outline))
    commented = (section for section in deck.sections if _MAY_REPLACE(section.source))
    own_versions = [name for section in commented if (name := _comment(section, "replaces"))]
    db.execute(
        "UPDATE decks SET stamp = ?, topic = ?, aliases = ?, rank = ?, problems = ?, replaces = ? "
        "WHERE id = ?",
        (
            file.stamp if file else "",
            deck.topic or (clean_topic(file.topic) if file else ""),
            json.dumps(deck.aliases),
            deck.order,
            json.dumps(sorted(deck.problems)),
            json.dumps(own_versions),
            deck_id,
        ),
    )


def _outline(deck: Deck, section: Section, builtin: bool) -> Outline | None:
    cards = deck.cards_in(section)
    return outline_of(cards, builtin) if cards else None


def _sort_key(key: str) -> str:
    """A deck comes before its sub-decks, and numbers go by their value."""
    name = key.casefold().removesuffix(".md").replace("/", "\t")
    return re.sub(r"\d+", lambda number: number[0].zfill(12), name)


def _comment(section: Section, name: str) -> str:
    """The value of one of a sound section's comments."""
    if name not in section.source.partition("<!--")[2].lower():
        return ""
    try:
        return str(getattr(_cards(section.source)[0].note, name))
    except CardError:
        return ""


def _cards(source: str) -> list[Card]:
    return cards_of(parse_note(source))


def _stored_notes(db: sqlite3.Connection, condition: str) -> list[Stored]:
    query = f"""
        SELECT DISTINCT n.id, c.deck_id, c.line, n.source, d.key LIKE '{BUILTIN}%'
        FROM cards c CROSS JOIN notes n ON n.id = c.note_id CROSS JOIN decks d ON d.id = c.deck_id
        WHERE {condition}"""
    return sorted(map(Stored._make, db.execute(query)), key=lambda stored: stored[1:3])


def _reconcile(db: sqlite3.Connection, difference: _Difference) -> Iterator[tuple[str, int]]:
    missing, appeared = _follow(db, difference.missing, difference.appeared)
    if appeared:
        no_sibling_left = "NOT EXISTS (SELECT 1 FROM cards WHERE note_id = c.note_id AND present)"
        _, appeared = _follow(
            db, _stored_notes(db, f"c.present = 0 AND {no_sibling_left}"), appeared
        )
    added = add_notes(db, appeared)
    if with_history := retire_notes(db, [stored.id for stored in missing]):
        _follow_copies(db, [stored for stored in missing if stored.id in with_history])
    return added


def _follow(
    db: sqlite3.Connection, missing: list[Stored], appeared: list[Found]
) -> tuple[list[Stored], list[Found]]:
    """Gives each old note that has reappeared its new text and place; returns the others."""
    if not missing or not appeared:
        return missing, appeared

    def sighting(note: Found | Stored) -> Sighting:
        card = _cards(note.source)[0]
        return Sighting(card, note.deck_id, name_of(card.note, note.builtin))

    pairs = match_notes(list(map(sighting, missing)), list(map(sighting, appeared)))
    for new, old in pairs.items():
        rewrite_note(db, missing[old].id, appeared[new])
    followed = set(pairs.values())
    return (
        [stored for index, stored in enumerate(missing) if index not in followed],
        [found for index, found in enumerate(appeared) if index not in pairs],
    )


def _follow_copies(db: sqlite3.Connection, gone: list[Stored]) -> None:
    """A card moved by pasting it first and cutting it later: its unstudied copy takes over."""
    by_source = {stored.source: stored for stored in gone}
    query = f"""
        SELECT id FROM notes WHERE source IN (SELECT source FROM notes WHERE id IN
            {among(stored.id for stored in gone)})
        AND NOT EXISTS (SELECT 1 FROM cards c WHERE note_id = notes.id AND {HAS_HISTORY})"""
    unstudied = among(note_id for (note_id,) in db.execute(query))
    for copy in _stored_notes(db, f"c.note_id IN {unstudied}"):
        if original := by_source.pop(copy.source, None):
            retire_notes(db, [copy.id])
            outline = outline_of(_cards(copy.source), copy.builtin)
            rewrite_note(db, original.id, Found(*copy[1:], outline))
