"""A card as a quiz question."""

import re
import sqlite3
from collections.abc import Container, Sequence
from enum import StrEnum
from random import Random
from typing import NamedTuple

from flashnn.cards.card import Kind
from flashnn.cards.lists import Option, paragraphs, parse_choice, parse_steps, split_pairs
from flashnn.practice.exercises import fresh_exercise, working
from flashnn.practice.quiz.answers import also_accepted, can_be_option, can_be_typed, sides_of
from flashnn.practice.quiz.options import wrong_options
from flashnn.store.cards import StoredCard
from flashnn.store.deck_files import BUILTIN
lazy from flashnn.demos.exercises.exercise import Exercise

# Options such as "None of the above" and "Both A and B" lose their sense in another order.
_REFERS = re.compile(r"(?i:(?:the|all) above)|\b[A-E] (?:and|or|&) [A-E]\b")
_TWO_WAYS = (("True", "False"), ("Yes", "No"))
_NUMBER = re.compile(r"\$?[-−+]?[\d.,/ ]+%?\$?")


class Form(StrEnum):
    SINGLE = "single choice"
    TRUE_FALSE = "true or false"
    MULTIPLE = "multiple choice"
    ORDER = "ordering"
    MATCH = "matching"
    TYPED = "typed answer"
    GAP = "gap"
    NUMBER = "number"
    SELF = "self-graded"


class Question(NamedTuple):
    """All of its text is Markdown."""

    stored: StoredCard
    form: Form
    prompt: str
    explanation: str = ""
    options: Sequence[Option] = ()
    key: tuple[int, ...] = ()  # the right options; for ordering and matching, one for each place
    places: Sequence[str] = ()  # what the options are matched to
    answer: str = ""  # of a question without options
    exercise: Exercise | None = None

    @property
    def takes_one(self) -> bool:
        return self.form in (Form.SINGLE, Form.TRUE_FALSE)

    @property
    def is_sequence(self) -> bool:
        return self.form in (Form.ORDER, Form.MATCH)

    @property
    def demo(self) -> tuple[str, str]:
        """The preset, and what to look at."""
        source = self.exercise or self.stored.card.note
        return source.demo, source.look


def is_graded(stored: StoredCard) -> bool:
    """Whether it can be marked without the learner's own judgement."""
    if stored.card.kind not in (Kind.BASIC, Kind.REVERSED, Kind.CLOZE):
        return True
    short = can_be_typed(sides_of(stored.card).answer)
    return short or bool(also_accepted(stored.card)) or _may_borrow(stored)


def make_question(
    db: sqlite3.Connection, stored: StoredCard, in_quiz: Container[int], random: Random
) -> Question:
    card = stored.card
    if card.kind is Kind.CHOICE:
        return _choice(stored, *parse_choice(card.note), random)
    if card.kind in (Kind.ORDER, Kind.MATCH):
        return _sequence(stored, random)
    if exercise := fresh_exercise(card, random):
        explanation = paragraphs(working(exercise), card.note.answer)
        question = Question(stored, Form.NUMBER, exercise.question, explanation)
        return question._replace(answer=f"${exercise.written}$", exercise=exercise)
    return _recall(db, stored, in_quiz, random)


def _recall(
    db: sqlite3.Connection, stored: StoredCard, in_quiz: Container[int], random: Random
) -> Question:
    """For a card with no list in it."""
    card = stored.card
    cue, answer, rest = sides_of(card)
    said = answer.rstrip(".!").capitalize()
    if pair := next((pair for pair in _TWO_WAYS if said in pair), None):
        return _choice(stored, cue, [Option(word, word == said, "") for word in pair], rest, random)
    if card.kind is Kind.REVERSED and len(cue.split()) > 2 * len(answer.split()) + 2:
        cue = paragraphs("What is described here?", cue)
    accepted, is_number = also_accepted(card), _NUMBER.fullmatch(answer)
    typed = bool(accepted) or can_be_typed(answer)
    # Recognising comes before recalling, and not every script is on the keyboard.
    recalled = stored.progress.reviews and max(answer, default="") < "\u0370"
    if not (typed and (accepted or is_number or recalled)) and _may_borrow(stored):
        wrong = wrong_options(db, stored, in_quiz, random)
        if len(wrong) >= 2:
            return _choice(stored, cue, [Option(answer, True, ""), *wrong], rest, random)
    if not typed:
        if card.kind is Kind.CLOZE:  # the gap may be a part of a formula or of code
            answer, rest = card.faces().back, ""
        return Question(stored, Form.SELF, cue, rest, answer=answer)
    form = Form.GAP if card.kind is Kind.CLOZE else Form.NUMBER if is_number else Form.TYPED
    return Question(stored, form, cue, rest, answer=answer)


def _may_borrow(stored: StoredCard) -> bool:
    """In the built-in decks every wrong option is a real misconception, so none is borrowed."""
    return can_be_option(sides_of(stored.card)) and not stored.deck_key.startswith(BUILTIN)


def _choice(
    stored: StoredCard, stem: str, options: list[Option], explanation: str, random: Random
) -> Question:
    true_false = {option.text.capitalize() for option in options} in map(set, _TWO_WAYS)
    if not true_false and not any(_REFERS.search(option.text) for option in options):
        options = random.sample(options, len(options))
    key = tuple(n for n, option in enumerate(options) if option.right)
    form = Form.MULTIPLE if len(key) > 1 else Form.TRUE_FALSE if true_false else Form.SINGLE
    return Question(stored, form, stem, explanation, options, key)


def _sequence(stored: StoredCard, random: Random) -> Question:
    stem, items, explanation = parse_steps(stored.card.note)
    form, places = Form.ORDER, []
    if stored.card.kind is Kind.MATCH:
        form, pairs = Form.MATCH, split_pairs(items)
        places, items = [left for left, _ in pairs], [right for _, right in pairs]
    shown = random.sample(range(len(items)), len(items))
    if shown == sorted(shown) and len(shown) > 2:
        shown = shown[1:] + shown[:1]
    options = [Option(items[n], False, "") for n in shown]
    key = tuple(map(shown.index, range(len(items))))
    return Question(stored, form, stem, explanation, options, key, places)
