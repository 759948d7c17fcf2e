"""Everything that is wrong with a deck: cards that do not load, bad demos, and likely slips."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache
from itertools import pairwise
from pathlib import Path
from random import Random
lazy from urllib.parse import unquote

from flashnn.cards.card import Card
from flashnn.cards.deck import Deck, Problem, read_deck
from flashnn.cards.fences import find_fences
from flashnn.cards.macros import expand
from flashnn.cards.note import FLAG_COMMENTS, VALUE_COMMENTS
from flashnn.cards.reader import Section
from flashnn.cards.syntax import STRUCTURE
from flashnn.system.errors import UsageError
lazy from flashnn.demos.exercises.catalog import draw
lazy from flashnn.demos.presets import check_preset
lazy from flashnn.render.media import media_in

_SUSPECT = re.compile(
    r"^(?:##[^#\s]|\x1b\[[\d;]*m## ).*|<!--\s*(?P<word>[A-Za-z]+)\b[^<\n]*-->", re.MULTILINE
)
_QUESTION_HEADING = re.compile(r"^## .*\?$", re.MULTILINE)
# A whole conflict is one match. A line of = alone may underline a heading, so it is no sign.
_MERGE = re.compile(r"^<{7}(?: .*)?$(?:(?:\n(?![<>]{7}).*)*+\n>{7}.*)?|^>{7} .*", re.MULTILINE)
_MERGE_ADVICE = "a merge conflict is marked here: keep one version, and delete the markers"
_KEYS = ("topic", "aliases", "order", "macros", "flashcards")


def check_deck(path: Path) -> tuple[int, list[Problem]]:
    """How many cards the file makes, and its problems by line."""
    deck = read_deck(path)
    count, found = 0, []
    first_lines: dict[object, int] = {}
    for section, cards in deck.cards(deck.sections):
        count += len(cards)
        found += _card_problems(section, cards[0], first_lines)
    if not deck.sections and not deck.all_problems:
        found.append(Problem(1, "no cards: a card starts with a line like '## Question'", False))
    found += [*_slips(deck), *_misspelt_keys(deck), *_missing_media(deck, path.absolute().parent)]
    found += _endless_macros(deck)
    return count, sorted(deck.all_problems + found)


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


def _misspelt_keys(deck: Deck) -> Iterator[Problem]:
    """Other programs keep their own keys there, so only a near miss is reported."""
    keys = [line.partition(":")[0].rstrip().lower() for line in deck.front_matter.split("\n")]
    unused = [key for key in _KEYS if key not in keys]
    first_line = deck.text.partition("---")[0].count("\n") + 2
    for line, key in enumerate(keys, first_line):
        if key.isidentifier() and (close := get_close_matches(key, unused, 1, 0.8)):
            yield Problem(line, f"the key {key!r} does nothing: did you mean {close[0]!r}?", False)


def _endless_macros(deck: Deck) -> Iterator[Problem]:
    macros = deck.macros
    for name, macro in macros.items():
        use = f"\\{name}" + "{x}" * macro.arguments
        if expand(use, macros) == use:
            why = "calls itself, writes too much, or gives another too few arguments"
            yield Problem(1, f"the macro \\{name} {why}", False)


def _missing_media(deck: Deck, folder: Path) -> Iterator[Problem]:
    if "![" not in deck.text:
        return
    lines = deck.text.split("\n")
    for start, end in pairwise([0, *(section.line - 1 for section in deck.sections), len(lines)]):
        text = "\n".join(lines[start:end])
        for media in filter(lambda media: media.missing, media_in(text, folder)):
            name = unquote(media.name)
            line = start + 1 + text.count("\n", 0, max(text.find(media.name), text.find(name), 0))
            yield Problem(line, f"the {media.kind} {name} is missing", False)


def _slips(deck: Deck) -> Iterator[Problem]:
    """Lines that load as text but were probably meant as structure."""
    text, fences = deck.text, find_fences(deck.text)
    slips = [(found.start(), _slip(found, text)) for found in fences.outside(_SUSPECT, text)]
    slips += [(found.start(), _MERGE_ADVICE) for found in fences.outside(_MERGE, text)]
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
