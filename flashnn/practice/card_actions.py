"""Suspending, resetting and rescheduling many cards at once, each as one step to undo."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date

from flashnn.memory.progress import Act, Entry, Phase
from flashnn.practice.wording import undone_text
from flashnn.store import log
from flashnn.store.collection import Collection
from flashnn.store.database import among, transaction
from flashnn.system.errors import UsageError
from flashnn.system.text import plural

FURTHEST_DAYS = 36_500

# For each act, the cards that it would change, and how to tell of it.
_ACTS = {
    Act.SUSPEND: ("NOT suspended", "Suspended", "Already suspended."),
    Act.UNSUSPEND: ("suspended", "Unsuspended", "Not suspended."),
    Act.RESET: ("(phase > 0 OR missed)", "Reset", "Already new."),
    Act.SCHEDULE: ("1", "Rescheduled", "No card is chosen."),
}


@dataclass
class CardActions:
    """Each method returns a sentence for the learner."""

    collection: Collection
    _operations: list[int] = field(default_factory=list, init=False)

    def suspend(self, card_ids: Sequence[int], now: float) -> str:
        """Or, if all of them are suspended already, brings them back."""
        act = Act.SUSPEND if self._changed_by(Act.SUSPEND, card_ids) else Act.UNSUSPEND
        return self._record(act, card_ids, now)

    def unsuspend(self, card_ids: Sequence[int], now: float) -> str:
        return self._record(Act.UNSUSPEND, card_ids, now)

    def reset(self, card_ids: Sequence[int], now: float) -> str:
        return self._record(Act.RESET, card_ids, now)

    def reschedule(self, card_ids: Sequence[int], when: str, now: float) -> str:
        days = parse_days(when, self.collection.day(now))
        return self._record(Act.SCHEDULE, card_ids, now, days)

    def undo(self) -> str:
        """These steps first, and then earlier ones of their kind, but never an answer."""
        db = self.collection.db
        while self._operations:
            entries = log.undo(db, self._operations[-1])
            self._operations.pop()
            if entries:  # or else another window took it back already
                return undone_text(entries)
        latest = db.execute(
            "SELECT operation, act FROM log WHERE operation > 0 AND undone = 0 "
            "ORDER BY operation DESC LIMIT 1"
        ).fetchone()
        return undone_text(log.undo(db, latest[0]) if latest and latest[1] in _ACTS else [])

    def _changed_by(self, act: Act, card_ids: Sequence[int]) -> list[tuple[int, int]]:
        query = f"SELECT id, phase FROM cards WHERE id IN {among(card_ids)} AND {_ACTS[act][0]}"
        return self.collection.db.execute(query).fetchall()

    def _record(self, act: Act, card_ids: Sequence[int], now: float, days: range = range(0)) -> str:
        today, (_, done, needless) = self.collection.day(now), _ACTS[act]
        with transaction(self.collection.db):
            cards = self._changed_by(act, card_ids)
            if not cards:
                return needless
            entries = [Entry(card, int(now * 1000), today, act, 0, 0, was) for card, was in cards]
            if days:
                waits = (days[n * len(days) // len(cards)] for n in range(len(cards)))
                entries = [
                    entry._replace(phase=Phase.REVIEW, due_day=today + wait, interval=max(wait, 1))
                    for entry, wait in zip(entries, waits, strict=True)
                ]
            operation = log.record(self.collection.db, entries)
        self._operations.append(operation)
        return f"{done} {plural(len(cards), 'card')}. Press u to undo."


def parse_days(when: str, today: int) -> range:
    """Days from today, from `3`, a span such as `1-7`, or a date."""
    ends: list[int] = []
    if span := re.fullmatch(r"\s*(\d{1,6})\s*(?:[-–]\s*(\d{1,6})\s*)?", when):
        ends = sorted(int(end) for end in span.groups() if end)
    else:
        with suppress(ValueError):
            ends = [date.fromisoformat(when.strip()).toordinal() - today]
    if not ends:
        example = date.fromordinal(today + 7)
        raise UsageError(f"Type a number of days, a span such as 1-7, or a date such as {example}.")
    if not 0 <= ends[0] <= ends[-1] <= FURTHEST_DAYS:
        raise UsageError(f"Choose a day from today to {FURTHEST_DAYS:,} days ahead.")
    return range(ends[0], ends[-1] + 1)
