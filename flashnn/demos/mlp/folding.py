"""Two ReLUs fold an interval in half. Each further layer folds all the earlier folds again."""

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame, Line, Plot
from flashnn.demos.knobs import Knobs, slider
from flashnn.demos.nn.activations import relu

XS = np.linspace(0, 1, 257)  # every corner falls on one of these


class FoldingKnobs(Knobs):
    depth: int = slider(4, 1, 6, "Hidden layers of two ReLUs each")


def deep(x: Array, depth: int) -> Array:
    for _ in range(depth):
        x = 2 * relu(x) - 4 * relu(x - 0.5)
    return x


def shallow(target: Array, neurons: int) -> Array:
    """One layer gives one corner for each ReLU. Spend them on the target's first corners."""
    places = np.append(0, corners(target))[:neurons]
    ramps = relu(XS[:, None] - places)
    turns = np.diff(np.diff(target) / np.diff(XS), prepend=0)
    outputs: Array = ramps @ turns[np.searchsorted(XS, places)]
    return outputs


def corners(y: Array) -> Array:
    return XS[1:-1][np.abs(np.diff(y, 2)) > 1e-9]


def run(knobs: FoldingKnobs) -> Frame:
    neurons, folded = 2 * knobs.depth, deep(XS, knobs.depth)
    flat = shallow(folded, neurons)
    many, few = len(corners(folded)) + 1, len(corners(flat)) + 1
    plots = [
        Plot(title, [Line("", XS, y)], "x", "y", y_range=(-0.5, 1.1))
        for title, y in (
            (f"{knobs.depth} layers of 2 ReLUs", folded),
            (f"1 layer of {neurons} ReLUs", flat),
        )
    ]
    most = neurons + 1  # in one layer each ReLU adds one corner at most
    text = f"Depth makes more straight pieces: {many} against {few}; one layer's limit is {most}"
    return Frame([plots], {"more": Claim(text, many > most)}, {"deep": many, "shallow": few})


DEMO = Demo(
    title="What depth buys",
    summary="The same ReLUs in many layers and in one: each layer doubles the straight pieces.",
    keywords="deep shallow hidden layers expressive sawtooth",
    knobs=FoldingKnobs,
    run=run,
    code=[deep, shallow],
    lessons={
        "depth": Lesson("The single layer runs out of corners part of the way along.", ["more"])
    },
)
