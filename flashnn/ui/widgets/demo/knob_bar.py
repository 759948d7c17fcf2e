"""A demo's knobs in a few lines: sliders and choices, for keys and the mouse."""

from bisect import bisect_left
from typing import Any, NamedTuple

from rich.cells import cell_len
from textual import events

from flashnn.demos.knobs import Knob, Knobs, knobs_of, show
from flashnn.ui.widgets.demo.canvas import BOLD, Canvas
from flashnn.ui.widgets.demo.painted import Painted
from flashnn.ui.widgets.demo.palette import Palette
from flashnn.ui.widgets.demo.stage import KnobsMoved

TRACKS = (21, 13, 9, 7, 5)  # the lengths that a slider may have
MAX_VALUE_WIDTH = 24


class Slot(NamedTuple):
    """A knob's place: its name from `left`, and from `control` its track or its arrows."""

    knob: Knob
    row: int
    left: int
    control: int
    track: int  # 0 for arrows
    right: int


def _flow(knobs: list[Knob], values: Knobs, width: int, track: int) -> list[Slot]:
    slots, row, x = [], 1, 0
    for knob in knobs:
        length = track if knob.is_slider and knob.name != "seed" else 0
        length = min(length, 2 * len(knob.stops) - 1)
        samples = (*knob.stops[:20], *knob.stops[-20:], getattr(values, knob.name))
        value = max(cell_len(show(sample)) for sample in samples)
        wide = len(knob.name) + 2 + min(value, MAX_VALUE_WIDTH) + (length + 1 if length else 4)
        if x and x + wide > width:
            row, x = row + 1, 0
        slots.append(Slot(knob, row, x, x + len(knob.name) + 2, length, x + wide))
        x += wide + 1
    return slots


class KnobBar(Painted):
    DEFAULT_CSS = "KnobBar { height: 2; }"

    def __init__(self, values: Knobs) -> None:
        super().__init__()
        self._values = values
        self._knobs = list(knobs_of(type(values)).values())
        self._index = 0
        self._slots: list[Slot] = []
        self._dragged: Slot | None = None

    @property
    def selected(self) -> Knob | None:
        return self._knobs[self._index % len(self._knobs)] if self._knobs else None

    def show(self, values: Knobs) -> None:
        if type(values) is not type(self._values):
            self._knobs = list(knobs_of(type(values)).values())
        self._values = values
        self.repaint()

    def select(self, by: int) -> None:
        self._index += by
        self.repaint()

    def turn(self, by: int) -> None:
        if knob := self.selected:
            self._move(knob, knob.turned(getattr(self._values, knob.name), by))

    def _move(self, knob: Knob, value: Any) -> None:
        if value != getattr(self._values, knob.name):
            # Kept at once, so that keys which arrive together each count.
            self._values = self._values.model_copy(update={knob.name: value})
            self.post_message(KnobsMoved({knob.name: value}))

    def paint(self, palette: Palette) -> Canvas:
        width = self.size.width
        flows = (_flow(self._knobs, self._values, width, track) for track in TRACKS)
        self._slots = min(flows, key=lambda slots: slots[-1].row if slots else 0)
        height = 1 + max((slot.row for slot in self._slots), default=0)
        self.styles.height = height
        canvas = Canvas(width, height, palette)
        canvas.write(0, 0, "─" * width, palette.faint)
        if knob := self.selected:
            canvas.write(2, 0, f" {knob.name}: {knob.about} ", palette.muted)
        for slot in self._slots:
            self._draw(canvas.part(slot.left, slot.row, slot.right - slot.left, 1), slot)
        return canvas

    def _draw(self, canvas: Canvas, slot: Slot) -> None:
        knob, palette = slot.knob, canvas.palette
        value, chosen = getattr(self._values, knob.name), knob == self.selected
        ink = palette.named["blue"] + BOLD if chosen else palette.muted
        x = canvas.write(0, 0, f"{'▸' if chosen else ' '}{knob.name} ", ink)
        if slot.track:
            last = max(len(knob.stops) - 1, 1)
            at = round(min(bisect_left(knob.stops, value), last) / last * (slot.track - 1))
            canvas.write(x, 0, "─" * slot.track, palette.faint)
            canvas.write(x, 0, "━" * at + "●", ink)
            canvas.write(x + slot.track + 1, 0, show(value), palette.ink + BOLD * chosen)
        else:
            canvas.write(x, 0, "‹", ink)
            room = canvas.part(x + 2, 0, canvas.width - x - 4, 1)
            end = min(room.write(0, 0, show(value), palette.ink + BOLD * chosen), room.width)
            canvas.write(x + 3 + end, 0, "›", ink)

    def _slot_under(self, event: events.MouseEvent) -> Slot | None:
        """Selects it too."""
        for index, slot in enumerate(self._slots):
            if slot.row == event.y and slot.left <= event.x < slot.right:
                self.select(index - self._index)
                return slot
        return None

    def _slide(self, slot: Slot, x: int) -> None:
        share = min(max((x - slot.control) / (slot.track - 1), 0), 1)
        self._move(slot.knob, slot.knob.stops[round(share * (len(slot.knob.stops) - 1))])

    def on_mouse_down(self, event: events.MouseDown) -> None:
        slot = self._slot_under(event)
        if slot is None or event.x < slot.control:
            return
        if not slot.track:
            self.turn(-1 if event.x <= slot.control + 1 else 1)
        elif event.x < slot.control + slot.track:
            self._dragged = slot
            self.capture_mouse()
            self._slide(slot, event.x)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._dragged:
            self._slide(self._dragged, event.x)

    def on_mouse_up(self) -> None:
        self._dragged = None
        self.release_mouse()

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        if self._slot_under(event):
            self.turn(1)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        if self._slot_under(event):
            self.turn(-1)
