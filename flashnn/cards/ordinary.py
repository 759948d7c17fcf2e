"""Tells a deck from an ordinary note, in a folder that holds both."""

import re

from flashnn.cards.deck import Deck, without_front_matter
from flashnn.cards.syntax import COMMENT, SEPARATOR

_PROPERTY = re.compile(r"^flashcards:[ \t]*(true|false)\b", re.MULTILINE | re.IGNORECASE)
_LISTED_TAG = re.compile(r"^tags:(?:.*\n[ \t]*-)*?.*\bflashcards\b", re.MULTILINE | re.IGNORECASE)
_INLINE_TAG = re.compile(r"(?<!\S)#flashcards\b", re.IGNORECASE)
# Obsidian's templates hold {{date}}, {{time}} and {{title}}, which are not gaps.
_CARD_SIGN = re.compile(
    rf"\A.*[?？][ \t]*$|^(?:{SEPARATOR}|{COMMENT})$|\{{\{{(?! *(?:date|time|title)\b)", re.MULTILINE
)


def is_ordinary_note(deck: Deck, *, had_cards: bool = False) -> bool:
    """Unless it is marked, a deck is a file in which most sections read as cards.

    One that `had_cards` stays a deck, so that an edit cannot make the others vanish.
    """
    if stated := _PROPERTY.search(deck.front_matter):
        return stated[1].lower() == "false"
    body = without_front_matter(deck.text)
    if had_cards or _LISTED_TAG.search(deck.front_matter) or _INLINE_TAG.search(body):
        return False
    cards = sum(bool(_CARD_SIGN.search(section.source)) for section in deck.sections)
    return 2 * cards <= len(deck.sections)
