"""Asks when the chosen cards should next be due."""

import sqlite3
from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Input, Static

from flashnn.errors import FlashnnError
from flashnn.failures import explain
from flashnn.text import inert, plural
from flashnn.ui.demo_dialogs import Dialog


class RescheduleDialog(Dialog[str]):
    """Stays open, with the reason, until `apply` accepts what was typed. Returns its sentence."""

    DEFAULT_CSS = """
    RescheduleDialog > .box { max-width: 64; }
    RescheduleDialog Input.-textual-compact { margin-top: 1; padding: 0 1; background: $panel; }
    RescheduleDialog #refusal { color: $error; }
    """

    def __init__(self, cards: int, apply: Callable[[str], str]) -> None:
        super().__init__(f"Reschedule {plural(cards, 'card')}")
        self._apply = apply

    def compose(self) -> ComposeResult:
        with Vertical(classes="box"):
            yield Static(
                "Due in how many days? 0 is today, and 1-7 spreads the cards over a week. "
                "A date works too, as YYYY-MM-DD."
            )
            yield Input("0", max_length=20, compact=True)
            yield Static(id="refusal")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            self.dismiss(self._apply(event.value))
        except (FlashnnError, OSError, sqlite3.Error) as error:
            self.query_one("#refusal", Static).update(Content(inert(explain(error))))
