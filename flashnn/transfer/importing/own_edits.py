"""Keeps the user's version of each note that its source has not changed."""

from array import array
from collections.abc import Iterable
from zlib import crc32

from flashnn.cards.card import cards_of
from flashnn.cards.keys import outline_of
from flashnn.cards.reader import parse_note
from flashnn.transfer.importing.offer import Offer
from flashnn.transfer.importing.shelf import Shelf, has_id, key_of, versions


def with_checksums(earlier: str, sections: Iterable[str]) -> str:
    """For `Origin.checksums`."""
    checksums = map(crc32, map(str.encode, sections))
    return array("I", {*checksums, *_read(earlier)} if earlier else checksums).tobytes().hex()


def _read(checksums: str) -> Iterable[int]:
    return array("I", bytes.fromhex(checksums))


def keep_own_edits(shelf: Shelf, decks: list[str], offers: list[Offer]) -> None:
    """Puts the user's versions, from these imported decks, into the offers."""
    known = {each for deck in decks for each in _read(shelf.origins[deck].checksums)}
    here = dict.fromkeys(text for deck in decks for text in shelf.notes[deck].values())
    edited = [text for text in here if crc32(text.encode()) not in known]
    if not edited:
        return
    offered = dict.fromkeys(text for offer in offers if not offer.text for text in offer.sections)
    edited = [text for text in edited if text not in offered]
    as_before = [text for text in offered if text not in here and crc32(text.encode()) in known]
    by_key = {key_of(text): text for text in edited}
    own = {text: by_key.pop(key_of(text)) for text in as_before if key_of(text) in by_key}
    old, new = ([t for t in texts if not has_id(key_of(t))] for texts in (as_before, edited))
    own |= {old[place]: new[version] for version, place in versions(old, new).items()}
    for offer in offers:
        if replaced := [text for text in own if text in offer.outlines]:
            offer.as_in_source = offer.sections
            offer.sections = [own.get(text, text) for text in offer.sections]
            offer.of_note = [own.get(text, text) for text in offer.of_note]
            for text in replaced:
                del offer.outlines[text]
                offer.outlines[own[text]] = outline_of(cards_of(parse_note(own[text])))
