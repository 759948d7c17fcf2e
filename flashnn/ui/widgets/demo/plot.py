"""Curves and points on labelled axes, with a legend."""

from dataclasses import dataclass
from itertools import cycle

import numpy as np
from rich.cells import cell_len

from flashnn.demos.frame import Line, Plot, Points, Rule, Shade
from flashnn.ui.widgets.demo.axis import Axis, titled
from flashnn.ui.widgets.demo.canvas import BOLD, Canvas, key_width, trace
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
    solid = [pen for pen in lines if isinstance(pen.series, Line) and not pen.series.dashed]
    for alike in (solid, [pen for pen in lines if pen not in solid]):
        if len(alike) > 1:
            for pen, mark in zip(alike, cycle(LINE_MARKS)):
                pen.mark = mark
    return pens


def _heading(canvas: Canvas, plot: Plot, pens: list[Pen]) -> int:
    """The title, then the y label with the legend after it. Returns the lines used."""
    canvas.title(plot.title)
    x, y = canvas.write(0, 1, f"↑ {titled(plot.y_label, plot.log_y)}", canvas.palette.muted) + 2, 1

    def make_room(width: int) -> tuple[int, int]:
        return (0, y + 1) if x + width > canvas.width else (x, y)

    for label, pen in {pen.label: pen for pen in pens if pen.label}.items():
        x, y = make_room(cell_len(f"{pen.sample} {label}"))
        x = canvas.write(x, y, f"{pen.sample} {label}", pen.ink) + 2
    if plot.shade:
        scale = ColorScale.fitting(plot.shade.values, plot.shade.limits)
        x, y = make_room(cell_len(plot.shade.label) + 1 + key_width(scale))
        x = canvas.write(x, y, f"{plot.shade.label} ", canvas.palette.muted)
        canvas.key(x, y, scale, SHADE_DEPTH)
    return y + 1


class Area:
    """The inside of the axes."""

    def __init__(self, canvas: Canvas, across: Axis, up: Axis) -> None:
        self.canvas, self.across, self.up = canvas, across, up
        self.right, self.bottom = 2 * canvas.width - 1, 4 * canvas.height - 1  # in dots

    def column(self, share: float) -> int:
        return round(share * self.right) // 2

    def row(self, share: float) -> int:
        return round((1 - share) * self.bottom) // 4

    def shade(self, shade: Shade) -> None:
        """Interpolates between the samples, so a coarse grid gives a smooth picture."""
        values = shade.values[::-1]
        for cells in (self.canvas.height, self.canvas.width):
            at = (np.arange(cells) + 0.5) / cells * (len(values) - 1)
            before, share = at.astype(int), (at % 1)[:, None]
            after = np.minimum(before + 1, len(values) - 1)
            values = (values[before] * (1 - share) + values[after] * share).T
        self.canvas.tint(values, ColorScale.fitting(shade.values, shade.limits), SHADE_DEPTH)

    def rule(self, rule: Rule, ink: int) -> None:
        canvas = self.canvas
        if rule.x is not None and 0 <= (share := float(self.across.share(rule.x))) <= 1:
            canvas.chars[:, self.column(share)], canvas.ink[:, self.column(share)] = "┊", ink
        if rule.y is not None and 0 <= (share := float(self.up.share(rule.y))) <= 1:
            dots = np.arange(0, self.right + 1, 2)
            canvas.dots(dots, np.full_like(dots, round((1 - share) * self.bottom)), ink)

    def line(self, line: Line, pen: Pen, phase: float) -> list[tuple[int, int]]:
        """Returns the cells for its marks, which `phase` keeps clear of other curves' marks."""
        across, down = self.across.share(line.x), 1 - self.up.share(line.y)
        x, y = trace(across * self.right, down * self.bottom, self.right + 1, self.bottom + 1)
        inked = np.arange(len(x)) % 4 < (2 if line.dashed else 4)
        self.canvas.dots(x[inked], y[inked], pen.ink)
        spots = [int(len(x) * (half + phase) / 2) for half in (0, 1)] if len(x) else []
        return [(x[spot] // 2, y[spot] // 4) for spot in spots]

    def points(self, points: Points, ink: int) -> None:
        x, y = self.across.share(points.x), self.up.share(points.y)
        known = ~np.isnan(x + y)
        x, y = x[known], y[known]
        inside = (np.abs(x - 0.5) < 0.501) & (np.abs(y - 0.5) < 0.501)
        marker = points.marker[:1]
        if x.size == 1 and not inside[0]:  # a lone point that has left shows which way it went
            marker = "↑" if y[0] > 1 else "↓" if y[0] < 0 else "→" if x[0] > 1 else "←"
            inside[0] = True
        across = np.rint(x[inside].clip(0, 1) * self.right).astype(np.int64)
        down = np.rint((1 - y[inside].clip(0, 1)) * self.bottom).astype(np.int64)
        if marker == ".":
            self.canvas.dots(across, down, ink)
        else:
            cells = (down // 4, across // 2)
            self.canvas.chars[cells], self.canvas.ink[cells] = marker, ink + BOLD

    def draw(self, pens: list[Pen]) -> None:
        """Guides, then curves, then the curves' marks, then points."""
        marks = []
        for pen in pens:
            if isinstance(pen.series, Rule):
                self.rule(pen.series, pen.ink)
        for index, pen in enumerate(pens):
            if isinstance(pen.series, Line):
                cells = self.line(pen.series, pen, 0.25 + 0.6 * index / len(pens))
                marks += [(*cell, pen.mark, pen.ink) for cell in cells]
        for mark in marks:
            self.canvas.write(*mark)
        for pen in pens:
            if isinstance(pen.series, Points):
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
    base = canvas.height - 2
    y_ticks = up.ticks(min((base - top) // 2, 7))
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
    for share, label in across.ticks(min(area.canvas.width // 6, 8)):
        column = left + area.column(share)
        canvas.write(column, base, "┬", faint)
        start = min(column - len(label) // 2, canvas.width - len(label))
        if start >= free:
            free = canvas.write(start, base + 1, label, muted) + 1
    name = f" {titled(plot.x_label, plot.log_x)} →"
    canvas.write(max(left, canvas.width - cell_len(name)), base, name, muted)
    if plot.shade:
        area.shade(plot.shade)
    area.draw(pens)
    if click := plot.click:
        area.canvas.on_click(
            lambda x, y, _: click(
                across.value((2 * x + 0.5) / area.right), up.value(1 - (4 * y + 1.5) / area.bottom)
            )
        )
