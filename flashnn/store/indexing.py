"""Reads changed decks into the index. Imported only when a deck has changed."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

lazy from sqlalchemy import update

from flashnn.cards.deck import Deck, clean_topic, read_deck
from flashnn.cards.front_matter import read_front_matter
from flashnn.cards.keys import Outline, digest, outline_of, uid_of
from flashnn.cards.ordinary import is_ordinary_note
from flashnn.cards.reader import Section
from flashnn.store.database import Database
from flashnn.store.deck_files import BUILTIN, DeckFile
from flashnn.store.deck_rows import deck_row, replaced_builtins, save_deck
from flashnn.store.following import Difference, notes_in, reconcile
from flashnn.store.note_rows import Found, Stored, readable_cards
from flashnn.store.query import Query
lazy from flashnn.store.schema import cards, nth

_MAY_REPLACE = re.compile(r"<!--[ \t]*+(?i:replaces)").search
_NO_FILE = DeckFile("", "", "")
_MOVE = Query(lambda: update(cards).where(cards.c.note_id == nth(0)).values(line=nth(1)))


def index_decks(
    db: Database,
    files: dict[str, DeckFile],
    changed: set[str],
    when: tuple[int, int],
    outlines: Mapping[str, Mapping[str, Outline]] = {},
    edits: Mapping[str, Mapping[str, int]] = {},
) -> None:
    """A changed key with no file is a deck that is gone. `when` is an entry's `at` and `day`.

    An import has the `outlines` of its decks' sections, which then need not be parsed again.
    `edits` has the ids of the notes that flashnn itself rewrote, so that those are not guessed.
    Both go by deck and section.
    """
    difference = Difference([], [], [], {})

    def compare(key: str, replaced: set[str]) -> None:
        known = outlines.get(key, {}), edits.get(key, {})
        _compare(db, key, files.get(key, _NO_FILE), *known, replaced, difference)

    replaced_before = replaced_builtins(db)
    for key in sorted(changed):
        if not key.startswith(BUILTIN):
            compare(key, set())
    replaced = replaced_builtins(db)
    for key in sorted(changed if replaced == replaced_before else changed | set(files)):
        if key.startswith(BUILTIN):
            compare(key, replaced)
    reconcile(db, difference, files, *when)


def _compare(
    db: Database,
    key: str,
    file: DeckFile,
    outlines: Mapping[str, Outline],
    edits: Mapping[str, int],
    replaced: set[str],
    difference: Difference,
) -> None:
    """Moves the deck's unchanged notes to their new lines, and notes down the rest."""
    row, builtin = deck_row(db, key), key.startswith(BUILTIN)
    deck = read_deck(Path(file.path)) if file.path else Deck()
    deck_digest = digest(file.topic)  # of its file's name, which is the same on any machine
    waiting: dict[str, list[Stored]] = defaultdict(list)
    for stored in reversed(notes_in(db, row.id)):
        waiting[stored.source].append(stored)
    if file.may_be_ordinary and is_ordinary_note(deck, had_cards=bool(waiting)):
        deck = Deck()
    for source in edits:  # another window may have taken the edited text for a new card
        difference.missing.extend(waiting.pop(source, ()))
    moves = []
    for section in deck.sections:
        if replaced and _comment(section, "id") in replaced:
            continue
        kept = waiting[section.source].pop() if waiting.get(section.source) else None
        if kept and kept.key > 0:
            moves += [(kept.id, section.line)] * (kept.line != section.line)
        elif outline := outlines.get(section.source) or _outline(deck, section, builtin):
            found = Found(row.id, *section, builtin, uid_of(outline, deck_digest), outline[2])
            if kept:  # release 0.1.0 gave it a key that meant something only in this home
                difference.followed.append((kept, found))
            elif (note_id := edits.get(section.source)) and note_id not in difference.edited:
                difference.edited[note_id] = found
            else:
                difference.appeared.append(found)
        elif kept:
            difference.missing.append(kept)
    _MOVE.each(db, moves)
    left = (stored for same in waiting.values() for stored in same)
    difference.missing.extend(sorted(left, key=lambda stored: stored.line))
    commented = (section for section in deck.sections if _MAY_REPLACE(section.source))
    own_versions = [name for section in commented if (name := _comment(section, "replaces"))]
    if deck.front_matter != row.front_matter:  # reading it loads YAML and pydantic
        topic, aliases, order, problems, macros = read_front_matter(deck.front_matter)
        deck.problems += problems
        sound = None if problems or not deck.front_matter else deck.front_matter
        row = row._replace(aliases=json.dumps(aliases), rank=order, front_matter=sound)
        row = row._replace(topic=topic or clean_topic(file.topic), macros=json.dumps(dict(macros)))
    row = row._replace(
        problems=json.dumps(sorted(deck.problems)), replaces=json.dumps(own_versions)
    )
    save_deck(db, row._replace(stamp=file.stamp))


def _outline(deck: Deck, section: Section, builtin: bool) -> Outline | None:
    made = deck.cards_in(section)
    return outline_of(made, builtin) if made else None


def _comment(section: Section, name: str) -> str:
    """The value of one of a sound section's comments."""
    if name not in section.source.partition("<!--")[2].lower():
        return ""
    return next((str(getattr(card.note, name)) for card in readable_cards(section.source)), "")
