"""A theme's colours as 0xRRGGBB numbers, and the colour scale of heat maps."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from textual.app import App
from textual.color import Color

from flashnn.demos.frame import Array, Range, floats
from flashnn.demos.frame import Color as Hue

Colors = NDArray[np.int64]
SERIES_COLORS: tuple[Hue, ...] = ("blue", "orange", "green", "purple", "red", "cyan")
LEVELS = 12  # few enough that neighbouring cells share a style, which is what makes drawing fast


def mix(first: ArrayLike, second: ArrayLike, share: ArrayLike) -> Colors:
    """`first` with `share` of `second` in it."""
    mixed = np.int64(0)
    for shift in (16, 8, 0):
        a, b = np.asarray(first) >> shift & 255, np.asarray(second) >> shift & 255
        mixed = mixed | np.rint(a + (b - a) * np.asarray(share)).astype(np.int64) << shift
    return np.asarray(mixed)


class Palette:
    def __init__(self, app: App[Any]) -> None:
        def color(variable: str) -> int:
            red, green, blue = Color.parse(app.theme_variables[variable]).rgb
            return red << 16 | green << 8 | blue

        self.monochrome = app.no_color
        self.paper, self.ink = color("background"), color("foreground")
        self.muted = int(mix(self.paper, self.ink, 0.68))
        self.faint = int(mix(self.paper, self.ink, 0.35))
        self.empty = int(mix(self.paper, self.ink, 0.07))
        self.named = {
            "blue": color("primary"),
            "orange": color("accent"),
            "green": color("success"),
            "purple": color("secondary"),
            "red": color("error"),
            "cyan": 0x5FC9D0 if app.current_theme.dark else 0x0B7A85,
            "grey": self.muted,
            "plain": self.ink,
        }
        self.mark = self.named["green"]


@dataclass(frozen=True)
class ColorScale:
    low: float
    high: float

    @classmethod
    def fitting(cls, values: Array, limits: Range | None) -> ColorScale:
        if limits and np.isfinite(limits).all() and limits[0] < limits[1]:
            return cls(*limits)
        finite = values[np.isfinite(values)]
        reach = float(np.abs(finite).max(initial=0)) or 1
        return cls(-reach if (finite < 0).any() else 0, reach)

    def strength(self, values: Array) -> Array:
        """From -1 to 1 on a scale that spans zero, and otherwise from 0 to 1."""
        if self.low < 0 < self.high:
            share = np.where(values < 0, values / -self.low, values / self.high)
        else:
            share = np.maximum(values / 2 - self.low / 2, 0) / (self.high / 2 - self.low / 2)
        return floats(np.rint(np.nan_to_num(share).clip(-1, 1) * LEVELS) / LEVELS)

    def colors(self, values: Array, palette: Palette, depth: float = 1) -> Colors:
        strength = self.strength(values)
        hue = np.where(strength < 0, palette.named["orange"], palette.named["blue"])
        shaded = mix(palette.empty, hue, np.abs(strength) * depth)
        if palette.monochrome and self.low < 0 < self.high:  # both hues would be the same grey
            shaded = mix(palette.empty, palette.ink, (strength + 1) / 2 * depth)
        return np.where(np.isnan(values), palette.paper, shaded)
