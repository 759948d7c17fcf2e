"""Puts cards in an order in which none shows a later one's answer."""

import re
from random import Random
from typing import NamedTuple

from flashnn.cards.card import Kind
from flashnn.cards.lists import parse_choice, parse_steps
from flashnn.practice.quiz.answers import sides_of
from flashnn.store.cards import StoredCard

_WORD = re.compile(r"\d+(?:\.\d+)?|[\u3040-\u9fff]|[^\W\d_]+")
_FORMULA = re.compile(r"\$([^$]{5,})\$")
_FILLER = frozenset(
    _WORD.findall(
        "a an the of to in on at by for with and or is are be it its as that this these what "
        "which why how does do has have from true false"
    )
)


def stems(text: str) -> frozenset[str]:
    words = _WORD.findall(text[:5000].casefold())
    found = frozenset(w.removesuffix("s")[:7] if w[3:].isalpha() else w for w in words)
    return found - _FILLER or found


def share(part: frozenset[str], whole: frozenset[str]) -> float:
    return len(part & whole) / len(part) if part else 0


class Clues(NamedTuple):
    stored: StoredCard
    cue: frozenset[str]
    secret: frozenset[str]
    shown: frozenset[str]  # by the question and by its feedback
    formula: str  # the answer without spaces, if it is a formula
    unspaced: str

    def gives_away(self, other: Clues) -> bool:
        if self.stored.note_id == other.stored.note_id:
            return True
        if other.formula and other.formula in self.unspaced:
            return True
        if share(other.secret, self.shown) < 0.8:
            return False
        # A 2 stands in many cards, and "der" or "yes" answers many. Then the subject decides.
        telling = any(word[3:].isalpha() for word in other.secret)
        if other.secret == self.secret:
            return (telling and len(other.cue) > 5) or share(other.cue, self.shown) >= 0.75
        return telling or len(other.secret) > 2 or share(other.cue, self.shown) > 0.5


def clues_of(stored: StoredCard) -> Clues:
    card, note = stored.card, stored.card.note
    if card.kind is Kind.CHOICE:
        choice = parse_choice(note)
        cue, secret = choice.stem, " ".join(o.text for o in choice.options if o.right)
        if secret.casefold() in ("true", "false"):
            secret = cue
    elif card.kind in (Kind.ORDER, Kind.MATCH):
        listing = parse_steps(note)
        cue, secret = listing.stem, " ".join(listing.items)
    elif card.kind is Kind.EXERCISE:
        cue, secret = note.question, ""  # its numbers are new
    else:
        cue, secret, _ = sides_of(card)
    shown, formula = f"{note.question} {note.answer}", _FORMULA.fullmatch(secret.replace(" ", ""))
    words = stems(cue), stems(secret), stems(shown)
    return Clues(stored, *words, formula[1] if formula else "", shown.replace(" ", ""))


def fit_in(order: list[Clues], new: Clues, random: Random) -> bool:
    """Inserts the card after all that it gives away, and before all that give it away."""
    first = max((n + 1 for n, old in enumerate(order) if new.gives_away(old)), default=0)
    last = min((n for n, old in enumerate(order) if old.gives_away(new)), default=len(order))
    if first <= last:
        order.insert(random.randint(first, last), new)
    return first <= last
