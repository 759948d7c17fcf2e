"""The home screen: what is due in each topic, and the way to everything else."""

import time
from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from flashnn.practice.autofit import fit_notice
from flashnn.practice.study import Study
from flashnn.practice.summary import today_text
from flashnn.store.auto_backup import last_failure
from flashnn.store.cards import EVERYTHING
from flashnn.store.exams import standing_plans
from flashnn.store.topics import list_topics
from flashnn.system.text import inert
from flashnn.ui.chores import preload
from flashnn.ui.topic_screen import TopicScreen
from flashnn.ui.widgets.bars import KeyBar, TitleBar
from flashnn.ui.widgets.topic_tree import COLUMN_TITLES, TopicTree
lazy from flashnn.practice.exam.plans import standing_text


class HomeScreen(TopicScreen):
    HELP = "Each key acts on the topic under the cursor. Left and right fold a topic."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "enter",
            "app.open('study')",
            "Study",
            key_display="⏎",
            tooltip="Study the topic",
            priority=True,
        ),
        Binding("z", "app.open('quiz')", "Quiz", tooltip="Take a quiz on the topic"),
        Binding("b", "app.open('browse')", "Browse", tooltip="Browse and search the cards"),
        Binding("a", "app.open('add')", "Add", tooltip="Add a card"),
        Binding(
            "i", "app.open('import')", "Import", tooltip="Import a deck from a file or a folder"
        ),
        Binding("d", "app.open('demos')", "Demos", tooltip="Browse the live demos"),
        Binding("s", "app.open('stats')", "Stats", tooltip="See the topic's statistics"),
        Binding("x", "app.open('exam')", "Exam", tooltip="Plan toward the date of an exam"),
        Binding("w", "app.open('drill')", "Weak cards", tooltip="Drill the topic's weakest cards"),
        Binding("q", "dismiss", "Quit"),
    ]
    DEFAULT_CSS = """
    HomeScreen { align-horizontal: center; }
    HomeScreen > Vertical { max-width: 104; }
    HomeScreen #today { margin: 1 2; }
    HomeScreen #columns { padding: 0 3; text-align: right; color: $text-muted; height: 1; }
    HomeScreen TopicTree { margin: 0 1 1 2; }
    """

    @property
    def topics(self) -> Sequence[str]:
        return self.query_one(TopicTree).chosen

    def compose(self) -> ComposeResult:
        with Vertical():
            yield TitleBar("flashnn")
            yield Static(id="today")
            yield Static(COLUMN_TITLES.replace(" ", "\xa0"), id="columns")
            yield TopicTree()
        yield KeyBar()

    def on_mount(self) -> None:
        preload(self, "memory.scheduler")

    def on_screen_resume(self) -> None:
        now = time.time()
        self._day = self.collection.day(now)
        self.query_one(TopicTree).show(list_topics(self.collection.db, self._day))
        study = Study(self.collection, EVERYTHING)
        lines = [Content(today_text(study, now))]
        if plans := standing_plans(self.collection.db, self._day):
            lines.append(Content.styled(inert(standing_text(plans, self._day)), "$primary"))
        if problems := study.problems_notice():
            lines.append(Content.styled(inert(problems), "$warning"))
        if failure := last_failure(self.collection.home):
            lines.append(Content.styled(inert(failure), "$warning"))
        if fitted := fit_notice(self.collection.db):
            lines.append(Content(fitted))
        self.query_one("#today", Static).update(Content("\n").join(lines))

    def action_reload(self) -> None:
        if self.collection.refresh() or self._day != self.collection.day(time.time()):
            self.on_screen_resume()

    async def on_tree_node_selected(self) -> None:
        await self.run_action("app.open('study')")
