"""Merges one source's decks with what the user has made of its last import."""

import json
from collections import Counter
from functools import cache, cached_property
from hashlib import sha256

from flashnn.cards.reader import parse_note
from flashnn.cards.three_way import CONFLICT_TAG, Merged, merge, rival_of
from flashnn.cards.writer import write_note
from flashnn.formats.links import link_target
from flashnn.store import anki_notes
from flashnn.store.deck_files import BUILTIN
from flashnn.store.note_rows import readable_cards
from flashnn.store.note_texts import Held, held_notes
from flashnn.store.origins import Origin, SourceNote, remember, save_origins
from flashnn.system.text import plural
from flashnn.transfer.importing.deck_changes import DeckChanges
from flashnn.transfer.importing.media import MediaStore
from flashnn.transfer.importing.offer import Offer
from flashnn.transfer.importing.recognising import Aim, Recognition
from flashnn.transfer.importing.report import Conflict, Report
lazy from flashnn.transfer.importing.returning import as_returned, find_own_notes


class Merge:
    """`origins` is every origin, and is kept up to date for the next source."""

    def __init__(
        self,
        changes: DeckChanges,
        media: MediaStore,
        origins: dict[int, Origin],
        report: Report,
        batch: int,
    ) -> None:
        self.changes, self.media, self.origins, self.report = changes, media, origins, report
        self.db, self.batch = changes.collection.db, batch
        self.notices: list[str] = []
        self._decks: list[str] = []  # of the source
        self._new: list[tuple[Offer, str, str]] = []  # with its section and its deck
        self._rivals: list[tuple[str, str]] = []  # by deck and text
        self._own: set[int] = set()  # the notes that were written here and exported
        self._twins: set[int] = set()  # the notes of other decks that stand for new ones
        self._outdated: list[int] = []  # ids of source notes
        self._counts: Counter[str] = Counter()  # cards, by what the report says of them

    def run(
        self, offers: list[Offer], aim: Aim, now: float, *, prune: bool, bring_back: bool
    ) -> list[str]:
        """Returns the source's decks."""
        self.aim = aim
        self.known = Recognition(self.db, self.origins, self.changes.files, offers, aim)
        if bring_back or self.known.is_all_gone:
            for offer in offers:
                gone = offer.bases.keys() - offer.held.keys()
                self._outdated += [offer.bases.pop(text).id for text in gone]
        with_leftovers = self._settle_what_left(offers, prune)
        for offer in offers:
            self._merge_offer(offer, with_leftovers)
        outlines = {text: outline for o in offers for text, outline in o.outlines.items()}
        notes = self.changes.apply(now, outlines)
        for offer, text, deck in self._new:
            offer.stored[text] = notes[deck, text].id, text
        self.report.conflicts += [Conflict(d, notes[d, text].line) for d, text in self._rivals]
        self._remember(offers)
        self._tell()
        return list(dict.fromkeys(self._decks))

    def _settle_what_left(self, offers: list[Offer], prune: bool) -> set[str]:
        """Returns the decks in which such notes stay."""
        # A package may be any part of a collection, so it speaks only for the decks that it has.
        offered = {offer.origin.id for offer in offers if offer.origin}
        left = [(row, note) for row, note in self.known.left if note]
        stamps = _family_stamps(offers) if left else {}
        decks = set()
        for row, note in left:
            is_part = row.family in self.known.families
            if row.family in stamps and stamps[row.family] < (row.changed_at, row.layout_at):
                continue
            if row.family and not is_part and row.origin not in offered:
                continue
            cards = len(readable_cards(note.text))
            if (prune or is_part) and note.text == row.text:
                self.changes.change(note, "")
                self._outdated.append(row.id)
                self.report.removed += cards * (not is_part)
            else:
                self._counts["edited" if prune or is_part else "left"] += cards
                decks.add(note.deck)
        return decks

    def _merge_offer(self, offer: Offer, with_leftovers: set[str]) -> None:
        known_deck = self.known.deck_for(offer)

        @cache
        def own_deck() -> str:
            return known_deck or self._new_deck(offer)

        topic_decks = self.changes.decks_of(offer.topic)
        if offer.originals:
            own = find_own_notes(self.db, offer, topic_decks)
            offer.held |= own
            self._own.update(note.id for note in own.values())
        self._find_twins(offer, topic_decks, known_deck)
        previous = None
        for text, outline in offer.outlines.items():
            if ours := offer.held.get(text):
                deck = own_deck() if self._has_moved(offer, text, ours) else ours.deck
                rival = self._update(offer, text, ours, deck)
                if rival:
                    stays = deck == ours.deck and not deck.startswith(BUILTIN)
                    self._add_rival(
                        offer, rival, deck if stays else own_deck(), ours if stays else None
                    )
                previous = ours if ours.deck == deck == known_deck else previous
            elif text in offer.bases or text in offer.stored:
                self._counts["deleted" if text in offer.bases else "twins"] += len(outline[2])
                self.report.unchanged += len(outline[2])
            else:
                self.changes.add(own_deck(), text, previous)
                self._new.append((offer, text, own_deck()))
                self.report.added += len(outline[2])
        if deck := own_deck() if own_deck.cache_info().currsize else known_deck:
            self._decks.append(deck)
            self.media.place(offer.media, deck)
        self._record_origin(offer, deck, may_copy=deck not in with_leftovers)

    def _new_deck(self, offer: Offer) -> str:
        others = sorted(d for d in self.changes.decks_of(offer.topic) if not d.startswith(BUILTIN))
        deck = self.changes.new_deck(offer.topic)
        if others and not offer.held:
            self.notices.append(
                f"It is not known as the source of {others[0]}, so it made {deck}. To update that "
                f"deck instead, run `flashnn import --undo` and import with --update {others[0]}"
            )
        for origin in [origin for origin in self.origins.values() if origin.deck == deck]:
            self._save(origin._replace(deck=""))
        return deck

    def _find_twins(self, offer: Offer, decks: set[str], own_deck: str) -> None:
        """A new note that its topic has already, word for word, is not added again."""
        new = offer.outlines.keys() - offer.held.keys() - offer.bases.keys() if decks else ()
        claimed, twins = {note.id for note in offer.held.values()}, {}
        for note in held_notes(self.db, "deck", decks) if new else ():
            if note.id not in claimed:
                twins[note.text] = twins[write_note(parse_note(note.text))] = note
        found = {text: twins[text] for text in new if text in twins}
        offer.held |= {text: note for text, note in found.items() if note.deck == own_deck}
        if not offer.text or len(found) == len(offer.outlines):  # a deck file is copied whole
            offer.stored |= {text: (note.id, note.text) for text, note in found.items()}
            self._twins.update(note.id for note in found.values() if note.deck != own_deck)

    def _has_moved(self, offer: Offer, text: str, ours: Held) -> bool:
        """Whether the source has put the note in another deck, while the user has not."""
        base = offer.bases.get(text)
        if not base or (offer.origin and offer.origin.id == base.origin) or _is_older(offer, text):
            return False
        return ours.deck == self.known.decks[base.origin]

    def _update(self, offer: Offer, theirs: str, ours: Held, deck: str) -> str:
        """Returns the source's version, if it must stand beside the user's."""
        text, rival = (
            Merged(ours.text) if _is_older(offer, theirs) else self._merged(offer, theirs, ours)
        )
        offer.stored[theirs] = ours.id, text
        cards = len(offer.outlines[theirs][2])
        if (text, deck) != (ours.text, ours.deck):
            self.changes.change(ours, text, deck)
            self._place_media(offer, text, deck)
            more = min(max(len(readable_cards(text)) - len(readable_cards(ours.text)), 0), cards)
            self.report.added += more
            self.report.updated += cards - more
        elif rival:
            self.report.added += cards
        else:
            self.report.unchanged += cards
        return rival

    def _merged(self, offer: Offer, theirs: str, ours: Held) -> Merged:
        row, original = offer.bases.get(theirs), offer.originals.get(theirs)
        base = row.text if row else ""
        if original:
            since = row.changed_at if row else 0
            sent = [v for v in self._versions.get(ours.uid, ()) if v.changed_at > since]
            if sent or ours.id in self._own:
                base, theirs, version = as_returned(theirs, original, ours, sent, row)
                if version and ours.id in self._own:
                    anki_notes.add_versions(self.db, [version._replace(added_by=self.batch)])
        merged = merge(base, theirs, ours.text)
        if ours.deck.startswith(BUILTIN) and merged.text != ours.text:
            is_reworded = parse_note(merged.text)[:2] != parse_note(ours.text)[:2]
            return Merged(ours.text, rival_of(theirs) if is_reworded else "")
        return merged

    @cached_property
    def _versions(self) -> dict[int, list[anki_notes.Version]]:
        return anki_notes.versions_by_uid(self.db)

    def _add_rival(self, offer: Offer, text: str, deck: str, after: Held | None) -> None:
        self.changes.add(deck, text, after)
        self._place_media(offer, text, deck)
        self._rivals.append((deck, text))

    def _place_media(self, offer: Offer, text: str, deck: str) -> None:
        if "![" in text:
            self.media.place((p for p in offer.media if p in text or link_target(p) in text), deck)

    def _record_origin(self, offer: Offer, deck: str, *, may_copy: bool) -> None:
        """A deck in flashnn's format is copied whole, for as long as the user leaves it alone."""
        number = next(reversed(self.origins), 0) + 1
        origin = offer.origin or Origin(number, "", "", offer.name, offer.topic)
        if offer.text and deck and may_copy:
            is_new = deck not in self.changes.files and not offer.held and not offer.bases
            if is_new or self.changes.staging.digest_of(deck) == (origin.written or None):
                data = offer.text_under(offer.topic, deck == f"decks/{offer.topic}.md").encode()
                if (digest := sha256(data).hexdigest()) != origin.written or is_new:
                    self.changes.write_whole(deck, data)
                origin = origin._replace(written=digest)
        offer.origin = origin._replace(deck=deck, path=self.aim.path)
        self._save(offer.origin)

    def _save(self, origin: Origin) -> None:
        self.origins[origin.id] = origin
        save_origins(self.db, [origin])

    def _remember(self, offers: list[Offer]) -> None:
        rows = []
        for offer in offers:
            origin = offer.origin.id if offer.origin else 0
            for text, (note_id, _) in offer.stored.items():
                if note_id in self._own or note_id in self._twins or _is_older(offer, text):
                    continue
                (family, has_id, _), anki = offer.outlines[text], offer.originals.get(text)
                about = (anki.changed_at, anki.layout_at, json.dumps(anki)) if anki else ()
                row, base = (
                    SourceNote(0, origin, note_id, family * has_id, text, *about),
                    offer.bases.get(text),
                )
                if not base or base[1:] != row[1:] or not base.id:
                    rows.append(row)
                    self._outdated += [base.id] if base else []
        remember(self.db, self.batch, rows, self._outdated)

    def _tell(self) -> None:
        sentences = {
            "left": "It no longer has {}, which you keep. To delete such cards, add --prune.",
            "edited": "It no longer has {} that you edited, so they stay.",
            "deleted": "Left out {} that you deleted. To have them again, add --bring-back.",
            "twins": "Left out {} that the topic has already.",
        }
        self.notices += [
            sentences[key].format(plural(n, "card")) for key, n in self._counts.items()
        ]
        if self._rivals:
            self.notices.append(
                f"Both you and the source changed {plural(len(self._rivals), 'note')}. The "
                f"source's text is added beside yours, with the tag {CONFLICT_TAG}."
            )


def _is_older(offer: Offer, text: str) -> bool:
    base, anki = offer.bases.get(text), offer.originals.get(text)
    return bool(
        base and anki and (anki.changed_at, anki.layout_at) < (base.changed_at, base.layout_at)
    )


def _family_stamps(offers: list[Offer]) -> dict[int, tuple[int, int]]:
    return {
        offer.outlines[text][0]: (anki.changed_at, anki.layout_at)
        for offer in offers
        for text, anki in offer.originals.items()
        if text
    }
