"""What a card asks for, and whether that is short enough to type or to offer as an option."""

import re
from typing import NamedTuple

from flashnn.cards import gaps
from flashnn.cards.card import Card, Kind, cloze_of

TYPED_WORDS, TYPED_CHARACTERS = 3, 32
OPTION_CHARACTERS = 90

_BLOCK = re.compile(r"\n|!\[|\[sound:|^(?:\\?[-*+>|#]|\d+[.)]) |^(?:```|~~~|\$\$)|:$")
_LATEX = re.compile(r"\\[a-zA-Z]{2}|[_^]\{")
_FORMULA = re.compile(r"\$([^$]{1,48})\$|\\\((.{1,48})\\\)")
# The commands of formulas that can be written on a keyboard.
_KEYBOARD = re.compile(
    r"\\(?:[dt]?frac|sqrt|cdot|times|left|right|[lr]floor|max|min|exp|log|ln|tanh?|sin|cos"
    r"|alpha|beta|gamma|delta|eta|theta|lambda|mu|sigma|pi|[,; ])"
)


class Sides(NamedTuple):
    """Markdown. The answer is a first paragraph, or the text of a gap."""

    cue: str
    answer: str
    rest: str


def sides_of(card: Card) -> Sides:
    """For a card that is not written as a list."""
    note = card.note
    if card.kind is Kind.CLOZE:
        parts, extra = cloze_of(note)
        hidden = (
            _standing_alone(gap.text) for gap in gaps.all_gaps(parts) if gap.number == card.gap
        )
        return Sides(gaps.hide(parts, card.gap), ", ".join(dict.fromkeys(hidden)), extra)
    if card.kind is Kind.REVERSED:
        return Sides(note.answer, note.question, "")
    answer, _, rest = note.answer.partition("\n\n")
    if answer.startswith(("```", "~~~", "$$")):  # a block may hold empty lines
        answer, rest = note.answer, ""
    return Sides(note.question, answer, rest)


def _standing_alone(gap: str) -> str:
    """A gap inside a formula has no delimiters of its own."""
    return f"${gap}$" if _LATEX.search(gap) and not re.search(r"[$`]|\\[(\[]", gap) else gap


def also_accepted(card: Card) -> tuple[str, ...]:
    """A note's `accept` is for its answer: not for its reverse, nor for one gap among several."""
    if card.kind is Kind.CLOZE:
        alone = all(gap.number == card.gap for gap in gaps.all_gaps(cloze_of(card.note)[0]))
        return card.note.accept if alone else ()
    return () if card.kind is Kind.REVERSED else card.note.accept


def can_be_typed(answer: str) -> bool:
    if formula := _FORMULA.fullmatch(answer.removesuffix(".")):
        return not re.search(r"[\\_']", _KEYBOARD.sub("", formula[1] or formula[2]))
    answer = re.sub(r" \([^()]*\)$", "", answer)
    short = 0 < len(answer) <= TYPED_CHARACTERS and len(answer.split()) <= TYPED_WORDS
    return short and not _BLOCK.search(answer) and "\\" not in answer and answer.count("$") < 2


def fits_a_line(text: str) -> bool:
    return 0 < len(text) <= OPTION_CHARACTERS and not _BLOCK.search(text)


def can_be_option(sides: Sides) -> bool:
    """A sentence with more after it may be only the start of the answer."""
    return fits_a_line(sides.answer) and (not sides.rest or can_be_typed(sides.answer))
