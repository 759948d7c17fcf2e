"""Deals a collection's cards out in parts, and gathers the converted notes into decks."""

from array import array

import numpy as np

from flashnn.cards.note import Note
from flashnn.formats.anki.catalog import Catalog
from flashnn.formats.anki.notes import Converted, mask_names
from flashnn.formats.anki.occlusion import Mask
from flashnn.formats.anki.package import Package
from flashnn.formats.anki.schedules import Cards
from flashnn.formats.source import Draft, Source
from flashnn.formats.written import Written
from flashnn.memory.progress import Phase
from flashnn.store.bulk import Integers

_NOTES_AT_ONCE = 2000


class Drafts:
    """Fills `source.drafts`, one for each deck that holds cards, and notes where each card went."""

    def __init__(self, source: Source, catalog: Catalog, package: Package, cards: Cards) -> None:
        self.source, self.catalog, self.package, self.cards = source, catalog, package, cards
        self.whereabouts = np.zeros((3, len(cards.id)), np.int64)  # draft, note and sibling
        self.whereabouts[0] = -1
        self.masks: dict[str, Mask] = {}
        self._order = _order_of(cards)
        self._by_topic: dict[str, int] = {}

    def parts(self) -> list[array[int]]:
        """For `convert_notes`."""
        cards, order = self.cards, self._order
        columns = (
            cards.note[order],
            np.arange(len(order)),
            cards.ordinal[order],
            cards.deck[order],
        )
        starts = np.flatnonzero(np.diff(columns[0])) + 1
        parts = np.split(np.stack(columns, axis=1), starts[_NOTES_AT_ONCE - 1 :: _NOTES_AT_ONCE])
        return [array("q", part.tobytes()) for part in parts]

    def add(self, converted: Converted) -> None:
        self.masks |= converted.masks
        for _, where, reason in converted.skipped:
            self.source.skip(where, reason)
        notes, firsts = converted.notes, self._order[converted.first_cards]
        places = [f"note {note_id}" for note_id in self.cards.note[firsts].tolist()]
        kept = np.arange(len(notes))
        if converted.masks:
            kept = kept[[self._has_picture(*each) for each in zip(notes, places, strict=True)]]
        decks = self.cards.deck[firsts[kept]]
        for deck in dict.fromkeys(decks.tolist()):
            chosen = kept[decks == deck]
            index = self._draft_for(deck)
            draft, indexes = self.source.drafts[index], chosen.tolist()
            self.whereabouts[0, firsts[chosen]] = index
            self.whereabouts[1, firsts[chosen]] = len(draft.places) + np.arange(len(chosen))
            draft.prepared += map(notes.__getitem__, indexes)
            draft.places += map(places.__getitem__, indexes)
        card, first, sibling = np.array(converted.cards, np.int64).reshape(-1, 3).T
        self.whereabouts[:2, self._order[card]] = self.whereabouts[:2, self._order[first]]
        self.whereabouts[2, self._order[card]] = sibling

    def _has_picture(self, note: Note | Written, place: str) -> bool:
        mask = self.masks.get(mask_names(note.id)[0]) if isinstance(note, Note) else None
        if mask and not self.package.media(mask.picture):
            self.source.skip(place, "the picture that it masks is not in the package")
            return False
        return True

    def _draft_for(self, deck: int) -> int:
        levels = self.catalog.decks.get(deck, [])
        topic = "" if levels == ["Default"] else "/".join(p.replace("/", "-") for p in levels)
        if topic not in self._by_topic:
            self._by_topic[topic] = len(self.source.drafts)
            self.source.drafts.append(Draft(topic))
        return self._by_topic[topic]


def _order_of(cards: Cards) -> Integers:
    """Studied notes as they were made, then new ones in the order that Anki would show them."""
    notes, note_of_card = np.unique(cards.note, return_inverse=True)
    positions = np.full(len(notes), np.iinfo(np.int64).max)
    np.minimum.at(positions, note_of_card, np.where(cards.phase == Phase.NEW, cards.due, -1))
    return np.lexsort((cards.ordinal, cards.note, positions[note_of_card]))
