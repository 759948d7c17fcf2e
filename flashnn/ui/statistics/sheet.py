"""A page of charts in rows. It fills the window, and is taller if the charts need that."""

from collections.abc import Callable, Sequence
from functools import partial
from textwrap import wrap
from typing import NamedTuple

from flashnn.demos.frame import Panel
from flashnn.ui.widgets.demo.canvas import Canvas
from flashnn.ui.widgets.demo.layout import Need, share
from flashnn.ui.widgets.demo.painted import Painted
from flashnn.ui.widgets.demo.palette import Palette
from flashnn.ui.widgets.demo.stage import draw_panel

GAP = 3
CHART = Need(7, 11, 24)


class Tile(NamedTuple):
    draw: Callable[[Canvas], None]
    height: Need = CHART


Page = Sequence[Sequence[Tile]]


def fixed(lines: int) -> Need:
    return Need(lines, lines, lines)


def panel_tile(panel: Panel, height: Need = CHART) -> Tile:
    return Tile(partial(draw_panel, panel=panel), height)


def text_tile(width: int, *sentences: str, muted: bool = False) -> Tile:
    lines = [line for sentence in sentences for line in wrap(sentence, max(width, 1))]

    def draw(canvas: Canvas) -> None:
        for y, line in enumerate(lines):
            canvas.write(0, y, line, canvas.palette.muted if muted else None)

    return Tile(draw, fixed(len(lines)))


def empty_tile(title: str, why: str) -> Tile:
    """In the place of a chart that has nothing to show."""

    def draw(canvas: Canvas) -> None:
        canvas.title(title)
        text_tile(canvas.width, why, muted=True).draw(
            canvas.part(0, 1, canvas.width, canvas.height)
        )

    return Tile(draw, fixed(4))


class Sheet(Painted):
    DEFAULT_CSS = "Sheet { height: 1; }"

    def __init__(self, page_for: Callable[[int], Page], room: Callable[[], int]) -> None:
        """`page_for` takes the width, and `room` gives the height of the window."""
        super().__init__()
        self._page_for, self._room = page_for, room

    def paint(self, palette: Palette) -> Canvas:
        width = self.size.width
        page = self._page_for(width)
        needs = [Need(*map(max, zip(*(tile.height for tile in row), strict=True))) for row in page]
        heights = share(self._room() - len(page) + 1, needs)
        self.styles.height = total = sum(heights) + len(page) - 1
        canvas, y = Canvas(width, total, palette), 0
        for row, height in zip(page, heights, strict=True):
            each = (width + GAP) // len(row)
            for place, tile in enumerate(row):
                tile.draw(canvas.part(place * each, y, each - GAP, height))
            y += height + 1
        return canvas
