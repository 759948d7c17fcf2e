"""A widget whose content is drawn on a canvas."""

import numpy as np
from textual.strip import Strip
from textual.widget import Widget

from flashnn.ui.widgets.demo.canvas import Canvas
from flashnn.ui.widgets.demo.palette import Palette


class Painted(Widget):
    """Subclasses give `paint`, and call `repaint` when what they show has changed."""

    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._strips: list[Strip] = []
        self.canvas: Canvas | None = None

    def paint(self, palette: Palette) -> Canvas:
        raise NotImplementedError

    def repaint(self) -> None:
        if self.size.width:
            with np.errstate(all="ignore"):  # frames may hold NaN and infinity
                self.canvas = self.paint(Palette(self.app))
            self._strips = self.canvas.strips()
            self.refresh()

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.call_later(self.repaint))

    def on_resize(self) -> None:
        self.repaint()

    def render_line(self, y: int) -> Strip:
        if y < len(self._strips):
            return self._strips[y]
        return Strip.blank(self.size.width, self.rich_style)
