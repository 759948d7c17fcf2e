"""The size of the gradient in each layer of a deep, untrained network."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame, Line, Plot, Points, Worked, number
from flashnn.demos.knobs import Knobs, choice, seed, slider
from flashnn.demos.nn.losses import squared_error
from flashnn.demos.nn.network import Dense, mlp

WIDTH, BATCH = 48, 16
CLIP_LIMIT = 1.0


class DepthKnobs(Knobs):
    depth: int = slider(10, 2, 30, "Number of layers")
    activation: Literal["sigmoid", "tanh", "relu"] = choice("sigmoid", "In every layer")
    scale: float = slider(1, 0.1, 4, "Size of the weights, in units of 1/√inputs", step=0.1)
    skip: bool = choice(False, "Add each layer's input to its output")
    clip: bool = choice(False, "Scale the gradient down to a length of 1")
    seed: int = seed()


def forward_and_back(layers: Sequence[Dense], a: Array, target: Array, skip: bool) -> float:
    for layer in layers:
        a = layer.forward(a) + (a if skip else 0)
    loss, gradient = squared_error(a, target)
    for layer in reversed(layers):
        # Each layer multiplies by its slopes and weights. A skip also lets it by unchanged.
        gradient = layer.backward(gradient) + (gradient if skip else 0)
    return loss


def clipped(gradient: Array, limit: float) -> Array:
    length = np.linalg.norm(gradient)
    return gradient * (limit / length) if length > limit else gradient


def measured(knobs: DepthKnobs, activation: str, skip: bool) -> list[Dense]:
    """The same weights and data whatever the activation, after one backward pass."""
    rng = np.random.default_rng(knobs.seed)
    x, target = rng.normal(size=(2, BATCH, WIDTH))
    sizes = [WIDTH] * (knobs.depth + 1)
    layers = mlp(sizes, activation, rng, output=activation, gain=knobs.scale).layers
    forward_and_back(layers, x, target, skip)
    return layers


def lengths(arrays: Sequence[Array] | Array) -> Array:
    return np.array([np.linalg.norm(array) for array in arrays])


def run(knobs: DepthKnobs) -> Frame:
    layers = measured(knobs, knobs.activation, knobs.skip)
    sizes = lengths([layer.delta for layer in layers])
    sigmoid = lengths([layer.delta for layer in measured(knobs, "sigmoid", skip=False)])
    kept, sigmoid_kept = sizes[0] / sizes[-1], sigmoid[0] / sigmoid[-1]
    factor = kept ** (1 / (knobs.depth - 1))
    slopes = np.array([layer.activation.slope(layer.z) for layer in layers])
    raw = np.array([layer.weight_gradient for layer in layers])
    used = clipped(raw, CLIP_LIMIT) if knobs.clip else raw
    before, after = float(np.linalg.norm(raw)), float(np.linalg.norm(used))
    cosine, updates = np.vdot(raw, used) / before / after, lengths(used)

    at = np.arange(1, knobs.depth + 1)
    name = knobs.activation + (" + skip" if knobs.skip else "")
    series: list[Line | Points] = [Line(name, at, sizes, "blue"), Points("", at, sizes, "blue")]
    if name != "sigmoid":
        series.insert(0, Line("sigmoid", at, sigmoid, "orange", dashed=True))
    lines = [
        f"last layer:  |δ| = {number(sizes[-1])}",
        f"each layer back: about × {number(factor)}",
        f"{knobs.depth - 1} such factors: × {number(kept)}",
        f"first layer: |δ| = {number(sizes[0])}",
        "",
        f"slopes: mean {number(slopes.mean(), 2)}, largest {number(slopes.max(), 2)}",
        f"gradient of all weights: {number(before)}",
        *([f"after clipping: {number(after)}"] if knobs.clip else []),
    ]
    plot = Plot("Gradient by layer", series, "layer (1 is at the input)", "|δ|", log_y=True)
    share = f"layer 1 gets {number(kept)} times the last layer's"
    claims = {
        "vanishes": Claim(f"The gradient vanishes: {share}", kept < 0.01),
        "explodes": Claim(f"The gradient explodes: {share}", kept > 100),
        "survives": Claim(f"The gradient gets through: {share}", 0.05 < kept < 20),
        "beats-sigmoid": Claim(
            f"Far more arrives than with plain sigmoid: {number(kept)} "
            f"against {number(sigmoid_kept)}",
            kept > 10 * sigmoid_kept,
        ),
        "quarter": Claim(
            f"No slope is above 1/4: the largest is {number(slopes.max())}", slopes.max() <= 0.25
        ),
        "unsaturated": Claim(
            f"The neurons are far from saturated: their mean slope is {number(slopes.mean(), 2)}",
            slopes.mean() > 0.9,
        ),
        "frozen": Claim(
            f"Layer 1 hardly learns: its update is {number(updates[0] / updates[-1])} "
            "times the last layer's",
            updates[0] < 0.01 * updates[-1],
        ),
        "clipped": Claim(
            f"Clipping cuts the length, {number(before)} to {number(after)}, "
            f"not the direction: cosine {number(cosine)}",
            after < before and np.isclose(cosine, 1),
        ),
    }
    values = {"sizes": sizes, "first_over_last": kept, "factor": factor}
    return Frame([[plot, Worked("On the way back", lines, highlight=2)]], claims, values)


DEMO = Demo(
    title="Vanishing and exploding gradients",
    summary="The size of the gradient in each layer, for any depth, activation and initial scale.",
    keywords="deep early shallow skip residual connection clipping saturation",
    knobs=DepthKnobs,
    run=run,
    code=[forward_and_back, Dense.backward, clipped],
    lessons={
        "vanish": Lesson("Read from right to left, as the gradient travels.", ["vanishes"]),
        "slopes": Lesson("Each layer back multiplies by a small slope.", ["quarter", "vanishes"]),
        "frozen": Lesson("The first layer's weights barely move.", ["vanishes", "frozen"]),
        "tanh": Lesson(
            "With the same weights, the tanh line falls far more slowly.",
            ["beats-sigmoid"],
            {"activation": "tanh"},
        ),
        "small-weights": Lesson(
            "Small weights make even tanh lose the gradient. Raise scale to 1.",
            ["vanishes", "unsaturated"],
            {"activation": "tanh", "depth": 20, "scale": 0.7},
        ),
        "relu": Lesson(
            "The ReLU line stays level.",
            ["survives", "beats-sigmoid"],
            {"activation": "relu", "scale": 1.4},
        ),
        "explode": Lesson(
            "With large weights the line climbs toward the input.",
            ["explodes"],
            {"activation": "relu", "scale": 3},
        ),
        "clip": Lesson(
            "Compare the gradient's length before and after clipping.",
            ["explodes", "clipped"],
            {"activation": "relu", "scale": 3, "clip": True},
        ),
        "skip": Lesson(
            "The same layers, with and without skips.",
            ["survives", "beats-sigmoid"],
            {"skip": True},
        ),
    },
)
