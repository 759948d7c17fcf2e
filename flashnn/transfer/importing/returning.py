"""Notes that come back from Anki after an export: what was changed there, if anything."""

import re
import sqlite3
from typing import NamedTuple

from flashnn.cards.card import Kind
from flashnn.cards.keys import IMPORTED
from flashnn.cards.reader import parse_note
from flashnn.cards.writer import write_note
from flashnn.formats.anki.note_rows import checksums, own_fields
from flashnn.formats.originals import Original, original_in
from flashnn.formats.source import OWN_GUID, own_uid
from flashnn.store.anki_notes import Version
from flashnn.store.note_rows import readable_cards
from flashnn.store.note_texts import Held, held_notes
from flashnn.store.origins import SourceNote
from flashnn.transfer.first_version import first_version
from flashnn.transfer.importing.offer import Offer
from flashnn.transfer.importing.recognising import id_in

_AS_TYPED = (Kind.BASIC, Kind.CLOZE)  # the others go to Anki as a front and a back made of them


class Returned(NamedTuple):
    """Two sections in the user's own Markdown, to be merged with the note as it is now."""

    base: str
    theirs: str
    version: Version | None = None  # what Anki has now, if that is news


def uid_in(section: str) -> int:
    """Of the note that it was exported from, or 0."""
    return own_uid(id_in(section).removeprefix(IMPORTED)) if OWN_GUID in section else 0


def find_own_notes(db: sqlite3.Connection, offer: Offer, decks: set[str]) -> dict[str, Held]:
    """By section, the note that it was exported from. `decks` are those of the offer's topic.

    A home that first met a note otherwise has another uid for it, so the very same text counts too.
    """
    uids = {
        text: uid for text in offer.outlines if (uid := uid_in(text)) and text not in offer.held
    }
    by_uid = {note.uid: note for note in held_notes(db, "uid", set(uids.values()))}
    found = {text: by_uid[uid] for text, uid in uids.items() if uid in by_uid}
    if len(found) < len(uids):
        others = (
            n for n in held_notes(db, "deck", decks) if n.uid not in by_uid and not id_in(n.text)
        )
        by_sides = {_sides(note.text): note for note in sorted(others, reverse=True)}
        for text in uids:
            if text not in found and (note := by_sides.pop(_sides(text), None)):
                found[text] = note
    return found


def _sides(section: str) -> tuple[str, ...]:
    """The same whether its gaps are numbered or not."""
    return tuple(side for card in readable_cards(section) for side in (card.front, card.back))


def as_returned(
    theirs: str, original: Original, ours: Held, versions: list[Version], base: SourceNote | None
) -> Returned:
    """`base` is given for a note that was first imported from Anki."""
    sums = checksums(original.type_id, original.fields)
    as_it_is = Returned("", theirs, Version(ours.uid, original.changed_at, theirs, "", *sums))
    if base and base.original:
        versions = [first_version(ours.uid, base, original_in(base.original)), *versions]
    if not versions:  # another home exported it, so only a match tells who changed what
        is_same = sums == checksums(*own_fields(ours.text)) or _sides(theirs) == _sides(ours.text)
        return Returned(ours.text, ours.text) if is_same else as_it_is
    if any(version.added_by and version.changed_at > original.changed_at for version in versions):
        return Returned(ours.text, ours.text)
    sent = _starting_point(versions, theirs, original.changed_at, sums)
    if sent[4:6] == sums and _is_turned_back(sent, versions[-1], theirs, original):
        return as_it_is
    was, now = parse_note(sent.text), parse_note(theirs)
    note = was._replace(reverse=now.reverse)
    if {*map(str.casefold, was.tags)} != {*map(str.casefold, now.tags)}:
        note = note._replace(tags=now.tags)
    is_reworded = sent[4:6] != sums
    if is_reworded:
        question = was.question if sent.front == sums[0] else now.question
        answer = was.answer if sent.back == sums[1] else now.answer
        note = note._replace(question=question, answer=answer, literal=now.literal, cloze=now.cloze)
    if note == was:
        is_receipt = sent is versions[-1] and len(versions) > 1 and not sent.added_by
        return Returned(sent.text, sent.text, sent if is_receipt else None)
    text, numbers = write_note(note), "" if is_reworded else sent.numbers
    kinds = [card.kind for card in readable_cards(sent.text)[:1]]
    if not readable_cards(text) or (is_reworded and kinds[0] not in _AS_TYPED):
        return as_it_is
    return Returned(sent.text, text, Version(ours.uid, original.changed_at, text, numbers, *sums))


def _starting_point(
    versions: list[Version], theirs: str, changed_at: int, sums: tuple[int, int]
) -> Version:
    """An export may never have been loaded, so a version counts only if their text bears it out."""
    earlier = [v for v in versions if v.changed_at <= changed_at] or versions[:1]
    if same := [version for version in earlier if version[4:6] == sums]:
        return same[-1]
    sure = max((place for place, version in enumerate(earlier) if version.added_by), default=0)
    before, now = _words(earlier[sure].text), _words(theirs)
    changes = ((version, _words(version.text)) for version in earlier[sure:])
    return [v for v, words in changes if (words ^ before) & now == words - before][-1]


def _is_turned_back(sent: Version, latest: Version, theirs: str, original: Original) -> bool:
    """Anki has an earlier text, though the note was edited there after the latest export."""
    is_later = sent[4:6] != latest[4:6] and original.changed_at > latest.changed_at
    return is_later and set(parse_note(theirs).tags) == set(parse_note(sent.text).tags)


def _words(section: str) -> set[str]:
    return set(re.findall(r"\w+", " ".join(parse_note(section)[:2])))
