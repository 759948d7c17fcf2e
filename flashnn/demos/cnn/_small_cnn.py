"""A whole CNN for 10 × 10 digits: convolution, ReLU, max pooling and a dense layer."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from flashnn.demos.frame import Array
from flashnn.demos.nn.activations import relu
from flashnn.demos.nn.images import digit
from flashnn.demos.nn.losses import cross_entropy

SIZE = 10
# Every digit at each of the 4 × 6 places where it fits.
PLACED = np.array(
    [[np.pad(digit(d), ((i, 3 - i), (j, 5 - j))) for i, j in np.ndindex(4, 6)] for d in range(10)]
)


def examples(digits: Sequence[int], count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Noisy digits at random places, and their one-hot labels."""
    labels = rng.choice(digits, count)
    images = PLACED[labels, rng.integers(PLACED.shape[1], size=count)]
    return images + rng.normal(0, 0.1, images.shape), np.eye(10)[labels]


class SmallCNN:
    def __init__(self, filters: int, rng: np.random.Generator) -> None:
        self.kernels = rng.normal(0, 0.2, (9, filters))  # a column is one 3 × 3 kernel
        self.bias = np.zeros(filters)
        self.dense = rng.normal(0, 0.1, (4 * filters, 10))
        self.parameters = [self.kernels, self.bias, self.dense]

    def forward(self, images: Array) -> Array:
        n = len(images)
        self.patches = sliding_window_view(images, (3, 3), axis=(1, 2)).reshape(-1, 9)
        self.maps = relu(self.patches @ self.kernels + self.bias).reshape(n, 8, 8, -1)
        self.tiles = self.maps.reshape(n, 2, 4, 2, 4, -1)  # 2 × 2 windows of 4 × 4
        self.pooled: Array = self.tiles.max(axis=2, keepdims=True).max(axis=4, keepdims=True)
        return self.pooled.reshape(n, -1) @ self.dense

    def loss_and_gradients(self, images: Array, labels: Array) -> tuple[float, list[Array]]:
        loss, d_scores = cross_entropy(self.forward(images), labels)
        d_dense = self.pooled.reshape(len(images), -1).T @ d_scores
        d_pooled = (d_scores @ self.dense.T).reshape(self.pooled.shape) * (self.pooled > 0)
        # Only the winner of each window gets a gradient. A kernel sums it over all positions.
        d_maps = (d_pooled * (self.tiles == self.pooled)).reshape(len(self.patches), -1)
        return loss, [self.patches.T @ d_maps, d_maps.sum(axis=0), d_dense]

    def accuracy(self, images: Array, labels: Array) -> float:
        return float(np.mean(self.forward(images).argmax(axis=1) == labels.argmax(axis=1)))
