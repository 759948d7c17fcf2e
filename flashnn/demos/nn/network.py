"""A multilayer perceptron. A batch has one example in each row."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from flashnn.demos.frame import Array
from flashnn.demos.nn.activations import ACTIVATIONS
from flashnn.demos.nn.losses import Loss


class Dense:
    """One layer. It keeps what `forward` saw, because `backward` needs it."""

    def __init__(self, weights: Array, bias: Array, activation: str) -> None:
        self.weights = weights  # inputs × outputs
        self.bias = bias
        self.activation = ACTIVATIONS[activation]

    def forward(self, inputs: Array) -> Array:
        self.inputs = inputs
        self.z = inputs @ self.weights + self.bias
        self.outputs = self.activation.value(self.z)
        return self.outputs

    def backward(self, output_gradient: Array) -> Array:
        # The local error: δ = ∂L/∂z
        self.delta = output_gradient * self.activation.slope(self.z)
        self.weight_gradient = self.inputs.T @ self.delta
        self.bias_gradient = self.delta.sum(axis=0)
        return np.asarray(self.delta @ self.weights.T)  # for the layer before


class Network:
    def __init__(self, layers: Sequence[Dense]) -> None:
        self.layers = list(layers)

    @property
    def parameters(self) -> list[Array]:
        return [array for layer in self.layers for array in (layer.weights, layer.bias)]

    def forward(self, x: Array) -> Array:
        for layer in self.layers:
            x = layer.forward(x)
        return x

    def backward(self, gradient: Array) -> list[Array]:
        """From ∂L/∂output to the gradient of each of `parameters`."""
        for layer in reversed(self.layers):
            gradient = layer.backward(gradient)
        return [g for layer in self.layers for g in (layer.weight_gradient, layer.bias_gradient)]

    def loss_and_gradients(self, x: Array, target: Array, loss: Loss) -> tuple[float, list[Array]]:
        value, output_gradient = loss(self.forward(x), target)
        return value, self.backward(output_gradient)


def initial_weights(inputs: int, outputs: int, rng: np.random.Generator, gain: float = 1) -> Array:
    """Variance gain²/inputs. A gain of 1 suits tanh, and √2 (He) suits ReLU."""
    return rng.normal(0, gain / np.sqrt(inputs), (inputs, outputs))


def mlp(
    sizes: Sequence[int],
    activation: str,
    rng: np.random.Generator,
    *,
    output: str = "linear",
    gain: float = 1,
) -> Network:
    """`sizes` counts the inputs, each hidden layer and the outputs: [2, 8, 1]."""
    activations = [activation] * (len(sizes) - 2) + [output]
    return Network(
        [
            Dense(initial_weights(inputs, outputs, rng, gain), np.zeros(outputs), name)
            for (inputs, outputs), name in zip(pairwise(sizes), activations, strict=True)
        ]
    )


def finite_differences(loss: Callable[[], float], parameter: Array, h: float = 1e-5) -> Array:
    """The gradient without calculus: nudge each entry both ways and watch the loss."""
    gradient = np.zeros_like(parameter)
    for index in np.ndindex(parameter.shape):
        kept = parameter[index]
        parameter[index] = kept + h
        above = loss()
        parameter[index] = kept - h
        below = loss()
        parameter[index] = kept
        gradient[index] = (above - below) / (2 * h)
    return gradient
