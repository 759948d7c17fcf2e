"""What a screen does while the learner reads it."""

from importlib import import_module
from typing import Any

from textual.screen import Screen

WATCH_SECONDS = 2


def preload(screen: Screen[Any], *modules: str) -> None:
    """Imports modules that need NumPy in a thread, once the screen has been drawn."""

    def load() -> None:
        for module in modules:
            import_module(f"flashnn.{module}")

    screen.call_after_refresh(screen.set_timer, 0.05, lambda: screen.run_worker(load, thread=True))


def keep_fresh(screen: Screen[Any]) -> None:
    """Runs the screen's `reload` action now and then, while it is in front."""

    async def reload() -> None:
        if screen.is_active:
            await screen.run_action("reload")

    screen.set_interval(WATCH_SECONDS, reload)
