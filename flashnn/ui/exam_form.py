"""The form for a new exam plan, or for changing one."""

import time
from collections.abc import Sequence
from datetime import date
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid, VerticalScroll
from textual.content import Content
from textual.widgets import Input, Label, Static

from flashnn.practice.exam.plans import USUAL_MINUTES, set_plan
from flashnn.store.collection import Collection
from flashnn.store.exams import Plan
from flashnn.system.errors import EXPLAINED, explain
from flashnn.system.text import inert
from flashnn.ui.dialogs import Dialog


class ExamForm(Dialog[Plan]):
    """Stays open, with the reason, until the plan is accepted."""

    AUTO_FOCUS = "#date"
    HINT = "Enter saves · Tab moves · Esc closes"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "app.focus_next", show=False),
        Binding("up", "app.focus_previous", show=False),
    ]
    DEFAULT_CSS = """
    ExamForm > .box { max-width: 68; padding: 1 2 0 2; }
    ExamForm Grid { grid-size: 2; grid-columns: 14 1fr; grid-rows: 1; grid-gutter: 1; height: 6; }
    ExamForm Input { background: $panel; }
    ExamForm #refusal { color: $error; }
    """

    def __init__(self, collection: Collection, topics: Sequence[str], old: Plan | None = None):
        super().__init__("Change the plan" if old else "Plan for an exam")
        self.collection, self._old = collection, old
        self._topics = old.topics if old else topics
        self._topics_text = inert(", ".join(self._topics))

    def compose(self) -> ComposeResult:
        old, example = self._old, date.fromordinal(self.collection.day(time.time()) + 21)
        when = str(date.fromordinal(old.day)) if old else ""
        minutes = str(old.minutes if old else USUAL_MINUTES)
        with VerticalScroll(can_focus=False, classes="box"):
            with Grid():
                yield Label("Date")
                hint = f"such as {example} or {example.day} {example:%B}"
                yield Input(when, hint, id="date", max_length=40, compact=True)
                yield Label("Topics")
                hint = "empty for all; commas between several"
                yield Input(self._topics_text, hint, id="topics", compact=True)
                yield Label("Minutes a day")
                yield Input(minutes, id="minutes", restrict="[0-9]*", max_length=4, compact=True)
            yield Static(id="refusal")

    def on_input_submitted(self) -> None:
        when, names, minutes = (field.value for field in self.query(Input))
        topics = self._topics  # kept whole if untouched, since a name may hold a comma
        if names != self._topics_text:
            topics = [name.strip() for name in names.split(",") if name.strip()]
        try:
            plan = set_plan(
                self.collection, when, topics, int(minutes or 0), time.time(), self._old
            )
        except EXPLAINED as error:
            self.query_one("#refusal", Static).update(Content(f"{inert(explain(error))}\n"))
        else:
            self.dismiss(plan)
