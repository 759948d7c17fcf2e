"""The picture of a demo: one page of a frame's panels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from textual import events
from textual.message import Message

from flashnn.demos import Value
from flashnn.demos.frame import Bars, Diagram, Frame, Heatmap, Panel, Plot
from flashnn.ui.widgets.demo.bars import draw_bars
from flashnn.ui.widgets.demo.canvas import Canvas
from flashnn.ui.widgets.demo.diagram import draw_diagram
from flashnn.ui.widgets.demo.heatmap import Cell, draw_heatmap
from flashnn.ui.widgets.demo.layout import Layout
from flashnn.ui.widgets.demo.painted import Painted
from flashnn.ui.widgets.demo.palette import Palette
from flashnn.ui.widgets.demo.plot import draw_plot
from flashnn.ui.widgets.demo.words import draw_words

RIGHT_BUTTON = 3
MOST_MEASURED = 12  # frames; the steps of a longer run are all alike


@dataclass
class KnobsMoved(Message):
    changes: Mapping[str, Value]


def draw_panel(canvas: Canvas, panel: Panel, cell: Cell | None = None) -> None:
    match panel:
        case Plot():
            draw_plot(canvas, panel)
        case Heatmap():
            draw_heatmap(canvas, panel, cell)
        case Bars():
            draw_bars(canvas, panel)
        case Diagram():
            draw_diagram(canvas, panel)
        case _:
            draw_words(canvas, panel)


def draw_frame(
    frame: Frame, layout: Layout, palette: Palette, width: int, height: int, view: int
) -> tuple[Canvas, int]:
    """One screenful of the frame, and how many there are."""
    views = []
    for page in layout.pages(frame, width, height):
        tall = max(height, *(placed.y + placed.height for placed in page))
        views += [(page, tall, min(top, tall - height)) for top in range(0, tall, height)]
    page, tall, top = views[view % len(views)]
    canvas = Canvas(width, tall, palette)
    for panel, x, y, wide, high, cell in page:
        draw_panel(canvas.part(x, y, wide, high), panel, cell)
    return canvas.part(0, top, width, height), len(views)


class Stage(Painted):
    DEFAULT_CSS = "Stage { height: 1fr; }"

    class Paged(Message):
        """The number of views, or the one that is shown, has changed."""

    def __init__(self) -> None:
        super().__init__()
        self.frame: Frame | None = None
        self.view, self.views = 0, 1
        self._arrangement = Layout()
        self._expected: Sequence[Frame] = ()

    def begin(self, frames: Sequence[Frame]) -> None:
        """Forgets the panels' sizes, and keeps room for the texts of these frames."""
        self._arrangement = Layout()
        self._expected = frames if len(frames) <= MOST_MEASURED else ()

    def show(self, frame: Frame) -> None:
        self.frame = frame
        self.repaint()

    def turn_page(self, by: int) -> None:
        self.view = (self.view + by) % self.views
        self.repaint()
        self.post_message(self.Paged())

    def paint(self, palette: Palette) -> Canvas:
        width, height = self.size
        if self.frame is None or not height:
            return Canvas(width, height, palette)
        for frame in self._expected:
            self._arrangement.pages(frame, width, height)
        self._expected = ()
        canvas, views = draw_frame(self.frame, self._arrangement, palette, width, height, self.view)
        if views != self.views:
            self.view, self.views = self.view % views, views
            self.post_message(self.Paged())
        return canvas

    def on_mouse_down(self, event: events.MouseDown) -> None:
        at = event.get_content_offset(self)
        if self.canvas and at is not None:
            with np.errstate(all="ignore"):
                changes = self.canvas.clicked(*at, -1 if event.button == RIGHT_BUTTON else 1)
            if changes:
                self.post_message(KnobsMoved(changes))

    def on_mouse_scroll_down(self) -> None:
        if self.view < self.views - 1:
            self.turn_page(1)

    def on_mouse_scroll_up(self) -> None:
        if self.view:
            self.turn_page(-1)
