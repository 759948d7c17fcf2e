"""Fit the scheduler to a learner, and adopt the fit only if it predicts better."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from flashnn.memory.fitting import Loss, fit
from flashnn.memory.histories import Batch, Integers, batches
from flashnn.memory.parameters import DEFAULT_PARAMETERS

FEWEST_REVIEWS = 100
# A trial is fitted up to each of these shares of the reviews, and judged from there to the next.
TRIAL_SHARES = (0.6, 0.8)
# In log loss, summed over the judged reviews. On a short log, luck alone often gains a little.
LEAST_GAIN = 1.0
MOST_ANSWERS = 100_000  # 21 numbers gain next to nothing from more, so a longer log is sampled


class Fit(NamedTuple):
    """The losses are means over reviews that the trial fits had not seen; lower is better."""

    parameters: tuple[float, ...]  # in force afterwards
    adopted: bool
    log_loss_before: float | None  # None when there is too little to judge
    log_loss_after: float | None  # the same as before, unless adopted
    reason: str


def optimize(card: Integers, day: Integers, rating: Integers, current: Sequence[float]) -> Fit:
    """Try to improve on the `current` parameters, given answers in time order.

    `card` names one unbroken history that begins with a new card. Trial fits to the earlier answers
    must predict the later ones better than `current` does; only then is the whole log fitted.
    """
    current = tuple(current)
    card, day, rating = _sample(card, day, rating)
    log = batches(card, day, rating)
    reviews = _review_places(log)
    if len(reviews) < FEWEST_REVIEWS:
        reason = (
            f"Fitting needs {FEWEST_REVIEWS} reviews of cards last seen on an earlier day, "
            f"and there are {len(reviews)} so far."
        )
        return Fit(current, False, None, None, reason)

    def loss(w: Sequence[float], places: Integers) -> float:
        weights = np.zeros(len(card))
        weights[places] = 1
        return Loss.of(np.array(w), log, weights).total

    _, *folds = np.split(reviews, [int(share * len(reviews)) for share in TRIAL_SHARES])
    judged = np.concatenate(folds)
    before, after = loss(current, judged) / len(judged), 0.0
    trial = DEFAULT_PARAMETERS  # not `current`, which may have seen the judged reviews
    for fold in folds:
        trial = fit(card[: fold[0]], day[: fold[0]], rating[: fold[0]], trial)
        after += loss(trial, fold) / len(judged)

    figures = f"log loss {after:.4f} against {before:.4f}"
    if (before - after) * len(judged) < LEAST_GAIN:
        verdict = "no better" if after >= before else "better, but only by what luck could give"
        reason = f"A new fit predicted your latest reviews {verdict} ({figures})."
        return Fit(current, False, before, before, reason)
    reason = f"A new fit predicted your latest reviews better ({figures})."
    return Fit(fit(card, day, rating, trial), True, before, after, reason)


def _review_places(log: list[Batch]) -> Integers:
    """The places in the log, in order, of the answers that test memory: those on a later day."""
    places = [batch.place[batch.elapsed > 0] for batch in log]
    return np.sort(np.concatenate([np.empty(0, int), *places]))


def _sample(card: Integers, day: Integers, rating: Integers) -> tuple[Integers, Integers, Integers]:
    """The whole histories of an even sample of the cards, about MOST_ANSWERS answers in all."""
    if len(card) <= MOST_ANSWERS:
        return card, day, rating
    names, _ = np.unique(card, return_counts=True)  # by sorting, which beats hashing here
    draws = np.random.default_rng(0).random(len(names))
    chosen = np.isin(card, names[draws < MOST_ANSWERS / len(card)])
    return card[chosen], day[chosen], rating[chosen]
