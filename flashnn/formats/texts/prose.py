"""Tells what a line of plain study notes is: a question, a term, an item or running text."""

import re
from enum import Enum, auto
from typing import NamedTuple

from flashnn.formats.pages.lines import BULLET, HEADING, Line
from flashnn.formats.pages.markup import is_divider, is_navigation
from flashnn.formats.pages.questions import (
    ends_asking,
    has_blank,
    is_worded_as_question,
    unnumbered,
)
from flashnn.formats.texts.answers import ANSWER_LABEL

MAX_TERM_WORDS = 12

_STATEMENT = re.compile(
    r"\b(?:is|are|was|were|has|have|can|cannot|will|does|do|must|should|may|it|we|you|they)\b"
    r"|^(?:It|This|These|That|They|We|You|There|If|When|Because|So|Then|Used|Also|Usually)\b"
    r"|: |[=→<>|;\t]| [-–—] "
)
_ASIDE = re.compile(r"\([^()]*+\)")
_LETTERED = re.compile(r"\(?[a-hA-H][.)] ")
_DEFINITION = re.compile(r"(.{2,60}?)(?: [-–—] |:(?:\*\*)? )(\S.*)")
_LABELS = re.compile(
    r"(?:note|example|source|date|author|name|hint|tip|todo|see|chapter)s?\b", re.I
)


class Kind(Enum):
    QUESTION = auto()
    TERM = auto()
    ITEM = auto()
    TITLE = auto()
    TEXT = auto()


class Entry(NamedTuple):
    """A line that is not empty."""

    line: Line
    kind: Kind
    text: str  # without its number or bullet
    number: int | None
    is_bulleted: bool
    gap: int  # the empty lines and rules before it
    starts_page: bool = False  # after a form feed, as text taken from a PDF has them

    @property
    def starts_block(self) -> bool:
        return self.gap > 0

    @property
    def indent(self) -> int:
        return len(self.line.text) - len(self.line.text.lstrip())


def entries_of(lines: list[Line]) -> list[Entry]:
    entries = []
    gap, starts_page = 1, False
    for line in lines:
        is_gap = line.is_empty or is_divider(line) or bool(re.match(r"={3,}\s*$", line.prose))
        if line.text.startswith("\f"):
            starts_page, line = True, line._replace(text=line.text[1:])
        if not is_gap and not is_navigation(line):
            entries.append(_entry(line, gap, starts_page))
            starts_page = False
        gap = gap + 1 if is_gap else 0
    return entries


def definition_in(entry: Entry) -> tuple[str, str] | None:
    """`Term - what it means`, on one line."""
    found = None if entry.line.fenced else _DEFINITION.fullmatch(entry.text)
    if not found:
        return None
    term = found[1].strip("* ")
    if _LABELS.match(term) or (len(found[2].split()) < 4 and not entry.text.startswith("**")):
        return None
    return (term, found[2]) if is_term(term) and len(term.split()) <= 6 else None


def is_term(text: str, *, any_case: bool = False) -> bool:
    """A short phrase that states nothing."""
    if len(text) > 100 or not text[:1].isalnum() or text.endswith((".", ",", "!", ":", "。")):
        return False
    if "\\" in text or "{" in text:
        return False
    words = len(text.split())
    if text[0].islower() and not (any_case and words <= 4):
        return False
    is_words = sum(char.isalpha() or char in " -()" for char in text) >= 0.7 * len(text)
    return is_words and words <= MAX_TERM_WORDS and not _STATEMENT.search(_ASIDE.sub("", text))


def _entry(line: Line, gap: int, starts_page: bool) -> Entry:
    text = line.text.strip()
    bullet = BULLET.match(text)
    text, number, is_labelled = unnumbered(text[bullet.end() :] if bullet else text)
    if line.fenced or ANSWER_LABEL.match(line.text):
        kind, number = Kind.TEXT, None
    elif HEADING.match(line.text):
        kind = Kind.TITLE
    elif is_labelled or _asks(text, is_item=bool(bullet)):
        kind = Kind.QUESTION
    elif bullet or number is not None or _LETTERED.match(text):
        kind = Kind.ITEM
    elif is_term(text.removesuffix(":") if gap else text, any_case=gap > 0):
        kind = Kind.TERM
    else:
        kind = Kind.TEXT
    return Entry(line, kind, text, number, bool(bullet), gap, starts_page)


def _asks(text: str, *, is_item: bool) -> bool:
    if _LETTERED.match(text) or not text.strip("?"):
        return False
    if ends_asking(_ASIDE.sub("", text).rstrip() or text):
        return True
    return not is_item and (has_blank(text) or is_worded_as_question(text))
