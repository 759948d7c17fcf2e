"""What the collection holds already, and which of its decks came from which source."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Container, Iterable

from flashnn.cards.card import cards_of
from flashnn.cards.keys import IMPORTED
from flashnn.cards.reader import parse_note
from flashnn.cards.writer import write_note
from flashnn.formats.source import OWN_GUID, own_uid
from flashnn.store.deck_files import BUILTIN
from flashnn.store.deck_rows import listed_decks
from flashnn.store.note_texts import StoredText, note_with_uid, texts_in
from flashnn.store.origins import load_origins, save_origins
from flashnn.store.topics import fold
from flashnn.transfer.importing.offer import Offer
lazy from flashnn.cards.identity import Sighting, match_notes

_ID_COMMENT = f"<!-- id: {IMPORTED}"


def key_of(section: str) -> str:
    """What a note is known by from one import to the next: its source's id, or else its text."""
    start = section.rfind(_ID_COMMENT)
    return section if start < 0 else section[start : section.find("-->", start)]


def has_id(key: str) -> bool:
    return key.startswith(_ID_COMMENT)


def _sides(section: str) -> tuple[str, ...]:
    """The same whether its gaps are numbered or not."""
    return tuple(side for card in cards_of(parse_note(section)) for side in (card.front, card.back))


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
        for deck in listed_decks(db):
            self._list(deck.key, deck.topic)
        self.origins = {
            key: origin for key, origin in load_origins(db).items() if key in self._topics
        }
        self.notes: dict[str, dict[str, str]] = defaultdict(dict)  # sections by deck and key
        self._holders: dict[str, str] = {}
        self._unlisted = [deck for deck in self._topics if not deck.startswith(BUILTIN)]

    def save(self) -> None:
        save_origins(self.db, self.origins)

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
            self.notes[deck] = {key_of(text): text for _, text in texts_in(self.db, deck)}
            self._holders.update(dict.fromkeys(self.notes[deck], deck))
        if not self._holders:
            return {}
        held = ((key, self._holders[key]) for key in keys if key in self._holders)
        return {key: deck for key, deck in held if key in self.notes[deck]}

    def twins(self, topic: str, but: Container[str]) -> dict[str, StoredText]:
        """The notes of a topic's other decks, by how an import would write them."""
        twins = {}
        for deck in self._by_topic[fold(topic)]:
            for note_id, text in texts_in(self.db, deck) if deck not in but else ():
                twins[text] = twins[write_note(parse_note(text))] = note_id, text
        return twins

    def originals(self, sections: list[str], topic: str) -> dict[str, StoredText]:
        """For each section that comes back from an export, the note that it was made of.

        An export from a home that first met the note otherwise has another uid for it, so the very
        same text in the same topic counts too.
        """
        guids = {
            text: key_of(text).removeprefix(_ID_COMMENT).strip()
            for text in sections
            if OWN_GUID in text
        }
        uids = {text: uid for text, guid in guids.items() if (uid := own_uid(guid))}
        found = {text: own for text, uid in uids.items() if (own := note_with_uid(self.db, uid))}
        if len(found) < len(uids):
            others = set(self.twins(topic, but=self.origins).values()) - set(found.values())
            by_sides = {_sides(own[1]): own for own in sorted(others, reverse=True)}
            for text in uids:
                if text not in found and (own := by_sides.pop(_sides(text), None)):
                    found[text] = own
        return found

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
