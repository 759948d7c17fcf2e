"""The home screen: what is due in each topic, and the way to everything else."""

import time
from collections.abc import Sequence
from pkgutil import resolve_name
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from flashnn.practice.autofit import fit_notice
from flashnn.practice.drill import drill_weak_cards
from flashnn.practice.study import Study
from flashnn.practice.summary import today_text
from flashnn.store.auto_backup import last_failure
from flashnn.store.cards import EVERYTHING
from flashnn.store.collection import Collection
from flashnn.store.exams import standing_plans
from flashnn.store.topics import list_topics, scope_of
from flashnn.system.errors import FlashnnError
from flashnn.system.text import inert
from flashnn.ui.chores import keep_fresh, preload
from flashnn.ui.places import PLACES
from flashnn.ui.study import StudyScreen
from flashnn.ui.widgets.bars import KeyBar, TitleBar
from flashnn.ui.widgets.topic_tree import COLUMN_TITLES, TopicTree
lazy from flashnn.practice.exam.plans import standing_text
lazy from flashnn.ui.gallery import GalleryScreen


class HomeScreen(Screen[None]):
    HELP = "Each key acts on the topic under the cursor. Left and right fold a topic."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "enter", "study", "Study", key_display="⏎", tooltip="Study the topic", priority=True
        ),
        *(Binding(p.key, f"open({p.opener!r})", p.label, tooltip=p.help) for p in PLACES),
        Binding("q", "dismiss", "Quit"),
    ]
    DEFAULT_CSS = """
    HomeScreen { align-horizontal: center; }
    HomeScreen > Vertical { max-width: 104; }
    HomeScreen #today { margin: 1 2; }
    HomeScreen #columns { padding: 0 3; text-align: right; color: $text-muted; height: 1; }
    HomeScreen TopicTree { margin: 0 1 1 2; }
    """

    def __init__(self, collection: Collection) -> None:
        super().__init__()
        self.collection = collection

    def compose(self) -> ComposeResult:
        with Vertical():
            yield TitleBar("flashnn")
            yield Static(id="today")
            yield Static(COLUMN_TITLES.replace(" ", "\xa0"), id="columns")
            yield TopicTree()
        yield KeyBar()

    def on_mount(self) -> None:
        keep_fresh(self)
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
        await self.run_action("study")

    def action_study(self) -> None:
        scope = scope_of(self.collection.db, self.query_one(TopicTree).chosen)
        self.app.push_screen(StudyScreen(Study(self.collection, scope)))

    def action_open(self, opener: str) -> None:
        open_screen = resolve_name(f"flashnn.ui.{opener}")
        self.app.push_screen(open_screen(self.collection, self.query_one(TopicTree).chosen))


def gallery(collection: Collection, topics: Sequence[str]) -> Screen[None]:
    return GalleryScreen()


def drill(collection: Collection, topics: Sequence[str]) -> Screen[None]:
    session = drill_weak_cards(collection, scope_of(collection.db, topics), time.time())
    if not session.card_ids:
        raise FlashnnError("No card here has been studied yet, so none is weak.")
    return StudyScreen(session)
