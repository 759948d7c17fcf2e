"""The application shell: themes, the command palette, and the screen that a command asked for."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, ClassVar

from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.worker import WorkerFailed

from flashnn.system.errors import EXPLAINED, explain
from flashnn.system.text import inert
from flashnn.ui.themes import DARK, LIGHT
lazy from flashnn.ui.help import HelpScreen, described_keys


class FlashnnApp(App[None]):
    """Runs until the first screen is dismissed."""

    TITLE = "flashnn"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark", "help", "Help", key_display="?"),
        Binding("f1", "help", "Help"),  # for when a text field takes the question mark
        Binding("ctrl+t", "switch_theme", "Light or dark theme", show=False),
        Binding("ctrl+c", "quit", "Quit at once", show=False),
    ]

    def __init__(self, first_screen: Callable[[], Screen[Any]], theme: str = "dark") -> None:
        super().__init__()
        self._first_screen = first_screen
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = LIGHT.name if theme == "light" else DARK.name

    def on_mount(self) -> None:
        self.push_screen(self._first_screen(), lambda _: self.exit())

    async def run_action(self, *args: Any, **kwargs: Any) -> bool:
        """A full disk or a refused edit is a message on the screen, and the app goes on."""
        try:
            return await super().run_action(*args, **kwargs)
        except EXPLAINED as error:
            self.notify(inert(explain(error)), severity="error", markup=False, timeout=10)
            return True

    def _fatal_error(self) -> None:
        """Outside an action, such a failure ends the app, and `run` raises it for the command."""
        if self._failure():
            self.panic()
        else:
            super()._fatal_error()

    def run(self, *args: Any, **kwargs: Any) -> None:
        super().run(*args, **kwargs)
        if failure := self._failure():
            raise failure

    def _failure(self) -> Exception | None:
        error = self._exception
        cause = error.error if isinstance(error, WorkerFailed) else error
        return cause if isinstance(cause, EXPLAINED) else None

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for node, keys, binding in described_keys(screen):
            run = partial(self.run_action, binding.action, node)
            yield SystemCommand(binding.tooltip or binding.description, keys, run)

    def action_help(self) -> None:
        self.push_screen(HelpScreen(self.screen))

    def action_switch_theme(self) -> None:
        self.theme = LIGHT.name if self.current_theme.dark else DARK.name
