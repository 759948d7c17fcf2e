"""Deals a collection's notes out in parts, and gathers the converted ones into decks."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from itertools import batched

from flashnn.cards.note import Note
from flashnn.formats.anki.catalog import Catalog
from flashnn.formats.anki.notes import Card, Converted, NoteRow, Part, mask_names
from flashnn.formats.anki.occlusion import Mask, masked, why_unmasked
from flashnn.formats.anki.package import Package
from flashnn.formats.anki.schedules import AnkiCard, Calendar
from flashnn.formats.source import Draft, Opener, Source

_NOTES_AT_ONCE = 1000


class Drafts:
    """Fills `source.drafts`, one for each deck that holds cards."""

    def __init__(self, package: Package, catalog: Catalog, cards: list[AnkiCard], hour: int):
        self.source = Source(package.path, media=self._media)
        self.catalog, self.package, self.calendar = catalog, package, Calendar(catalog, hour)
        self._cards = {card.id: card for card in cards}
        self._masks: dict[str, Mask] = {}
        self._by_topic: dict[str, Draft] = {}
        self._by_deck: dict[int, Draft] = {}

    def parts(self, notes: Iterable[NoteRow]) -> list[Part]:
        """Studied notes as they were made, then new ones in the order that Anki would show them."""
        by_note: dict[int, list[Card]] = defaultdict(list)
        positions: dict[int, int] = {}
        for card in sorted(self._cards.values(), key=lambda card: card[1:3]):
            by_note[card.note].append((card.id, card.ordinal, card.deck))
            position = -1 if self.calendar.phase_of(card) else card.due
            positions[card.note] = min(positions.get(card.note, position), position)
        rows = {row[0]: row for row in notes}
        for note_id in sorted(by_note.keys() - rows.keys()):
            self.source.skip(f"note {note_id}", "it has cards but is not in the package")
        order = sorted(filter(rows.__contains__, by_note), key=positions.__getitem__)
        return list(batched(((rows[n], by_note[n]) for n in order), _NOTES_AT_ONCE, strict=False))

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
            for card_id, sibling in siblings:
                card, place = self._cards.pop(card_id), len(draft.places)
                draft.schedules.append(self.calendar.schedule_of(card, place, sibling))
            draft.prepared.append(note)
            draft.places.append(f"note {first.note}")

    def _draft_for(self, deck: int) -> Draft:
        levels = self.catalog.decks.get(deck, [])
        topic = "" if levels == ["Default"] else "/".join(p.replace("/", "-") for p in levels)
        if topic not in self._by_topic:
            self._by_topic[topic] = Draft(topic)
            self.source.drafts.append(self._by_topic[topic])
        return self._by_deck.setdefault(deck, self._by_topic[topic])

    def _media(self, name: str) -> Opener | None:
        if mask := self._masks.get(name):
            return partial(masked, self.package.media, mask)
        return self.package.media(name)
