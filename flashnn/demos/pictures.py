"""Panels that more than one demo draws."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from flashnn.demos.frame import Array, Line, Plot, Points, Shade

SIDE = 32  # of the grid on which a classifier is shown


def class_points(x: Array, is_one: NDArray[np.bool_]) -> list[Points]:
    return [
        Points("class 0", x[~is_one, 0], x[~is_one, 1], "orange", "○"),
        Points("class 1", x[is_one, 0], x[is_one, 1], "blue", "●"),
    ]


def class_map(
    title: str,
    scores: Array,
    x: Array,
    is_one: NDArray[np.bool_],
    extra: Sequence[Line | Points] = (),
) -> Plot:
    """Two classes of points over a model's scores on `grid(SIDE)`; above 0 means class 1."""
    faint = np.clip(np.abs(scores).max() / 4, 1e-300, 1)  # an unsure model still has a boundary
    shade = Shade("output", np.tanh(scores / faint).reshape(SIDE, SIDE), (-1, 1))
    series = [*class_points(x, is_one), *extra]
    return Plot(title, series, "x1", "x2", x_range=(-1, 1), y_range=(-1, 1), shade=shade)


def tangent(x: float, y: float, slope: float, reach: float) -> Line:
    """The line through (x, y) with this slope, `reach` to either side."""
    near = np.array([-reach, reach])
    return Line("tangent", x + near, y + slope * near, "plain")


def zero_line(label: str, w: Array, bias: float, dashed: bool = False) -> Line:
    """The points of the plane where w·x + bias = 0."""
    nearest, along = -bias * w / (w @ w), np.array([-w[1], w[0]]) / np.hypot(*w)
    x1, x2 = (nearest + np.linspace(-10, 10, 81)[:, None] * along).T
    return Line(label, x1, x2, "grey" if dashed else "plain", dashed)
