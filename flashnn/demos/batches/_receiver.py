"""A receiver for the symbols −1 and +1 on a noisy channel. It decides by a threshold."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from flashnn.demos.frame import Array

UPDATES, SMALL, ERRORS_WANTED = 50, 100, 10
START, STEP = 1.0, 0.05


def channel_noise(ser: float) -> float:
    """The noise at which the best threshold, 0, has this symbol error rate."""
    return -1 / NormalDist().inv_cdf(ser)


def transmit(count: int, noise: float, rng: np.random.Generator) -> tuple[Array, Array]:
    sent = rng.choice([-1.0, 1.0], count)
    return sent, sent + rng.normal(0, noise, count)


def error_chances(threshold: float, noise: float) -> Array:
    """That a symbol is a −1 read as +1, and that it is a +1 read as −1."""
    margins = (1 + threshold, 1 - threshold)
    return np.array([math.erfc(margin / noise / math.sqrt(2)) / 4 for margin in margins])


def rule_of_thumb(ser: float) -> int:
    return round(ERRORS_WANTED / ser)


class Training(NamedTuple):
    """One entry for each update."""

    batch: Array
    errors: Array
    ser: Array


def train(batch: int, largest: int, noise: float, rng: np.random.Generator) -> Training:
    """Learn the threshold from wrong decisions, as a perceptron does."""
    threshold, log = START, []
    for _ in range(UPDATES):
        # Drawing the counts gives the same statistics as sending a million symbols one by one.
        too_high, too_low, _ = rng.multinomial(batch, [*error_chances(threshold, noise), 0])
        errors = too_high + too_low
        if errors:  # a batch with no error gives no reason to move
            threshold += STEP * (too_high - too_low) / errors
        log.append((batch, errors, error_chances(threshold, noise).sum()))
        if errors < ERRORS_WANTED:
            batch = min(2 * batch, largest)
    return Training(*np.array(log).T)
