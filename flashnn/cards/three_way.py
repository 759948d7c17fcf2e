"""Merges two versions of a note, given the version that both started from."""

from collections.abc import Sequence
from typing import NamedTuple

from flashnn.cards.card import cards_of
from flashnn.cards.note import CardError, Note
from flashnn.cards.reader import parse_note
from flashnn.cards.writer import write_note

CONFLICT_TAG = "conflict"
# These change together: one side's question may not fit the other side's answer.
_WORDING = ("question", "answer", "order", "match", "literal", "cloze")
_LISTS = ("tags", "accept")


class Merged(NamedTuple):
    text: str  # in the place of ours
    rival: str = ""  # their version as a note of its own, if the two cannot be one


def merge(base: str, theirs: str, ours: str) -> Merged:
    """All three are sections. With no base, it is not known who made a difference."""
    if theirs in (base, ours):
        return Merged(ours)
    if ours == base:
        return Merged(theirs)
    was, their, our = map(parse_note, (base, theirs, ours))
    merged = our._replace(
        tags=_merged_list(was.tags, their.tags, our.tags),
        accept=_merged_list(was.accept, their.accept, our.accept),
    )
    singles = [(name,) for name in Note._fields if name not in (*_WORDING, *_LISTS)]
    for names in (_WORDING, *singles):
        before, offered, own = ([getattr(note, n) for n in names] for note in (was, their, our))
        if own == before:
            merged = merged._replace(**dict(zip(names, offered, strict=True)))
        elif offered not in (before, own) and names != ("id",):
            return Merged(ours, rival_of(theirs))
    try:
        cards_of(merged)
    except CardError:  # say, one side added a gap and the other a reverse
        return Merged(ours, rival_of(theirs))
    return Merged(ours if merged == our else write_note(merged))


def rival_of(theirs: str) -> str:
    """It gives up its id, which stays with the note that has the history."""
    note = parse_note(theirs)
    return write_note(note._replace(id="", replaces="", tags=(*note.tags, CONFLICT_TAG)))


def _merged_list(
    before: Sequence[str], offered: Sequence[str], own: Sequence[str]
) -> tuple[str, ...]:
    kept = [item for item in own if item in offered or item not in before]
    return (*kept, *(item for item in offered if item not in before and item not in own))
