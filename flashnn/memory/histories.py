"""Many cards' histories, laid out so that one array operation takes each of them one step on."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flashnn.memory import fsrs
from flashnn.memory.dual import Dual

type Integers = NDArray[np.integer[Any]]
type Floats = NDArray[np.float64]

BATCH_ANSWERS = 16_000  # few enough for a batch's arrays to stay in the processor's cache
LONGEST_HISTORY = 128  # answers past this are left out: each costs a whole step for few cards


@dataclass(frozen=True)
class Batch:
    """Some cards' answers: all first answers, then all second ones, and so on.

    Longer histories come first, so each step's cards are the first so many of the step before.
    `place`, `elapsed` and `rating` cover the answers after the first.
    """

    first_rating: Floats
    place: Integers  # in the log
    elapsed: Floats
    rating: Floats
    ends: list[int]  # where each step ends

    def steps(self) -> Iterator[tuple[slice, int]]:
        """Each step's answers, and how many they are."""
        for start, end in pairwise([0, *self.ends]):
            yield slice(start, end), end - start


def batches(card: Integers, day: Integers, rating: Integers) -> list[Batch]:
    """Lay out a log of answers in time order. Cards that were answered once are left out."""
    by_card = np.argsort(card, kind="stable")
    in_order = card[by_card]
    starts = np.flatnonzero(np.r_[True, in_order[1:] != in_order[:-1]])
    lengths = np.minimum(np.diff(starts, append=len(card)), LONGEST_HISTORY)
    longest_first = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths > 1)]
    totals = np.cumsum(lengths[longest_first])
    cuts = np.flatnonzero(np.diff(totals // BATCH_ANSWERS)) + 1

    result = []
    for cards in np.split(longest_first, cuts) if len(totals) else []:
        steps = np.arange(1, lengths[cards[0]])[:, None]
        has_step = steps < lengths[cards]
        index = (starts[cards] + steps)[has_step]
        place, before = by_card[index], by_card[index - 1]
        result.append(
            Batch(
                first_rating=rating[by_card[starts[cards]]].astype(float),
                place=place,
                elapsed=np.maximum(day[place].astype(float) - day[before], 0),
                rating=rating[place].astype(float),
                ends=np.cumsum(has_step.sum(axis=1)).tolist(),
            )
        )
    return result


def memories(w: Floats, batch: Batch) -> tuple[Floats, Floats]:
    """Stability and difficulty just before each of the batch's answers."""
    stabilities, difficulties = np.empty((2, len(batch.place)))
    same_day = batch.elapsed == 0
    stability, difficulty = fsrs.first_memory(w, batch.first_rating)
    for step, count in batch.steps():
        stabilities[step] = stability = stability[:count]
        difficulties[step] = difficulty = difficulty[:count]
        recall = fsrs.retrievability(w, batch.elapsed[step], stability)
        stability, difficulty = fsrs.later_memory(
            w, stability, difficulty, recall, same_day[step], batch.rating[step]
        )
    return stabilities, difficulties


def recall_slopes(w: Floats, batch: Batch, stability: Floats, difficulty: Floats) -> Floats:
    """The derivative of each answer's chance of recall by each parameter: parameters × answers.

    `stability` and `difficulty` are the batch's `memories`. With those known, every step's own
    derivatives come from one pass through the formulas, and only the chain rule is left to walk.
    """
    dual_w = [Dual.variable(index, value) for index, value in enumerate(w)]
    s, d = Dual.variable("s", stability), Dual.variable("d", difficulty)
    recall = fsrs.retrievability(dual_w, batch.elapsed, s)
    next_s, next_d = fsrs.later_memory(dual_w, s, d, recall, batch.elapsed == 0, batch.rating)
    direct_s, direct_d = _by_parameter(next_s, len(w)), _by_parameter(next_d, len(w))

    slopes = _by_parameter(recall, len(w))
    ds, dd = (_by_parameter(x, len(w)) for x in fsrs.first_memory(dual_w, batch.first_rating))
    for step, count in batch.steps():
        ds, dd = ds[:, :count], dd[:, :count]
        slopes[:, step] += recall.slopes["s"][step] * ds
        ds = direct_s[:, step] + next_s.slopes["s"][step] * ds + next_s.slopes["d"][step] * dd
        dd = direct_d[:, step] + next_d.slopes["d"][step] * dd
    return slopes


def _by_parameter(dual: Dual, parameters: int) -> Floats:
    slopes = np.zeros((parameters, len(dual.value)))
    for index in range(parameters):
        if index in dual.slopes:
            slopes[index] = dual.slopes[index]
    return slopes
