"""Activation functions, each beside its slope. Both take the weighted sum z."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from flashnn.demos.frame import Array


def sigmoid(z: Array) -> Array:
    return 1 / (1 + np.exp(-z))


def sigmoid_slope(z: Array) -> Array:
    return sigmoid(z) * (1 - sigmoid(z))


def tanh(z: Array) -> Array:
    return np.tanh(z)


def tanh_slope(z: Array) -> Array:
    return 1 - tanh(z) ** 2


def relu(z: Array) -> Array:
    return np.maximum(z, 0)


def relu_slope(z: Array) -> Array:
    return np.where(z > 0, 1.0, 0.0)  # the corner at 0 has no slope; 0 is the convention


def leaky_relu(z: Array) -> Array:
    return np.where(z > 0, z, 0.1 * z)


def leaky_relu_slope(z: Array) -> Array:
    return np.where(z > 0, 1.0, 0.1)


def softmax(z: Array) -> Array:
    """Each row becomes probabilities. Subtracting the largest score only avoids overflow."""
    powers = np.exp(z - z.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


class Activation(NamedTuple):
    value: Callable[[Array], Array]
    slope: Callable[[Array], Array]


ACTIVATIONS = {
    "tanh": Activation(tanh, tanh_slope),
    "sigmoid": Activation(sigmoid, sigmoid_slope),
    "relu": Activation(relu, relu_slope),
    "leaky-relu": Activation(leaky_relu, leaky_relu_slope),
    "linear": Activation(lambda z: z, np.ones_like),
}
