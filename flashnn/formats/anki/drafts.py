"""Deals a collection's notes out in parts, and gathers the converted ones into decks."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import partial
from itertools import batched
from typing import Any

from flashnn.cards.note import Note
from flashnn.formats.anki.catalog import SLASH_IN_NAME, Catalog
from flashnn.formats.anki.notes import Card, Converted, Part, mask_names
from flashnn.formats.anki.occlusion import Mask, masked, why_unmasked
from flashnn.formats.anki.package import Package
from flashnn.formats.anki.schedules import AnkiCard, Calendar
from flashnn.formats.originals import Original
from flashnn.formats.source import Draft, Opener, Source

_NOTES_AT_ONCE = 1000


def _dashed(levels: list[str]) -> str:
    return "" if levels == ["Default"] else "/".join(level.replace("/", "-") for level in levels)


class Drafts:
    """Fills `source.drafts`, one for each deck that holds cards."""

    def __init__(self, package: Package, catalog: Catalog, cards: list[AnkiCard], hour: int):
        self.source = Source(package.path, media=self._media)
        kinds = catalog.note_types.items()
        self.source.note_types = [(n, kind.changed_at, json.dumps(kind)) for n, kind in kinds]
        self.catalog, self.package, self.calendar = catalog, package, Calendar(catalog, hour)
        self._cards = {card.id: card for card in cards}
        self._masks: dict[str, Mask] = {}
        self._rows: dict[int, Any] = {}
        self._by_name: dict[str, Draft] = {}
        self._namesakes = Counter(map(_dashed, catalog.decks.values()))
        self._by_deck: dict[int, Draft] = {}
        self.moved = 0  # cards that went to the deck of their note's first card

    def parts(self, notes: Iterable[Any]) -> list[Part]:
        """Studied notes as they were made, then new ones in the order that Anki would show them."""
        by_note: dict[int, list[Card]] = defaultdict(list)
        positions: dict[int, int] = {}
        for card in sorted(self._cards.values(), key=lambda card: card[1:3]):
            by_note[card.note].append((card.id, card.ordinal, card.deck))
            position = -1 if self.calendar.phase_of(card) else card.due
            positions[card.note] = min(positions.get(card.note, position), position)
        rows = self._rows = {row[0]: row for row in notes}
        for note_id in sorted(by_note.keys() - rows.keys()):
            self.source.skip(f"note {note_id}", "it has cards but is not in the package")
        order = sorted(filter(rows.__contains__, by_note), key=positions.__getitem__)
        notes = ((rows[n][:-1], by_note[n]) for n in order)
        return list(batched(notes, _NOTES_AT_ONCE, strict=False))

    def add(self, converted: Converted) -> None:
        self._masks |= converted.masks
        self.source.notices += converted.notices
        for where, reason in converted.skipped:
            self.source.skip(where, reason)
        for note, siblings in converted.notes:
            first = self._cards[siblings[0][0]]
            mask = self._masks.get(mask_names(note.id)[0]) if isinstance(note, Note) else None
            if mask and (why := why_unmasked(self.package.media, mask)):
                self.source.skip(f"note {first.note}", why)
                continue
            draft = self._by_deck.get(first.deck) or self._draft_for(first.deck)
            ordinals, row = [], self._rows[first.note]
            for card_id, sibling in siblings:
                card, place = self._cards.pop(card_id), len(draft.places)
                draft.schedules.append(self.calendar.schedule_of(card, place, sibling))
                ordinals.append((sibling, card.ordinal))
                self.moved += card.deck != first.deck
            layout_at = self.catalog.note_types[row[1]].changed_at
            draft.originals.append(Original._make((*row, layout_at, ordinals, {})))
            draft.prepared.append(note)
            draft.places.append(f"note {first.note}")

    def _draft_for(self, deck: int) -> Draft:
        levels = self.catalog.decks.get(deck, [])
        name = _dashed(levels)
        if self._namesakes[name] > 1:
            name = "/".join(level.replace("/", SLASH_IN_NAME) for level in levels)
        if name not in self._by_name:
            self._by_name[name] = Draft(name)
            self.source.drafts.append(self._by_name[name])
        return self._by_deck.setdefault(deck, self._by_name[name])

    def _media(self, name: str) -> Opener | None:
        if mask := self._masks.get(name):
            return partial(masked, self.package.media, mask)
        return self.package.media(name)
