"""What every way of going through cards has in common. The screen and `--plain` drive it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from flashnn.cards.card import Faces
from flashnn.cards.lists import paragraphs
from flashnn.memory.progress import Rating
from flashnn.practice.exercises import fresh_exercise, slips_text, working
from flashnn.practice.queue import Left
from flashnn.store.cards import Scope, StoredCard
from flashnn.store.collection import Collection
from flashnn.store.deck_files import missing_folders
from flashnn.store.deck_rows import deck_problems
from flashnn.store.handover import replaced_notice
from flashnn.system.text import plural

LONGEST_ANSWER_SECONDS = 120  # beyond this the learner had walked away


class Shown(NamedTuple):
    stored: StoredCard
    faces: Faces
    demo: str
    look: str
    since: float

    def seconds(self, now: float) -> float:
        return min(max(now - self.since, 0), LONGEST_ANSWER_SECONDS)


class Answer(NamedTuple):
    card_id: int
    topic: str
    rating: Rating
    seconds: float


def present(stored: StoredCard, now: float) -> Shown:
    """An exercise gets new numbers each time."""
    note = stored.card.note
    if exercise := fresh_exercise(stored.card, Random(f"{stored.public_id} {now}")):
        back = paragraphs(working(exercise), note.answer, slips_text(exercise))
        return Shown(stored, Faces(exercise.question, back), exercise.demo, exercise.look, now)
    return Shown(stored, stored.card.faces(), note.demo, note.look, now)


@dataclass
class Session(ABC):
    """Methods that act return a sentence for the learner, which may be empty."""

    collection: Collection
    scope: Scope
    shown: Shown | None = field(default=None, init=False)
    answers: list[Answer] = field(default_factory=list, init=False)

    @abstractmethod
    def advance(self, now: float) -> Shown | None:
        """The card to show now: the one being shown, as it now reads, until it is dealt with."""

    @abstractmethod
    def left(self) -> Left: ...

    @abstractmethod
    def waits(self, now: float) -> list[str]:
        """For each rating, when the card would come again."""

    @abstractmethod
    def answer(self, rating: Rating, now: float) -> str: ...

    @abstractmethod
    def undo(self, now: float) -> str: ...

    @abstractmethod
    def bury(self, now: float) -> str: ...

    @abstractmethod
    def suspend(self, now: float) -> str: ...

    def decks_changed(self) -> None:  # noqa: B027
        """Call after a refresh that changed the index."""

    def problems_notice(self) -> str:
        count = sum(1 for _ in deck_problems(self.collection.db))
        problems = [f"{plural(count, 'problem')} in your decks: run `flashnn check`."] * bool(count)
        missing = missing_folders(self.collection.home, self.collection.settings)
        return " ".join([replaced_notice(self.collection.db), *missing, *problems]).strip()

    def _show(self, stored: StoredCard | None, now: float) -> Shown | None:
        if stored and self.shown and self.shown.stored.card == stored.card:
            self.shown = self.shown._replace(stored=stored)
        else:
            self.shown = present(stored, now) if stored else None
        return self.shown

    def _current(self) -> Shown:
        if self.shown is None:
            raise LookupError("no card is being shown")
        return self.shown

    def _tally(self, rating: Rating, now: float) -> None:
        shown = self._current()
        self.answers.append(Answer(shown.stored.id, shown.stored.topic, rating, shown.seconds(now)))
