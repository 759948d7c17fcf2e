"""Every number of one training step of a 2-2-1 network."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from flashnn.demos.frame import Array
from flashnn.demos.knobs import Knobs, choice, seed, slider
from flashnn.demos.nn.losses import squared_error
from flashnn.demos.nn.network import Dense, Network, finite_differences
from flashnn.demos.nn.optimizers import GradientDescent

# wⱼᵢ leads to hidden neuron j from input i, and vⱼ from that neuron to the output.
NAMES = ("w₁₁", "w₁₂", "w₂₁", "w₂₂", "b₁", "b₂", "v₁", "v₂", "c")


class BackpropKnobs(Knobs):
    x1: float = slider(0.8, -2, 2, "First input", step=0.1)
    x2: float = slider(0.5, -2, 2, "Second input", step=0.1)
    target: float = slider(2, -3, 3, "The output that is wanted, y", step=0.1)
    rate: float = slider(0.1, 0.001, 10, "Step size η of the update", log=True)
    activation: Literal["tanh", "sigmoid", "relu"] = choice("tanh", "f, in the hidden layer")
    init: Literal["random", "equal", "zero"] = choice("random", "The starting weights")
    seed: int = seed()


@dataclass
class Step:
    """Every number of the step. The last four arrays are in the order of NAMES."""

    knobs: BackpropKnobs
    z: Array
    h: Array
    slope: Array
    y: float
    delta_y: float
    delta_h: Array
    loss: float
    new_y: float
    new_loss: float
    weights: Array
    gradient: Array
    measured: Array
    new_weights: Array


def build(knobs: BackpropKnobs) -> Network:
    rng = np.random.default_rng(knobs.seed)
    p = rng.integers(2, 8, 9) / 10 * rng.choice([-1, 1], 9)  # one decimal, to check by hand
    p[[4, 5, 8]] = 0.1  # the biases
    if knobs.init != "random":
        p[:] = 0.3 if knobs.init == "equal" else 0
    hidden = Dense(p[:4].reshape(2, 2), p[4:6], knobs.activation)
    return Network([hidden, Dense(p[6:8].reshape(2, 1), p[8:], "linear")])


def example(knobs: BackpropKnobs) -> tuple[Array, Array]:
    return np.array([[knobs.x1, knobs.x2]]), np.array([[knobs.target]])


def flat(arrays: list[Array]) -> Array:
    """In the order of NAMES. A layer holds its weights as (from, to)."""
    return np.concatenate([array.T.ravel() for array in arrays])


def train_once(knobs: BackpropKnobs) -> Step:
    network = build(knobs)
    hidden, output = network.layers
    x, target = example(knobs)

    def loss_now() -> float:
        return squared_error(network.forward(x), target)[0]

    weights = flat(network.parameters)
    measured = flat([finite_differences(loss_now, p) for p in network.parameters])
    loss, gradients = network.loss_and_gradients(x, target, squared_error)
    z, h, y = hidden.z[0], hidden.outputs[0], output.outputs.item()
    GradientDescent(network.parameters, knobs.rate).step(gradients)
    return Step(
        *(knobs, z, h, hidden.activation.slope(z), y, output.delta.item(), hidden.delta[0]),
        *(loss, network.forward(x).item(), loss_now()),
        *(weights, flat(gradients), measured, flat(network.parameters)),
    )
