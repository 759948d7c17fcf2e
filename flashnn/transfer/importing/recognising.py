"""Finds what an earlier import made of a source: each note as it was then, and as it is here now.

A source is known by Anki's ids. One without ids is known if it has the same path, mostly the same
cards and the same topic, or if the user names its deck.
"""

import re
import sqlite3
from array import array
from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from typing import NamedTuple
from zlib import crc32

from flashnn.cards.keys import IMPORTED
from flashnn.cards.reader import parse_note
from flashnn.store.note_rows import readable_cards
from flashnn.store.note_texts import held_notes
from flashnn.store.origins import Origin, SourceNote, notes_from, origins_with
from flashnn.store.topics import fold
from flashnn.transfer.importing.offer import Offer
lazy from flashnn.cards.identity import Sighting, match_notes
lazy from flashnn.cards.likeness import similarity

_ALIKE = 60  # of 100
_ID = re.compile(rf"<!-- *id: *({IMPORTED}\S+) *-->")


class Aim(NamedTuple):
    """What the user said about a source."""

    path: str
    topic_given: bool = False
    deck: str = ""  # the deck to update


def id_in(text: str) -> str:
    return "".join(_ID.findall(text)[-1:])


def versions(old: list[str], new: list[str], *, strict: bool) -> dict[str, int]:
    """For each new section that is a version of an old one, that one's place.

    If `strict`, they are judged as in two decks, where one question may have two answers.
    """
    places = {text: place for place, text in enumerate(old)}
    pairs = {text: places[text] for text in new if text in places}
    if len(pairs) == len(new) or len(pairs) == len(places):
        return pairs
    lost = _sightings((text for text in places if text not in pairs), 0)
    found = _sightings((text for text in new if text not in pairs), int(strict))
    edited = match_notes(list(lost.values()), list(found.values()))
    before, after = list(lost), list(found)
    return pairs | {after[n]: places[before[o]] for n, o in edited.items()}


def _sightings(texts: Iterable[str], deck: int) -> dict[str, Sighting]:
    firsts = ((text, card) for text in texts for card in readable_cards(text)[:1])
    return {text: Sighting(card, deck, card.note.id) for text, card in firsts}


class Recognition:
    """Fills in each offer's `origin`, `deck`, `bases` and `held`. `decks` has every deck's key."""

    def __init__(
        self,
        db: sqlite3.Connection,
        origins: dict[int, Origin],
        decks: Container[str],
        offers: list[Offer],
        aim: Aim,
    ) -> None:
        self.db, self.origins, self.offers, self.aim = db, origins, offers, aim
        self._all_decks = decks
        self.families = {o[0] for offer in offers for o in offer.outlines.values() if o[1]}
        self._rows: dict[int, list[SourceNote]] = defaultdict(list)  # by origin
        self._named = {id_in(note.text): note for note in held_notes(db, "family", self.families)}
        self.known = self._by_ids() | self._by_path()  # the source's origins
        self._choose_origins()
        rows = [row for origin in sorted(self.known) for row in self._rows[origin]]
        self._pair(rows)
        self._held = {note.id: note for note in held_notes(db, "id", {r.note_id for r in rows})}
        chosen = {offer.origin.id for offer in offers if offer.origin}
        self.decks = {origin: self._deck_of(origins[origin]) for origin in self.known | chosen}
        for offer in offers:
            origin = offer.origin
            offer.deck = aim.deck or (self.decks[origin.id] if origin else "")
        self._locate()
        self.is_all_gone = not self._held and not any(self.decks.values())
        paired = {row.id for offer in offers for row in offer.bases.values()}
        # What the source no longer has, with each note as it is here, if it still is.
        self.left = [(row, self._held.get(row.note_id)) for row in rows if row.id not in paired]

    def _load(self, ids: set[int]) -> None:
        for row in notes_from(self.db, ids - self._rows.keys()):
            self._rows[row.origin].append(row)

    def _by_ids(self) -> set[int]:
        if not self.families:
            return set()
        decks = {note.deck for note in self._named.values()}
        found = {o.id for o in self.origins.values() if o.checksums and o.deck in decks}
        found.update(origins_with(self.db, self.families))
        self._load(found)
        return found

    def _by_path(self) -> set[int]:
        aim, topics = self.aim, {fold(offer.topic) for offer in self.offers}
        if aim.deck:
            ids = {note.id for note in held_notes(self.db, "deck", {aim.deck})}
            self._load(set(self.origins))
            shares = Counter(
                r.origin for rows in self._rows.values() for r in rows if r.note_id in ids
            )
            return {origin for origin, _ in shares.most_common(1)}
        candidates = [o for o in self.origins.values() if o.path == aim.path]
        candidates = [o for o in candidates if fold(o.topic) in topics or not aim.topic_given]
        self._load({origin.id for origin in candidates})
        offered = {text for o in self.offers if candidates for text in _without_ids(o)}
        found: dict[str, int] = {}
        for origin in reversed(candidates):
            if origin.name not in found and self._is_mostly_offered(origin, offered):
                found[origin.name] = origin.id
        return set(found.values())

    def _is_mostly_offered(self, origin: Origin, offered: set[str]) -> bool:
        """Its cards may have moved to another deck of the source."""
        old = [row.text for row in self._rows[origin.id] if not row.family]
        old = list(dict.fromkeys(old + _in_checksums(origin, offered)))
        if len(offered.intersection(old)) >= max(min(len(old), len(offered)) / 2, 1):
            return True
        offers = [offer for offer in self.offers if offer.name == origin.name] or self.offers
        new = [text for offer in offers for text in _without_ids(offer)]
        enough = max(min(len(old), len(new)) / 2, 1)
        pairs = versions(old, new, strict=False).items()
        return sum(_answers_alike(old[place], text) for text, place in pairs) >= enough

    def _choose_origins(self) -> None:
        known = [self.origins[origin] for origin in sorted(self.known)]
        # A package's deck is the same deck even if this export has only new notes of it.
        paths = {origin.path for origin in known} if self.families else set()
        related = [origin for origin in self.origins.values() if origin.path in paths]
        by_name = {origin.name: origin for origin in (*related, *known)}
        for offer in self.offers:
            origin = by_name.get(offer.name)
            if not origin and len(self.offers) == len(known) == 1 and not offer.originals:
                origin = known[0] if self.aim.deck or not offer.name else None
            if origin and (not self.aim.topic_given or fold(origin.topic) == fold(offer.topic)):
                offer.origin, offer.topic = origin, origin.topic

    def _pair(self, rows: list[SourceNote]) -> None:
        if not self.known:
            return
        by_id = {id_in(row.text): row for row in rows if row.family}
        unpaired: dict[str, list[SourceNote]] = defaultdict(list)
        for row in rows:
            if not row.family:
                unpaired[row.text].append(row)
        new: dict[str, Offer] = {}
        for offer in self.offers:
            for text, (_, has_id, _) in offer.outlines.items():
                if has_id and (base := by_id.get(id_in(text))):
                    offer.bases[text] = base
                elif unpaired.get(text):
                    offer.bases[text] = unpaired[text].pop(0)
                elif not has_id:
                    new[text] = offer
            if origin := offer.origin:
                for text in _in_checksums(origin, offer.outlines.keys() - offer.bases.keys()):
                    family, has_id, _ = offer.outlines[text]
                    offer.bases[text] = SourceNote(0, origin.id, 0, family * has_id, text)
                    new.pop(text, None)
        old = [row for same in unpaired.values() for row in same]
        for text, place in versions([row.text for row in old], list(new), strict=False).items():
            new[text].bases[text] = old[place]

    def _deck_of(self, origin: Origin) -> str:
        """The user may have renamed its deck, or moved some cards out of it."""
        rows = self._rows[origin.id]
        shares = Counter(self._held[row.note_id].deck for row in rows if row.note_id in self._held)
        if not shares[origin.deck]:
            for deck, share in shares.most_common(1):
                if 2 * share >= len(rows):
                    return deck
        return origin.deck if origin.deck in self._all_decks else ""

    def _locate(self) -> None:
        claimed = set(self._held)
        for offer in self.offers if self.known or self._named or self.aim.deck else ():
            lost = {}  # by the text that it should have here
            for text, outline in offer.outlines.items():
                base = offer.bases.get(text)
                note = self._held.get(base.note_id) if base else None
                if note := note or (self._named.get(id_in(text)) if outline[1] else None):
                    offer.held[text] = note
                elif base or self.aim.deck:
                    lost[base.text if base else text] = text
            if lost and offer.deck:
                claimed.update(note.id for note in offer.held.values())
                others = [
                    n for n in held_notes(self.db, "deck", {offer.deck}) if n.id not in claimed
                ]
                found = versions(
                    [note.text for note in others], list(lost), strict=not self.aim.deck
                )
                offer.held |= {lost[text]: others[place] for text, place in found.items()}


def _answers_alike(old: str, new: str) -> bool:
    """The same questions with other answers, say in another language, are other cards."""
    was, now = (parse_note(text).answer for text in (old, new))
    return was in now or similarity(was, now) >= _ALIKE


def _without_ids(offer: Offer) -> list[str]:
    return [text for text, outline in offer.outlines.items() if not outline[1]]


def _in_checksums(origin: Origin, texts: Iterable[str]) -> list[str]:
    known = set(array("I", bytes.fromhex(origin.checksums)))
    return [text for text in texts if crc32(text.encode()) in known] if known else []
