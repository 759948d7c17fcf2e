"""Suspending, resetting and rescheduling many cards at once, each as one step to undo."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date

from flashnn.memory.progress import Act, Entry, Phase, Progress
from flashnn.practice.undo import Steps
from flashnn.store import log
from flashnn.store.cards import Scope, keys_and_progress
from flashnn.store.collection import Collection
from flashnn.store.database import transaction
from flashnn.system.errors import UsageError
from flashnn.system.text import plural

FURTHEST_DAYS = 36_500

# For each act, the cards that it would change, and how to tell of it.
_ACTS: dict[int, tuple[Callable[[Progress], object], str, str]] = {
    Act.SUSPEND: (lambda card: not card.suspended, "Suspended", "Already suspended."),
    Act.UNSUSPEND: (lambda card: card.suspended, "Unsuspended", "Not suspended."),
    Act.RESET: (lambda card: card.phase or card.missed, "Reset", "Already new."),
    Act.SCHEDULE: (lambda card: True, "Rescheduled", "No card is chosen."),
}


class CardActions:
    """Each method returns a sentence for the learner."""

    def __init__(self, collection: Collection) -> None:
        self.collection, self._steps = collection, Steps(collection)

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

    def undo(self, listed: Sequence[int], now: float) -> str:
        """These steps first, and then earlier ones of their kind, but never an answer."""
        return self._steps.undo(Scope(card_ids=frozenset(listed)), now, _ACTS).notice

    def _changed_by(self, act: Act, card_ids: Sequence[int]) -> list[tuple[int, int]]:
        cards = keys_and_progress(self.collection.db, list(card_ids)).items()
        return [(card_id, card.phase) for card_id, (_, card) in cards if _ACTS[act][0](card)]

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
        self._steps.add(operation)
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
