"""A card's Markdown in a centred column that scrolls when the card is long."""

from pathlib import Path

from rich.segment import Segment
from rich.text import Text
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from flashnn.render.markdown import render

WIDEST = 88  # longer lines are hard to read
MARGIN = 3


class CardView(ScrollView, can_focus=True):
    """Draws lines itself: showing another card then costs a repaint and no layout."""

    DEFAULT_CSS = """
    CardView {
        height: 1fr; overflow-x: hidden; overflow-y: auto; scrollbar-size-vertical: 1;
        background: $background;
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self._parts: tuple[str, ...] = ()
        self._folder: Path | None = None
        self._lines: list[Text] = []
        self._last_part_line = 0
        self._drawn_for = (0, True)

    def show(self, *parts: str, folder: Path | None = None, from_top: bool = False) -> None:
        """Shows the parts with a rule between them, scrolled so that the last is in view."""
        self._parts, self._folder = parts, folder
        self._lay_out()
        overflow = max(len(self._lines) - self.size.height, 0)
        wanted = (
            0 if from_top else min(overflow, max(self._last_part_line - self.size.height // 3, 0))
        )
        if wanted or self.scroll_y:
            self.scroll_to(y=wanted, animate=False, immediate=not wanted)

    def on_resize(self) -> None:
        self._lay_out_if_stale()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        if self.is_mounted:
            self._lay_out_if_stale()

    def _look(self) -> tuple[int, bool]:
        width = self.outer_size.width or self.app.size.width
        return max(min(width - 2 * MARGIN, WIDEST), 8), self.app.current_theme.dark

    def _lay_out_if_stale(self) -> None:
        if self._look() != self._drawn_for:
            self._lay_out()
        self._fit()

    def _lay_out(self) -> None:
        width, dark = self._drawn_for = self._look()
        self._lines, self._last_part_line = [Text()], 0
        for index, part in enumerate(self._parts):
            if index:
                self._lines += [
                    Text(),
                    Text("─" * width, style=self.app.current_theme.panel or "dim"),
                    Text(),
                ]
                self._last_part_line = len(self._lines)
            self._lines += render(part, width, folder=self._folder, dark=dark)
        self._fit()
        self.refresh()

    def _fit(self) -> None:
        fits = len(self._lines) <= self.size.height
        self.virtual_size = Size(0, 0 if fits else len(self._lines))

    def render_line(self, y: int) -> Strip:
        y += round(self.scroll_y)
        if y >= len(self._lines):
            return Strip.blank(self.size.width, self.rich_style)
        indent = Segment(" " * max((self.outer_size.width - self._drawn_for[0]) // 2, 0))
        line = self._lines[y]
        base = self.rich_style + self.app.console.get_style(line.style)
        strip = Strip([indent]).apply_style(self.rich_style)
        strip += Strip(line.render(self.app.console)).apply_style(base)
        return strip.adjust_cell_length(self.size.width, self.rich_style)
