"""A question's rows in the card column, with a cursor on the options."""

from collections.abc import Sequence
from pathlib import Path

from rich.style import Style
from rich.text import Text
from textual.events import Click
from textual.geometry import Region

from flashnn.practice.quiz.sheet import Row
from flashnn.render.markdown import render
from flashnn.render.palette import DARK, LIGHT
from flashnn.ui.widgets.card_view import CardView


class QuizSheet(CardView):
    def __init__(self) -> None:
        super().__init__()
        self._rows: Sequence[Row] = ()
        self._cursor: int | None = None
        self._options: list[int | None] = []  # of each line

    def show_rows(self, rows: Sequence[Row], folder: Path) -> None:
        self._folder = folder
        self.update_rows(rows, None)
        self.scroll_to(y=0, animate=False, immediate=True)

    def update_rows(self, rows: Sequence[Row], cursor: int | None) -> None:
        self._rows, self._cursor = rows, cursor
        self._lay_out()
        if cursor is not None:
            lines = Region(0, self._options.index(cursor), 1, self._options.count(cursor))
            self.scroll_to_region(lines, animate=False)

    def _lay_out(self) -> None:
        width, dark = self._drawn_for = self._look()
        self._lines, self._options = [Text()], [None]
        for row in self._rows:
            lines = self._draw(row, width, dark)
            self._lines += lines
            self._options += [row.option] * len(lines)
        self.styles.max_height = len(self._lines)  # so that the verdict follows closely
        self._fit()
        self.refresh()

    def _draw(self, row: Row, width: int, dark: bool) -> list[Text]:
        indent = len(row.label) + 3 if row.label else 0
        lines = render(row.text, width - indent, folder=self._folder, dark=dark) or [Text()]
        if not row.label:
            return lines
        theme = self.app.current_theme
        tones = {"picked": theme.accent, "right": theme.success, "wrong": theme.error}
        colour = (
            (DARK if dark else LIGHT).faint.color if row.tone == "faint" else tones.get(row.tone)
        )
        label = Text(f" {row.label}  ", Style(color=colour or theme.primary, bold=True))
        under_cursor = row.option is not None and row.option == self._cursor
        drawn = []
        for n, line in enumerate(lines):
            whole = Text.assemble(" " * indent if n else label, line)
            if row.tone in ("faint", "right", "wrong"):
                whole.stylize_before(Style(color=colour), indent)
            if under_cursor:
                whole.pad_right(width - whole.cell_len)
                whole.stylize_before(Style(bgcolor=theme.panel))
                whole = whole if n else Text.assemble(("›", Style(bgcolor=theme.panel)), whole[1:])
            drawn.append(whole)
        return drawn

    async def on_click(self, event: Click) -> None:
        line = event.y + round(self.scroll_y)
        if line < len(self._options) and (option := self._options[line]) is not None:
            await self.run_action(f"screen.pick({option})")
