"""Toy data. Two-class sets give points (n × 2) in about [-1, 1]² and labels (n × 1) of 0 or 1."""

import numpy as np

from flashnn.demos.frame import Array


def _labels(n: int) -> Array:
    return (np.arange(n) % 2).astype(float)[:, None]


def _polar(radius: Array, angle: Array) -> Array:
    return np.hstack([radius * np.cos(angle), radius * np.sin(angle)])


def blobs(n: int, rng: np.random.Generator, noise: float = 0.18) -> tuple[Array, Array]:
    """Two clouds that a line separates."""
    labels = _labels(n)
    return labels - 0.5 + rng.normal(0, noise, (n, 2)), labels


def xor(n: int, rng: np.random.Generator, noise: float = 0.15) -> tuple[Array, Array]:
    """Four clouds; the label is 1 where the coordinates differ in sign."""
    corners = np.array([[-0.5, -0.5], [-0.5, 0.5], [0.5, 0.5], [0.5, -0.5]])
    return corners[np.arange(n) % 4] + rng.normal(0, noise, (n, 2)), _labels(n)


def circles(n: int, rng: np.random.Generator, noise: float = 0.07) -> tuple[Array, Array]:
    """A ring of 1s inside a ring of 0s."""
    labels = _labels(n)
    points = _polar(0.8 - 0.5 * labels, rng.uniform(0, 2 * np.pi, (n, 1)))
    return points + rng.normal(0, noise, (n, 2)), labels


def spirals(n: int, rng: np.random.Generator, noise: float = 0.02) -> tuple[Array, Array]:
    labels = _labels(n)
    radius = np.linspace(0.12, 0.95, n)[:, None]
    points = _polar(radius, 2.5 * np.pi * radius + np.pi * labels)
    return points + rng.normal(0, noise, (n, 2)), labels


DATASETS = {"blobs": blobs, "xor": xor, "circles": circles, "spirals": spirals}


def wave(n: int, rng: np.random.Generator, noise: float = 0.1) -> tuple[Array, Array]:
    """For regression: x in [-1, 1] and sin(πx) plus noise, both n × 1."""
    x = np.sort(rng.uniform(-1, 1, (n, 1)), axis=0)
    return x, np.sin(np.pi * x) + rng.normal(0, noise, (n, 1))


def grid(size: int, low: float = -1, high: float = 1) -> Array:
    """size² points of a square. Outputs on them, reshaped to (size, size), suit a `Shade`."""
    x, y = np.meshgrid(np.linspace(low, high, size), np.linspace(low, high, size))
    return np.column_stack([x.ravel(), y.ravel()])
