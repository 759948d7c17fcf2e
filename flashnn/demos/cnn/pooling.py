"""Max and average pooling, one window at a time."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from pydantic import field_validator

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame, Heatmap, Worked, factor, number
from flashnn.demos.knobs import Knobs, choice, slider, text
from flashnn.demos.nn.images import digit, patches

NUMBERS = "1,7,0,8/3,5,0,0/2,2,9,1/6,2,4,2"
SPOT = "0,0,0,0/9,0,0,0/0,0,0,0/0,0,0,0"


def read_map(source: str) -> Array:
    if source == "digit":
        return np.pad(np.kron(digit(7)[:6], np.ones((2, 2))), ((0, 0), (1, 1)))
    try:
        grid = np.array([row.split(",") for row in source.split("/")], dtype=float)
    except ValueError:
        grid = np.empty((0, 0))
    if min(grid.shape) < 4 or not np.all(np.abs(grid) < 1e6):
        raise ValueError(f"write digit, or at least 4 by 4 numbers under a million, as {NUMBERS}")
    return grid


class PoolingKnobs(Knobs):
    mode: Literal["max", "average"] = choice("max", "What is kept of each window")
    window: int = slider(2, 1, 4, "The side of a window, and the step between windows")
    shift: int = slider(0, 0, 3, "Moves the map to the right first")
    map: str = text(NUMBERS, "The feature map, with / between rows", [NUMBERS, SPOT, "digit"])

    @field_validator("map")
    @classmethod
    def readable(cls, source: str) -> str:
        read_map(source)
        return source


def pool(feature_map: Array, window: int, mode: str) -> Array:
    tiles = patches(feature_map, window, stride=window)
    return tiles.max(axis=(2, 3)) if mode == "max" else tiles.mean(axis=(2, 3))


def run(knobs: PoolingKnobs) -> Iterator[Frame]:
    size, original = knobs.window, read_map(knobs.map)
    image = np.roll(original, knobs.shift, axis=1)
    pooled, unmoved = pool(image, size, knobs.mode), pool(original, size, knobs.mode)
    changed = int(np.sum(~np.isclose(pooled, unmoved)))
    mirrored = patches(image, size, size)[:, :, ::-1, ::-1].swapaxes(1, 2)
    turned = pool(mirrored.reshape(len(pooled) * size, -1), size, knobs.mode)
    shapes = "{}×{} becomes {}×{}".format(*image.shape, *pooled.shape)
    claims = {
        "shrinks": Claim(
            f"The map shrinks: {shapes}, {image.size} values to {pooled.size}",
            pooled.size < image.size,
        ),
        "unweighted": Claim(
            "No place in a window has its own weight: reversing each changes "
            f"{np.sum(~np.isclose(turned, pooled))} cells",
            np.allclose(turned, pooled),
        ),
        "hidden": Claim(
            f"A shift of {knobs.shift} is hidden: {changed} pooled cells change", not changed
        ),
        "shows": Claim(
            f"A shift of {knobs.shift} shows through: {changed} pooled cells change", changed > 0
        ),
    }
    limits = (min(image.min(), 0), max(image.max(), 1))
    for step, (row, column) in enumerate(np.ndindex(pooled.shape), start=1):
        tile = patches(image, size, size)[row, column].ravel()
        peak, result = tile.max(), pooled.item(row, column)
        change = f"{number(peak)} in, {number(result, 4)} out"
        in_window = {
            "keeps": Claim(f"This window's strongest response survives: {change}", result == peak),
            "dilutes": Claim(
                f"This window's strongest response is diluted: {change}", result < peak
            ),
        }
        rule = f"max({', '.join(map(number, tile))})"
        if knobs.mode == "average":
            rule = f"({' + '.join(map(factor, tile))}) / {len(tile)}"
        marked, numbers = (row * size, column * size, size, size), image.size <= 36
        yield Frame(
            [
                [
                    Heatmap("Feature map", image, limits=limits, numbers=numbers, window=marked),
                    Heatmap(
                        "Pooled", pooled, limits=limits, numbers=numbers, window=(row, column, 1, 1)
                    ),
                    Worked("This window", [rule, f"= {number(result, 4)}"], highlight=1),
                ]
            ],
            claims | in_window,
            {"input": image, "pooled": pooled},
            f"window {step} of {pooled.size}",
        )


DEMO = Demo(
    title="Pooling",
    summary="Each window of a feature map becomes its maximum or its average.",
    keywords="max average downsample subsample shrink tile invariance",
    knobs=PoolingKnobs,
    run=run,
    code=[pool, patches],
    stepped=True,
    pace=2,
    lessons={
        "max": Lesson("Only the largest value of the marked window is kept.", ["shrinks", "keeps"]),
        "average": Lesson(
            "The lone 8 is diluted by its three zeros.", ["dilutes"], {"mode": "average"}, start=1
        ),
        "shrink": Lesson(
            "The pooled digit has fewer, coarser cells.", ["shrinks"], {"map": "digit"}
        ),
        "no-weights": Lesson("The rule multiplies by nothing.", ["unweighted"]),
        "small-shift": Lesson(
            "The 9 has moved within its window. Raise shift.", ["hidden"], {"map": SPOT, "shift": 1}
        ),
        "large-shift": Lesson(
            "The 9 has crossed into the next window.", ["shows"], {"map": SPOT, "shift": 2}, start=1
        ),
    },
)
