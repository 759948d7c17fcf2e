"""A learner whose memory follows FSRS, played forward in time with answers drawn by chance."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flashnn.memory import fsrs
from flashnn.memory.exam.priorities import Cards, Places
from flashnn.memory.fsrs import AGAIN, EASY, GOOD, HARD, Values
from flashnn.system.settings import Settings

type Policy = Callable[[Cards, int], tuple[Places, Values]]
"""Given today, the cards to answer, in order, and the day of their answers: one, or one each."""

MOST_ANSWERS = 8  # to one card on one day


class Habits(NamedTuple):
    """How a learner answers. Seconds are for a card's whole day, with its learning steps."""

    new_seconds: float = 40
    recall_seconds: float = 10
    lapse_seconds: float = 30
    first_ratings: Sequence[float] = (0.3, 0.1, 0.5, 0.1)  # the shares of Again to Easy
    passing_ratings: Sequence[float] = (0.1, 0.85, 0.05)  # the shares of Hard to Easy
    step_recall: float = 0.85  # minutes after seeing the answer


class Simulation(NamedTuple):
    cards: Cards  # as the scheduler sees them in the end
    recall: NDArray[Any]  # each card's true chance, on the morning after the last day
    answers: int
    studied: NDArray[Any]  # cards, on each day
    seconds: NDArray[Any]  # on each day


def simulate(
    w: fsrs.Parameters,
    settings: Settings,
    cards: Cards,
    policy: Policy,
    budgets: Sequence[float],
    *,
    first_day: int = 0,
    habits: Habits = Habits(),  # noqa: B008
    true_w: fsrs.Parameters | None = None,
    seed: int = 0,
) -> Simulation:
    """`budgets` has the most answers for each day. Cards for which none is left must wait.

    The scheduler believes `w`. The learner forgets by `true_w`, if that is given.
    """
    believed = Cards(*np.array(cards, dtype=float))
    true = believed if true_w is None else Cards(*np.array(believed))
    true_w = w if true_w is None else true_w
    studied, seconds = np.zeros((2, len(budgets)))
    total, fraction = 0, 0.0
    random = np.random.default_rng(seed)
    for today, budget in enumerate(budgets, first_day):
        wanted, when = policy(believed, today)
        # A small sample of a large plan gets a few answers a day, so what is left over counts.
        allowed, fraction = budget + fraction, 0
        if not len(wanted):
            continue
        chosen = wanted[: int(min(allowed, len(wanted)))]
        days = np.broadcast_to(when, len(wanted)).astype(int)[: len(chosen)]
        ratings = _draw_ratings(true_w, true.take(chosen), days, habits, settings, random)
        spent = np.cumsum((ratings > 0).sum(axis=0))
        count = int(np.searchsorted(spent, allowed, side="right"))
        answers = int(spent[count - 1]) if count else 0
        total += answers
        fraction = allowed - answers if count < len(wanted) else 0
        chosen, days, ratings = chosen[:count], days[:count], ratings[:, :count]

        cost = np.where(ratings[0] == AGAIN, habits.lapse_seconds, habits.recall_seconds)
        cost[believed.stability[chosen] == 0] = habits.new_seconds
        seconds += np.bincount(days - first_day, cost, len(budgets))
        studied += np.bincount(days - first_day, minlength=len(budgets))
        _answer(w, believed, chosen, days, ratings)
        if true is not believed:
            _answer(true_w, true, chosen, days, ratings)
        wait = fsrs.interval(w, believed.stability[chosen], settings.desired_retention)
        believed.due_day[chosen] = days + np.clip(wait.round(), 1, settings.maximum_interval)
    recall = true.recall(true_w, first_day + len(budgets))
    return Simulation(believed, recall, total, studied, seconds)


def ordinary(cards: Cards, today: int, new: int, reviews: int) -> Places:
    """Study with no plan: what is due, the longest overdue first, and new cards."""
    due = np.flatnonzero((cards.stability > 0) & (cards.due_day <= today))
    due = due[np.argsort(cards.due_day[due], kind="stable")]
    return np.concatenate([due[:reviews], np.flatnonzero(cards.stability == 0)[:new]])


def _draw_ratings(
    w: fsrs.Parameters,
    cards: Cards,
    days: Values,
    habits: Habits,
    settings: Settings,
    random: np.random.Generator,
) -> NDArray[Any]:
    """A row for each turn and a column for each card, with 0 once the card is off its steps."""
    is_new, chance = cards.stability == 0, cards.recall(w, days)
    ratings = np.zeros((MOST_ANSWERS, len(is_new)), np.int8)
    steps = np.where(is_new, len(settings.learning_steps), len(settings.relearning_steps))
    at, left = np.arange(len(is_new)), steps * is_new
    for turn in range(MOST_ANSWERS):
        luck, manner = random.random((2, len(at)))
        rating = np.where(luck < chance, HARD + _pick(habits.passing_ratings, manner), AGAIN)
        if turn == 0:
            rating[is_new] = AGAIN + _pick(habits.first_ratings, manner[is_new])
        ratings[turn, at] = rating
        left = np.where(rating == AGAIN, steps[at], (left - (rating == GOOD)) * (rating != EASY))
        at, left, chance = at[left > 0], left[left > 0], habits.step_recall
        if not len(at):
            break
    return ratings[: turn + 1]


def _pick(shares: Sequence[float], draws: Values) -> Values:
    """The share in which each draw from 0 to 1 lands. `Generator.choice` takes much longer."""
    return sum(draws >= edge for edge in accumulate(shares[:-1]))


def _answer(
    w: fsrs.Parameters, cards: Cards, chosen: Places, days: Values, ratings: NDArray[Any]
) -> None:
    stability, difficulty, last_day, _ = cards.take(chosen)
    stability, difficulty = fsrs.next_memory(w, stability, difficulty, days - last_day, ratings[0])
    for turn in ratings[1:]:
        at = np.flatnonzero(turn)
        stability[at], difficulty[at] = fsrs.same_day_memory(
            w, stability[at], difficulty[at], turn[at]
        )
    cards.stability[chosen], cards.difficulty[chosen] = stability, difficulty
    cards.last_day[chosen] = days
