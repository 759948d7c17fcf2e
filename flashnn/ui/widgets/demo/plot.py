"""Curves and points on labelled axes, with a legend."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import cycle

import numpy as np
from numpy.typing import ArrayLike
from rich.cells import cell_len

from flashnn.demos import Value
from flashnn.demos.frame import Array, Line, Plot, Points, Range, Rule, Shade, with_minus
from flashnn.ui.widgets.demo.axis import Axis, titled
from flashnn.ui.widgets.demo.canvas import BOLD, Canvas, dashes, key_width, trace
from flashnn.ui.widgets.demo.palette import SERIES_COLORS, ColorScale, Palette

LINE_MARKS = "◇△□▽○✕"  # so that curves differ by more than colour
SHADE_DEPTH = 0.42  # pale enough for points of the same hue to stand out
RUNAWAY = 1e6


@dataclass
class Pen:
    series: Line | Points | Rule
    ink: int
    mark: str = ""

    @property
    def is_guide(self) -> bool:
        """A plain line, such as a tangent."""
        return isinstance(self.series, Line) and self.series.color == "plain"

    @property
    def sample(self) -> str:
        if isinstance(self.series, Points):
            return "⠪" if self.series.marker == "." else self.series.marker
        if isinstance(self.series, Rule):
            return "┈" if self.series.x is None else "┊"
        return ("╌" if self.series.dashed else "─") + self.mark

    @property
    def label(self) -> str:
        """A series that has left the finite numbers says so."""
        if isinstance(self.series, Rule) or not self.series.y.size:
            return self.series.label
        y = self.series.y
        finite = y[np.isfinite(y)]
        if np.isnan(y[-1]) and (not finite.size or abs(finite[-1]) > RUNAWAY):
            return f"{self.series.label} → NaN".strip()
        return f"{self.series.label} → ∞".strip() if np.isinf(y[-1]) else self.series.label


def _pens(plot: Plot, palette: Palette) -> list[Pen]:
    taken = {series.color for series in plot.series}
    colors = cycle([c for c in SERIES_COLORS if c not in taken] or SERIES_COLORS)
    pens = [Pen(series, palette.named[series.color or next(colors)]) for series in plot.series]
    lines = [pen for pen in pens if isinstance(pen.series, Line) and pen.series.label]
    lines = [pen for pen in lines if not pen.is_guide]
    solid = [pen for pen in lines if isinstance(pen.series, Line) and not pen.series.dashed]
    for alike in (solid, [pen for pen in lines if pen not in solid]):
        if len(alike) > 1:
            for pen, mark in zip(alike, cycle(LINE_MARKS)):
                pen.mark = mark
    return pens


def _heading(canvas: Canvas, plot: Plot, pens: list[Pen]) -> int:
    """The title, then the y label with the legend after it. Returns the lines used."""
    after_title = canvas.title(with_minus(plot.title)) + 2
    x, y = canvas.write(0, 1, f"↑ {titled(plot.y_label, plot.log_y)}", canvas.palette.muted) + 2, 1

    def place(width: int) -> tuple[int, int]:
        """What does not fit goes beside the title, before it takes a line from the picture."""
        nonlocal x, y, after_title
        if x + width > canvas.width:
            if after_title + width <= canvas.width:
                after_title = canvas.width
                return canvas.width - width, 0
            x, y = 0, y + 1
        x += width + 2
        return x - width - 2, y

    guides_last = sorted(pens, key=lambda pen: pen.is_guide)
    for label, pen in {pen.label: pen for pen in guides_last if pen.label}.items():
        entry = with_minus(f"{pen.sample} {label}")
        canvas.write(*place(cell_len(entry)), entry, pen.ink)
    if plot.shade:
        scale = ColorScale.fitting(plot.shade.values, plot.shade.limits)
        left, row = place(cell_len(plot.shade.label) + 1 + key_width(scale))
        left = canvas.write(left, row, f"{plot.shade.label} ", canvas.palette.muted)
        canvas.key(left, row, scale, SHADE_DEPTH)
    return y + 1


class Area:
    """The inside of the axes. Their ends are the middles of its outermost cells."""

    def __init__(self, canvas: Canvas, across: Axis, up: Axis) -> None:
        self.canvas, self.across, self.up = canvas, across, up
        self.right, self.bottom = canvas.width - 1, canvas.height - 1  # in cells

    def column(self, share: float) -> int:
        return round(share * self.right)

    def row(self, share: float) -> int:
        return round((1 - share) * self.bottom)

    def _dots(self, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        """A cell's middle lies between dots; a curve through it keeps to the same side."""
        across, down = self.across.share(x) * self.right, (1 - self.up.share(y)) * self.bottom
        return 2 * across + 0.51, 4 * down + 1.51

    def values_at(self, column: int, row: int) -> tuple[float, float]:
        across, down = column / max(self.right, 1), row / max(self.bottom, 1)
        return self.across.value(across), self.up.value(1 - down)

    def shade(self, shade: Shade, x_range: Range, y_range: Range) -> None:
        """Interpolates between the samples, so a coarse grid gives a smooth picture."""
        values = shade.values
        for shares, (start, stop) in (
            (np.linspace(1, 0, self.canvas.height), self.up.share(y_range)),
            (np.linspace(0, 1, self.canvas.width), self.across.share(x_range)),
        ):
            along = np.nan_to_num((shares - start) / (stop - start))
            at = along.clip(0, 1) * (len(values) - 1)
            before, share = at.astype(int), (at % 1)[:, None]
            after = np.minimum(before + 1, len(values) - 1)
            values = values[before] * (1 - share) + values[after] * share
            values[np.abs(along - 0.5) > 0.5 + 0.7 / len(shares)] = np.nan
            values = values.T
        self.canvas.tint(values, ColorScale.fitting(shade.values, shade.limits), SHADE_DEPTH)

    def rule(self, rule: Rule, ink: int) -> None:
        canvas = self.canvas
        if rule.x is not None and abs(share := float(self.across.share(rule.x))) < 2:
            upright = canvas.part(self.column(share), 0, self.column(share) >= 0, canvas.height)
            upright.chars[:], upright.ink[:] = "┊", ink
        if rule.y is not None and not np.isnan(down := float(self._dots(1, rule.y)[1])):
            dots = np.arange(0, 2 * canvas.width, 2)
            canvas.dots(dots, np.full_like(dots, round(down)), ink)

    def line(self, line: Line, pen: Pen, phase: float) -> list[tuple[int, int]]:
        """Returns the cells for its marks, which `phase` keeps clear of other curves' marks."""
        x, y = trace(*self._dots(line.x, line.y), 2 * self.canvas.width, 4 * self.canvas.height)
        inked = dashes(len(x)) | (not line.dashed)
        self.canvas.dots(x[inked], y[inked], pen.ink)
        if not pen.mark or not len(x):
            return []
        # A mark fills its cell, so it goes where the curve passes near a cell's middle.
        places, off_middle = np.arange(len(x)) / len(x), np.abs(y % 4 - 1.5) > 1
        spots = [(np.abs(places - (n + phase) / 2) + 0.08 * off_middle).argmin() for n in (0, 1)]
        return [(x[spot] // 2, y[spot] // 4) for spot in spots]

    def points(self, points: Points, ink: int) -> None:
        x, y = np.rint(self._dots(points.x, points.y))
        known, right, bottom = ~np.isnan(x + y), 2 * self.right + 1, 4 * self.bottom + 3
        x, y = x[known], y[known]
        inside = (x >= 0) & (x <= right) & (y >= 0) & (y <= bottom)
        marker = points.marker[:1]
        if x.size == 1 and not inside[0]:  # a lone point that has left shows which way it went
            marker = "↑" if y[0] < 0 else "↓" if y[0] > bottom else "→" if x[0] > 0 else "←"
            inside[0] = True
        across = x[inside].clip(0, right).astype(np.int64)
        down = y[inside].clip(0, bottom).astype(np.int64)
        if marker == ".":
            self.canvas.dots(across, down, ink)
        else:
            cells = (down // 4, across // 2)
            self.canvas.chars[cells], self.canvas.ink[cells] = marker, ink + BOLD

    def draw(self, pens: list[Pen]) -> None:
        """Rules and fine dots, then curves, then the curves' marks, then the other points."""
        marks = []
        for pen in pens:
            if isinstance(pen.series, Rule):
                self.rule(pen.series, pen.ink)
            elif isinstance(pen.series, Points) and pen.series.marker == ".":
                self.points(pen.series, pen.ink)
        for index, pen in enumerate(pens):
            if isinstance(pen.series, Line):
                cells = self.line(pen.series, pen, 0.25 + 0.6 * index / len(pens))
                marks += [(*cell, pen.mark, pen.ink) for cell in cells]
        for mark in marks:
            self.canvas.write(*mark)
        for pen in pens:
            if isinstance(pen.series, Points) and pen.series.marker != ".":
                self.points(pen.series, pen.ink)


def _axes(plot: Plot) -> tuple[Axis, Axis]:
    xs, ys = [], []
    for series in plot.series:
        xs.append(np.array([] if series.x is None else series.x, dtype=float).ravel())
        ys.append(np.array([] if series.y is None else series.y, dtype=float).ravel())
    return Axis(xs, plot.x_range, plot.log_x), Axis(ys, plot.y_range, plot.log_y)


def draw_plot(canvas: Canvas, plot: Plot) -> None:
    pens, faint, muted = _pens(plot, canvas.palette), canvas.palette.faint, canvas.palette.muted
    top = _heading(canvas, plot, pens)
    across, up = _axes(plot)
    x_ends, y_ends = ((axis.value(0), axis.value(1)) for axis in (across, up))  # before they widen
    base = canvas.height - 2
    y_ticks = up.spread_over(base - top, 2)
    left = max(4, *(len(label) for _, label in y_ticks)) + 1
    area = Area(canvas.part(left, top, canvas.width - left, base - top), across, up)
    if not area.canvas.chars.size:
        return
    canvas.chars[top:base, left - 1], canvas.ink[top:base, left - 1] = "│", faint
    for share, label in y_ticks:
        canvas.write(0, top + area.row(share), label.rjust(left - 1), muted)
        canvas.write(left - 1, top + area.row(share), "┤", faint)
    canvas.write(left - 1, base, "└" + "─" * area.canvas.width, faint)
    free = 0
    for share, label in across.spread_over(area.canvas.width, 7):
        column = left + area.column(share)
        canvas.write(column, base, "┬", faint)
        start = min(column - len(label) // 2, canvas.width - len(label))
        if start >= free:
            free = canvas.write(start, base + 1, label, muted) + 1
    name = f" {titled(plot.x_label, plot.log_x)} →"
    canvas.write(max(left, canvas.width - cell_len(name)), base, name, muted)
    if plot.shade and plot.x_range and plot.y_range:
        area.shade(plot.shade, plot.x_range, plot.y_range)
    area.draw(pens)
    if click := plot.click:

        def clicked(column: int, row: int, _: int) -> Mapping[str, Value]:
            x, y = area.values_at(column, row)
            return click(min(max(x, x_ends[0]), x_ends[1]), min(max(y, y_ends[0]), y_ends[1]))

        area.canvas.on_click(clicked)
