"""A list of any number of cards. Only the lines in view are loaded and drawn."""

from collections.abc import Callable
from functools import lru_cache
from typing import ClassVar, NamedTuple

import numpy as np
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.events import Click
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from flashnn.practice.listing import short_topic
from flashnn.store.search.finding import CardIds

STATUS_WIDTH = 10


class Row(NamedTuple):
    question: str
    topic: str
    status: str


class CardList(ScrollView, can_focus=True):
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("k", "move(-1)"),
        Binding("j", "move(1)"),
        Binding("home", f"move({-(10**9)})"),
        Binding("end", f"move({10**9})"),
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("pageup", "page(-1)"),
        Binding("pagedown", "page(1)"),
    ]
    COMPONENT_CLASSES: ClassVar[set[str]] = {"card-list--cursor", "card-list--muted"}
    DEFAULT_CSS = """
    CardList {
        overflow-x: hidden; scrollbar-size-vertical: 1; scrollbar-gutter: stable;
        background: $background;
        & > .card-list--muted { color: $foreground 68%; }
        & > .card-list--cursor { background: $panel; }
        &:focus > .card-list--cursor { background: $primary 30%; text-style: bold; }
    }
    """

    class Changed(Message):
        """The cursor moved, or the marks changed."""

    def __init__(self, row_of: Callable[[int], Row]) -> None:
        super().__init__()
        self.card_ids: CardIds = np.zeros(0, np.int64)
        self.marked: set[int] = set()
        self.cursor = 0
        self._row_of = lru_cache(maxsize=500)(row_of)

    @property
    def current(self) -> int | None:
        return int(self.card_ids[self.cursor]) if len(self.card_ids) else None

    @property
    def chosen(self) -> list[int]:
        """The marked cards, or else the one under the cursor."""
        if self.marked:
            return [card_id for card_id in self.card_ids.tolist() if card_id in self.marked]
        return self.card_ids[self.cursor : self.cursor + 1].tolist()  # type: ignore[no-any-return]

    def show(self, card_ids: CardIds, *, keep_place: bool) -> None:
        """Marks on cards that are no longer listed are dropped: no act reaches a hidden card."""
        same = np.flatnonzero(card_ids == self.current)
        place = (int(same[0]) if same.size else self.cursor) if keep_place else 0
        self.card_ids = card_ids
        if self.marked:
            self.marked.intersection_update(card_ids.tolist())
        if keep_place:
            self._row_of.cache_clear()
        self.virtual_size = Size(0, len(card_ids))
        self._go_to(place)

    def action_move(self, lines: int) -> None:
        self._go_to(self.cursor + lines)

    def action_page(self, pages: int) -> None:
        self.action_move(pages * max(self.size.height - 1, 1))

    def toggle_mark(self) -> None:
        if self.current is not None:
            self.marked ^= {self.current}
        self._go_to(self.cursor)

    def mark_all(self, marked: bool) -> None:
        self.marked = set(self.card_ids.tolist() if marked else ())
        self._go_to(self.cursor)

    def on_resize(self) -> None:
        self._go_to(self.cursor)

    def on_click(self, event: Click) -> None:
        """A click in the margin, or with Ctrl, marks the card."""
        offset = event.get_content_offset(self)
        if offset is not None and (line := offset.y + round(self.scroll_y)) < len(self.card_ids):
            self._go_to(line)
            if offset.x < 3 or event.ctrl:
                self.toggle_mark()

    def _go_to(self, line: int) -> None:
        self.cursor = max(min(line, len(self.card_ids) - 1), 0)
        self.scroll_to_region(Region(0, self.cursor, 1, 1), animate=False, immediate=True)
        self.refresh()
        self.post_message(self.Changed())

    def render_line(self, y: int) -> Strip:
        line, width = y + round(self.scroll_y), self.scrollable_content_region.width
        if line >= len(self.card_ids):
            return Strip.blank(width, self.rich_style)
        card_id, theme = int(self.card_ids[line]), self.app.current_theme
        row, base = self._row_of(card_id), self.rich_style
        muted = self.get_component_rich_style("card-list--muted").color
        if line == self.cursor:
            base += self.get_component_rich_style("card-list--cursor")
        quiet = muted.name if muted else ""
        colours = {"due": theme.success, "new": theme.primary, "suspended": theme.warning}
        topic_width = min(width // 6, 24)
        text = Text.assemble(
            (" ● " if card_id in self.marked else " › " if line == self.cursor else "   ",
             theme.accent or ""),
            _fitted(row.question, width - topic_width - STATUS_WIDTH - 6),
            "  ",
            (_fitted(short_topic(row.topic, topic_width), topic_width), quiet),
            (row.status.rjust(STATUS_WIDTH), colours.get(row.status) or quiet),
        )  # fmt: skip
        strip = Strip(text.render(self.app.console)).apply_style(base)
        return strip.adjust_cell_length(width, base)


def _fitted(words: str, width: int) -> str:
    text = Text(words[:500])
    text.truncate(max(width, 1), overflow="ellipsis", pad=True)
    return text.plain
