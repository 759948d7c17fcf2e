"""The lines around a demo's picture: its heading and its claims."""

from collections.abc import Sequence

from rich.cells import cell_len

from flashnn.demos.demo import NO_CLAIM
from flashnn.demos.frame import Claim, with_minus
from flashnn.ui.widgets.demo.canvas import BOLD, Canvas
from flashnn.ui.widgets.demo.painted import Painted
from flashnn.ui.widgets.demo.palette import Palette
from flashnn.ui.widgets.demo.words import wrapped

MAX_LOOK_LINES = 4


class Heading(Painted):
    """The title, where the run is, and what to look at."""

    DEFAULT_CSS = "Heading { height: 2; }"
    _texts = ("", "", "")

    def show(self, title: str, status: str, look: str) -> None:
        if (title, status, look) != self._texts:
            self._texts = (title, status, look)
            self.repaint()

    def paint(self, palette: Palette) -> Canvas:
        (title, status, look), width = self._texts, self.size.width
        lines = wrapped(look, width)[:MAX_LOOK_LINES]
        self.styles.height = 1 + len(lines)
        canvas = Canvas(width, 1 + len(lines), palette)
        start = max(width - cell_len(status), min(cell_len(title) + 2, width // 3))
        canvas.part(0, 0, start - 1, 1).write(0, 0, title, palette.named["blue"] + BOLD)
        canvas.write(start, 0, status, palette.muted)
        for y, line in enumerate(lines, 1):
            canvas.write(0, y, line.strip(), palette.named["orange"])
        return canvas


class Claims(Painted):
    DEFAULT_CSS = "Claims { height: 1; }"
    _claims: Sequence[Claim] = ()
    _judged = True
    _count = 1

    def __init__(self) -> None:
        super().__init__()
        # By width. It never shrinks while a lesson is open, so the picture above holds still.
        self._tallest: dict[int, int] = {}

    def begin(self, count: int) -> None:
        self._count, self._tallest = count, {}

    def show(self, claims: Sequence[Claim], judged: bool) -> None:
        self._claims, self._judged = claims, judged
        self.repaint()

    def paint(self, palette: Palette) -> Canvas:
        lines, width = [], self.size.width
        for claim in self._claims:
            if not self._judged:
                sign, text, color, ink = "…", claim.text, "grey", palette.muted
            elif claim.holds:
                sign, text, color, ink = "✓", claim.text, "green", palette.ink
            else:
                sign, text, color, ink = "✗", f"Not so: {claim.text}", "red", palette.named["red"]
            for row, piece in enumerate(wrapped(with_minus(text), width - 2)):
                lines.append(("" if row else sign, palette.named[color] + BOLD, piece.strip(), ink))
        if self._judged and not lines:
            lines.append(("", palette.muted, NO_CLAIM, palette.muted))
        height = max(self._tallest.get(width, self._count), len(lines))
        self.styles.height = self._tallest[width] = height
        canvas = Canvas(width, height, palette)
        for y, (sign, sign_ink, piece, ink) in enumerate(lines):
            canvas.write(0, y, sign, sign_ink)
            canvas.write(2, y, piece, ink)
        return canvas
