"""Brings one source's decks into the collection, over whatever an earlier import of it made."""

from functools import cache
from itertools import count

from flashnn.cards.card import cards_of
from flashnn.cards.deck import front_matter_for
from flashnn.cards.keys import Outline
from flashnn.cards.reader import parse_note
from flashnn.formats.names import deck_key
from flashnn.store.collection import Collection
from flashnn.store.deck_files import DeckFile
from flashnn.store.indexing import index_decks
from flashnn.store.journal import PROMISED
from flashnn.store.note_texts import StoredText, card_ids_in, texts_in
from flashnn.store.origins import Origin
from flashnn.system.text import plural
from flashnn.transfer.importing.media import MediaStore
from flashnn.transfer.importing.offer import Offer
from flashnn.transfer.importing.own_edits import keep_own_edits, with_checksums
from flashnn.transfer.importing.pasting import is_paste
from flashnn.transfer.importing.report import Report
from flashnn.transfer.importing.shelf import Shelf, has_id, key_of, versions


class Merge:
    """`files` is every deck file, and is kept up to date for the next source."""

    def __init__(
        self, shelf: Shelf, media: MediaStore, files: dict[str, DeckFile], report: Report
    ) -> None:
        self.shelf, self.media, self.files, self.report = shelf, media, files, report
        self.staging = media.staging
        self._placed: list[tuple[str, Offer]] = []  # each offer that has a deck
        self._written: dict[str, dict[str, Outline]] = {}
        self._changed: set[str] = set()  # decks that were cleared or written

    def run(
        self,
        collection: Collection,
        path: str,
        offers: list[Offer],
        now: float,
        *,
        topic_given: bool,
    ) -> list[str]:
        """Returns the source's decks."""
        shelf = self.shelf
        self._find_originals(offers)
        held = shelf.holders(key_of(text) for offer in offers for text in offer.sections)
        same_file = shelf.same_file(path, offers, held)
        topics = {offer.topic for offer in offers} if topic_given else None
        copies = [] if is_paste(path) else shelf.other_copies(held, topics)
        earlier = list(dict.fromkeys(same_file + copies))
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
        before = card_ids_in(shelf.db, stale)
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
            fresh = offer.count(new)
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
        index_decks(collection.db, self.files, self._changed, collection.when(now), self._written)
        added = (
            min(changing, len(card_ids_in(shelf.db, list(self._written)) - before))
            if old
            else changing
        )
        self.report.added += added
        self.report.updated += changing - added
        return [deck for deck, _ in self._placed]

    def locate(self, offers: list[Offer]) -> None:
        """Fills in where each offer's notes are: in its deck, or where the user put them."""
        own_decks = {id(offer): deck for deck, offer in self._placed}

        @cache
        def notes_of(deck: str) -> dict[str, StoredText]:
            return {key_of(note[1]): note for note in texts_in(self.shelf.db, deck)}

        for offer in offers:
            own = notes_of(own_decks.get(id(offer), ""))
            keys = {text: key_of(text) for text in offer.sections if text not in offer.stored}
            moved = [key for key in keys.values() if key not in own and has_id(key)]
            held = self.shelf.holders(moved) if moved else {}
            for text, key in keys.items():
                if note := own.get(key) or notes_of(held.get(key, "")).get(key):
                    offer.stored[text] = note

    def _find_originals(self, offers: list[Offer]) -> None:
        for offer in offers:
            if not offer.text:
                offer.stored = self.shelf.originals(offer.sections, offer.topic)
        if originals := sum(len(offer.stored) for offer in offers):
            self.report.notices.append(
                f"{plural(originals, 'note')} came back from an export. New reviews "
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
        self._placed.append((deck, offer))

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
        sections = [text for text in offer.sections if text not in offer.stored]
        if not twins and not held:
            return sections
        same = {text: twins[text] for text in sections if text in twins}
        found = set(same)
        for text in sections:
            if has_id(key := key_of(text)) and key in held and held[key] not in stale:
                found.add(text)
        if offer.text and len(found) < len(offer.outlines):
            return offer.sections
        if found:
            cards = plural(offer.count(list(found)), "card")
            self.report.notices.append(f"Other decks already hold {cards} of {offer.topic}.")
        offer.stored |= same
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
            text = "\n\n".join([text.rstrip(), *others]) + "\n" if others else text
        else:
            opening = "" if by_path else front_matter_for(offer.topic)
            text = opening + "\n\n".join(sections + others) + "\n"
        staged = self.staging.stage([text.encode()])
        self.staging.place(staged.name, key)
        self.report.media += self.media.place(offer.media, key)
        self.files[key] = DeckFile(
            str(self.staging.home.root / staged.name), PROMISED, key.removeprefix("decks/")[:-3]
        )
        self.shelf.changed(key, offer.topic)
        earlier = self.shelf.origins[key].checksums if key in self.shelf.origins else ""
        checksums = with_checksums(earlier, offer.as_in_source or offer.sections)
        unedited = "" if offer.as_in_source else staged.digest
        self.shelf.origins[key] = Origin(
            path, offer.name, offer.topic, offer.digest, unedited, bool(others), checksums
        )
        self._written[key] = offer.outlines
        self._changed.add(key)
        if sections:
            self._placed.append((key, offer))
