"""What a screen does while the learner reads it."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from importlib import import_module
from threading import Thread
from typing import Any

from textual.app import App
from textual.notifications import SeverityLevel
from textual.screen import Screen

from flashnn.system.errors import EXPLAINED, explain
from flashnn.system.text import inert
lazy from flashnn.store.collection import Collection
lazy from flashnn.store.connecting import connect


@contextmanager
def failures_notified(app: App[Any], severity: SeverityLevel = "error") -> Iterator[None]:
    try:
        yield
    except EXPLAINED as error:
        app.notify(inert(explain(error)), severity=severity, markup=False, timeout=10)


def preload(screen: Screen[Any], *modules: str) -> None:
    """Imports modules that need NumPy in a thread, once the screen has been drawn."""

    def load() -> None:
        for module in modules:
            import_module(f"flashnn.{module}")

    screen.call_after_refresh(screen.set_timer, 0.05, lambda: screen.run_worker(load, thread=True))


def in_background(app: App[Any], shared: Collection, work: Callable[[Collection], object]) -> None:
    """With a connection of its own. Not one of Textual's workers, which a quit waits for."""

    def crash(error: Exception) -> None:
        raise error

    def run() -> None:
        try:
            with failures_notified(app), closing(connect(shared.home)) as db:
                work(shared._replace(db=db))
        except Exception as error:
            app.call_later(crash, error)

    Thread(target=run, daemon=True).start()
