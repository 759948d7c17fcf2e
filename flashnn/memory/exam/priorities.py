"""The order in which a day's answers do most for recall on the day of an exam."""

from collections.abc import Callable
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flashnn.memory import fsrs
from flashnn.memory.exam.steps import ANSWERS_TO_LEARN
from flashnn.memory.fsrs import AGAIN, GOOD, Values

Places = NDArray[np.intp]  # of cards, in a `Cards`

RUN_UP_DAYS = 14  # with the days for one pass over the cards: before that, no review is early
LEAST_GAIN = 0.0003  # an early review that adds less to its card's chance is not worth the time


class Cards(NamedTuple):
    """An array for each field, in deck order. A new card has stability 0."""

    stability: NDArray[Any]
    difficulty: NDArray[Any]
    last_day: Values
    due_day: NDArray[Any]

    def take(self, which: NDArray[Any]) -> Cards:
        return Cards(*(column[which] for column in self))

    def recall(self, w: fsrs.Parameters, day: int) -> Values:
        """Each card's chance of recall. A card that was never seen has none."""
        seen = self.stability > 0
        elapsed = np.maximum(day - self.last_day, 0)
        return seen * fsrs.retrievability(w, elapsed, np.where(seen, self.stability, 1))


def priorities(
    w: fsrs.Parameters, cards: Cards, today: int, exam_day: int, answers: float, new_today: int = 0
) -> Places:
    """The cards worth answering today, best first, for one who gives `answers` answers a day.

    First comes today's share of the new cards, less the `new_today` already brought in. Then
    what is due, then the other new cards, and then reviews ahead of time.
    """
    days_left = exam_day - today
    new = np.flatnonzero(cards.stability == 0)
    share = max(_new_share(len(new) + new_today, days_left, answers) - new_today, 0)

    seen = np.flatnonzero((cards.stability > 0) & (cards.last_day < today))
    if days_left > RUN_UP_DAYS + len(seen) / answers:
        seen = seen[cards.due_day[seen] <= today]
    gain = _gains(w, cards.take(seen), today, exam_day, answers)
    # Equal cards are shuffled, so that a card's neighbours are no cue.
    best = np.lexsort((np.random.default_rng(today).random(len(seen)), -gain))
    is_due = cards.due_day[seen[best]] <= today
    due, early = seen[best[is_due]], seen[best[~is_due & (gain[best] >= LEAST_GAIN)]]
    return np.concatenate([new[:share], due, new[share:], early])


def _new_share(new: int, days_left: int, answers: float) -> int:
    """A pace that would have them all in by half-time."""
    room = answers / ANSWERS_TO_LEARN
    # Where they cannot all fit, they still must not crowd out every review for months.
    if days_left > RUN_UP_DAYS and new > room * days_left:
        return ceil(room / 2)
    return ceil(new / max(days_left // 2, 1))


def _gains(w: fsrs.Parameters, cards: Cards, today: int, exam_day: int, answers: float) -> Values:
    """What a review today adds to each card's chance in the exam.

    A card can also be left for a last look, nearer the day. Such looks are scarce, so each is
    charged what it would have gained the best card that gets none.
    """
    eve = exam_day - 1
    if today > eve:
        return 1 - cards.recall(w, today)

    def left_alone(cards: Cards) -> Values:
        return cards.recall(w, exam_day)

    if today == eve:
        return _after_review(w, cards, today, left_alone) - left_alone(cards)
    last_looks = np.sort(_after_review(w, cards, eve, left_alone) - left_alone(cards))[::-1]
    room = int(answers * (eve - today))
    price = last_looks[room] if room < len(last_looks) else 0

    def at_best(cards: Cards) -> Values:
        return np.maximum(left_alone(cards), _after_review(w, cards, eve, left_alone) - price)

    return _after_review(w, cards, today, at_best) - at_best(cards)


def _after_review(
    w: fsrs.Parameters, cards: Cards, day: int, worth: Callable[[Cards], Values]
) -> Values:
    """The expected worth of each card once it is recalled on a day, or missed and relearned."""
    chance = cards.recall(w, day)
    passed, lapsed = (
        fsrs.later_memory(w, cards.stability, cards.difficulty, chance, False, rating)
        for rating in (GOOD, AGAIN)
    )
    relearned = fsrs.same_day_memory(w, *lapsed, GOOD)
    good, again = (worth(Cards(*memory, day, cards.due_day)) for memory in (passed, relearned))
    return chance * good + (1 - chance) * again
