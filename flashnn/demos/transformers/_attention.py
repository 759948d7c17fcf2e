"""Scaled dot-product attention, and the toy sentence that the demos give it."""

import numpy as np

from flashnn.demos.frame import Array, Heatmap
from flashnn.demos.nn.activations import softmax
from flashnn.demos.nn.network import initial_weights

WORDS = ("the", "dog", "saw", "a", "red", "cat", "run", "up", "our", "old", "oak", "now")


def attend(q: Array, k: Array, v: Array) -> tuple[Array, Array]:
    """The outputs and the weights, with a row for each query."""
    weights = softmax(q @ k.T / np.sqrt(k.shape[1]))
    return weights @ v, weights


def projections(width: int, rng: np.random.Generator) -> list[Array]:
    """The matrices that make queries, keys and values: random here, learned in a real model."""
    return [initial_weights(width, width, rng) for _ in "qkv"]


def weight_map(title: str, weights: Array, rows: tuple[str, ...] = WORDS) -> Heatmap:
    return Heatmap(
        title,
        weights.round(2),
        limits=(0, 1),
        numbers=True,
        row_labels=rows[: len(weights)],
        column_labels=WORDS[: weights.shape[1]],
    )
