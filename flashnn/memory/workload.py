"""What a desired retention costs: a learner whose memory follows FSRS, played forward in time."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flashnn.memory import fsrs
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


class Habits(NamedTuple):
    """How a learner answers. Seconds are for a card's whole day, with its learning steps."""

    new_seconds: float = 40
    recall_seconds: float = 10
    lapse_seconds: float = 30
    first_ratings: Sequence[float] = (0.25, 0.1, 0.5, 0.15)  # the shares of Again to Easy
    passing_ratings: Sequence[float] = (0.15, 0.8, 0.05)  # of Hard to Easy


class Workload(NamedTuple):
    retention: float
    minutes: Floats  # on each day from today
    cards: Floats  # studied on each day
    recall: float | None  # at the end, the mean over the cards that have been learned


def simulate(
    w: fsrs.Parameters,
    cards: Memories,
    habits: Habits,
    settings: Settings,
    retention: float,
    days: int,
    seed: int = 0,
) -> Workload:
    """Every card is reviewed on its day, whatever the review limit; new ones come at theirs."""
    random = np.random.default_rng(seed)
    stability, difficulty, elapsed, day, weight = _sample(cards, settings.new_per_day, days)
    last_day = -elapsed
    seconds, studied = np.zeros((2, days))
    while (due := np.flatnonzero(day < days)).size:
        today, is_new = day[due], stability[due] == 0
        waited = today - last_day[due]
        recall = fsrs.retrievability(w, waited, np.where(is_new, 1, stability[due]))
        passing = random.choice([2, 3, 4], len(due), p=habits.passing_ratings)
        rating = np.where(random.random(len(due)) < recall, passing, fsrs.AGAIN)
        rating[is_new] = random.choice([1, 2, 3, 4], is_new.sum(), p=habits.first_ratings)
        lapsed = rating == fsrs.AGAIN
        cost = np.select(
            [is_new, lapsed], [habits.new_seconds, habits.lapse_seconds], habits.recall_seconds
        )
        seconds += np.bincount(today, cost, days)
        studied += np.bincount(today, minlength=days)

        stability[due], difficulty[due] = fsrs.next_memory(
            w, stability[due], difficulty[due], waited, rating
        )
        steps = _steps_left(is_new, rating, settings)
        for step in range(steps.max()):  # each is passed with Good on the same day
            at = due[steps > step]
            stability[at], difficulty[at] = fsrs.next_memory(
                w, stability[at], difficulty[at], 0, fsrs.GOOD
            )
        interval = np.rint(fsrs.interval(w, stability[due], retention))
        last_day[due], day[due] = today, today + interval.clip(1, settings.maximum_interval)

    known = stability > 0
    recall = fsrs.retrievability(w, days - last_day[known], stability[known])
    mean_recall = float(recall.mean()) if known.any() else None
    return Workload(retention, seconds * weight / 60, studied * weight, mean_recall)


def _sample(cards: Memories, new_per_day: int, days: int) -> tuple[Any, Any, Any, Any, float]:
    """The fields of SIMULATED_CARDS cards, and how many real ones each stands for."""
    due_in, is_new = cards.due_in.copy(), cards.due_in < 0
    due_in[is_new] = np.arange(is_new.sum()) // new_per_day if new_per_day else days
    involved = np.flatnonzero(~is_new | (due_in < days))
    # Evenly spaced in order of due day, so that every day gets its share.
    involved = involved[np.argsort(due_in[involved], kind="stable")]
    count = SIMULATED_CARDS if len(involved) else 0
    chosen = involved[((np.arange(count) + 0.5) * len(involved) / SIMULATED_CARDS).astype(int)]
    return *cards._replace(due_in=due_in).take(chosen), len(involved) / SIMULATED_CARDS


def _steps_left(is_new: Any, rating: Any, settings: Settings) -> Any:
    learning = np.select([rating == fsrs.EASY, rating == fsrs.GOOD], [np.inf, 1], 0)
    relearning = (rating == fsrs.AGAIN) * len(settings.relearning_steps)
    return np.where(is_new, len(settings.learning_steps) - learning, relearning).clip(0).astype(int)
