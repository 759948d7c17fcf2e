"""The buttons under a card: show the answer, and then the four ratings."""

from collections.abc import Sequence

from textual.content import Content
from textual.events import Click
from textual.widget import Widget

from flashnn.memory.progress import Rating
from flashnn.system.text import inert
from flashnn.ui.themes import MUTED
from flashnn.ui.widgets.bars import centred

COLOURS = dict(zip(Rating, ("$error", "$warning", "$success", "$primary"), strict=True))
WIDEST_BUTTON = 20
SPACE = 2


class AnswerButtons(Widget):
    """A line for notices, and two for the buttons."""

    DEFAULT_CSS = "AnswerButtons { height: 4; text-wrap: nowrap; }"
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._waits: Sequence[str] = ()
        self._notice = ""

    def show(self, waits: Sequence[str], notice: str) -> None:
        """With no waits, the answer is still hidden."""
        self._waits, self._notice = waits, notice
        self.refresh()

    def _geometry(self) -> tuple[int, int]:
        """The left margin and a button's width."""
        width = max(min((self.size.width - 6 - 3 * SPACE) // 4, WIDEST_BUTTON), 7)
        return max((self.size.width - 4 * width - 3 * SPACE) // 2, 0), width

    def render(self) -> Content:
        margin, width = self._geometry()
        if self._waits:
            buttons = [
                _button(f"{rating:d} {rating.name.title()}", wait, COLOURS[rating], width)
                for rating, wait in zip(Rating, self._waits, strict=True)
            ]
        else:
            buttons = [_button("Show answer", "Space", "$foreground", 4 * width + 3 * SPACE)]
        rows = [
            Content(" " * SPACE).join(row).pad_left(margin) for row in zip(*buttons, strict=True)
        ]
        notice = centred(Content.styled(inert(self._notice), "$accent"), self.size.width)
        return Content("\n").join([notice, *rows])

    async def on_click(self, event: Click) -> None:
        margin, width = self._geometry()
        index, within = divmod(event.x - margin, width + SPACE)
        if event.y in (1, 2) and 0 <= index < 4:
            if not self._waits:
                await self.run_action("screen.reveal_or_good")
            elif within < width:
                await self.run_action(f"screen.rate({index + 1})")


def _button(label: str, detail: str, colour: str, width: int) -> tuple[Content, Content]:
    ground = f"on {colour} 14%"
    return (
        Content.styled(label.center(width), f"bold {colour} {ground}"),
        Content.styled(detail.center(width), f"{MUTED} {ground}"),
    )
