"""Extra practice on chosen cards, which leaves their schedule alone."""

from dataclasses import dataclass, field
from typing import NamedTuple

from flashnn.memory.progress import Act, Entry, Rating
from flashnn.practice.queue import Left
from flashnn.practice.session import Session, Shown
from flashnn.store import log
from flashnn.store.cards import Scope, load_card
from flashnn.store.collection import Collection
from flashnn.store.due import weakest

WEAK_CARDS = 20
CARDS_BEFORE_RETRY = 4


class _Step(NamedTuple):
    card_ids: list[int]
    answers: int
    operation: int | None = None


@dataclass
class Drill(Session):
    card_ids: list[int]
    _steps: list[_Step] = field(default_factory=list, init=False)

    def advance(self, now: float) -> Shown | None:
        stored = None
        while self.card_ids and not (stored := load_card(self.collection.db, self.card_ids[0])):
            self.card_ids = self.card_ids[1:]
        return self._show(stored, now)

    def left(self) -> Left:
        return Left(0, 0, len(self.card_ids))

    def waits(self, now: float) -> list[str]:
        return ["soon", "later", "done", "done"]

    def answer(self, rating: Rating, now: float) -> str:
        card_id = self.card_ids[0]
        self._steps.append(_Step(self.card_ids, len(self.answers)))
        self._tally(rating, now)
        self._drop()
        if rating <= Rating.HARD:
            place = CARDS_BEFORE_RETRY if rating is Rating.AGAIN else len(self.card_ids)
            self.card_ids.insert(place, card_id)
        return ""

    def bury(self, now: float) -> str:
        self._steps.append(_Step(self.card_ids, len(self.answers)))
        self._drop()
        return "Left out of this drill."

    def suspend(self, now: float) -> str:
        entry = Entry(self.card_ids[0], *self.collection.when(now), Act.SUSPEND)
        operation = log.record(self.collection.db, [entry])
        self._steps.append(_Step(self.card_ids, len(self.answers), operation))
        self._drop()
        return "Suspended."

    def undo(self, now: float) -> str:
        if not self._steps:
            return "Nothing to undo."
        if operation := self._steps[-1].operation:
            db = self.collection.db
            log.undo(db, log.rows_of(db, operation), *self.collection.when(now))
        self.card_ids, answers, _ = self._steps.pop()
        del self.answers[answers:]
        self.shown = None
        return "Went back a card."

    def _drop(self) -> None:
        self.card_ids, self.shown = self.card_ids[1:], None


def drill_weak_cards(collection: Collection, scope: Scope, now: float) -> Drill:
    return Drill(collection, scope, weakest(collection.db, scope, collection.day(now), WEAK_CARDS))
