"""Merges one source's decks with what the user has made of its last import."""

from collections import Counter
from functools import cached_property
from hashlib import sha256

from flashnn.cards.reader import parse_note
from flashnn.cards.three_way import CONFLICT_TAG, Merged, merge, rival_of
from flashnn.cards.writer import write_note
from flashnn.formats.links import link_target
from flashnn.store.anki_notes import Version, add_versions, versions_by_uid
from flashnn.store.deck_files import BUILTIN
from flashnn.store.note_rows import readable_cards
from flashnn.store.note_texts import Held, held_notes
from flashnn.store.origins import Origin, SourceNote
from flashnn.system.text import plural
from flashnn.transfer.importing.deck_changes import DeckChanges
from flashnn.transfer.importing.ledger import Ledger
from flashnn.transfer.importing.media import MediaStore
from flashnn.transfer.importing.offer import Offer
from flashnn.transfer.importing.recognising import Aim, Recognition
from flashnn.transfer.importing.report import Conflict, Report
lazy from flashnn.transfer.importing.returning import as_returned, find_own_notes, uid_in

_NOTICES = {
    "left": "It no longer has {}, which you keep. To delete such cards, add --prune.",
    "edited": "It no longer has {} that you edited, which you keep.",
    "deleted": "Left out {} that you deleted. To have such cards again, add --bring-back.",
    "twins": "Left out {} that the topic has already.",
    "rivals": f"For {{}} its text is added beside the one here, with the tag {CONFLICT_TAG}.",
}


class Merge:
    def __init__(
        self,
        changes: DeckChanges,
        media: MediaStore,
        ledger: Ledger,
        report: Report,
        offers: list[Offer],
        aim: Aim,
    ) -> None:
        self.changes, self.media, self.ledger, self.report = changes, media, ledger, report
        self.db, self.offers, self.aim = ledger.db, offers, aim
        self.known = Recognition(self.db, ledger.origins, changes.files, offers, aim)
        self.notices: list[str] = []
        self._new: list[tuple[Offer, str]] = []
        self._rivals: list[tuple[str, str]] = []  # by deck and text
        self._own: set[int] = set()  # the notes that were written here and exported
        self._twins: set[int] = set()  # the notes of other decks that stand for new ones
        self._counts: Counter[str] = Counter()  # cards, by their key in _NOTICES

    def run(self, now: float, *, prune: bool, bring_back: bool) -> None:
        for offer in self.offers:
            if offer.originals:
                self._find_exported(offer)
        if bring_back or (self.known.is_all_gone and not self._own):
            for offer in self.offers:
                gone = offer.bases.keys() - offer.held.keys()
                self.ledger.outdated += [offer.bases.pop(text).id for text in gone]
        with_leftovers = self._settle_what_left(prune)
        origins = []
        for offer in self.offers:
            self._merge_offer(offer)
            origin = offer.origin or self.ledger.new_origin(offer)
            if offer.text and offer.deck and offer.deck not in with_leftovers:
                origin = self._copy_whole(offer, origin)
            origins.append(origin._replace(deck=offer.deck, path=self.aim.path))
            self.ledger.save(origins[-1])
        outlines = {text: outline for o in self.offers for text, outline in o.outlines.items()}
        notes = self.changes.apply(now, outlines)
        for offer, text in self._new:
            offer.stored[text] = notes[offer.deck, text].id, text
        for offer, origin in zip(self.offers, origins, strict=True):
            self.ledger.record(offer, origin, but=self._own | self._twins)
        self.report.conflicts += [Conflict(d, notes[d, text].line) for d, text in self._rivals]
        self.notices += [_NOTICES[key].format(plural(n, "card")) for key, n in self._counts.items()]

    def _settle_what_left(self, prune: bool) -> set[str]:
        """Returns the decks in which such notes stay."""
        left = [(row, note) for row, note in self.known.left if note]
        offered = {offer.origin.id for offer in self.offers if offer.origin}
        stamps = _stamps_by_family(self.offers) if left else {}
        decks = set()
        for row, note in left:
            # Anki's note is still there, and its cards have gone to other notes here.
            is_regrouped = row.family in self.known.families
            if is_regrouped and stamps.get(row.family, row.stamp) < row.stamp:
                continue
            # A package may be any part of a collection, so it speaks only for its own decks.
            if row.family and not is_regrouped and row.origin not in offered:
                continue
            cards, is_to_go = len(readable_cards(note.text)), prune or is_regrouped
            if is_to_go and note.text == row.text:
                self.changes.change(note, "")
                self.ledger.outdated.append(row.id)
                self.report.removed += 0 if is_regrouped else cards
            else:
                self._counts["edited" if is_to_go else "left"] += cards
                decks.add(note.deck)
        return decks

    def _find_exported(self, offer: Offer) -> None:
        topic_decks = self.changes.decks_of(offer.topic)
        own = find_own_notes(self.db, offer, topic_decks)
        offer.held |= own
        self._own.update(note.id for note in own.values())
        decks = (note.deck for note in own.values() if note.deck in topic_decks)
        offer.deck = offer.deck or next((d for d in decks if not d.startswith(BUILTIN)), "")
        for text in offer.outlines.keys() - offer.held.keys():
            if uid_in(text) in self._versions:  # it was exported from here, and deleted since
                offer.bases.setdefault(text, SourceNote(0, 0, 0, 0, text))

    def _merge_offer(self, offer: Offer) -> None:
        self._find_twins(offer, self.changes.decks_of(offer.topic))
        previous = None
        for text, (_, _, cards) in offer.outlines.items():
            if ours := offer.held.get(text):
                self._update(offer, text, ours)
                previous = ours if ours.deck == offer.deck else previous
            elif text in offer.bases or text in offer.stored:
                self._counts["deleted" if text in offer.bases else "twins"] += len(cards)
                self.report.unchanged += len(cards)
            else:
                self.changes.add(self._deck_of(offer), text, after=previous)
                self._new.append((offer, text))
                self.report.added += len(cards)
        if offer.deck:
            self.media.place(offer.media, offer.deck)

    def _deck_of(self, offer: Offer) -> str:
        if not offer.deck:
            others = sorted(self.changes.decks_of(offer.topic) - self.changes.digests.keys())
            offer.deck = self.changes.new_deck(offer.topic)
            self.ledger.release(offer.deck)
            other = next((deck for deck in others if not deck.startswith(BUILTIN)), "")
            if other and not offer.held:
                self.notices.append(
                    f"It is not known as the source of {other}, so it made {offer.deck}. To update "
                    f"that deck instead, run `flashnn import --undo` and add --update {other}"
                )
        return offer.deck

    def _find_twins(self, offer: Offer, decks: set[str]) -> None:
        """A new note that its topic has already, word for word, is not added again."""
        new = offer.outlines.keys() - offer.held.keys() - offer.bases.keys() if decks else ()
        claimed, twins = {note.id for note in offer.held.values()}, {}
        for note in held_notes(self.db, "deck", decks) if new else ():
            if note.id not in claimed:
                twins[note.text] = twins[write_note(parse_note(note.text))] = note
        found = {text: twins[text] for text in new if text in twins}
        offer.held |= {text: note for text, note in found.items() if note.deck == offer.deck}
        if not offer.text or len(found) == len(offer.outlines):  # a deck file is copied whole
            offer.stored |= {text: (note.id, note.text) for text, note in found.items()}
            self._twins.update(note.id for note in found.values() if note.deck != offer.deck)

    def _update(self, offer: Offer, theirs: str, ours: Held) -> None:
        text, rival = self._merged(offer, theirs, ours)
        deck = self._deck_of(offer) if self._has_moved(offer, theirs, ours) else ours.deck
        offer.stored[theirs] = ours.id, text
        cards = len(offer.outlines[theirs][2])
        if rival:
            beside = ours if deck == ours.deck and not deck.startswith(BUILTIN) else None
            place = deck if beside else self._deck_of(offer)
            self.changes.add(place, rival, after=beside)
            self._place_media(offer, rival, place)
            self._rivals.append((place, rival))
            self._counts["rivals"] += cards
        if (text, deck) == (ours.text, ours.deck):
            added = cards if rival else 0
            self.report.unchanged += cards - added
        else:
            self.changes.change(ours, text, deck)
            self._place_media(offer, text, deck)
            more = len(readable_cards(text)) - len(readable_cards(ours.text))
            added = min(max(more, 0), cards)
            self.report.updated += cards - added
        self.report.added += added

    def _has_moved(self, offer: Offer, text: str, ours: Held) -> bool:
        """Whether the source has put the note in another deck, while the user has not."""
        base = offer.bases.get(text)
        if not base or (offer.origin and offer.origin.id == base.origin) or offer.is_older(text):
            return False
        return ours.deck == self.known.decks[base.origin]

    def _merged(self, offer: Offer, theirs: str, ours: Held) -> Merged:
        if offer.is_older(theirs):
            return Merged(ours.text)
        row, original = offer.bases.get(theirs), offer.originals.get(theirs)
        base, since = (row.text, row.changed_at) if row else ("", 0)
        if original:
            sent = [v for v in self._versions.get(ours.uid, ()) if v.changed_at > since]
            if sent or ours.id in self._own:
                base, theirs, version = as_returned(theirs, original, ours, sent, row)
                if version and ours.id in self._own:
                    add_versions(self.db, [version._replace(added_by=self.ledger.batch)])
        merged = merge(base, theirs, ours.text)
        if ours.deck.startswith(BUILTIN) and merged.text != ours.text:
            is_reworded = parse_note(merged.text)[:2] != parse_note(ours.text)[:2]
            return Merged(ours.text, rival_of(theirs) if is_reworded else "")
        return merged

    @cached_property
    def _versions(self) -> dict[int, list[Version]]:
        return versions_by_uid(self.db)

    def _place_media(self, offer: Offer, text: str, deck: str) -> None:
        if "![" in text:
            self.media.place((p for p in offer.media if p in text or link_target(p) in text), deck)

    def _copy_whole(self, offer: Offer, origin: Origin) -> Origin:
        """A deck in flashnn's format is copied as it is, until the user edits it."""
        is_new = offer.deck not in self.changes.files and not offer.held and not offer.bases
        if not is_new and self.changes.staging.digest_of(offer.deck) != (origin.written or None):
            return origin
        data = offer.text_under(offer.topic, offer.deck == f"decks/{offer.topic}.md").encode()
        if (digest := sha256(data).hexdigest()) != origin.written or is_new:
            self.changes.write_whole(offer.deck, data)
        return origin._replace(written=digest)


def _stamps_by_family(offers: list[Offer]) -> dict[int, tuple[int, int]]:
    return {
        offer.outlines[text][0]: original.stamp
        for offer in offers
        for text, original in offer.originals.items()
        if text
    }
