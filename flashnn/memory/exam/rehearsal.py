"""Plays through the days before an exam, with answers drawn by chance."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flashnn.memory import fsrs
from flashnn.memory.exam.priorities import Cards, Places
from flashnn.memory.fsrs import AGAIN, EASY, GOOD, HARD
from flashnn.system.settings import Settings

Policy = Callable[[Cards, int], Places]
"""The cards to answer on a day, in order. Those for which no time is left are not answered."""

MOST_ANSWERS = 8  # to one card on one day


class Learner(NamedTuple):
    """How someone truly remembers and rates, which the scheduler cannot see."""

    w: fsrs.Parameters
    first_ratings: Sequence[float] = (0.3, 0.1, 0.5, 0.1)  # the shares of Again to Easy
    passing_ratings: Sequence[float] = (0.1, 0.85, 0.05)  # ... and of Hard to Easy
    step_recall: float = 0.85  # minutes after seeing the answer


class Rehearsal(NamedTuple):
    cards: Cards  # as the scheduler sees them in the end
    recall: NDArray[Any]  # each card's true chance, on the morning after the last day
    answers: int


def rehearse(
    cards: Cards,
    policy: Policy,
    *,
    first_day: int,
    budgets: Sequence[float],
    w: fsrs.Parameters,
    settings: Settings,
    learner: Learner,
    seed: int = 0,
) -> Rehearsal:
    """`budgets` has the most answers for each day; `w` is what the scheduler believes."""
    believed, true = (Cards(*np.array(cards, dtype=float)) for _ in range(2))
    total, fraction = 0, 0.0
    for day, budget in enumerate(budgets, first_day):
        random = np.random.default_rng([seed, day - first_day])
        # A small sample of a large plan gets a few answers a day, so what is left over counts.
        allowed = budget + fraction
        wanted = policy(believed, day)
        chosen = wanted[: int(allowed)]
        ratings = _draw_ratings(true.take(chosen), day, learner, settings, random)
        spent = np.cumsum((ratings > 0).sum(axis=0))
        count = int(np.searchsorted(spent, allowed, side="right"))
        answers = int(spent[count - 1]) if count else 0
        total += answers
        fraction = allowed - answers if count < len(wanted) else 0
        chosen, ratings = chosen[:count], ratings[:, :count]

        _answer(w, believed, chosen, day, ratings)
        if learner.w is w:
            true = believed
        else:
            _answer(learner.w, true, chosen, day, ratings)
        wait = fsrs.interval(w, believed.stability[chosen], settings.desired_retention)
        believed.due_day[chosen] = day + np.clip(wait.round(), 1, settings.maximum_interval)
    return Rehearsal(believed, true.recall(learner.w, first_day + len(budgets)), total)


def ordinary(cards: Cards, today: int, new: int, reviews: int) -> Places:
    """Study with no plan: what is due, the longest overdue first, and new cards."""
    due = np.flatnonzero((cards.stability > 0) & (cards.due_day <= today))
    due = due[np.argsort(cards.due_day[due], kind="stable")]
    return np.concatenate([due[:reviews], np.flatnonzero(cards.stability == 0)[:new]])


def _draw_ratings(
    cards: Cards, day: int, learner: Learner, settings: Settings, random: np.random.Generator
) -> NDArray[Any]:
    """A row for each turn and a column for each card, with 0 once the card is off its steps."""
    count, is_new = len(cards.stability), cards.stability == 0
    passing = random.choice([HARD, GOOD, EASY], (MOST_ANSWERS, count), p=learner.passing_ratings)
    luck = random.random((MOST_ANSWERS, count))
    ratings = np.where(luck < learner.step_recall, passing, AGAIN)
    ratings[0] = np.where(
        is_new,
        random.choice([AGAIN, HARD, GOOD, EASY], count, p=learner.first_ratings),
        np.where(luck[0] < cards.recall(learner.w, day), passing[0], AGAIN),
    )
    steps = np.where(is_new, len(settings.learning_steps), len(settings.relearning_steps))
    steps_left = steps * is_new
    going_on = np.ones(count, bool)
    for turn in ratings:
        turn *= going_on
        steps_left = np.where(turn == AGAIN, steps, (steps_left - (turn == GOOD)) * (turn != EASY))
        going_on &= steps_left > 0
    return ratings


def _answer(
    w: fsrs.Parameters, cards: Cards, chosen: Places, day: int, ratings: NDArray[Any]
) -> None:
    for turn in ratings[ratings.any(axis=1)]:
        at = chosen[turn > 0]
        cards.stability[at], cards.difficulty[at] = fsrs.next_memory(
            w, cards.stability[at], cards.difficulty[at], day - cards.last_day[at], turn[turn > 0]
        )
        cards.last_day[at] = day
