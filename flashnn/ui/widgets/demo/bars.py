"""Level bars, each with its label and its value."""

import numpy as np
from rich.cells import cell_len

from flashnn.demos.frame import Bars, number, with_minus
from flashnn.ui.widgets.demo.axis import Axis, titled
from flashnn.ui.widgets.demo.canvas import BOLD, Canvas


def bar_texts(bars: Bars) -> list[str]:
    return list(bars.texts) or [with_minus(number(value)) for value in bars.values]


def bar_title(bars: Bars) -> str:
    return titled(bars.title, bars.log)


def margins(bars: Bars) -> tuple[int, int]:
    """The columns before and after the bars."""
    labels = max(map(cell_len, bars.labels), default=0) + (bars.highlight is not None)
    return labels + 1, max([5, *map(cell_len, bar_texts(bars))]) + 1


def draw_bars(canvas: Canvas, bars: Bars) -> None:
    canvas.title(bar_title(bars))
    palette, values = canvas.palette, np.asarray(bars.values)
    # On a log scale the bars start a decade below the smallest, so that it has a length too.
    axis = Axis([values, values / 10 if bars.log else np.zeros(1)], bars.limits, bars.log)
    left, right = margins(bars)
    room = max(canvas.width - left - right, 1)
    zero = round(float(axis.share(0).clip(0, 1)) * room)
    ends = np.nan_to_num(axis.share(values).clip(0, 1) * room - zero)
    for row, (label, end, text) in enumerate(zip(bars.labels, ends, bar_texts(bars), strict=True)):
        y, marked = row + 1, row == bars.highlight
        ink = palette.mark + BOLD if marked else palette.ink
        name = "▸" * marked + label
        canvas.write(left - 1 - cell_len(name), y, name, ink)
        canvas.write(left, y, "·" * room, palette.faint)
        bar = "▆" * round(abs(end)) or "╷" * bool(end)
        color = "green" if marked else "orange" if end < 0 else "blue"
        canvas.write(left + zero - len(bar) * (end < 0), y, bar, palette.named[color])
        canvas.write(left + room + 1, y, text, ink)
