"""A grid of character cells, held in arrays so that whole pictures are drawn at once."""

from collections.abc import Callable, Mapping
from copy import copy
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len
from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from flashnn.demos import Value
from flashnn.demos.frame import Array, number, with_minus
from flashnn.system.text import inert
from flashnn.ui.widgets.demo.palette import Colors, ColorScale, Palette

Indices = NDArray[np.int64]
Click = Callable[[int, int, int], Mapping[str, Value]]  # column, row, ±1 by button → knobs to set

BOLD = 1 << 24  # added to an ink colour
_BRAILLE = np.array([chr(0x2800 + bits) for bits in range(256)], dtype=object)
_DOT_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])


@lru_cache(maxsize=8192)
def _style(key: int) -> Style:
    ink, paper = key >> 24, key & 0xFFFFFF
    color, background = (Color.from_rgb(*(c & 0xFFFFFF).to_bytes(3)) for c in (ink, paper))
    return Style(color=color, bgcolor=background, bold=ink >= BOLD)


def _cells(text: str) -> list[str]:
    """One entry a column: an accent joins its letter, and a wide character takes two."""
    cells: list[str] = []
    for character in inert(text).replace("\n", " ").replace("\t", " "):
        width = 1 if character.isascii() else cell_len(character)
        if width:
            cells += [character, ""][:width]
        elif cells:
            cells[-1] += character
    return cells


class Canvas:
    def __init__(self, width: int, height: int, palette: Palette) -> None:
        self.palette = palette
        self.chars = np.full((height, width), " ", dtype=object)
        self.ink = np.full((height, width), palette.ink)
        self.paper = np.full((height, width), palette.paper)
        self._dots = np.zeros((height, width), dtype=np.int64)
        self._origin = (0, 0)
        self._clicks: list[tuple[Canvas, Click]] = []

    @property
    def width(self) -> int:
        return int(self.chars.shape[1])

    @property
    def height(self) -> int:
        return int(self.chars.shape[0])

    def part(self, x: int, y: int, width: int, height: int) -> Canvas:
        """A view: what is drawn on it appears here, and is cut off at its edges."""
        view, x, y = copy(self), max(x, 0), max(y, 0)
        box = np.s_[y : y + max(height, 0), x : x + max(width, 0)]
        view.chars, view.ink, view.paper = self.chars[box], self.ink[box], self.paper[box]
        view._dots, view._origin = self._dots[box], (self._origin[0] + x, self._origin[1] + y)
        return view

    def write(self, x: int, y: int, text: str, ink: int | None = None) -> int:
        """Returns the column after the text. Text that runs off the edge ends in an ellipsis."""
        cells, x = _cells(text), max(x, 0)
        if 0 <= y < self.height and x < self.width and cells:
            room = self.width - x
            shown = cells if len(cells) <= room else [*cells[: room - 1], "…"]
            self.chars[y, x : x + len(shown)] = shown
            self.ink[y, x : x + len(shown)] = self.palette.ink if ink is None else ink
        return x + len(cells)

    def title(self, text: str) -> int:
        return self.write(0, 0, text, self.palette.ink + BOLD)

    def dots(self, x: Indices, y: Indices, ink: int) -> None:
        """Braille dots, two across and four down in each cell."""
        inside = (x >= 0) & (x < 2 * self.width) & (y >= 0) & (y < 4 * self.height)
        x, y = x[inside], y[inside]
        cells = (y // 4, x // 2)
        np.bitwise_or.at(self._dots, cells, _DOT_BITS[y % 4, x % 2])
        self.chars[cells], self.ink[cells] = _BRAILLE[self._dots[cells]], ink

    def half_blocks(self, colors: Colors) -> None:
        """Two pixels a cell, one above the other."""
        if len(colors) % 2:
            colors = np.vstack([colors, np.full(colors.shape[1], self.palette.paper)])
        colors = colors[: 2 * self.height, : self.width]
        box = np.s_[: len(colors) // 2, : colors.shape[1]]
        self.ink[box], self.paper[box] = colors[::2], colors[1::2]
        self.chars[box] = np.where(colors[::2] == colors[1::2], " ", "▀")

    def key(self, x: int, y: int, scale: ColorScale, depth: float = 1) -> int:
        """A colour scale between its two limits, `key_width` wide."""
        x = self.write(x, y, with_minus(f"{number(scale.low, 2)} "), self.palette.muted)
        shares = np.linspace(0, 1, 5)
        swatch, steps = self.part(x, y, 5, 1), scale.low * (1 - shares) + scale.high * shares
        swatch.tint(steps[None, : swatch.width][: swatch.height], scale, depth)
        return self.write(x + 5, y, with_minus(f" {number(scale.high, 2)}"), self.palette.muted)

    def tint(self, values: Array, scale: ColorScale, depth: float = 1) -> None:
        """One value a cell. Without colour, a mark tells the negative ones from the positive."""
        self.paper[:] = scale.colors(values, self.palette, depth)
        if self.palette.monochrome:
            self.chars[scale.strength(values) < 0] = "-"

    def on_click(self, click: Click) -> None:
        self._clicks.append((self, click))

    def clicked(self, x: int, y: int, button: int) -> Mapping[str, Value]:
        for view, click in self._clicks:
            column = x + self._origin[0] - view._origin[0]
            row = y + self._origin[1] - view._origin[1]
            if 0 <= column < view.width and 0 <= row < view.height:
                return click(column, row, button)
        return {}

    def strips(self) -> list[Strip]:
        keys = np.where(self.chars == " ", self.palette.ink, self.ink) << 24 | self.paper
        strips = []
        for chars, row in zip(self.chars.tolist(), keys, strict=True):
            starts = np.flatnonzero(np.diff(row, prepend=-1)).tolist()
            runs = zip(starts, [*starts[1:], self.width], row[starts].tolist(), strict=False)
            segments = [Segment("".join(chars[a:b]), _style(key)) for a, b, key in runs]
            strips.append(Strip(segments, self.width))
        return strips


def key_width(scale: ColorScale) -> int:
    return len(number(scale.low, 2)) + len(number(scale.high, 2)) + 7


def trace(x: Array, y: Array, width: int, height: int) -> tuple[Indices, Indices]:
    """The dots along a path, in order, where it lies inside a box of that many dots."""
    points = np.column_stack([x, y])
    if len(points) == 1:
        points = points.repeat(2, axis=0)
    start, move = points[:-1], np.diff(points, axis=0)
    # Each segment is cut to the box first, so a point far outside costs nothing.
    pace = np.where(move == 0, 1e-30, move)
    edges = (np.array([[[-0.49, -0.49]], [[width - 0.51, height - 0.51]]]) - start) / pace
    enter = edges.min(axis=0).max(axis=1).clip(min=0)
    leave = edges.max(axis=0).min(axis=1).clip(max=1)
    seen = enter <= leave
    start, move = (start + move * enter[:, None])[seen], (move * (leave - enter)[:, None])[seen]
    counts = np.ceil(np.abs(move).max(axis=1)).astype(np.int64) + 1
    segment = np.repeat(np.arange(len(counts)), counts)
    along = np.arange(counts.sum()) - (counts.cumsum() - counts)[segment]
    shares = along / np.maximum(counts - 1, 1)[segment]
    dots = np.rint(start[segment] + move[segment] * shares[:, None]).astype(np.int64)
    dots = dots[np.diff(dots, axis=0, prepend=-9).any(axis=1)]
    # A dot in the corner of a stair only thickens the line. Of two in a row, one has to stay.
    spare = np.zeros(len(dots), dtype=bool)
    spare[1:-1] = (np.abs(dots[2:] - dots[:-2]) == 1).all(axis=1)
    spare[1:-1] &= np.abs(dots[1:-1] - dots[:-2]).sum(axis=1) == 1
    places = np.arange(len(dots))
    in_a_row = places - np.maximum.accumulate(np.where(spare, 0, places))
    dots = dots[in_a_row % 2 == 0]
    return dots[:, 0], dots[:, 1]


def dashes(count: int) -> NDArray[np.bool_]:
    """Which dots of a dashed line are inked."""
    return np.arange(count) % 4 < 2
