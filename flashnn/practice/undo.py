"""Taking steps back: first a window's own, and then earlier ones among the cards in view."""

from collections.abc import Container
from dataclasses import dataclass, field
from typing import NamedTuple

from flashnn.memory.progress import Act, Rating
from flashnn.practice.wording import day_text
from flashnn.store import log, undoable
from flashnn.store.cards import EVERYTHING, Scope, load_card
from flashnn.store.collection import Collection
from flashnn.store.database import transaction
from flashnn.system.text import plural
lazy from flashnn.practice.listing import headline

LONGEST_QUESTION = 28  # characters, so that the sentence fits on one line
_DOINGS = {
    Act.SUSPEND: "suspending",
    Act.UNSUSPEND: "unsuspending",
    Act.BURY: "burying",
    Act.RESET: "resetting",
    Act.SCHEDULE: "rescheduling",
    Act.MISS: "the quiz miss on",
}


class Undone(NamedTuple):
    notice: str
    card_ids: list[int]  # none if nothing was taken back
    was_own_answer: bool = False


@dataclass
class Steps:
    collection: Collection
    own: list[int] = field(default_factory=list)  # this window's operations
    _asked_about: int = 0

    def add(self, operation: int) -> None:
        self.own.append(operation)
        self._asked_about = 0

    def undo(self, scope: Scope, now: float, acts: Container[int] = frozenset(Act)) -> Undone:
        """A step of an earlier day is only named at first, and is taken back if asked again."""
        db, (at, today) = self.collection.db, self.collection.when(now)
        with transaction(db):
            # Another window may have taken some back already.
            own = next(filter(None, (log.rows_of(db, step) for step in reversed(self.own))), [])
            rows = own or undoable.latest_in(db, scope)
            if not rows or rows[0].act not in acts:
                return Undone("Nothing to undo.", [])
            first = rows[0]
            card_ids = undoable.cards_of(db, rows, EVERYTHING)
            step, question = _step_text(rows), self._question(card_ids)
            if not own and first.day != today and self._asked_about != first.operation:
                self._asked_about = first.operation
                day = day_text(first.day)
                return Undone(f"Press u again to undo {step}, from {day}.{question}", [])
            log.undo(db, rows, at, today)
        del self.own[self.own.index(first.operation) if own else 0 :]
        return Undone(f"Undid {step}.{question}", card_ids, bool(own) and first.act == Act.ANSWER)

    def _question(self, card_ids: list[int]) -> str:
        if len(card_ids) != 1 or not (stored := load_card(self.collection.db, card_ids[0])):
            return ""
        question = headline(stored.card)
        if len(question) > LONGEST_QUESTION:
            question = f"{question[: LONGEST_QUESTION - 1]}…"
        return f" That was “{question}”"


def _step_text(rows: list[log.Row]) -> str:
    if rows[0].act == Act.ANSWER:
        return Rating(rows[0].rating).name.title()
    return f"{_DOINGS[Act(rows[0].act)]} {plural(len(rows), 'card')}"
