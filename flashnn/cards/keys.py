"""The numbers that name a card. They come from its deck and its text, so every home finds the same.

A note has a *uid*, and each of its cards a *slot*. Those that it had at first are the id that users
see. Those that its text has now make the *key* by which the log names it.
"""

import re
from collections.abc import Sequence
from hashlib import blake2b

from flashnn.cards.card import Card, Kind
from flashnn.cards.note import Note
from flashnn.cards.siblings import hidden_text

IMPORTED = "anki-"  # starts the id of a note that is the same note in any deck
# One note of Anki's can make several here. The id of each then ends with its card's number.
_PART = re.compile(rf"({IMPORTED}\w+)-([1-9]\d{{0,5}})").fullmatch
_UIDS = 2**62
_HASHED_SLOTS = range(3, 1_000_000)


type Rows = tuple[tuple[int, str, int], ...]  # the slot, kind and gap of each card
# All that the index keeps of a note besides its text: a digest, whether that is its uid in any
# deck, and its cards. It is a plain tuple, which passes between processes quickly.
type Outline = tuple[int, bool, Rows]


def digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest()) >> 2


def name_of(note: Note, builtin: bool) -> str:
    """Its explicit id. A user's ids cannot meet the built-in ones except by `replaces`."""
    builtin_id = note.id if builtin else note.replaces
    return f"built-in\n{builtin_id}" if builtin_id else note.id


def sibling_number(card: Card) -> int:
    """As Anki counts a note's cards."""
    return card.gap or 1 + (card.kind is Kind.REVERSED)


def outline_of(cards: Sequence[Card], builtin: bool = False) -> Outline:
    note = cards[0].note
    name = name_of(note, builtin)
    # These sources keep their ids and their cards' numbers for good. A user may renumber gaps.
    is_fixed = bool(name) and (builtin or name.startswith(IMPORTED))
    if is_fixed and (part := _PART(name)):
        name = part[1]
        slots = [card.gap or int(part[2]) + (card.kind is Kind.REVERSED) for card in cards]
    elif is_fixed or (len(cards) == 1 and not cards[0].gap):
        slots = list(map(sibling_number, cards))
    else:
        slots = _slots_by_text(cards)
    rows = tuple(
        [(slot, str(card.kind), card.gap) for slot, card in zip(slots, cards, strict=True)]
    )
    return digest(name or f"{note.question}\0{note.answer}"), is_fixed, rows


def uid_of(outline: Outline, deck_digest: int) -> int:
    own, is_fixed, _ = outline
    return own if is_fixed else (own + deck_digest) % _UIDS


def key_of(uid: int, slot: int) -> int:
    return uid + (slot << 32)


def _slots_by_text(cards: Sequence[Card]) -> list[int]:
    slots: dict[int, None] = {}
    for card in cards:
        slot = _HASHED_SLOTS[digest(hidden_text(card) or card.front) % len(_HASHED_SLOTS)]
        while slot in slots:  # two gaps hide the same words
            slot += 1
        slots[slot] = None
    return list(slots)
