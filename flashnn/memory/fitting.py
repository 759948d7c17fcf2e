"""The most probable FSRS parameters for a log, by damped Gauss-Newton steps.

The cost is the log loss of the answers given on a later day than the card's last, with recent ones
counting for more, plus a prior that keeps a parameter near its default while evidence is thin.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from flashnn.memory import fsrs
from flashnn.memory.histories import Batch, Floats, Integers, batches, memories, recall_slopes
from flashnn.memory.parameters import DEFAULT_PARAMETERS, LOWER_BOUNDS, UPPER_BOUNDS

# The search moves a *point*: the parameters, but with the four first stabilities given as the log
# of Good's and the log ratios between neighbours. Bounds then keep the four in order, and a rating
# that the learner never gives first moves with the others.
_TO_LOG_STABILITIES = np.array([[-1, -1, 1, 0], [0, -1, 1, 0], [0, 0, 1, 0], [0, 0, 1, 1]], float)
_LOWER = np.array([0, 0, np.log(LOWER_BOUNDS[2]), 0, *LOWER_BOUNDS[4:]])
_UPPER = np.array([np.inf, np.inf, np.log(UPPER_BOUNDS[2]), np.inf, *UPPER_BOUNDS[4:]])
# How much learners differ. From the fifth on, these are the FSRS project's standard deviations.
_SPREAD = np.array([
    1.0, 1.0, 1.5, 1.0, 0.57, 0.28, 0.6, 0.12, 0.39, 0.18, 0.33,
    0.3, 0.09, 0.16, 0.57, 0.25, 1.03, 0.31, 0.32, 0.14, 0.27,
])  # fmt: skip
_PRECISION = 2 / _SPREAD**2  # doubled, because one day's answers are not independent evidence
OLDEST_WEIGHT = 0.25
MOST_STEPS = 20
SETTLED = 2e-5  # a step that gains less log loss than this per answer is the last


@dataclass(frozen=True)
class Loss:
    """The weighted log loss of some parameters, summed over a log."""

    w: Floats
    log: list[Batch]
    weights: Floats
    memories: list[tuple[Floats, Floats]]
    total: float

    @classmethod
    def of(cls, w: Floats, log: list[Batch], weights: Floats) -> Loss:
        """`weights` has a number for each place in the log. Same-day answers never count."""
        states = [memories(w, batch) for batch in log]
        total = 0.0
        for batch, (stability, _) in zip(log, states, strict=True):
            recall, recalled, weight = _predictions(w, batch, stability, weights)
            total -= float(weight @ np.log(np.where(recalled, recall, 1 - recall)))
        return cls(w, log, weights, states, total)

    def derivatives(self) -> tuple[Floats, Floats]:
        """The gradient, and the Fisher information, which stands in for the curvature."""
        gradient, curvature = np.zeros(len(self.w)), np.zeros((len(self.w), len(self.w)))
        for batch, state in zip(self.log, self.memories, strict=True):
            recall, recalled, weight = _predictions(self.w, batch, state[0], self.weights)
            slopes = recall_slopes(self.w, batch, *state)[:, batch.elapsed > 0]
            weighted = slopes * (weight / (recall * (1 - recall)))
            gradient += weighted @ (recall - recalled)
            curvature += weighted @ slopes.T
        return gradient, curvature


def fit(
    card: Integers, day: Integers, rating: Integers, start: Sequence[float] = DEFAULT_PARAMETERS
) -> tuple[float, ...]:
    """Parameters for answers in time order, searched for from `start`."""
    log = batches(card, day, rating)
    weights = OLDEST_WEIGHT + (1 - OLDEST_WEIGHT) * np.linspace(0, 1, len(card)) ** 3
    default = _point(DEFAULT_PARAMETERS)

    def cost_at(point: Floats) -> tuple[float, Loss]:
        loss = Loss.of(_parameters(point), log, weights)
        return loss.total + float(_PRECISION @ (point - default) ** 2) / 2, loss

    point = _point(start)
    cost, loss = cost_at(point)
    for _ in range(MOST_STEPS):
        gradient, curvature = loss.derivatives()
        chain = _parameter_slopes(point)
        gradient = chain.T @ gradient + _PRECISION * (point - default)
        curvature = chain.T @ curvature @ chain + np.diag(_PRECISION)
        for damping in (0, 1, 10, 100, 1000, 10_000):
            trial = _lowest_point(point, gradient, curvature + np.diag(damping * _PRECISION))
            trial_cost, trial_loss = cost_at(trial)
            if trial_cost < cost:
                break
        else:
            break
        gain = cost - trial_cost
        point, cost, loss = trial, trial_cost, trial_loss
        if gain < SETTLED * weights.sum():
            break
    return tuple(loss.w.round(4).tolist())


def _predictions(
    w: Floats, batch: Batch, stability: Floats, weights: Floats
) -> tuple[Floats, Floats, Floats]:
    """For each answer on a later day: its chance of recall, 1 if it was recalled, its weight."""
    later = batch.elapsed > 0
    recall = fsrs.retrievability(w, batch.elapsed[later], stability[later])
    return recall, 1.0 * (batch.rating[later] != fsrs.AGAIN), weights[batch.place[later]]


def _lowest_point(point: Floats, gradient: Floats, curvature: Floats) -> Floats:
    """Where a quadratic around `point` is lowest within the bounds.

    Heads for the minimum, and on meeting a bound goes on along it.
    """
    lowest, slope = point.copy(), gradient.copy()
    for _ in range(4 * len(point)):
        free = ~(((lowest <= _LOWER) & (slope > 0)) | ((lowest >= _UPPER) & (slope < 0)))
        while True:
            step = np.zeros(len(point))
            step[free] = -np.linalg.solve(curvature[np.ix_(free, free)], slope[free])
            blocked = ((lowest <= _LOWER) & (step < 0)) | ((lowest >= _UPPER) & (step > 0))
            if not blocked.any():
                break
            free &= ~blocked
        wall = np.where(step < 0, _LOWER, _UPPER)
        room = np.divide(wall - lowest, step, out=np.full(len(point), np.inf), where=step != 0)
        share = min(room.min(), 1.0)
        lowest = np.where(room <= share, wall, lowest + share * step)
        slope = gradient + curvature @ (lowest - point)
        if share == 1:
            break
    return lowest


def _point(w: Sequence[float]) -> Floats:
    first = np.linalg.solve(_TO_LOG_STABILITIES, np.log(np.maximum(w[:4], LOWER_BOUNDS[:4])))
    return np.array([*first, *w[4:]]).clip(_LOWER, _UPPER)


def _parameters(point: Floats) -> Floats:
    first = np.exp(_TO_LOG_STABILITIES @ point[:4])
    return np.array([*first, *point[4:]]).clip(LOWER_BOUNDS, UPPER_BOUNDS)


def _parameter_slopes(point: Floats) -> Floats:
    """The derivative of each parameter (rows) by each coordinate of the point (columns)."""
    first = np.exp(_TO_LOG_STABILITIES @ point[:4])
    within_bounds = np.isclose(first, _parameters(point)[:4])
    slopes = np.eye(len(point))
    slopes[:4, :4] = (first * within_bounds)[:, None] * _TO_LOG_STABILITIES
    return slopes
