"""The exam plans, and what the chosen one is predicted to bring."""

import time
from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import Screen
from textual.widgets import OptionList, Static

from flashnn.practice.exam.plans import cancel_plans, plan_text, set_plan
from flashnn.practice.exam.report import (
    Recall,
    Report,
    outlook_text,
    percent,
    report_on,
    warnings_of,
)
from flashnn.practice.exam.time import course_of
from flashnn.practice.study import Study
from flashnn.store.cards import Scope
from flashnn.store.collection import Collection
from flashnn.store.exams import Plan, save_plans, standing_plans
from flashnn.system.text import inert
from flashnn.ui.chores import in_background
from flashnn.ui.exam_form import ExamForm
from flashnn.ui.study import StudyScreen
from flashnn.ui.themes import MUTED
from flashnn.ui.widgets.bars import KeyBar, TitleBar, meter

NO_PLAN = (
    "There is no exam plan. Press n to set one.\n\nWith a plan, studying brings in every new card "
    "in good time, and spends each day's minutes where they raise recall on the day most."
)
WIDEST = 104


class ExamScreen(Screen[None]):
    HELP = (
        "Studying follows every plan here, and may bring a plan's cards back sooner than usual. "
        "Other cards keep their schedule. After the date, ordinary scheduling goes on."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "study", "Study", key_display="⏎", priority=True),
        Binding("n", "new", "New", tooltip="Set a new plan"),
        Binding("e", "edit", "Edit", tooltip="Change the plan's date, topics or minutes"),
        Binding("m", "fit", "Make it fit", tooltip="Give the plan the minutes that it needs"),
        Binding("c", "cancel", "Cancel plan", tooltip="Cancel the plan"),
        Binding("u", "undo", "Undo", tooltip="Bring back the cancelled plan"),
        Binding("pagedown", "page(1)", "Later topics", show=False, priority=True),
        Binding("pageup", "page(-1)", "Earlier topics", show=False, priority=True),
        Binding("q,escape", "dismiss", "Back"),
    ]
    DEFAULT_CSS = f"""
    ExamScreen {{ align-horizontal: center; }}
    ExamScreen > Vertical {{ max-width: {WIDEST}; }}
    ExamScreen OptionList, ExamScreen OptionList:focus {{
        max-height: 4; margin: 0 1 1 1; padding: 0; border: none; scrollbar-size-vertical: 1;
        background: $background; background-tint: 0%; text-wrap: nowrap; text-overflow: ellipsis;
        & > .option-list--option {{ padding: 0 1; }}
        & > .option-list--option-highlighted {{ background: $panel; color: $foreground; }}
    }}
    ExamScreen #verdict {{ margin: 0 2 1 2; }}
    ExamScreen VerticalScroll {{ margin: 0 1 0 2; scrollbar-size-vertical: 1; }}
    ExamScreen #table {{ text-wrap: nowrap; }}
    """

    def __init__(self, collection: Collection, topics: Sequence[str]) -> None:
        super().__init__()
        self.collection, self._topics = collection, topics
        self._plans: list[Plan] = []
        self._cancelled: list[Plan] = []
        self._chosen: Plan | None = None
        self._report: Report | None = None
        self._list, self._verdict = OptionList(), Static(id="verdict")

    def compose(self) -> ComposeResult:
        with Vertical():
            yield from (TitleBar("Exam plans"), self._list, self._verdict)
            yield VerticalScroll(Static(id="table"))
        yield KeyBar()

    def on_mount(self) -> None:
        if not self._standing():
            self.action_new()
        self._show_plans()

    def on_resize(self) -> None:
        self._draw()

    def _standing(self) -> list[Plan]:
        return standing_plans(self.collection.db, self.collection.day(time.time()))

    def _show_plans(self, choose: Plan | None = None) -> None:
        self._plans, today = self._standing(), self.collection.day(time.time())
        wanted, self._chosen, self._report = choose or self._chosen, None, None
        self._list.set_options(Content(inert(plan_text(plan, today))) for plan in self._plans)
        if self._plans:
            self._list.highlighted = self._plans.index(wanted) if wanted in self._plans else 0
        self._choose()

    def on_option_list_option_highlighted(self) -> None:
        self._choose()

    def _choose(self) -> None:
        place = self._list.highlighted
        if place is not None and self._plans[place] != self._chosen:
            self._chosen, self._report = self._plans[place], None
            in_background(self.app, self.collection, partial(self._forecast, self._chosen))
        self._draw()

    def _forecast(self, plan: Plan, own: Collection) -> None:
        self.call_later(self._show_report, report_on(own, plan, time.time()))

    def _show_report(self, report: Report) -> None:
        if report.plan == self._chosen:
            self._report = report
            self._draw()

    def _draw(self) -> None:
        verdict, table = [Content("Working out the forecast…" if self._plans else NO_PLAN)], []
        if report := self._report:
            verdict = [Content.styled(inert(text), "$warning") for text in warnings_of(report)]
            verdict.append(Content(outlook_text(report)))
            table = _table(report, min(self.size.width, WIDEST) - 5)
        self._verdict.update(Content("\n").join(verdict))
        self.query_one("#table", Static).update(Content("\n").join(table))
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        possible = dict.fromkeys(("study", "edit", "cancel"), bool(self._chosen))
        possible["fit"] = bool(self._report and self._report.minutes_needed)
        possible["undo"] = bool(self._cancelled)
        return possible.get(action, True)

    def action_study(self) -> None:
        if self._chosen:
            scope = Scope(course_of(self.collection.db, self._chosen).decks)
            self.app.push_screen(StudyScreen(Study(self.collection, scope)), self._show_plans)

    def action_new(self) -> None:
        self.app.push_screen(ExamForm(self.collection, self._topics), self._show_plans)

    def action_edit(self) -> None:
        self.app.push_screen(ExamForm(self.collection, (), self._chosen), self._show_plans)

    def action_fit(self) -> None:
        if (report := self._report) and report.minutes_needed:
            plan = report.plan._replace(minutes=report.minutes_needed)
            save_plans(self.collection.db, {*self._standing(), plan} - {report.plan})
            self._show_plans(plan)

    def action_cancel(self) -> None:
        if plan := self._chosen:
            cancel_plans(self.collection, [plan], time.time())
            self._cancelled.append(plan)
            self.notify("The plan is cancelled. Press u to bring it back.")
            self._show_plans()

    def action_undo(self) -> None:
        day, topics, minutes = self._cancelled.pop()
        when = str(date.fromordinal(day))
        self._show_plans(set_plan(self.collection, when, topics, minutes, time.time()))

    def action_page(self, direction: int) -> None:
        scroll = self.query_one(VerticalScroll)
        scroll.scroll_relative(y=direction * scroll.size.height, animate=False)


def _table(report: Report, width: int) -> list[Content]:
    bar = min(max((width - 52) // 2, 4), 18)
    room = max(width - 15 - 2 * (bar + 7), 8)

    def cell(chance: float, colour: str) -> Content:
        return Content.assemble((f"{percent(chance):>6} ", "bold"), meter(chance, bar, colour))

    def line(row: Recall) -> Content:
        return Content.assemble(
            Content(inert(row.name)).truncate(room, ellipsis=True, pad=True),
            f"{row.cards:>8,}{row.new:>7,}",
            cell(row.with_plan, "$success"),
            cell(row.without_plan, "$secondary"),
        )

    head = f"{'Recall on the day':{room}}{'cards':>8}{'new':>7}   {'with plan':{bar + 7}}without"
    return [Content.styled(head, MUTED), *map(line, report.rows())] if report.topics else []
