"""FSRS-6, the memory model.

A memory has a *stability* (the days until the chance of recall falls to 90%) and a *difficulty*
(1 to 10). `w` is the 21 parameters, and ratings run from 1 (Again) to 4 (Easy).

Every formula is elementwise, so it serves one card or a million, and the optimiser differentiates
it by passing in `Dual` numbers. Keep to the operations that `dual.py` knows.
"""

from collections.abc import Sequence
from typing import Any

lazy import numpy as np
lazy from numpy.typing import NDArray

from flashnn.memory.parameters import MAX_DIFFICULTY, MAX_STABILITY, MIN_DIFFICULTY, MIN_STABILITY

type Values = Any  # a number, an array or a Dual
type Parameters = Sequence[Values] | NDArray[np.floating]

AGAIN, HARD, GOOD, EASY = 1, 2, 3, 4
RECALL_AT_STABILITY = 0.9


def retrievability(w: Parameters, elapsed_days: Values, stability: Values) -> Values:
    """The chance of recall, for a stability above 0. Plain numbers do not load NumPy."""
    return (1 + _fading(w, RECALL_AT_STABILITY) * elapsed_days / stability) ** -w[20]


def interval(w: Parameters, stability: Values, retention: Values) -> Values:
    """The days, not rounded, until the chance of recall falls to `retention`."""
    return stability * _fading(w, retention) / _fading(w, RECALL_AT_STABILITY)


def next_memory(
    w: Parameters, stability: Values, difficulty: Values, elapsed_days: Values, rating: Values
) -> tuple[Values, Values]:
    """Stability and difficulty after an answer.

    Stability 0 is a card with no memory yet. `elapsed_days` counts rollovers since the last
    answer; a negative count, from a clock set back, is the same day.
    """
    is_first = stability == 0
    # Both branches are computed for every card, so give the unused one numbers that it can take.
    stability, difficulty = _bounded(stability, difficulty)
    elapsed_days = np.maximum(elapsed_days, 0)
    recall = retrievability(w, elapsed_days, stability)
    later = later_memory(w, stability, difficulty, recall, elapsed_days == 0, rating)
    first = first_memory(w, rating)
    stability = np.where(is_first, first[0], later[0])
    difficulty = np.where(is_first, first[1], later[1])
    return stability[()], difficulty[()]  # a 0-d array becomes a float; others stay as they are


def first_memory(w: Parameters, rating: Values) -> tuple[Values, Values]:
    """Stability and difficulty after a card's first answer."""
    return _bounded(_first_stability(w, rating), _first_difficulty(w, rating))


def later_memory(
    w: Parameters,
    stability: Values,
    difficulty: Values,
    recall: Values,
    same_day: Values,
    rating: Values,
) -> tuple[Values, Values]:
    """Stability and difficulty after any later answer, given the chance of recall just before."""
    on_a_later_day = np.where(
        rating == AGAIN,
        _stability_after_lapse(w, stability, difficulty, recall),
        _stability_after_recall(w, stability, difficulty, recall, rating),
    )
    return _bounded(
        np.where(same_day, _same_day_stability(w, stability, rating), on_a_later_day),
        _next_difficulty(w, difficulty, rating),
    )


def same_day_memory(
    w: Parameters, stability: Values, difficulty: Values, rating: Values
) -> tuple[Values, Values]:
    """Stability and difficulty after one more answer on the day of the last."""
    stability = _same_day_stability(w, stability, rating)
    return _bounded(stability, _next_difficulty(w, difficulty, rating))


def memory_from_interval(
    w: Parameters, interval_days: Values, ease: Values = 2.5
) -> tuple[Values, Values]:
    """A memory for a card that has a schedule but no log.

    The interval is taken to aim at 90% recall, and the difficulty is the one at which Good, when
    due, would multiply it by `ease`. An ease from 0.1 to 1.1 is how Anki writes a difficulty.
    """
    stability = np.maximum(interval_days, MIN_STABILITY)
    fitting = 11 - (ease - 1) / _recall_gain(w, stability, RECALL_AT_STABILITY)
    return _bounded(stability, np.where(ease <= 1.1, 9 * (ease - 0.1) + 1, fitting))


def _fading(w: Parameters, recall: Values) -> Values:
    """How far along the forgetting curve a chance of recall lies; it grows in step with time."""
    return recall ** (-1 / w[20]) - 1


def _bounded(stability: Values, difficulty: Values) -> tuple[Values, Values]:
    return (
        np.minimum(np.maximum(stability, MIN_STABILITY), MAX_STABILITY),
        np.minimum(np.maximum(difficulty, MIN_DIFFICULTY), MAX_DIFFICULTY),
    )


def _first_stability(w: Parameters, rating: Values) -> Values:
    return sum(w[each - 1] * (rating == each) for each in (AGAIN, HARD, GOOD, EASY))


def _first_difficulty(w: Parameters, rating: Values) -> Values:
    return w[4] - np.exp(w[5] * (rating - 1.0)) + 1


def _next_difficulty(w: Parameters, difficulty: Values, rating: Values) -> Values:
    moved = difficulty + w[6] * ((GOOD - 1.0 * rating) / 9) * (MAX_DIFFICULTY - difficulty)
    return moved + w[7] * (_first_difficulty(w, EASY) - moved)


def _recall_gain(w: Parameters, stability: Values, recall: Values) -> Values:
    return np.exp(w[8]) * stability ** -w[9] * (np.exp(w[10] * (1 - recall)) - 1)


def _stability_after_recall(
    w: Parameters, stability: Values, difficulty: Values, recall: Values, rating: Values
) -> Values:
    share = np.where(rating == HARD, w[15], np.where(rating == EASY, w[16], 1.0))
    return stability * (1 + share * (11 - difficulty) * _recall_gain(w, stability, recall))


def _stability_after_lapse(
    w: Parameters, stability: Values, difficulty: Values, recall: Values
) -> Values:
    remains = (stability + 1) ** w[13] - 1
    relearned = w[11] * difficulty ** -w[12] * remains * np.exp(w[14] * (1 - recall))
    return np.minimum(relearned, stability / np.exp(w[17] * w[18]))


def _same_day_stability(w: Parameters, stability: Values, rating: Values) -> Values:
    growth = np.exp(w[17] * (1.0 * rating - GOOD + w[18])) * stability ** -w[19]
    return stability * np.where(rating == AGAIN, growth, np.maximum(growth, 1.0))
