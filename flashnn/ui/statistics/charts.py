"""Charts of a figure for each day: a calendar, and columns."""

from datetime import date
from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike

from flashnn.demos.frame import Color, floats
from flashnn.practice.wording import day_text
from flashnn.ui.widgets.demo.axis import Axis
from flashnn.ui.widgets.demo.canvas import Canvas
from flashnn.ui.widgets.demo.palette import mix

CALENDAR_HEIGHT = 9
EIGHTHS = np.array(list(" ▁▂▃▄▅▆▇█"), dtype=object)
DEPTHS = np.array([0, 0.3, 0.52, 0.76, 1])
SHADES = "·░▒▓█"  # without colour
WIDEST_COLUMN = 5


def draw_calendar(canvas: Canvas, today: int, counts: ArrayLike) -> None:
    """A column for each week, as many as fit. The last count is today's."""
    palette, left, values = canvas.palette, 4, floats(counts)
    monday = today - date.fromordinal(today).weekday()
    wanted = (monday - (today + 1 - len(values)) + 6) // 7 + 1
    in_use = len(np.trim_zeros(values[-365:], "f")) // 7 + 1
    cell = 2 if 2 * in_use <= canvas.width - left else 1  # narrow only to fit a long history
    weeks = max(min(wanted, (canvas.width - left) // cell), 1)
    first = monday - 7 * (weeks - 1)
    values = values[-(today + 1 - first) :]
    # Against a busy day rather than the busiest, so that one marathon does not wash out the rest.
    busy = max(round(np.quantile(values[values > 0], 0.95)), 1) if values.any() else 1
    levels = np.ceil(4 * values / busy).clip(0, 4).astype(int)
    inks = mix(mix(palette.paper, palette.ink, 0.12), palette.named["green"], DEPTHS).tolist()

    def mark(x: int, y: int, level: int) -> int:
        if palette.monochrome:
            return canvas.write(x, y, SHADES[level])
        return canvas.write(x, y, "■", inks[level])

    x = canvas.title("Calendar")
    if values.any():
        x = canvas.write(x + 2, 0, "0 ", palette.muted)
        for level in range(len(DEPTHS)):
            x = mark(x, 0, level)
        canvas.write(x + 1, 0, f"{busy:,} answers or more", palette.muted)
    for row, name in ((0, "Mon"), (2, "Wed"), (4, "Fri"), (6, "Sun")):
        canvas.write(0, 2 + row, name, palette.muted)
    for place, level in enumerate(levels, today + 1 - len(values) - first):
        mark(left + place // 7 * cell, 2 + place % 7, level)
    months = groupby(range(weeks), lambda week: f"{date.fromordinal(first + 7 * week):%b}")
    for name, group in months:
        if len(own := list(group)) * cell > len(name):
            canvas.write(left + own[0] * cell, 1, name, palette.muted)


def draw_columns(canvas: Canvas, title: str, first: int, daily: ArrayLike, color: Color) -> None:
    """With more days than room, a column is the mean of several."""
    palette, values, left, height = canvas.palette, floats(daily), 6, canvas.height - 3
    room = canvas.width - left
    if min(room, height) < 1:
        return
    pooled = -(-len(values) // room)
    parts = np.split(values, range(len(values) % pooled or pooled, len(values), pooled))
    means = floats([part.mean() for part in parts])
    x = canvas.title(title)
    if pooled > 1:
        canvas.write(x + 2, 0, f"{pooled}-day means", palette.muted)

    axis = Axis([], (0, max(means.max(), 1)), log=False)
    canvas.chars[1 : height + 1, left - 1], canvas.ink[1 : height + 1, left - 1] = (
        "│",
        palette.faint,
    )
    canvas.write(left - 1, height + 1, "└" + "─" * room, palette.faint)
    for share, label in axis.ticks(min(height // 2 + 1, 6))[1:]:
        y = height + 1 - max(int(np.ceil(share * height)), 1)
        canvas.write(0, y, label.rjust(left - 1), palette.muted)
        canvas.write(left - 1, y, "┤", palette.faint)

    step = min(room // len(parts), WIDEST_COLUMN)
    eighths = np.ceil(axis.share(means) * height * 8 - 1e-9).astype(int).repeat(step)
    if step > 2:
        eighths[step - 1 :: step] = 0
    box = np.s_[1 : height + 1, left : left + len(eighths)]
    canvas.chars[box] = EIGHTHS[(eighths - 8 * np.arange(height)[::-1, None]).clip(0, 8)]
    canvas.ink[box] = palette.named[color]

    starts = first + np.cumsum([0, *map(len, parts)])
    for column in range(0, len(parts), -(-12 // step)):
        day, x = int(starts[column]), left + column * step
        label = f"{date.fromordinal(day):%b %Y}" if len(values) > 200 else day_text(day)
        if x + len(label) <= canvas.width:
            canvas.write(x, height + 1, "┬", palette.faint)
            canvas.write(x, height + 2, label, palette.muted)
