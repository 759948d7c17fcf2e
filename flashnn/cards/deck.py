"""A deck file: its front matter, its sections and what is wrong with it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

lazy import yaml

from flashnn.cards.card import Card, cards_of
from flashnn.cards.fences import find_fences
from flashnn.cards.note import CardError
from flashnn.cards.reader import Section, parse_note, scan
from flashnn.system.errors import FlashnnError
from flashnn.system.files import read_text

MAX_FRONT_MATTER = 20_000

_FRONT_MATTER = re.compile(r"\s*^---[ \t]*\n((?:(?!## ).*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.M)


class Problem(NamedTuple):
    line: int
    message: str
    is_error: bool = True

    def at(self, path: object) -> str:
        return f"{path}:{self.line}: {'' if self.is_error else 'warning: '}{self.message}"


@dataclass
class Deck:
    text: str = ""
    topic: str = ""  # empty unless the front matter names one
    aliases: tuple[str, ...] = ()
    order: float | None = None
    sections: list[Section] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def cards(self, sections: Iterable[Section]) -> Iterator[tuple[Section, list[Card]]]:
        """The cards of each sound section."""
        return ((section, cards) for section in sections if (cards := self.cards_in(section)))

    def cards_in(self, section: Section) -> list[Card]:
        """A broken section has none, and is added to `problems`."""
        try:
            return cards_of(parse_note(section.source))
        except CardError as error:
            self.problems.append(Problem(section.line, str(error)))
            return []


def read_deck(path: Path) -> Deck:
    try:
        return parse_deck(read_text(path))
    except OSError as error:
        return Deck(problems=[Problem(1, f"cannot be read: {error.strerror}")])
    except FlashnnError as error:
        return Deck(problems=[Problem(1, str(error).removeprefix(f"{path} "))])


def parse_deck(text: str) -> Deck:
    deck = Deck(text)
    start = 0
    if front_matter := _FRONT_MATTER.match(text):
        _read_front_matter(front_matter[1], deck)
        start = front_matter.end()
    deck.sections = scan(text[start:], first_line=text.count("\n", 0, start) + 1)
    if not deck.sections and (unclosed := find_fences(text).unclosed):
        line = text.count("\n", 0, unclosed[0]) + 1
        deck.problems.append(Problem(line, "a code fence or comment is never closed"))
    return deck


def clean_topic(name: str) -> str:
    return "/".join(filter(None, (" ".join(part.split()) for part in name.split("/"))))


def front_matter_for(topic: str, aliases: Iterable[str] = (), order: float | None = None) -> str:
    fields = {"topic": topic, "aliases": list(aliases) or None, "order": order}
    given = {key: value for key, value in fields.items() if value is not None}
    return f"---\n{yaml.safe_dump(given, allow_unicode=True, sort_keys=False, width=10_000)}---\n"


def without_front_matter(text: str) -> str:
    front_matter = _FRONT_MATTER.match(text)
    return text[front_matter.end() :] if front_matter else text


def _read_front_matter(text: str, deck: Deck) -> None:
    if len(text) > MAX_FRONT_MATTER:
        message = f"the front matter is longer than {MAX_FRONT_MATTER:,} characters"
        deck.problems.append(Problem(1, message))
        return
    try:
        # The base loader builds only strings, lists and dicts: `topic: no` stays a word.
        loaded = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or "it cannot be read"
        line = mark.line + 2 if mark else 1
        deck.problems.append(Problem(line, f"the front matter is not valid YAML: {cause}"))
        return
    if isinstance(loaded, dict):
        _take_fields({key.casefold(): value for key, value in loaded.items()}, deck)
    elif loaded and ":" in text:
        deck.problems.append(Problem(2, "front matter is written as 'key: value', with a space"))


def _take_fields(fields: dict[str, object], deck: Deck) -> None:
    topic, aliases, order = (fields.get(key) or "" for key in ("topic", "aliases", "order"))
    if isinstance(topic, str):
        deck.topic = clean_topic(topic)
    else:
        deck.problems.append(Problem(1, "'topic' must be one name, such as ml/cnn"))
    names = aliases.split(",") if isinstance(aliases, str) else aliases
    if isinstance(names, list) and all(isinstance(name, str) for name in names):
        deck.aliases = tuple(filter(None, map(clean_topic, names)))
    else:
        deck.problems.append(Problem(1, "'aliases' must be a list of names"))
    if isinstance(order, str) and re.fullmatch(r"-?\d{1,9}(\.\d+)?", order):
        deck.order = float(order)
    elif order:
        deck.problems.append(Problem(1, "'order' must be a number"))
