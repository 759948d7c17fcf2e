"""The statistics screen. The quick figures show at once, and a worker brings the rest."""

import time
from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import Screen
from textual.widgets import Tab, Tabs

from flashnn.practice.statistics.costs import MONTH, costs_of
from flashnn.practice.statistics.lifetime import lifetime_of
from flashnn.practice.statistics.period import YEAR, period_of
from flashnn.store.collection import Collection
from flashnn.store.topics import scope_of
from flashnn.system.text import plural
from flashnn.ui.chores import in_background
from flashnn.ui.statistics.pages import PAGES, Figures
from flashnn.ui.statistics.sheet import Page, Sheet
from flashnn.ui.widgets.bars import KeyBar, TitleBar
lazy from flashnn.ui.dialogs import Chooser
lazy from flashnn.ui.statistics.tuning import CHOICES, tune

PERIODS = {YEAR: "the last year", 10 * YEAR: "the last ten years", MONTH: f"the last {MONTH} days"}


class StatisticsScreen(Screen[None]):
    HELP = (
        "True retention is the share of review cards that you recalled at their first showing of "
        "a day. Predictions use today's parameters; if they are far off, o fits "
        "them to you. A mature card waits 21 days or more. Undone answers never count."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,tab", "turn(1)", "Next page", key_display="→", priority=True),
        Binding("left,shift+tab", "turn(-1)", "Previous page", show=False, priority=True),
        *(Binding(str(n), f"page({name!r})", name, show=False) for n, name in enumerate(PAGES, 1)),
        Binding("p", "period", "Period", tooltip="A year, ten years or a month"),
        Binding("o", "optimise", "Optimise", tooltip="Optimise: fit the scheduler to you"),
        Binding("q,escape", "dismiss", "Close"),
    ]
    DEFAULT_CSS = """
    StatisticsScreen TitleBar { height: 1; }
    StatisticsScreen Tabs { margin: 0 1; }
    StatisticsScreen Underline > .underline--bar { color: $primary; background: $panel; }
    StatisticsScreen VerticalScroll {
        padding-left: 2; scrollbar-size-vertical: 1; scrollbar-gutter: stable;
        scrollbar-background: $background;
    }
    """
    AUTO_FOCUS = "VerticalScroll"

    def __init__(
        self,
        collection: Collection,
        topics: Sequence[str],
        days: int = YEAR,
        retentions: Sequence[float] = (),
    ) -> None:
        super().__init__()
        self.collection, self._topics, self._retentions = collection, topics, retentions
        self.scope = scope_of(collection.db, topics)
        self.figures = self._quick_figures(days)
        self._page = next(iter(PAGES))
        self._window = VerticalScroll()
        self._sheet = Sheet(self._page_for, lambda: self._window.size.height)

    def compose(self) -> ComposeResult:
        yield TitleBar()
        tabs = Tabs(*(Tab(f"{n} {name}", id=name) for n, name in enumerate(PAGES, 1)))
        tabs.can_focus = False
        yield tabs
        with self._window:
            yield self._sheet
        yield KeyBar()

    def on_mount(self) -> None:
        self._begin()

    def on_resize(self) -> None:
        self.call_after_refresh(self._sheet.repaint)

    def _page_for(self, width: int) -> Page:
        return PAGES[self._page](self.figures, width)

    def _quick_figures(self, days: int) -> Figures:
        period = period_of(self.collection, self.scope, time.time(), days)
        return Figures(self.collection.settings, period)

    def _begin(self) -> None:
        days = len(self.figures.period.days)
        period = PERIODS.get(days, f"the last {plural(days, 'day')}")
        about = ", ".join(self._topics) or "All topics"
        self.query_one(TitleBar).show("Statistics", f"{about} · {period}")
        self._sheet.repaint()
        complete = partial(self._complete, self.figures)
        self.call_after_refresh(in_background, self.app, self.collection, complete)

    def _complete(self, figures: Figures, own: Collection) -> None:
        figures = figures._replace(lifetime=lifetime_of(own, self.scope, figures.period.days))
        self.call_later(self._completed, figures)
        costs = costs_of(own, figures.period, self._retentions)
        self.call_later(self._completed, figures._replace(costs=costs))

    def _tune(self, choice: str, own: Collection) -> None:
        self.call_later(self._tuned, tune(own, choice))

    def _tuned(self, outcome: str) -> None:
        self.notify(outcome, markup=False, timeout=15)
        self.figures = self._quick_figures(len(self.figures.period.days))
        self._begin()

    def _completed(self, figures: Figures) -> None:
        if figures.period is self.figures.period:
            self.figures = figures
            self._sheet.repaint()

    def on_tabs_tab_activated(self, event: Tabs.TabActivated) -> None:
        if event.tab.id != self._page:
            self._page = str(event.tab.id)
            self._window.scroll_home(animate=False)
            self._sheet.repaint()

    def action_page(self, name: str) -> None:
        self.query_one(Tabs).active = name

    def action_turn(self, by: int) -> None:
        names = list(PAGES)
        self.action_page(names[(names.index(self.query_one(Tabs).active) + by) % len(names)])

    def action_period(self) -> None:
        periods, days = list(PERIODS), len(self.figures.period.days)
        place = periods.index(days) + 1 if days in periods else 0
        self.figures = self._quick_figures(periods[place % len(periods)])
        self._begin()

    def action_optimise(self) -> None:
        def start(choice: str | None) -> None:
            if choice:
                in_background(self.app, self.collection, partial(self._tune, choice))

        self.app.push_screen(Chooser("Optimise, for all topics", CHOICES), start)
