"""A deck file: its front matter, its sections and what is wrong with it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

lazy import yaml

from flashnn.cards.card import Card, cards_of
from flashnn.cards.fences import find_fences
from flashnn.cards.front_matter import FrontMatter, read_front_matter, topic_set
from flashnn.cards.front_matter import clean_topic as clean_topic
from flashnn.cards.macros import Macros
from flashnn.cards.note import CardError
from flashnn.cards.problem import Problem as Problem
from flashnn.cards.reader import Section, parse_note, scan
from flashnn.system.errors import FlashnnError
from flashnn.system.files import read_decoded, why_skipped

_FRONT_MATTER = re.compile(r"\s*^---[ \t]*\n((?:(?!## ).*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.M)


@dataclass
class Deck:
    text: str = ""
    front_matter: str = ""  # as it is written; it is read only when something asks for it
    sections: list[Section] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)  # without those of the front matter

    @cached_property
    def _stated(self) -> FrontMatter:
        return read_front_matter(self.front_matter)

    @cached_property
    def topic(self) -> str:
        """Empty unless the front matter names one."""
        return self._stated.topic

    @property
    def aliases(self) -> tuple[str, ...]:
        return self._stated.aliases

    @property
    def order(self) -> float | None:
        return self._stated.order

    @property
    def macros(self) -> Macros:
        return dict(self._stated.macros)

    @property
    def all_problems(self) -> list[Problem]:
        return [*self._stated.problems, *self.problems]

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
    if reason := why_skipped(path):
        return Deck(problems=[Problem(1, reason, is_error=False)])
    try:
        text, codec, bad_lines = read_decoded(path)
    except OSError as error:
        return Deck(problems=[Problem(1, f"cannot be read: {error.strerror}")])
    except FlashnnError as error:
        return Deck(problems=[Problem(1, str(error).removeprefix(f"{path} "))])
    deck = parse_deck(text)
    message = f"a byte here is not {codec.upper()}: retype the character, or save the file as UTF-8"
    deck.problems += [Problem(line, message) for line in bad_lines]
    return deck


def parse_deck(text: str) -> Deck:
    deck = Deck(text)
    start = 0
    if front_matter := _FRONT_MATTER.match(text):
        deck.front_matter = front_matter[1]
        start = front_matter.end()
    deck.sections = scan(text[start:], first_line=text.count("\n", 0, start) + 1)
    if not deck.sections and (unclosed := find_fences(text).unclosed):
        line = text.count("\n", 0, unclosed[0]) + 1
        deck.problems.append(Problem(line, "a code fence or comment is never closed"))
    return deck


def front_matter_for(topic: str) -> str:
    return f"---\n{yaml.safe_dump({'topic': topic}, allow_unicode=True, width=10_000)}---\n"


def with_topic(text: str, topic: str) -> str:
    """The deck's text with `topic` set in its front matter, and nothing else changed."""
    if not (found := _FRONT_MATTER.match(text)):
        return front_matter_for(topic) + text
    return text[: found.start(1)] + topic_set(found[1], topic) + text[found.end(1) :]


def without_front_matter(text: str) -> str:
    front_matter = _FRONT_MATTER.match(text)
    return text[front_matter.end() :] if front_matter else text
