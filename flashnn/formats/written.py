"""A note as a deck and the index will hold it."""

from flashnn.cards.card import cards_of
from flashnn.cards.keys import Outline, outline_of
from flashnn.cards.note import CardError, Note
from flashnn.cards.reader import MAX_CARD_CHARACTERS, parse_note
from flashnn.cards.writer import write_note

Written = tuple[str, Outline]  # the first is its section


def names_media(note: Note) -> bool:
    """If so, it can be written only when the import has found places for the files."""
    return "![" in note.question or "![" in note.answer


def written(note: Note) -> Written:
    """Raises CardError if the note makes no card."""
    section = write_note(note)
    if "\r" in section or "\0" in section or not (section.isascii() or _encodes(section)):
        note, section = _storable(section)
    if len(section) > MAX_CARD_CHARACTERS:
        raise CardError(f"the card is longer than {MAX_CARD_CHARACTERS:,} characters")
    return section, outline_of(cards_of(note))


def _encodes(text: str) -> bool:
    """Not so half of a surrogate pair."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def _storable(section: str) -> tuple[Note, str]:
    """Without what would not be read back from a file, or make it look like no text at all."""
    note = parse_note(section.encode(errors="replace").decode().replace("\0", "\ufffd"))
    question, answer = (side.replace("\r\n", "\n").replace("\r", "\n") for side in note[:2])
    note = note._replace(question=question, answer=answer)
    return note, write_note(note).replace("\r", " ")
