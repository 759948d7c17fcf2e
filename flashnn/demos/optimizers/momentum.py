"""Gradient descent with and without a velocity."""

from collections.abc import Iterator, Mapping

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame, number
from flashnn.demos.knobs import Knobs, choice, slider
from flashnn.demos.nn.optimizers import GradientDescent, Momentum
from flashnn.demos.optimizers import _race
from flashnn.demos.optimizers._race import START, STEPS, SURFACES, SurfaceName, travel


class MomentumKnobs(Knobs):
    beta: float = slider(0.9, 0, 0.99, "The share of the velocity that is kept", step=0.05)
    rate: float = slider(0.1, 0.001, 1, "Step size η, for both", log=True)
    surface: SurfaceName = choice("ravine", "The landscape")


def claims(
    plain_path: Array, losses: Mapping[str, Array], gain: float, beta: float
) -> dict[str, Claim]:
    plain, heavy = losses["descent"], losses["momentum"]
    turns = np.count_nonzero(np.diff(plain_path[:11, 1] > 0))
    plain_rises, heavy_rises = (int(np.sum(np.diff(loss) > 0)) for loss in (plain, heavy))
    return {
        "zigzags": Claim(f"Descent zigzags: {turns} of its first 10 steps cross w₂ = 0", turns > 5),
        "creeps": Claim(
            f"Descent creeps: w₁ has only gone from {START[0]:g} to {number(plain_path[-1, 0])}",
            START[0] < plain_path[-1, 0] < START[0] / 5,
        ),
        "faster": Claim(
            f"Momentum ends lower: loss {number(heavy[-1])} against {number(plain[-1])}",
            heavy[-1] < plain[-1],
        ),
        "gain": Claim(
            f"Its step has grown to {number(gain)} times descent's; "
            f"1 / (1 − β) = {number(1 / (1 - beta))}",
            gain > 1.01 and abs(gain * (1 - beta) - 1) < 0.01,
        ),
        "swings": Claim(
            f"Only momentum's loss ever rises: in {heavy_rises} steps, against {plain_rises}",
            heavy_rises > 0 == plain_rises,
        ),
    }


def run(knobs: MomentumKnobs) -> Iterator[Frame]:
    surface = SURFACES[knobs.surface]
    whole = {
        "momentum": travel(surface, Momentum([np.array(START)], knobs.rate, knobs.beta)),
        "descent": travel(surface, GradientDescent([np.array(START)], knobs.rate)),
    }
    for step in range(2, STEPS + 1, 2):
        paths = {name: path[: step + 1] for name, path in whole.items()}
        losses = {name: surface.loss(path) for name, path in paths.items()}
        moves = {name: np.hypot(*np.diff(path, axis=0).T) for name, path in paths.items()}
        gain = moves["momentum"][-1] / moves["descent"][-1]
        above, race = _race.map_plot(knobs.surface, paths), _race.loss_plot(knobs.surface, losses)
        lengths = _race.step_plot("Length of each step", "length", moves)
        yield Frame(
            [[lengths, race], [above]] if knobs.surface == "ramp" else [[above, race], [lengths]],
            claims(paths["descent"], losses, gain, knobs.beta),
            {"loss": {name: loss[-1] for name, loss in losses.items()}, "gain": gain},
            f"step {step} of {STEPS}",
        )


DEMO = Demo(
    title="Momentum",
    summary="A velocity adds up gradients that agree, and carries the weights along a ravine.",
    keywords="heavy ball narrow valley zigzag overshoot optimiser",
    knobs=MomentumKnobs,
    run=run,
    code=[GradientDescent, Momentum],
    lessons={
        "faster": Lesson(
            "Momentum gathers speed along the floor.", ["creeps", "faster"], {"beta": 0.7}
        ),
        "ravine": Lesson(
            "Descent bounces between the walls, then crawls.", ["zigzags", "creeps"], {"beta": 0.7}
        ),
        "gain": Lesson("On a constant slope the step levels off.", ["gain"], {"surface": "ramp"}),
        "overshoot": Lesson(
            "Momentum swings through the minimum.", ["swings"], {"surface": "bowl"}
        ),
    },
)
