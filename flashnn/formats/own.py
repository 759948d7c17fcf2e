"""Reads a deck that is already in flashnn's format."""

import re

from flashnn.cards.deck import parse_deck
from flashnn.cards.fences import find_fences
from flashnn.cards.lists import has_options
from flashnn.formats.source import Claim, Draft, Options, Source, SourceFile

_SAMPLE = 200_000  # characters
_OWN_COMMENT = re.compile(
    r"^<!-- *(?:(?:demo|accept|exercise|id|tags):.*|reverse|order|match|literal) *-->", re.MULTILINE
)


def claim(file: SourceFile) -> Claim:
    text = file.text[:_SAMPLE]
    if "##" not in text or not (deck := parse_deck(text)).sections:
        return Claim.NO
    if any(find_fences(text).outside(_OWN_COMMENT, text)):
        return Claim.CERTAIN
    asking = sum(_asks(section.source) for section in deck.sections)
    if 2 * asking > len(deck.sections):
        return Claim.CERTAIN if deck.topic else Claim.LIKELY
    return Claim.LIKELY if deck.topic else Claim.MAYBE


def _asks(section: str) -> bool:
    """Whether it is plainly a card, and not a chapter that holds cards of another kind."""
    heading, _, body = section.partition("\n")
    if heading.rstrip().endswith(("?", "？")) or "{{" in section:
        return True
    return "\n#" not in f"\n{body}" and has_options(body)


def read(file: SourceFile, options: Options) -> Source:
    why_empty = "no line starts a card with '## '" if "## " not in file.text else ""
    return Source(file.path, [Draft(text=file.text)], why_empty=why_empty)
