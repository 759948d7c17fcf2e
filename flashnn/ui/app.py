"""The application shell: it opens screens, and keeps the terminal safe from what they do."""

import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.color import Color
from textual.events import Event, Paste, Resize
from textual.filter import LineFilter
from textual.geometry import Size
from textual.screen import Screen

from flashnn.system.text import inert
from flashnn.ui.chores import failures_notified
from flashnn.ui.places import screen_of
from flashnn.ui.themes import DARK, LIGHT
from flashnn.ui.topic_screen import TopicScreen
lazy from flashnn.ui.help import HelpScreen, described_keys

NARROWEST = 20  # columns; Textual raises when it wraps text in a box that has no room left


class Inert(LineFilter):
    """Textual's fields draw their text as it is, whether it came from a deck or an argument."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        if "".join([segment.text for segment in segments]).isprintable():
            return segments
        return [segment._replace(text="".join(map(_sign, segment.text))) for segment in segments]


def _sign(character: str) -> str:
    """As wide as the character, since its line is already laid out."""
    return character if inert(character) == character else inert(character) * cell_len(character)


class FlashnnApp(App[None]):
    """Runs until the first screen is dismissed."""

    TITLE = "flashnn"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark", "help", "Help", key_display="?"),
        Binding("f1", "help", "Help"),  # for when a text field takes the question mark
        Binding("ctrl+t", "switch_theme", "Light or dark theme", show=False),
        Binding("ctrl+c", "quit", "Quit at once", show=False, priority=True),
    ]

    def __init__(self, first_screen: Callable[[], Screen[Any]], theme: str = "dark") -> None:
        super().__init__()
        self._first_screen, self._inert = first_screen, Inert()
        self._crash: BaseException | None = None
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = LIGHT.name if theme == "light" else DARK.name

    def on_mount(self) -> None:
        self.push_screen(self._first_screen(), lambda _: self.exit())

    @property
    def size(self) -> Size:
        """A narrower terminal shows the left part of the screen."""
        return super().size.with_width(max(super().size.width, NARROWEST))

    async def on_event(self, event: Event) -> None:
        if isinstance(event, Resize):
            event.size = event.size.with_width(max(event.size.width, NARROWEST))
        elif isinstance(event, Paste):  # terminals send a pasted line break as a carriage return
            event.text = inert(event.text.replace("\r\n", "\n").replace("\r", "\n"))
        await super().on_event(event)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), self._inert]

    async def run_action(self, *args: Any, **kwargs: Any) -> bool:
        """A full disk or a refused edit is a message on the screen, and the app goes on."""
        with failures_notified(self):
            return await super().run_action(*args, **kwargs)
        return True

    def bell(self) -> None:
        """Textual rings as it handles a crash, and has no other public hook for one."""
        if self.return_code and (error := sys.exception()):
            self._crash = self._crash or error
            self.error_console.quiet = True
        else:
            super().bell()

    def run(self, *args: Any, **kwargs: Any) -> None:
        """Raises what ended the app, so that the command explains it or fails with it."""
        super().run(*args, **kwargs)
        if self._crash or self.return_code:
            raise self._crash or SystemExit(self.return_code)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for node, keys, binding in described_keys(screen):
            run = partial(self.run_action, binding.action, node)
            yield SystemCommand(binding.tooltip or binding.description, keys, run)

    def action_open(self, place: str) -> None:
        """Screens lead to each other through here, so they need not import each other."""
        if isinstance(here := self.screen, TopicScreen):
            there = screen_of(place, here.collection, here.topics)
            self.push_screen(there, lambda _: here.cards_changed())

    def action_help(self) -> None:
        self.push_screen(HelpScreen(self.screen))

    def action_switch_theme(self) -> None:
        self.theme = LIGHT.name if self.current_theme.dark else DARK.name
