"""What the collection holds already, and which of its decks came from which source."""

import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from typing import NamedTuple

from flashnn.cards.card import cards_of
from flashnn.cards.reader import parse_note
from flashnn.cards.writer import write_note
from flashnn.formats.source import OWN_GUID, STABLE_ID
from flashnn.store.database import get_meta, set_meta
from flashnn.store.deck_files import BUILTIN
from flashnn.store.topics import fold
from flashnn.transfer.importing.offer import Offer
lazy from flashnn.cards.identity import Sighting, match_notes

_ID_COMMENT = f"<!-- id: {STABLE_ID}"
_EXPORTED = re.compile(f"{_ID_COMMENT}{OWN_GUID}([0-9a-f]{{1,16}}) -->")
_BY_UID = """
    SELECT source FROM notes n WHERE uid = ?
    AND EXISTS (SELECT 1 FROM cards WHERE note_id = n.id AND present)"""
_SECTIONS = """
    SELECT n.source FROM decks d CROSS JOIN cards c ON c.deck_id = d.id
    CROSS JOIN notes n ON n.id = c.note_id
    WHERE d.key = ? AND c.present GROUP BY c.line, n.id ORDER BY c.line"""


class Origin(NamedTuple):
    """Where an imported deck came from."""

    path: str
    name: str  # as `Offer.name`
    topic: str
    offered: str  # the digest of the offer
    written: str  # the digest of the file, to tell whether the user has edited it
    mixed: bool  # it also holds notes that the source does not
    checksums: str = ""  # of each section that the source has had, to tell who has changed a note


def key_of(section: str) -> str:
    """What a note is known by from one import to the next: its source's id, or else its text."""
    start = section.rfind(_ID_COMMENT)
    return section if start < 0 else section[start : section.find("-->", start)]


def has_id(key: str) -> bool:
    return key.startswith(_ID_COMMENT)


def versions(old: list[str], new: list[str]) -> dict[int, int]:
    """For each new section that is a version of an old one, as the index will judge, its place."""

    def sightings(sections: list[str]) -> list[Sighting]:
        cards = (cards_of(parse_note(text))[0] for text in sections)
        return [Sighting(card, 0, card.note.id) for card in cards]

    return match_notes(sightings(old), sightings(new)) if old and new else {}


class Shelf:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self._topics: dict[str, str] = {}  # folded, by deck
        self._by_topic: dict[str, set[str]] = defaultdict(set)
        self._folded_keys: Counter[str] = Counter()
        for deck, topic in db.execute("SELECT key, topic FROM decks WHERE stamp != ''"):
            self._list(deck, topic)
        recalled = get_meta(db, "imports", {}).items()
        self.origins = {deck: Origin(*origin) for deck, origin in recalled if deck in self._topics}
        self.notes: dict[str, dict[str, str]] = defaultdict(dict)  # sections by deck and key
        self._holders: dict[str, str] = {}
        self._unlisted = [deck for deck in self._topics if not deck.startswith(BUILTIN)]

    def save(self) -> None:
        set_meta(self.db, "imports", self.origins)

    def changed(self, deck: str, topic: str | None) -> None:
        """The deck was rewritten or, with no topic, removed."""
        self.notes.pop(deck, None)
        self._unlisted.append(deck)
        if deck in self._topics:
            self._by_topic[self._topics.pop(deck)].remove(deck)
            self._folded_keys[deck.casefold()] -= 1
        if topic is None:
            del self.origins[deck]
        else:
            self._list(deck, topic)

    def _list(self, deck: str, topic: str) -> None:
        self._topics[deck] = fold(topic)
        self._by_topic[self._topics[deck]].add(deck)
        self._folded_keys[deck.casefold()] += 1

    def is_taken(self, deck: str) -> bool:
        return self._folded_keys[deck.casefold()] > 0  # some disks ignore case

    def holders(self, keys: Iterable[str]) -> dict[str, str]:
        """A deck of the user's that has each key, if one does."""
        while self._unlisted:
            deck = self._unlisted.pop()
            self.notes[deck] = {
                key_of(text): text for (text,) in self.db.execute(_SECTIONS, (deck,))
            }
            self._holders.update(dict.fromkeys(self.notes[deck], deck))
        if not self._holders:
            return {}
        held = ((key, self._holders[key]) for key in keys if key in self._holders)
        return {key: deck for key, deck in held if key in self.notes[deck]}

    def twins(self, topic: str, but: Container[str]) -> dict[str, str]:
        """The sections of a topic's other decks, by how an import would write them."""
        twins = {}
        for deck in self._by_topic[fold(topic)]:
            if deck in but:
                continue
            for (text,) in self.db.execute(_SECTIONS, (deck,)):
                twins[text] = twins[write_note(parse_note(text))] = text
        return twins

    def originals(self, sections: list[str]) -> dict[str, str]:
        """For each section that comes back from an export, the one that it was made of."""
        named = ((text, _EXPORTED.search(text)) for text in sections if OWN_GUID in text)
        uids = ((text, int(found[1], 16) % 2**63) for text, found in named if found)
        return {text: own for text, uid in uids for (own,) in self.db.execute(_BY_UID, (uid,))}

    def same_file(self, path: str, offers: list[Offer], held: dict[str, str]) -> list[str]:
        """The decks made from this path, unless another source has since taken its name."""
        decks = [deck for deck, origin in self.origins.items() if origin.path == path]
        old = [text for deck in decks for text in self.notes[deck].values()]
        enough = min(len(old), sum(len(offer.sections) for offer in offers)) / 2
        if not old or sum(map(set(decks).__contains__, held.values())) >= enough:
            return decks
        if {self.origins[deck].offered for deck in decks} & {offer.digest for offer in offers}:
            return decks  # it is the user who has rewritten them
        new = [text for offer in offers for text in offer.outlines]
        if not has_id(key_of(old[0])) and len(versions(old, new)) >= enough:
            return decks
        for deck in decks:
            self.origins[deck] = self.origins[deck]._replace(path="")
        return []

    def other_copies(self, held: dict[str, str], topics: set[str] | None) -> list[str]:
        """Imported decks that share an id with the source, or most of their notes."""
        shared = Counter(held.values())
        by_id = {deck for key, deck in held.items() if has_id(key)}
        return [
            deck
            for deck, count in shared.items()
            if deck in self.origins
            and (
                deck in by_id
                or (
                    2 * count > len(self.notes[deck])
                    and (topics is None or self.origins[deck].topic in topics)
                )
            )
        ]
