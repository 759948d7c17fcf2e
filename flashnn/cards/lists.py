"""The cards that are written as a list: options to choose from, steps to order, pairs to match."""

import re
from typing import NamedTuple

from flashnn.cards.fences import find_fences
from flashnn.cards.note import CardError, Note, trim

MAX_ITEMS = 26  # each gets a letter

_BULLET = r"^ {0,3}(?:[-*+]|\d{1,3}[.)])[ \t\xa0]+"
_OPTION = re.compile(rf"{_BULLET}\[(?P<tick>[ \xa0xX])\](?:[ \t\xa0]+|$)", re.MULTILINE)
_ITEM = re.compile(_BULLET.replace(" {0,3}", ""), re.MULTILINE)
_AFTER_LIST = re.compile(r"\n[ \t]*\n(?![ \t\n>])")
_QUOTE = re.compile(r"^[ \t]*> ?(.*)\n?", re.MULTILINE)
_ARROW = re.compile(r"\s(?:→|->)\s")


class Option(NamedTuple):
    text: str
    right: bool
    why: str


class Choice(NamedTuple):
    stem: str
    options: list[Option]
    explanation: str


class Listing(NamedTuple):
    stem: str
    items: list[str]
    explanation: str


def has_options(text: str) -> bool:
    return "]" in text and any(find_fences(text).outside(_OPTION, text))


def parse_choice(note: Note) -> Choice:
    listing, marks = _listing(note, _OPTION, in_question=has_options(note.question))
    options = []
    for mark, item in zip(marks, listing.items, strict=True):
        first, line_feed, rest = item.partition("\n")
        quotes = list(find_fences(rest).outside(_QUOTE, rest))
        for quote in reversed(quotes):
            rest = rest[: quote.start()] + rest[quote.end() :]
        why = "\n".join(quote[1] for quote in quotes).strip()
        options.append(Option(trim(first + line_feed + rest), mark["tick"] in "xX", why))
    if not any(option.right for option in options):
        raise CardError("no option is marked [x]; for a plain checklist add <!-- literal -->")
    if not all(option.text for option in options):
        raise CardError("an option is empty")
    return Choice(listing.stem, options, listing.explanation)


def parse_steps(note: Note) -> Listing:
    return _listing(note, _ITEM, in_question=False)[0]


def split_pairs(items: list[str]) -> list[tuple[str, str]]:
    halves = [_ARROW.split(item, maxsplit=1) for item in items]
    if any(len(pair) != 2 for pair in halves):
        raise CardError("each line of a match card needs → or -> between its halves")
    return [(left.strip(), right.strip()) for left, right in halves]


def _listing(
    note: Note, bullet: re.Pattern[str], *, in_question: bool
) -> tuple[Listing, list[re.Match[str]]]:
    text = note.question if in_question else note.answer
    fences = find_fences(text)
    marks = list(fences.outside(bullet, text))
    end = len(text)
    if marks:
        # Lists further down in an explanation are not steps, but every task is an option.
        start = marks[-1 if bullet is _OPTION else 0].start()
        breaks = (found for found in fences.outside(_AFTER_LIST, text) if found.start() > start)
        end = next((b.start() for b in breaks if not bullet.match(text, b.end())), end)
        marks = [mark for mark in marks if mark.start() < end]
    if not 2 <= len(marks) <= MAX_ITEMS:
        raise CardError(f"the card needs a list of 2 to {MAX_ITEMS} items, and has {len(marks)}")
    ends = [mark.start() for mark in marks[1:]] + [end]
    items = [_dedent(text[mark.end() : stop]) for mark, stop in zip(marks, ends, strict=True)]
    before, after = text[: marks[0].start()], text[end:]
    stem = paragraphs(before) if in_question else paragraphs(note.question, before)
    return Listing(stem, items, paragraphs(after, note.answer if in_question else "")), marks


def _dedent(item: str) -> str:
    first, *rest = item.rstrip().split("\n")
    indent = min((len(line) - len(line.lstrip()) for line in rest if line.strip()), default=0)
    return "\n".join([first, *(line[indent:] for line in rest)])


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, map(trim, texts)))
