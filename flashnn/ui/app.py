"""The application shell: themes, and the screen that a command asked for."""

from collections.abc import Callable
from typing import Any

from textual.app import App
from textual.screen import Screen

from flashnn.ui.themes import DARK, LIGHT


class FlashnnApp(App[None]):
    """Runs until the first screen is dismissed."""

    TITLE = "flashnn"

    def __init__(self, first_screen: Callable[[], Screen[Any]], theme: str = "dark") -> None:
        super().__init__()
        self._first_screen = first_screen
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = LIGHT.name if theme == "light" else DARK.name

    def on_mount(self) -> None:
        self.push_screen(self._first_screen(), lambda _: self.exit())
