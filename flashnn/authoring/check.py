"""Everything that is wrong with a deck: cards that do not load, bad demos, and likely slips."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from random import Random

from flashnn.cards.card import Card
from flashnn.cards.deck import Deck, Problem, read_deck
from flashnn.cards.fences import find_fences
from flashnn.cards.note import FLAG_COMMENTS, VALUE_COMMENTS
from flashnn.cards.reader import Section
from flashnn.cards.syntax import STRUCTURE
from flashnn.system.errors import UsageError
lazy from flashnn.demos.exercises.catalog import draw
lazy from flashnn.demos.presets import check_preset

_SUSPECT = re.compile(
    r"^(?:##[^#\s]|\x1b\[[\d;]*m## ).*|<!--\s*(?P<word>[A-Za-z]+)\b[^<\n]*-->", re.MULTILINE
)
_QUESTION_HEADING = re.compile(r"^## .*\?$", re.MULTILINE)


def check_deck(path: Path) -> tuple[int, list[Problem]]:
    """How many cards the file makes, and its problems by line."""
    deck = read_deck(path)
    count, found = 0, []
    first_lines: dict[object, int] = {}
    for section, cards in deck.cards(deck.sections):
        count += len(cards)
        found += _card_problems(section, cards[0], first_lines)
    if not deck.sections and not deck.problems:
        found.append(Problem(1, "no cards: a card starts with a line like '## Question'", False))
    return count, sorted([*deck.problems, *found, *_slips(deck)])


def _card_problems(section: Section, card: Card, first_lines: dict[object, int]) -> list[Problem]:
    note, line = card.note, section.line
    problems = (
        [Problem(line, message) for message in _demo_problems(note.demo)] if note.demo else []
    )
    if note.exercise:
        problems += [Problem(line, message) for message in _exercise_problems(note.exercise)]
    if (first := first_lines.setdefault((note.question, note.answer), line)) != line:
        problems.append(Problem(line, f"the same card stands at line {first}", False))
    if note.id and (first := first_lines.setdefault(note.id, line)) != line:
        problems.append(Problem(line, f"the id {note.id!r} is also used at line {first}"))
    return problems


@cache
def _demo_problems(spec: str) -> list[str]:
    return check_preset(spec)


def _exercise_problems(name: str) -> list[str]:
    try:
        draw(name, Random(0))
    except UsageError as error:
        return [str(error)]
    return []


def _slips(deck: Deck) -> Iterator[Problem]:
    """Lines that load as text but were probably meant as structure."""
    text, fences = deck.text, find_fences(deck.text)
    slips = [(found.start(), _slip(found, text)) for found in fences.outside(_SUSPECT, text)]
    for start, end in fences.closed:
        if text[start:end].lstrip()[0] != "<" and (
            found := _QUESTION_HEADING.search(text, start, end)
        ):
            slips.append((found.start(), "this heading is inside a code fence, so it is no card"))
    line, counted = 1, 0
    for position, message in sorted(slips):
        line, counted = line + text.count("\n", counted, position), position
        if message:
            yield Problem(line, message, is_error=False)


def _slip(found: re.Match[str], text: str) -> str:
    if not found["word"]:
        return "this starts no card: begin the line with ## and a space"
    line_start = text.rfind("\n", 0, found.start()) + 1
    if STRUCTURE.match(text, line_start) or text[found.start() - 1] == "`":
        return ""
    close = get_close_matches(found["word"].lower(), VALUE_COMMENTS + FLAG_COMMENTS, 1, 0.8)
    if not close:
        return ""
    form = close[0] if close[0] in FLAG_COMMENTS else f"{close[0]}: ..."
    return f"this comment does nothing: write <!-- {form} --> on a line of its own"
