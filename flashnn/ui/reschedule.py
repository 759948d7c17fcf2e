"""Asks when the chosen cards should next be due."""

from collections.abc import Callable

from textual.widgets import Input

from flashnn.system.text import plural
from flashnn.ui.dialogs import Prompt

QUESTION = (
    "Due in how many days? 0 is today, and 1-7 spreads the cards over a week. "
    "A date works too, as YYYY-MM-DD."
)


class RescheduleDialog(Prompt[str]):
    DEFAULT_CSS = """
    RescheduleDialog > .box { max-width: 64; }
    RescheduleDialog Input.-textual-compact { margin-top: 1; padding: 0 1; background: $panel; }
    """

    def __init__(self, cards: int, apply: Callable[[str], str]) -> None:
        field = Input("0", max_length=20, compact=True)
        super().__init__(f"Reschedule {plural(cards, 'card')}", QUESTION, field, apply)
