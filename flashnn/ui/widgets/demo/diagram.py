"""A small network: layers of nodes, and the edges between them."""

from itertools import pairwise

import numpy as np
from rich.cells import cell_len

from flashnn.demos.frame import Array, Diagram, with_minus
from flashnn.ui.widgets.demo.canvas import BOLD, Canvas, Indices, dashes
from flashnn.ui.widgets.demo.palette import mix

WEAK = 0.35  # of the largest weight; weaker edges are dim
LEGEND = {"blue": "⠒⠒ +", "orange": "⠒ ⠒ −"}


def heading_width(diagram: Diagram) -> int:
    legend = sum(len(entry) + 2 for entry in LEGEND.values()) if diagram.weights else 0
    return cell_len(diagram.title) + legend


def layer_widths(diagram: Diagram) -> list[int]:
    """Labelled nodes have a space or a bracket on either side."""
    lines = ([line for node in layer for line in node.split("\n")] for layer in diagram.layers)
    widths = (max(map(cell_len, layer), default=1) for layer in lines)
    return [width + 2 if width > 1 else 1 for width in widths]


def node_height(diagram: Diagram) -> int:
    return max((node.count("\n") + 1 for layer in diagram.layers for node in layer), default=1)


def _straight_dots(ends: Array, dashed: bool) -> tuple[Indices, Indices]:
    """The dots of many short lines, each given as x₀, y₀, x₁, y₁."""
    x0, y0, x1, y1 = ends.T
    lengths = np.maximum(np.abs(x1 - x0), np.abs(y1 - y0)).clip(min=1)
    most = int(lengths.max(initial=0)) + 1
    inked = (np.arange(most) <= lengths[:, None]) & (dashes(most) | (not dashed))
    line, step = np.nonzero(inked)
    x = x0[line] + step * ((x1 - x0) / lengths)[line]
    y = y0[line] + step * ((y1 - y0) / lengths)[line]
    return np.rint(x).astype(np.int64), np.rint(y).astype(np.int64)


def _edges(area: Canvas, ends: Array, weights: Array | None) -> None:
    """`ends[i, j]` is x₀, y₀, x₁, y₁ in dots. Edges that look alike are drawn at once."""
    palette = area.palette
    kinds = [(np.ones(ends.shape[:2], dtype=bool), palette.faint, False)]
    if weights is not None and weights.shape == ends.shape[:2]:
        weak = np.abs(weights) < WEAK * np.abs(weights).max(initial=0)
        kinds = [
            (size & sign, int(mix(palette.paper, palette.named[hue], depth)), dashed)
            for size, depth in ((weak, 0.45), (~weak, 1))
            for sign, hue, dashed in ((weights > 0, "blue", False), (weights < 0, "orange", True))
        ]
    for chosen, ink, dashed in kinds:
        area.dots(*_straight_dots(ends[chosen], dashed), ink)


def _node(area: Canvas, x: int, y: int, width: int, text: str, active: bool) -> None:
    palette = area.palette
    for row, line in enumerate(with_minus(text).split("\n"), y):
        if width > 1:
            line = ("[{}]" if active else " {} ").format(line.center(width - 2))
            area.part(x, row, width, 1).paper[:] = palette.empty
        area.write(x, row, line, palette.mark + BOLD if active else palette.ink)


def draw_diagram(canvas: Canvas, diagram: Diagram) -> None:
    used = canvas.title(diagram.title)
    for hue, entry in LEGEND.items() if diagram.weights else ():
        if used + 2 + len(entry) <= canvas.width:
            used = canvas.write(used + 2, 0, entry, canvas.palette.named[hue])
    widths, tall = layer_widths(diagram), node_height(diagram)
    most = max(map(len, diagram.layers))
    height = min(canvas.height - 1 - bool(diagram.captions), most * (tall + 5))
    area = canvas.part(0, 1, canvas.width, height)
    gap = min((area.width - sum(widths)) / max(len(widths) - 1, 1), 20)
    xs = [round(sum(widths[:i]) + gap * i) for i in range(len(widths))]
    ys = [
        ((np.arange(len(layer)) + 0.5) * height / max(len(layer), 1) - tall / 2).round().astype(int)
        for layer in diagram.layers
    ]
    for i, (before, after) in enumerate(pairwise(ys)):
        starts, stops = 4 * before[:, None] + 2, 4 * after + 2
        ends = np.broadcast_arrays(2 * (xs[i] + widths[i]), starts, 2 * xs[i + 1] - 1, stops)
        _edges(area, np.stack(ends, axis=-1), diagram.weights[i] if diagram.weights else None)
    for i, layer in enumerate(diagram.layers):
        for j, node in enumerate(layer):
            _node(area, xs[i], ys[i][j], widths[i], node, (i, j) in diagram.active)
    for x, width, caption in zip(xs, widths, diagram.captions, strict=False):
        start = min(x + (width - cell_len(caption)) // 2, canvas.width - cell_len(caption))
        canvas.write(start, height + 1, caption, canvas.palette.muted)
