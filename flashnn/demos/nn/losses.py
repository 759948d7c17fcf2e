"""Each loss returns its mean over a batch, and that mean's gradient by the network's output."""

from collections.abc import Callable

import numpy as np

from flashnn.demos.frame import Array
from flashnn.demos.nn.activations import sigmoid, softmax

Loss = Callable[[Array, Array], tuple[float, Array]]


def squared_error(output: Array, target: Array) -> tuple[float, Array]:
    """½(ŷ − y)², summed over the outputs of one example."""
    error = output - target
    return float(np.sum(error**2) / 2 / len(output)), error / len(output)


def mse(output: Array, target: Array) -> float:
    """The mean squared error of one number, for reports. It has no ½ and gives no gradient."""
    return float(np.mean((output - target) ** 2))


def binary_cross_entropy(scores: Array, target: Array) -> tuple[float, Array]:
    """−y log p − (1 − y) log(1 − p) with p = sigmoid(score), for targets of 0 or 1."""
    losses = np.logaddexp(0, scores) - target * scores
    return float(losses.sum() / len(scores)), (sigmoid(scores) - target) / len(scores)


def cross_entropy(scores: Array, one_hot: Array) -> tuple[float, Array]:
    """−log p of the right class, with p = softmax(scores)."""
    log_p = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
    return float(-np.sum(one_hot * log_p) / len(scores)), (softmax(scores) - one_hot) / len(scores)
