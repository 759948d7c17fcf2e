"""The panels that are text: worked arithmetic and tables."""

import textwrap

from rich.cells import cell_len

from flashnn.demos.frame import Table, Worked
from flashnn.ui.widgets.demo.canvas import BOLD, Canvas


def text_lines(panel: Worked | Table) -> list[str]:
    """The lines under the title, with an arrow at the highlighted one."""
    lines = panel.lines() if isinstance(panel, Table) else list(panel.lines)
    if panel.highlight is None:
        return lines
    marked = panel.highlight + isinstance(panel, Table)
    return [f"{line} ◂" if row == marked else line for row, line in enumerate(lines)]


def wrapped(line: str, width: int) -> list[str]:
    if cell_len(line) <= width:
        return [line]
    return textwrap.wrap(line, max(width, 4), subsequent_indent="  ")


def draw_words(canvas: Canvas, panel: Worked | Table) -> None:
    canvas.title(panel.title)
    palette, y = canvas.palette, 1
    for row, line in enumerate(text_lines(panel), -isinstance(panel, Table)):
        ink = palette.muted if row < 0 else palette.ink
        for piece in wrapped(line, canvas.width):
            canvas.write(0, y, piece, palette.mark + BOLD if row == panel.highlight else ink)
            y += 1
