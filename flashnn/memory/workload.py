"""What a desired retention costs, in minutes a day."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flashnn.memory import fsrs
from flashnn.memory.exam.priorities import Cards, Places
from flashnn.memory.exam.simulation import Habits, simulate
from flashnn.memory.histories import Floats
from flashnn.system.settings import Settings

SIMULATED_CARDS = 8000  # more cards are sampled and fewer are repeated, so the noise stays small


class Memories(NamedTuple):
    """An array for each field, with a place for each card."""

    stability: Floats  # 0 for a card with no memory
    difficulty: Floats
    elapsed: NDArray[np.int64]  # days since the last answer
    due_in: NDArray[np.int64]  # days; 0 if due now, and -1 for a new card

    def take(self, which: Any) -> Memories:
        return Memories(*(column[which] for column in self))


class Workload(NamedTuple):
    retention: float
    minutes: Floats  # on each day from today
    cards: Floats  # studied on each day
    recall: float | None  # at the end, the mean over the cards that have been learned


def workload_at(
    w: fsrs.Parameters,
    cards: Memories,
    habits: Habits,
    settings: Settings,
    retention: float,
    days: int,
    seed: int = 0,
) -> Workload:
    """Every card is reviewed on its day, whatever the review limit; new ones come at theirs."""

    def when_due(cards: Cards, today: int) -> tuple[Places, Floats]:
        # With no limit, cards do not compete for a day. So all are taken one review on at once.
        due = np.flatnonzero(cards.due_day < days)
        return due, cards.due_day[due]

    sample, weight = _sample(cards, settings.new_per_day, days)
    settings = replace(settings, desired_retention=retention)
    end = simulate(w, settings, sample, when_due, [np.inf] * days, habits=habits, seed=seed)
    known = end.recall[end.cards.stability > 0]
    recall = float(known.mean()) if known.size else None
    return Workload(retention, end.seconds * weight / 60, end.studied * weight, recall)


def _sample(cards: Memories, new_per_day: int, days: int) -> tuple[Cards, float]:
    """SIMULATED_CARDS cards with today as day 0, and how many real ones each stands for."""
    due_in, is_new = cards.due_in.copy(), cards.due_in < 0
    due_in[is_new] = np.arange(is_new.sum()) // new_per_day if new_per_day else days
    involved = np.flatnonzero(~is_new | (due_in < days))
    # Evenly spaced in order of due day, so that every day gets its share.
    involved = involved[np.argsort(due_in[involved], kind="stable")]
    count = SIMULATED_CARDS if len(involved) else 0
    chosen = involved[((np.arange(count) + 0.5) * len(involved) / SIMULATED_CARDS).astype(int)]
    stability, difficulty, elapsed, _ = cards.take(chosen)
    return Cards(stability, difficulty, -elapsed, due_in[chosen]), len(involved) / SIMULATED_CARDS
