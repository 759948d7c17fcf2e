"""A matrix as coloured cells, as large as there is room for, with its numbers if they fit."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len

from flashnn.demos.frame import Heatmap, number, with_minus
from flashnn.ui.widgets.demo.canvas import BOLD, Canvas, key_width
from flashnn.ui.widgets.demo.palette import ColorScale, mix

MAX_NUMBERED = 400
LARGE = (5, 4, 3, 2.5, 2, 1.5)  # cell heights in lines; those with a half need half blocks


class Cell(NamedTuple):
    """The characters that one value takes. Under 1, rows share a line or values are skipped."""

    width: float
    height: float
    numbered: bool = False


@lru_cache(maxsize=4096)
def _short(value: float) -> str:
    if math.isnan(value):
        return ""
    if abs(value) < 1:
        return with_minus(number(round(value, 2)).replace("0.", "."))
    return with_minus(number(value, 2 if abs(value) < 10 else 3))


class HeatmapShape:
    def __init__(self, heatmap: Heatmap) -> None:
        self.heatmap = heatmap
        self.rows, self.columns = heatmap.values.shape
        self.scale = ColorScale.fitting(heatmap.values, heatmap.limits)
        numbered = heatmap.numbers and heatmap.values.size <= MAX_NUMBERED
        self.texts = [_short(v) for v in heatmap.values.ravel().tolist()] if numbered else []
        self.left = max(map(cell_len, heatmap.row_labels), default=-1) + 1
        self.top = 2 if heatmap.column_labels else 1

    def cells(self, roomy: bool) -> list[Cell]:
        """The ways to draw it, best first. A roomy cell has a space after its number too."""
        digits = max(map(len, self.texts), default=0) + 1
        label = min(max(map(cell_len, self.heatmap.column_labels), default=0) + 1, 7)
        ways = []
        if self.texts:
            ways += [Cell(max(digits, label, 2 * k), k, True) for k in LARGE if k % 1 == 0]
            ways += [Cell(w, 1, True) for w in range(max(digits + roomy, label), digits - 1, -1)]
        ruled = self.heatmap.row_labels or self.heatmap.window  # these go by whole lines
        ways += [Cell(max(2 * k, label), k) for k in LARGE if k % 1 == 0 or not ruled]
        ways += [Cell(w, 1) for w in range(max(label, 2), 1, -1)]
        if self.heatmap.row_labels or self.rows <= 4:
            ways.append(Cell(1, 1))
        return ways + [Cell(1 / k, 0.5 / k) for k in (1, 2, 4, 8, 32)]

    def size(self, cell: Cell) -> tuple[int, int]:
        """With labels, a column for the window's bracket, and a line for the scale."""
        width = self.left + math.ceil(self.columns * cell.width) + bool(self.heatmap.window)
        return width, self.top + math.ceil(self.rows * cell.height) + (not cell.numbered)

    def fits(self, cell: Cell, width: int, height: int) -> bool:
        wide, tall = self.size(cell)
        return wide <= width and tall <= height

    def fitting(self, width: int, height: int, roomy: bool = True, tallest: float = 5) -> Cell:
        ways = self.cells(roomy)
        return next(
            (c for c in ways if c.height <= tallest and self.fits(c, width, height)), ways[-1]
        )

    @property
    def caption_width(self) -> int:
        return max(cell_len(self.heatmap.title), key_width(self.scale))


def common_cells(boxes: Sequence[tuple[HeatmapShape, int, int]]) -> list[Cell]:
    """For maps side by side, each with its room: one height, and one width if that fits."""
    cells = [shape.fitting(width, height) for shape, width, height in boxes]
    for _ in LARGE:  # a map that steps down may skip a height that the others have
        lowest = min(cell.height for cell in cells)
        if all(cell.height == lowest for cell in cells):
            break
        cells = [shape.fitting(width, height, tallest=lowest) for shape, width, height in boxes]
    widened = [cell._replace(width=max(c.width for c in cells)) for cell in cells]
    fit = (shape.fits(c, w, h) for c, (shape, w, h) in zip(widened, boxes, strict=True))
    return widened if all(fit) and len({cell.height for cell in cells}) == 1 else cells


def _labels(canvas: Canvas, shape: HeatmapShape, cell: Cell) -> None:
    muted = canvas.palette.muted
    for row, label in enumerate(shape.heatmap.row_labels):
        y = shape.top + int(row * cell.height + max(cell.height - 1, 0) / 2)
        canvas.write(0, y, label.rjust(shape.left - 1), muted)
    # Labels are never cut: where they are wider than the cells, only every few is written.
    labels, width = shape.heatmap.column_labels, max(int(cell.width), 1)
    every = math.ceil((max(map(cell_len, labels), default=0) + 1) / cell.width)
    for column in range(0, len(labels), every):
        shown = labels[column].center(width - 1).rjust(width)
        x = shape.left + int((column + 1) * cell.width) - cell_len(shown)
        canvas.write(x + cell_len(shown) - cell_len(shown.lstrip()), 1, shown.strip(), muted)


def _numbers(grid: Canvas, shape: HeatmapShape, cell: Cell) -> None:
    width, height, palette = int(cell.width), int(cell.height), grid.palette
    digits = max(map(len, shape.texts))
    texts = [text.rjust(digits).center(width - 1).rjust(width) for text in shape.texts]
    for row in range(shape.rows):
        line = "".join(texts[row * shape.columns : (row + 1) * shape.columns])
        grid.write(0, row * height + (height - 1) // 2, line)
    strength = np.abs(shape.scale.strength(shape.heatmap.values))
    inks = np.select([strength > 0.6, strength > 0], [palette.paper, palette.ink], palette.muted)
    if palette.monochrome and shape.scale.low < 0:  # one ramp of greys, with 0 in its middle
        inks = np.where(shape.scale.strength(shape.heatmap.values) < 0, palette.ink, palette.paper)
    grid.ink[:] = inks.repeat(height, axis=0).repeat(width, axis=1)[: grid.height, : grid.width]


def _window(canvas: Canvas, window: tuple[int, int, int, int], cell: Cell) -> None:
    row, column, rows, columns = window
    top, left = int(max(row, 0) * cell.height), int(max(column, 0) * cell.width)
    height = math.ceil((row + rows) * cell.height) - top
    width = math.ceil((column + columns) * cell.width) - left
    inside, mark = canvas.part(left, top, width, height), canvas.palette.mark
    if cell.height < 1:
        inside.ink[:] = mix(inside.ink, mark, 0.4)
    inside.paper[:] = mix(inside.paper, mark, 0.4)
    if cell.numbered:
        inside.ink[inside.ink == canvas.palette.muted] = canvas.palette.ink
        inside.ink |= BOLD
    sides = ["┏┓", *["┃┃"] * (height - 2), "┗┛"] if height > 1 else ["[]"] * height
    for y, side in enumerate(sides, top):
        canvas.write(left, y, side[0], canvas.palette.ink + BOLD)
        canvas.write(left + width - (not cell.numbered), y, side[1], canvas.palette.ink + BOLD)


def draw_heatmap(canvas: Canvas, heatmap: Heatmap, cell: Cell | None = None) -> None:
    shape = HeatmapShape(heatmap)
    cell = cell or shape.fitting(canvas.width, canvas.height)
    canvas.title(heatmap.title)
    _labels(canvas, shape, cell)
    width, height = math.ceil(shape.columns * cell.width), math.ceil(shape.rows * cell.height)
    grid = canvas.part(shape.left, shape.top, width, height)
    columns = (np.arange(grid.width) / cell.width).astype(int)
    if cell.height % 1 == 0:
        rows = np.arange(grid.height) // int(cell.height)
        grid.tint(heatmap.values[np.ix_(rows, columns)], shape.scale)
    else:
        rows = (np.arange(0, shape.rows * cell.height, 0.5) / cell.height).astype(int)
        values = heatmap.values[np.ix_(rows, columns)]
        grid.half_blocks(shape.scale.colors(values, canvas.palette))
    if cell.numbered:
        grid.chars[:] = " "
        _numbers(grid, shape, cell)
    if heatmap.window:
        _window(canvas.part(shape.left, shape.top, width + 1, height), heatmap.window, cell)
    if np.isnan(heatmap.values).all():
        grid.write(0, 0, "NaN", canvas.palette.named["red"])
    indent = shape.left if shape.left + key_width(shape.scale) <= canvas.width else 0
    canvas.key(indent, shape.top + height, shape.scale)
    if click := heatmap.click:
        grid.on_click(lambda x, y, by: click(int(y / cell.height), int(x / cell.width), by))
