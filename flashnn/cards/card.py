"""A card: one thing to recall, with its own schedule. A note makes one or more."""

from enum import StrEnum
from functools import lru_cache
from random import Random
from string import ascii_uppercase
from typing import NamedTuple

from flashnn.cards import gaps, lists
from flashnn.cards.lists import paragraphs
from flashnn.cards.marks import GAP_CLOSE, GAP_OPEN, unmarked
from flashnn.cards.note import CardError, Note


class Kind(StrEnum):
    BASIC = "basic"
    REVERSED = "reversed"
    CLOZE = "cloze"
    CHOICE = "choice"
    ORDER = "order"
    MATCH = "match"
    EXERCISE = "exercise"


class Faces(NamedTuple):
    """Markdown for the renderer, with any gap between the characters of `flashnn.cards.marks`."""

    front: str
    back: str
    back_repeats_front: bool = False


class Card(NamedTuple):
    note: Note
    kind: Kind
    gap: int = 0  # the number of the gap that a cloze card asks for

    @property
    def front(self) -> str:
        return unmarked(self.faces().front)

    @property
    def back(self) -> str:
        return unmarked(self.faces().back)

    def faces(self) -> Faces:
        note = self.note
        match self.kind:
            case Kind.REVERSED:
                return Faces(note.answer, note.question)
            case Kind.CLOZE:
                parts, extra = cloze_of(note)
                back = paragraphs(gaps.reveal(parts, self.gap), extra)
                return Faces(gaps.hide(parts, self.gap), back, back_repeats_front=True)
            case Kind.CHOICE:
                return _choice_faces(lists.parse_choice(note))
            case Kind.ORDER:
                return _order_faces(lists.parse_steps(note))
            case Kind.MATCH:
                return _match_faces(lists.parse_steps(note))
        return Faces(note.question, note.answer)


def cards_of(note: Note) -> list[Card]:
    """The note's cards, or a CardError that says why it has none."""
    if not note.question:
        raise CardError("the card has no question")
    if kind := _special_kind(note):
        if note.reverse:
            raise CardError(f"a card of the kind '{kind}' cannot be reversed")
        if kind is Kind.CLOZE:
            numbers = {gap.number for gap in gaps.all_gaps(cloze_of(note)[0])}
            return [Card(note, kind, number) for number in sorted(numbers)]
        card = Card(note, kind)
        card.faces()  # raises if the list is malformed
        return [card]
    if not note.answer or (not note.literal and _only_comment(note.answer)):
        raise CardError("the card has no answer")
    basic = Card(note, Kind.BASIC)
    return [basic, Card(note, Kind.REVERSED)] if note.reverse else [basic]


def plain_note(note: Note) -> Note:
    """The note as a question and an answer, even if its text looks like gaps or options."""
    try:
        special = _special_kind(note) is not None or _only_comment(note.answer)
    except CardError:
        special = True
    return note._replace(literal=True) if special else note


@lru_cache(maxsize=8)  # a note's cards are handled one after another
def cloze_of(note: Note) -> tuple[gaps.Parts, str]:
    """The text that holds the gaps, and the text that is shown only with the answer."""
    if "{{" in note.answer and gaps.all_gaps(gaps.parse_gaps(note.answer, note.cloze)):
        return gaps.parse_gaps(paragraphs(note.question, note.answer), note.cloze), ""
    return gaps.parse_gaps(note.question, note.cloze), note.answer


def _special_kind(note: Note) -> Kind | None:
    if note.exercise:
        return Kind.EXERCISE
    if note.order or note.match:
        return Kind.ORDER if note.order else Kind.MATCH
    if note.literal:
        return None
    if lists.has_options(note.answer) or lists.has_options(note.question):
        return Kind.CHOICE
    if ("{{" in note.question or "{{" in note.answer) and gaps.all_gaps(cloze_of(note)[0]):
        return Kind.CLOZE
    return None


def _only_comment(text: str) -> bool:
    return text.startswith("<!--") and text.find("-->") == len(text) - 3


def _choice_faces(choice: lists.Choice) -> Faces:
    lettered = list(zip(ascii_uppercase, choice.options, strict=False))
    front = [_item("-", f"**{letter}**", option.text) for letter, option in lettered]
    back = []
    for letter, option in lettered:
        block = "\n" in option.text
        text = f"{GAP_OPEN}{option.text}{GAP_CLOSE}" if option.right and not block else option.text
        why = "".join(f"\n> {line}" for line in option.why.splitlines())
        back.append(_item("-", f"**{letter}** {'✓' if option.right else '✗'}", text + why))
    return Faces(
        paragraphs(choice.stem, "\n".join(front)),
        paragraphs(choice.stem, "\n".join(back), choice.explanation),
        back_repeats_front=True,
    )


def _order_faces(steps: lists.Listing) -> Faces:
    front = "\n".join(_item("-", "", step) for step in _mixed(steps.items))
    back = "\n".join(_item(f"{n}.", "", step) for n, step in enumerate(steps.items, 1))
    return Faces(paragraphs(steps.stem, front), paragraphs(back, steps.explanation))


def _match_faces(listing: lists.Listing) -> Faces:
    pairs = lists.split_pairs(listing.items)
    lefts = "\n".join(_item(f"{n}.", "", left) for n, (left, _) in enumerate(pairs, 1))
    mixed = zip(ascii_uppercase, _mixed([right for _, right in pairs]), strict=False)
    rights = "\n".join(_item("-", f"**{letter}**", right) for letter, right in mixed)
    back = "\n".join(_item("-", "", f"{left} → {right}") for left, right in pairs)
    return Faces(
        paragraphs(listing.stem, lefts, rights),
        paragraphs(listing.stem, back, listing.explanation),
        back_repeats_front=True,
    )


def _item(bullet: str, label: str, text: str) -> str:
    starts_block = text.startswith(("```", "~~~", "$$\n"))
    text = label + ("\n" if starts_block else " ") + text if label else text
    return f"{bullet} " + text.replace("\n", "\n" + " " * (len(bullet) + 1))


def _mixed(items: list[str]) -> list[str]:
    """Always the same for one card, and never the right order."""
    mixed = Random(ascii(items)).sample(items, len(items))
    return mixed if mixed != items else mixed[1:] + mixed[:1]
