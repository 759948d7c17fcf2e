"""Brings one source's decks into the collection, over whatever an earlier import of it made."""

from collections.abc import Iterable
from itertools import accumulate, count
from typing import NamedTuple

from flashnn.cards.card import cards_of
from flashnn.cards.deck import Deck, front_matter_for, parse_deck
from flashnn.cards.reader import Section, parse_note
from flashnn.formats.names import deck_key
from flashnn.store.deck_files import DeckFile
from flashnn.store.indexing import KnownDeck, index_decks
from flashnn.store.journal import PROMISED
from flashnn.system.text import plural
from flashnn.transfer.importing.media import MediaStore
from flashnn.transfer.importing.offer import Offer
from flashnn.transfer.importing.own_edits import keep_own_edits, with_checksums
from flashnn.transfer.importing.report import Report
from flashnn.transfer.importing.shelf import Origin, Shelf, has_id, key_of, versions


class Whereabouts(NamedTuple):
    """Where a source's notes are after its merge."""

    decks: list[str]
    new_notes: Iterable[tuple[str, int]]  # each one's section and id
    stand_ins: dict[str, str]  # for a section left out, the one that was there


class Merge:
    """`files` is every deck file, and is kept up to date for the next source."""

    def __init__(
        self, shelf: Shelf, media: MediaStore, files: dict[str, DeckFile], report: Report
    ) -> None:
        self.shelf, self.media, self.files, self.report = shelf, media, files, report
        self.staging = media.staging
        self._decks: list[str] = []
        self._stand_ins: dict[str, str] = {}
        self._written: dict[str, KnownDeck] = {}
        self._changed: set[str] = set()  # decks that were cleared or written
        self._originals: dict[str, str] = {}

    def run(self, path: str, offers: list[Offer], *, topic_given: bool) -> Whereabouts:
        shelf = self.shelf
        self._find_originals(offers)
        held = shelf.holders(key_of(text) for offer in offers for text in offer.sections)
        same_file = shelf.same_file(path, offers, held)
        topics = {offer.topic for offer in offers} if topic_given else None
        earlier = list(dict.fromkeys(same_file + shelf.other_copies(held, topics)))
        targets = self._targets(offers, earlier, topic_given)
        settled = {
            deck
            for offer, deck in zip(offers, targets, strict=True)
            if deck and shelf.origins[deck].offered == offer.digest
        }
        stale = [deck for deck in earlier if deck not in settled]
        # What a settled deck offers is not written again, so it must stay where the user put it.
        rewritten = [o for o, deck in zip(offers, targets, strict=True) if deck not in settled]
        keep_own_edits(shelf, stale, rewritten)
        before = self._card_ids(stale)
        old = {text for deck in stale for text in shelf.notes[deck].values()}
        kept = self._clear(stale, rewritten, same_file)
        changing, cleared = 0, set(stale)
        self._changed |= cleared
        for offer, deck in zip(offers, targets, strict=True):
            if deck in settled:
                self._leave(deck, offer, path)
                continue
            sections = self._not_elsewhere(offer, held, cleared)
            new = [text for text in sections if text not in old] if old else sections
            fresh = offer.card_count if new is offer.sections else offer.count(new)
            changing += fresh
            self.report.unchanged += offer.card_count - fresh
            if sections:
                self._write(deck or self._free_key(offer.topic), offer, sections, kept, path)
        for deck, sections in list(kept.items()):
            origin = shelf.origins[deck]
            if sections:
                self._write(deck, Offer(origin.name, origin.topic), [], kept, origin.path)
            else:
                shelf.changed(deck, None)
                del self.files[deck]
        new_notes = index_decks(shelf.db, self.files, self._changed, self._written)
        added = (
            min(changing, len(self._card_ids(list(self._written)) - before)) if old else changing
        )
        self.report.added += added
        self.report.updated += changing - added
        return Whereabouts(self._decks, new_notes, self._stand_ins)

    def _find_originals(self, offers: list[Offer]) -> None:
        for offer in offers:
            if not offer.text:
                self._originals |= self.shelf.originals(offer.sections)
        self._stand_ins |= self._originals
        if self._originals:
            self.report.notices.append(
                f"{plural(len(self._originals), 'note')} came back from an export. New reviews "
                "are taken; the text stays as it is here."
            )

    def _targets(self, offers: list[Offer], earlier: list[str], topic_given: bool) -> list[str]:
        """The deck that each offer is a version of, or ""."""
        origins = self.shelf.origins
        by_name = {origins[deck].name: deck for deck in reversed(earlier)}
        targets = []
        for offer in offers:
            deck = by_name.pop(offer.name, "")
            if deck and not topic_given:
                offer.topic = origins[deck].topic
            targets.append(deck if deck and origins[deck].topic == offer.topic else "")
        return targets

    def _leave(self, deck: str, offer: Offer, path: str) -> None:
        """The source has nothing new for the deck, so any edits of the user's stay."""
        self.shelf.origins[deck] = self.shelf.origins[deck]._replace(path=path)
        self.report.unchanged += offer.card_count
        self.report.media += self.media.place(offer.media, deck)
        self._decks.append(deck)

    def _clear(
        self, stale: list[str], offers: list[Offer], same_file: list[str]
    ) -> dict[str, list[str]]:
        """Moves the decks to the backups, and returns the sections of each that are to stay."""
        kept = self._not_offered(stale, offers)
        for deck, sections in kept.items():
            origin = self.shelf.origins[deck]
            edited = not origin.written or self.staging.digest_of(deck) != origin.written
            backup = self.staging.home.root / self.staging.displace(deck)
            if edited:
                self.report.notices.append(
                    f"You had edited {deck}, and its source has changed too. Where both changed a "
                    f"card, the source's replaces yours; your file is kept as {backup}."
                )
            # A package may be any part of a collection, so what it lacks was not deleted.
            follows = deck in same_file and not edited and not origin.mixed
            if sections and follows and not has_id(key_of(sections[0])):
                removed = sum(len(cards_of(parse_note(text))) for text in sections)
                self.report.removed += removed
                self.report.notices.append(
                    f"{plural(removed, 'card')} of {deck} left the source and the deck. Any "
                    f"history is kept, and the old deck is {backup}."
                )
                sections.clear()
        return kept

    def _not_offered(self, stale: list[str], offers: list[Offer]) -> dict[str, list[str]]:
        """Each deck's sections of which the source has no version."""
        if not stale:
            return {}
        notes = self.shelf.notes
        offered = {key_of(text): text for offer in offers for text in offer.outlines}
        had = {key for deck in stale for key in notes[deck]}
        gone = [(d, text) for d in stale for key, text in notes[d].items() if key not in offered]
        unnamed = [place for place in gone if not has_id(key_of(place[1]))]
        new = [text for key, text in offered.items() if key not in had]
        edited = {unnamed[index] for index in versions([text for _, text in unnamed], new).values()}
        kept: dict[str, list[str]] = {deck: [] for deck in stale}
        for deck, text in gone:
            if (deck, text) not in edited:
                kept[deck].append(text)
        return kept

    def _not_elsewhere(self, offer: Offer, held: dict[str, str], stale: set[str]) -> list[str]:
        """Without the notes that are in the topic already, or that the user has moved away."""
        twins = self.shelf.twins(offer.topic, but=self._changed)
        sections = offer.sections
        if self._originals:
            sections = [text for text in sections if text not in self._originals]
        if not twins and not held:
            return sections
        found = {text: twins[text] for text in sections if text in twins}
        for text in sections:
            if has_id(key := key_of(text)) and key in held and held[key] not in stale:
                found[text] = text
        if offer.text and len(found) < len(offer.outlines):
            return offer.sections
        if found:
            cards = plural(offer.count(list(found)), "card")
            self.report.notices.append(f"Other decks already hold {cards} of {offer.topic}.")
        self._stand_ins |= found
        return [text for text in sections if text not in found]

    def _free_key(self, topic: str) -> str:
        keys = (deck_key(topic, copy) for copy in count(1))
        return next(k for k in keys if not self.shelf.is_taken(k) and not self.staging.has(k))

    def _write(
        self, key: str, offer: Offer, sections: list[str], kept: dict[str, list[str]], path: str
    ) -> None:
        others = kept.pop(key, [])
        by_path = key == f"decks/{offer.topic}.md"
        if offer.text:
            text = offer.text_under(offer.topic, by_path)
            deck = parse_deck("\n\n".join([text.rstrip(), *others]) + "\n" if others else text)
        else:
            deck = _deck_of("" if by_path else front_matter_for(offer.topic), sections + others)
            deck.topic = offer.topic
        staged = self.staging.stage_durably(deck.text.encode())
        deck.text = ""
        self.staging.place(staged.name, key)
        self.report.media += self.media.place(offer.media, key)
        self.files[key] = DeckFile(staged.name, PROMISED, offer.topic)
        self.shelf.changed(key, offer.topic)
        earlier = self.shelf.origins[key].checksums if key in self.shelf.origins else ""
        checksums = with_checksums(earlier, offer.as_in_source or offer.sections)
        unedited = "" if offer.as_in_source else staged.digest
        self.shelf.origins[key] = Origin(
            path, offer.name, offer.topic, offer.digest, unedited, bool(others), checksums
        )
        self._written[key] = KnownDeck(deck, offer.outlines)
        self._changed.add(key)
        if sections:
            self._decks.append(key)

    def _card_ids(self, decks: list[str]) -> set[int]:
        query = "SELECT c.id FROM decks d JOIN cards c ON deck_id = d.id WHERE key = ? AND present"
        return {card for deck in decks for (card,) in self.shelf.db.execute(query, (deck,))}


def _deck_of(front_matter: str, sections: list[str]) -> Deck:
    """What reading the file would give, without reading it."""
    heights = [text.count("\n") + 2 for text in sections]
    lines = accumulate(heights, initial=front_matter.count("\n") + 1)
    text = front_matter + "\n\n".join(sections) + "\n"
    return Deck(text, sections=list(map(Section._make, zip(lines, sections, strict=False))))
