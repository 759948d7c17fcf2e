"""How the variance of the initial weights decides whether a signal gets through."""

from typing import Literal

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame, Line, Plot, Table
from flashnn.demos.knobs import Knobs, choice, seed, slider
from flashnn.demos.nn.activations import ACTIVATIONS

BATCH = 16


class InitialKnobs(Knobs):
    activation: Literal["linear", "tanh", "relu"] = choice("relu", "In every layer")
    width: int = slider(128, 4, 128, "Inputs of each neuron, n", step=4)
    depth: int = slider(10, 1, 20, "Number of layers")
    seed: int = seed()


def signal_sizes(a: Array, draws: Array, variance: float, activation: str) -> Array:
    """The root mean square of the activities, layer by layer. `draws` have variance 1."""
    sizes = [np.sqrt(np.mean(a**2))]
    for weights in draws:
        a = ACTIVATIONS[activation].value(a @ weights * np.sqrt(variance))
        sizes.append(np.sqrt(np.mean(a**2)))
    return np.array(sizes)


def run(knobs: InitialKnobs) -> Frame:
    rng, n = np.random.default_rng(knobs.seed), knobs.width
    x = rng.normal(size=(BATCH, n))
    draws = rng.uniform(-np.sqrt(3), np.sqrt(3), (knobs.depth, n, n))
    variances = {"1": 1, "2/n": 2 / n, "1/n": 1 / n, "1/n²": 1 / n**2}
    sizes = {name: signal_sizes(x, draws, v, knobs.activation) for name, v in variances.items()}
    kept = {name: size[-1] / size[0] for name, size in sizes.items()}
    factor = {name: share ** (1 / knobs.depth) for name, share in kept.items()}

    def claim(name: str, verb: str, holds: bool) -> Claim:
        return Claim(f"With variance {name} the signal {verb}: × {factor[name]:.2f} a layer", holds)

    claims = {
        "he": claim("2/n", "keeps its size", 0.88 < factor["2/n"] < 1.12),
        "xavier": claim("1/n", "keeps its size", 0.88 < factor["1/n"] < 1.12),
        "fades": claim("1/n", "fades", factor["1/n"] < 0.8),
        "explodes": claim("1", "explodes", factor["1"] > 1.5),
    }
    lines = [
        Line(name, range(len(size)), size, dashed=name == "1/n") for name, size in sizes.items()
    ]
    plot = Plot("Signal by layer", lines, "layer", "size", y_range=(1e-3, 1e3), log_y=True)
    known_as = {"2/n": "2/n (He)", "1/n": "1/n (Xavier)"}
    rows = [[known_as.get(name, name), factor[name], kept[name]] for name in variances]
    table = Table(f"Growth, with n = {n}", ["variance", "a layer", "in all"], rows)
    return Frame([[plot, table]], claims, {"factor": factor, "kept": kept})


DEMO = Demo(
    title="The scale of the initial weights",
    summary="A signal passes through a deep network whose weights have four different variances.",
    keywords="initialization xavier glorot kaiming random fan-in",
    knobs=InitialKnobs,
    run=run,
    code=[signal_sizes],
    lessons={
        "he": Lesson("With ReLU, only the line for 2/n stays level.", ["he", "fades"]),
        "xavier": Lesson(
            "With no activation in the way, only the line for 1/n stays level.",
            ["xavier", "explodes"],
            {"activation": "linear"},
        ),
    },
)
