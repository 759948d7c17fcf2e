"""Small images, and the convolution of CNNs."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from flashnn.demos.frame import Array

_FONT = """
.###. ..#.. .###. ####. #...# ##### .###. ##### .###. .###.
#...# .##.. #...# ....# #...# #.... #.... ....# #...# #...#
#...# ..#.. ....# ....# #...# ####. #.... ...#. #...# #...#
#...# ..#.. ...#. .###. ##### ....# ####. ..#.. .###. .####
#...# ..#.. ..#.. ....# ....# ....# #...# ..#.. #...# ....#
#...# ..#.. .#... ....# ....# #...# #...# ..#.. #...# ....#
.###. .###. ##### ####. ....# .###. .###. ..#.. .###. .###.
"""

KERNELS = {
    "sobel-x": np.array([[-1.0, 0, 1], [-2, 0, 2], [-1, 0, 1]]),
    "sobel-y": np.array([[-1.0, -2, -1], [0, 0, 0], [1, 2, 1]]),
    "blur": np.full((3, 3), 1 / 9),
    "sharpen": np.array([[0.0, -1, 0], [-1, 5, -1], [0, -1, 0]]),
    "outline": np.array([[-1.0, -1, -1], [-1, 8, -1], [-1, -1, -1]]),
    "identity": np.array([[0.0, 0, 0], [0, 1, 0], [0, 0, 0]]),
}


def digit(which: int, size: int | None = None) -> Array:
    """Ink is 1 and paper 0: 7 × 5 pixels, or centred on a square of `size` (7 or more)."""
    rows = [line.split()[which] for line in _FONT.strip().splitlines()]
    glyph = np.array([[float(pixel == "#") for pixel in row] for row in rows])
    if size is None:
        return glyph
    top, left = (size - 7) // 2, (size - 5) // 2
    return np.pad(glyph, ((top, size - 7 - top), (left, size - 5 - left)))


DIGITS = np.array([digit(which).ravel() for which in range(10)])  # a row of 35 pixels for each


def noisy_digits(labels: ArrayLike, noise: float, rng: np.random.Generator) -> Array:
    """A row of pixels for each label, centred on zero."""
    images = DIGITS[np.asarray(labels)] - 0.5
    noisy: Array = images + rng.normal(0, noise, images.shape)
    return noisy


def output_size(size: int, kernel: int, stride: int = 1, padding: int = 0) -> int:
    return (size + 2 * padding - kernel) // stride + 1


def patches(image: Array, size: int, stride: int = 1) -> Array:
    """`patches(...)[i, j]` is the size × size window behind output cell (i, j)."""
    return sliding_window_view(image, (size, size))[::stride, ::stride]


def convolve(image: Array, kernel: Array, stride: int = 1, padding: int = 0) -> Array:
    """As in CNNs the kernel is not flipped, so strictly this is a cross-correlation."""
    windows = patches(np.pad(image, padding), len(kernel), stride)
    output: Array = (windows * kernel).sum(axis=(2, 3))
    return output
