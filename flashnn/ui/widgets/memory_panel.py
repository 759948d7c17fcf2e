"""What is known of one card's memory: its state, its forgetting curve and its history."""

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from flashnn.demos.frame import Plot
from flashnn.practice.card_record import events, facts, forgetting_curve
from flashnn.store.cards import StoredCard
from flashnn.store.collection import Collection
from flashnn.system.text import inert
from flashnn.ui.themes import MUTED
from flashnn.ui.widgets.answer_buttons import COLOURS
from flashnn.ui.widgets.demo.canvas import Canvas
from flashnn.ui.widgets.demo.painted import Painted
from flashnn.ui.widgets.demo.palette import Palette
from flashnn.ui.widgets.demo.plot import draw_plot

LISTED_EVENTS = 200


class Curve(Painted):
    plot: Plot | None = None

    def paint(self, palette: Palette) -> Canvas:
        canvas = Canvas(self.size.width, self.size.height, palette)
        if self.plot:
            draw_plot(canvas, self.plot)
        return canvas


class MemoryPanel(VerticalScroll):
    DEFAULT_CSS = """
    MemoryPanel {
        width: 37; padding-left: 1; border-left: solid $panel; scrollbar-size-vertical: 1;
    }
    MemoryPanel:focus { border-left: solid $primary; }
    MemoryPanel > Curve { height: 8; }
    """

    def __init__(self) -> None:
        super().__init__()
        self._facts, self._curve, self._history = Static(), Curve(), Static()

    def compose(self) -> ComposeResult:
        yield from (self._facts, self._curve, self._history)

    def show(self, collection: Collection, stored: StoredCard, today: int) -> None:
        rows = facts(collection, stored, today)
        lines = (Content.assemble((name.ljust(8), MUTED), inert(value)) for name, value in rows)
        self._facts.update(Content("\n").join(lines))
        self._curve.plot = forgetting_curve(collection, stored.progress, today)
        self._curve.display = self._curve.plot is not None
        self._curve.repaint()
        past = events(collection, stored.id)
        history = [
            Content.assemble(
                (f"{event.day}  ", MUTED),
                (event.what.ljust(6), COLOURS[event.rating] if event.rating else ""),
                (f" → {event.wait}" if event.wait else "", MUTED),
            )
            for event in past[:LISTED_EVENTS]
        ]
        if len(past) > LISTED_EVENTS:
            history.append(Content.styled(f"and {len(past) - LISTED_EVENTS:,} earlier", MUTED))
        title = (
            Content.styled("History", "bold") if past else Content.styled("No history yet", MUTED)
        )
        self._history.update(Content("\n").join([title, *history]))
        self.scroll_home(animate=False)
