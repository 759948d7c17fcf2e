"""Every exercise by name. A generator returns None when its numbers make a poor exercise."""

from collections.abc import Callable
from random import Random

from flashnn.demos.exercises import convolution, gradients, neurons, sequences, training
from flashnn.demos.exercises.exercise import Exercise
from flashnn.system.errors import UsageError, did_you_mean

GENERATORS: dict[str, Callable[[Random], Exercise | None]] = {
    generator.__name__.replace("_", "-"): generator
    for module in (neurons, gradients, training, convolution, sequences)
    for generator in module.GENERATORS
}


def draw(name: str, random: Random) -> Exercise:
    """Numbers on which at least one usual slip shows, with the slips that do."""
    if name not in GENERATORS:
        hint = did_you_mean(name, GENERATORS) or f" There are {', '.join(GENERATORS)}."
        raise UsageError(f"There is no exercise {name[:40]!r}.{hint}")
    while True:
        if drawn := GENERATORS[name](random):
            apart = 2 * drawn.tolerance
            slips: dict[str, float] = {}
            for why, value in drawn.slips.items():
                if all(abs(value - other) > apart for other in (drawn.answer, *slips.values())):
                    slips[why] = float(value)
            if slips:
                return drawn._replace(answer=float(drawn.answer), slips=slips)
