"""Surfaces over two weights, and the pictures of optimisers racing down them."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

import numpy as np

from flashnn.demos.frame import Array, Color, Line, Plot, Points, Shade
from flashnn.demos.nn.optimizers import GradientDescent

STEPS = 120
START = (-4.0, 2.0)
W1_RANGE, W2_RANGE = (-5, 3), (-2.5, 2.5)
STYLES: dict[str, tuple[Color, str]] = {
    "descent": ("orange", "D"),
    "momentum": ("green", "M"),
    "Adam": ("purple", "A"),
}

SurfaceName = Literal["ravine", "bowl", "plateau", "ramp"]


class Surface(NamedTuple):
    """The last axis of `w` holds the two weights."""

    loss: Callable[[Array], Array]
    gradient: Callable[[Array], Array]


def _dip(w: Array) -> Array:
    return np.asarray(4 * np.exp(-np.sum(w**2, axis=-1) / 4))


CURVATURE, TILT = np.array([0.1, 15]), np.array([3, 0.03])
SURFACES = {
    "ravine": Surface(lambda w: w**2 @ CURVATURE / 2, lambda w: CURVATURE * w),
    "bowl": Surface(lambda w: np.sum(w**2, axis=-1), lambda w: 2 * w),
    "plateau": Surface(lambda w: 4 - _dip(w), lambda w: _dip(w) * w / 2),
    "ramp": Surface(lambda w: w @ TILT, lambda w: TILT.copy()),
}


def travel(surface: Surface, optimizer: GradientDescent, noise: Array | None = None) -> Array:
    """The weights before each step and after the last. `noise` has a row for each step."""
    (w,) = optimizer.parameters
    path = [w.copy()]
    for step in range(STEPS):
        optimizer.step([surface.gradient(w) + (0 if noise is None else noise[step])])
        path.append(w.copy())
    return np.array(path)


def map_plot(name: SurfaceName, paths: Mapping[str, Array]) -> Plot:
    grid = np.stack(np.meshgrid(np.linspace(*W1_RANGE, 40), np.linspace(*W2_RANGE, 30)), axis=-1)
    series: list[Line | Points] = [
        Line("", p[:, 0], p[:, 1], STYLES[n][0]) for n, p in paths.items()
    ]
    if name != "ramp":
        series.append(Points("", 0, 0, "plain", "+"))
    series += [Points(n, p[-1, 0], p[-1, 1], *STYLES[n]) for n, p in paths.items()]
    shade = Shade("loss", SURFACES[name].loss(grid))
    title = f"The {name} from above"
    return Plot(title, series, "w₁", "w₂", x_range=W1_RANGE, y_range=W2_RANGE, shade=shade)


def step_plot(title: str, y_label: str, curves: Mapping[str, Array], log: bool = False) -> Plot:
    lines = [Line(name, range(len(y)), y, STYLES[name][0]) for name, y in curves.items()]
    y_range = (1e-6, 100) if log else None
    return Plot(title, lines, "step", y_label, x_range=(0, STEPS), y_range=y_range, log_y=log)


def loss_plot(name: SurfaceName, losses: Mapping[str, Array]) -> Plot:
    return step_plot("The race", "loss", losses, log=name != "ramp")  # the ramp has no bottom
