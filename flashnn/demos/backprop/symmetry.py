"""Why weights start random: hidden neurons that start alike stay alike."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame, Heatmap, Line, Plot, number
from flashnn.demos.knobs import Knobs, choice, seed, slider
from flashnn.demos.nn.data import xor
from flashnn.demos.nn.losses import binary_cross_entropy
from flashnn.demos.nn.network import Network, mlp
from flashnn.demos.nn.optimizers import GradientDescent

EPOCHS, RATE = 300, 1.0


class SymmetryKnobs(Knobs):
    start: Literal["equal", "zeros", "random"] = choice("equal", "The initial weights")
    width: int = slider(6, 2, 8, "Hidden neurons")
    seed: int = seed()


def initialised(start: str, width: int, rng: np.random.Generator) -> Network:
    network = mlp([2, width, 1], "tanh", rng, gain=1.5)
    if start != "random":
        for layer in network.layers:
            layer.weights[...] = 0.5 if start == "equal" else 0
    return network


def train(network: Network, x: Array, labels: Array) -> Iterator[float]:
    optimizer = GradientDescent(network.parameters, RATE)
    for _ in range(EPOCHS):
        loss, gradients = network.loss_and_gradients(x, labels, binary_cross_entropy)
        optimizer.step(gradients)
        yield loss


def run(knobs: SymmetryKnobs) -> Iterator[Frame]:
    x, labels = xor(40, np.random.default_rng(knobs.seed))
    network, rival = (
        initialised(start, knobs.width, np.random.default_rng(knobs.seed))
        for start in (knobs.start, "random")
    )
    hidden, output = network.layers
    losses = []
    for epoch, pair in enumerate(
        zip(train(network, x, labels), train(rival, x, labels), strict=True), 1
    ):
        losses.append(pair)
        if epoch % 10:
            continue
        neurons = np.column_stack([hidden.weights.T, hidden.bias, output.weights])
        spread, largest = np.ptp(neurons, axis=0).max(), np.abs(neurons).max()
        own, random = np.transpose(losses)
        heatmap = Heatmap(
            "Each hidden neuron's weights",
            neurons,
            limits=(-4, 4),
            numbers=True,
            row_labels=[str(n + 1) for n in range(knobs.width)],
            column_labels=["in 1", "in 2", "bias", "out"],
        )
        lines = [Line(knobs.start, range(epoch), own, "orange")]
        if knobs.start != "random":
            lines.append(Line("random", range(epoch), random, "blue", dashed=True))
        plot = Plot("Learning XOR", lines, "epoch", "loss", x_range=(0, EPOCHS), y_range=(0, 1))
        claims = {
            "alike": Claim(
                f"All {knobs.width} neurons are still alike: they differ by {spread:.3f}",
                spread < 1e-6,
            ),
            "zero": Claim(
                f"No weight has left zero: the largest is {number(largest)}", largest == 0
            ),
        }
        if knobs.start != "random":
            claims["worse"] = Claim(
                f"A random start learns far better: loss {number(random[-1])} "
                f"against {number(own[-1])}",
                random[-1] < own[-1] / 2,
            )
        values = {"neurons": neurons, "loss": own[-1], "random_loss": random[-1]}
        yield Frame([[heatmap, plot]], claims, values, f"epoch {epoch} of {EPOCHS}")


DEMO = Demo(
    title="Breaking symmetry",
    summary="A network learns XOR from equal, zero or random initial weights.",
    keywords="initialise initialization identical same value",
    knobs=SymmetryKnobs,
    run=run,
    code=[initialised, train],
    lessons={
        "equal": Lesson("The rows change, but all in the same way.", ["alike", "worse"]),
        "zeros": Lesson("Nothing moves at all.", ["zero", "worse"], {"start": "zeros"}),
    },
)
