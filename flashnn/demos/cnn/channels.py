"""Filters that span the channels of a colour image."""

from typing import Literal

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame, Heatmap, Stack, Worked
from flashnn.demos.knobs import Knobs, choice, seed, slider
from flashnn.demos.nn.images import convolve, digit
from flashnn.system.text import plural

SIZE = 9


class ChannelKnobs(Knobs):
    filters: int = slider(4, 1, 8, "Filters in the layer")
    kernel: Literal[1, 3, 5] = choice(3, "The side of a kernel")
    seed: int = seed()


def layer(image: Array, filters: Array) -> Array:
    """A filter has a kernel for each channel, and adds their results into one map."""
    padding = filters.shape[-1] // 2
    return np.array(
        [
            sum(convolve(channel, k, padding=padding) for channel, k in zip(image, f, strict=True))
            for f in filters
        ]
    )


def side_by_side(maps: Array, across: int) -> Array:
    spare = -len(maps) % across
    spaced = np.pad(maps, ((0, spare), (0, 1), (0, 1)), constant_values=np.nan)
    return np.vstack([np.hstack(list(row)) for row in np.split(spaced, len(spaced) // across)])[
        :-1, :-1
    ]


def run(knobs: ChannelKnobs) -> Frame:
    image = np.array([digit(which, SIZE) for which in (1, 4, 7)])
    shape = (knobs.filters, len(image), knobs.kernel, knobs.kernel)
    filters = np.random.default_rng(knobs.seed).normal(size=shape)
    maps = layer(image, filters)
    # The layer is linear, so one lit pixel shows all that a pixel of that channel can affect.
    probes = np.zeros((len(image), *image.shape))
    probes[range(len(image)), range(len(image)), SIZE // 2, SIZE // 2] = 1
    touched = [np.count_nonzero(layer(probe, filters[:1])) for probe in probes]
    limit = np.abs(maps).max()
    one_filter = f"{knobs.kernel}×{knobs.kernel}×{len(image)}"
    shapes = [
        f"input     {SIZE}×{SIZE}×{len(image)}" + ", padded" * (knobs.kernel > 1),
        f"a filter  {one_filter} → one map",
        "output    {1}×{2}×{0}".format(*maps.shape),
        f"weights   {knobs.filters} × {one_filter} = {filters.size}",
    ]
    panels: list[Heatmap | Stack] = [
        Stack([Heatmap("3 input channels", side_by_side(image, 3)), Worked("Shapes", shapes)]),
        Heatmap(
            f"Output: {plural(len(maps), 'map')}, from random filters",
            side_by_side(maps, max(2, (len(maps) + 1) // 2)),
            limits=(-limit, limit),
        ),
    ]
    claims = {
        "maps": Claim(
            f"One map a filter: {knobs.filters} filters on {len(image)} channels give {len(maps)}",
            len(maps) == knobs.filters,
        ),
        "mixes": Claim(
            f"A map draws on every input channel: {np.count_nonzero(touched)} of {len(image)}",
            all(touched),
        ),
        "pointwise": Claim(
            f"Neighbours are not mixed: one input pixel reaches {max(touched)} of a map's cells",
            max(touched) == 1,
        ),
    }
    return Frame([panels], claims, {"shape": maps.shape, "weights": filters.size})


DEMO = Demo(
    title="Channels and filters",
    summary="Each filter reads all the input channels and makes one output channel.",
    keywords="colour rgb depth feature maps pointwise",
    knobs=ChannelKnobs,
    run=run,
    code=[layer],
    lessons={
        "maps": Lesson("Change filters and count the maps.", ["maps", "mixes"]),
        "one-by-one": Lesson(
            "Each map is a sharp blend of the channels.", ["mixes", "pointwise"], {"kernel": 1}
        ),
    },
)
