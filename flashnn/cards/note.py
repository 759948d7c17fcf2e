"""A note: one `## ` section of a deck, from which one or more cards are made."""

from typing import NamedTuple

VALUE_COMMENTS = ("demo", "look", "exercise", "tags", "accept", "id", "replaces")
FLAG_COMMENTS = ("reverse", "order", "match", "literal", "cloze")


class CardError(ValueError):
    """Why a section of a deck makes no card."""


class Note(NamedTuple):
    """Both sides are Markdown. Every other field is the comment of the same name."""

    question: str
    answer: str = ""
    demo: str = ""
    look: str = ""
    exercise: str = ""
    tags: tuple[str, ...] = ()
    accept: tuple[str, ...] = ()
    id: str = ""
    replaces: str = ""  # the id of the built-in card of which this is the user's version
    reverse: bool = False
    order: bool = False
    match: bool = False
    literal: bool = False
    cloze: bool = False


def trim(text: str) -> str:
    """Without empty lines at either end; the first line keeps its indent."""
    text = text.rstrip()
    if not text[:1].isspace():
        return text
    first = len(text) - len(text.lstrip())
    return text[text.rfind("\n", 0, first) + 1 :]
