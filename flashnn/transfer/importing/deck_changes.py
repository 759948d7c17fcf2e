"""Gathers changes to deck files, then stages the files and brings the index up to date."""

from collections import defaultdict
from itertools import count
from pathlib import Path
from typing import NamedTuple

from flashnn.cards.deck import front_matter_for
from flashnn.cards.keys import Outline
from flashnn.cards.reader import Section
from flashnn.formats.names import deck_key
from flashnn.store.collection import Collection
from flashnn.store.deck_files import DeckFile, deck_roots, find_deck_files
from flashnn.store.deck_rows import listed_decks
from flashnn.store.deck_writing import DeckOnDisk
from flashnn.store.indexing import index_decks
from flashnn.store.journal import PROMISED
from flashnn.store.note_texts import Held, held_notes
from flashnn.store.topics import fold
from flashnn.transfer.importing.staging import Staging


class Change(NamedTuple):
    """What became of one note. A text is empty where there was, or is, no such note."""

    note_id: int
    old_deck: str
    old_text: str
    deck: str
    text: str


class DeckChanges:
    def __init__(self, collection: Collection, staging: Staging) -> None:
        self.collection, self.staging = collection, staging
        self.files = find_deck_files(collection.home, collection.settings)
        self.done: list[Change] = []
        self.digests: dict[str, str] = {}  # of each deck that was written; empty if removed
        self.topics: dict[str, str] = {}  # by deck
        self._decks: dict[str, list[str]] = defaultdict(list)  # by folded topic
        self._folded_keys: set[str] = set()  # some disks ignore case
        for deck in listed_decks(collection.db):
            self._list(deck.key, deck.topic)
        self._clear()

    def _clear(self) -> None:
        self._pending: list[Change] = []
        self._instead: dict[str, dict[Section, list[str]]] = defaultdict(dict)
        self._appended: dict[str, list[str]] = defaultdict(list)
        self._whole: dict[str, bytes | None] = {}
        self._openings: dict[str, str] = {}

    def _list(self, deck: str, topic: str) -> None:
        self.topics[deck] = topic
        self._decks[fold(topic)].append(deck)
        self._folded_keys.add(deck.casefold())

    def decks_of(self, topic: str) -> set[str]:
        return {deck for deck in self._decks[fold(topic)] if deck in self.files}

    def new_deck(self, topic: str) -> str:
        keys = (deck_key(topic, copy) for copy in count(1))
        key = next(
            k for k in keys if not (k.casefold() in self._folded_keys or self.staging.has(k))
        )
        self._openings[key] = "" if key == f"decks/{topic}.md" else front_matter_for(topic)
        self._list(key, topic)
        return key

    def add(self, deck: str, text: str, after: Held | None = None) -> None:
        (self._place_of(after) if after else self._appended[deck]).append(text)
        self._pending.append(Change(0, "", "", deck, text))

    def change(self, note: Held, text: str, deck: str = "") -> None:
        """No text removes the note. With another deck, it moves to the end of that one."""
        deck = deck or note.deck
        self._place_of(note)[:1] = [text] if text and deck == note.deck else []
        if deck != note.deck:
            self._appended[deck].append(text)
        self._pending.append(Change(note.id, note.deck, note.text, deck, text))

    def write_whole(self, deck: str, data: bytes | None) -> None:
        """The file that results from the deck's changes is known already; None if it is to go."""
        self._whole[deck] = data

    def _place_of(self, note: Held) -> list[str]:
        return self._instead[note.deck].setdefault(Section(note.line, note.text), [note.text])

    def apply(self, now: float, outlines: dict[str, Outline]) -> dict[tuple[str, str], Held]:
        """Returns the notes of the changed decks, by deck and text."""
        db, changed = self.collection.db, {*self._instead, *self._appended, *self._whole}
        if not changed:
            return {}
        for deck in sorted(changed):
            self._stage(deck, self._whole[deck] if deck in self._whole else self._content(deck))
        edits: dict[str, dict[str, int]] = defaultdict(dict)
        for change in self._pending:
            if change.note_id and change.text:
                edits[change.deck][change.text] = change.note_id
        when = self.collection.when(now)
        index_decks(db, self.files, changed, when, dict.fromkeys(changed, outlines), edits)
        notes = {(note.deck, note.text): note for note in held_notes(db, "deck", changed)}
        for change in self._pending:
            note = notes.get(change[3:])
            self.done.append(Change(note.id if note else 0, *change[1:]))
        self._clear()
        return notes

    def _content(self, deck: str) -> bytes | None:
        if deck not in self.files:
            return (
                self._openings.get(deck, "") + "\n\n".join(self._appended[deck]) + "\n"
            ).encode()
        file = DeckOnDisk(Path(self.files[deck].path))
        data = file.changed(self._instead[deck], self._appended[deck])
        is_bare = data.strip() in (b"", front_matter_for(self.topics[deck]).strip().encode())
        return None if is_bare and not file.path.is_symlink() else data

    def _stage(self, deck: str, data: bytes | None) -> None:
        if data is None:
            self.staging.displace(deck)
            self.digests[deck] = ""
            del self.files[deck]
            return
        name, self.digests[deck] = self.staging.stage([data])
        self.staging.replace(name, deck)
        roots = deck_roots(self.collection.home, self.collection.settings)
        topic = next(deck[len(root) : -3] for root in roots if deck.startswith(root))
        self.files[deck] = DeckFile(str(self.staging.home.root / name), PROMISED, topic)
