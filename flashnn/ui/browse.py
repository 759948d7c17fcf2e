"""The browser: search as you type, look at a card, and act on one or many."""

import time
from collections.abc import Iterable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Input

from flashnn.formats.escaping import escape_plain
from flashnn.practice.card_actions import CardActions
from flashnn.practice.card_record import status_of
from flashnn.practice.drill import Drill
from flashnn.practice.listing import headline
from flashnn.store.cards import EVERYTHING, StoredCard, load_card
from flashnn.store.collection import Collection
from flashnn.store.database import outside_changes
from flashnn.store.deck_files import path_of
from flashnn.store.search.finding import Search
from flashnn.store.search.query import no_match_text, term_for
from flashnn.system.errors import FlashnnError
from flashnn.system.text import inert, plural
from flashnn.ui.dialogs import Prompt
from flashnn.ui.study import StudyScreen
from flashnn.ui.themes import MUTED
from flashnn.ui.topic_screen import CardScreen
from flashnn.ui.widgets.bars import KeyBar, TitleBar
from flashnn.ui.widgets.card_list import CardList, Row
from flashnn.ui.widgets.card_view import CardView
from flashnn.ui.widgets.memory_panel import MemoryPanel
from flashnn.ui.widgets.search_box import SearchBox
lazy from flashnn.ui.demo import open_demo_of
lazy from flashnn.ui.joining import JoinDialog

WORK_SECONDS = 0.03  # of reading cards for the search, before keys get their turn
PREVIEW_PAUSE = 0.04  # so that a held arrow key moves the list and skips the previews between
WHEN = (
    "Due in how many days? 0 is today, and 1-7 spreads the cards over a week. "
    "A date works too, as YYYY-MM-DD."
)


class BrowseScreen(CardScreen):
    HELP = (
        'Search with words, "a phrase", topic:NAME, tag:NAME, and is:due, new, learning, review, '
        "suspended, buried or leech. A minus in front leaves those out. Enter leads to the list, "
        "where letters act on the marked cards or else the one under the cursor."
    )
    AUTO_FOCUS = "SearchBox"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "search", "Search", tooltip="Type a search"),
        Binding("enter", "enlarge", "Enlarge or shrink the preview", show=False, key_display="⏎"),
        Binding("space", "mark", "Mark", tooltip="Mark the card, or unmark it"),
        Binding("asterisk,ctrl+a", "mark_all", "Mark all the results, or none", show=False),
        Binding("e", "edit", "Edit", tooltip="Edit the card"),
        Binding("E", "edit_outside", "Edit the card in your own editor", show=False),
        Binding("s", "suspend", "Suspend", tooltip="Suspend, or bring back if suspended"),
        Binding("S", "unsuspend", "Unsuspend", show=False),
        Binding("escape,q", "back", "Back", tooltip="Go back"),
        Binding("p", "practise", "Practise", tooltip="Study the results, leaving their schedule"),
        Binding("r", "reschedule", "Reschedule", tooltip="Reschedule: choose the due day"),
        Binding("R", "reset", "Reset: make new again", show=False),
        Binding("u", "undo", "Undo", tooltip="Undo a suspend, reset or reschedule"),
        Binding("J", "join", "Join the card to a lost history, or part it from one", show=False),
        Binding("a", "add", "Add", tooltip="Add a card"),
        Binding("o", "open_media", "Open the card's picture or sound", show=False),
        Binding("d", "demo", "Open the card's demo", show=False),
        *(Binding(key, f"move({action!r})") for key, action in (
            ("up", "move(-1)"), ("down", "move(1)"), ("pageup", "page(-1)"), ("pagedown", "page(1)")
        )),
    ]  # fmt: skip
    DEFAULT_CSS = """
    BrowseScreen CardList { height: 1fr; }
    BrowseScreen #preview {
        height: 2fr; border-top: solid $panel; border-title-color: $text-muted;
    }
    BrowseScreen * { scrollbar-background: $background; }
    BrowseScreen CardView { width: 1fr; }
    BrowseScreen.-enlarged CardList { height: 1; }
    """

    def __init__(self, collection: Collection, query: str = "") -> None:
        super().__init__(collection)
        self._search, self._actions = Search(collection), CardActions(collection)
        self._seen = (outside_changes(collection.db), self._today())
        self._title, self._list = TitleBar(), CardList(self._row)
        self._box = SearchBox(query, self._terms)
        self._card, self._memory = CardView(), MemoryPanel()
        self._preview = Horizontal(self._card, self._memory, id="preview")
        self._notice, self._preview_is_due = "", False
        self._waiting: bool | None = None  # `keep_place` of a search that waits for the text

    def compose(self) -> ComposeResult:
        yield from (self._title, self._box, self._list, self._preview, KeyBar())

    def on_mount(self) -> None:
        self._find(keep_place=False)
        self.call_after_refresh(self.set_timer, 0.05, self._prepare)

    def on_input_changed(self) -> None:
        self._notice = ""
        self._find(keep_place=False)
        self.refresh_bindings()

    def on_card_list_changed(self) -> None:
        self._show_title()
        if not self._preview_is_due:
            self._preview_is_due = True
            self.set_timer(PREVIEW_PAUSE, self._show_preview)

    def _today(self) -> int:
        return self.collection.day(time.time())

    def _terms(self, field: str) -> Iterable[str]:
        return (term_for(field, value) for value in self._search.values(field))

    def _prepare(self) -> None:
        """A large collection is read for its first search a slice at a time."""
        if not self._search.prepare(WORK_SECONDS):
            self.set_timer(0.001, self._prepare)
        elif self._waiting is not None:
            self._find(keep_place=self._waiting)

    def _find(self, *, keep_place: bool) -> None:
        if self._search.must_read_for(self._box.value) and not self._search.prepare(WORK_SECONDS):
            self._waiting = keep_place
            self._show_title()
        else:
            self._waiting = None
            self._list.show(self._search.find(self._box.value, time.time()), keep_place=keep_place)

    def _changed(self, notice: str | None) -> None:
        self._notice = notice or ""
        self._find(keep_place=True)

    def cards_changed(self, notice: str = "") -> None:
        self._search = Search(self.collection)
        self.set_timer(0.05, self._prepare)
        self._changed(notice)

    def action_reload(self) -> None:
        seen, self._seen = self._seen, (outside_changes(self.collection.db), self._today())
        if self.collection.refresh() or seen != self._seen:
            self.cards_changed(self._notice)

    def _row(self, card_id: int) -> Row:
        if (stored := load_card(self.collection.db, card_id)) is None:
            return Row("", "", "gone")
        status = status_of(stored.progress, self._today())
        return Row(headline(stored.card), inert(stored.topic), status)

    def _show_title(self) -> None:
        found, total = len(self._list.card_ids), len(self._search.card_ids)
        count = plural(total, "card") if found == total else f"{found:,} of {plural(total, 'card')}"
        marked = f"{len(self._list.marked):,} marked  " if self._list.marked else ""
        count = count if self._waiting is None else "reading the cards…"
        notice = (f"{inert(self._notice)}  ", "$accent")
        self._title.show(
            "Browse", status=Content.assemble(notice, (marked, "bold"), (count, MUTED))
        )

    def _show_preview(self) -> None:
        self._preview_is_due = False
        stored = load_card(self.collection.db, self._list.current or 0)
        self._memory.display = stored is not None
        if stored is None:
            self._preview.border_title = ""
            why = no_match_text(self.collection.db, self._box.value)
            self._card.show(escape_plain(why) if len(self._search.card_ids) else "No cards yet.")
            return
        path = path_of(stored.deck_key, self.collection.home)
        self._preview.border_title = Content(inert(f" {path.name}:{stored.line} "))
        self._card.show(*stored.card.faces()[:2], folder=path.parent, from_top=True)
        self._memory.show(self.collection, stored, self._today())

    def current(self) -> StoredCard:
        self._chosen()
        if (stored := load_card(self.collection.db, self._list.current or 0)) is None:
            raise FlashnnError("That card is no longer in its deck.")
        return stored

    def _chosen(self) -> list[int]:
        """Never from a list that lags behind what was typed."""
        if self._waiting is not None:
            self._search.prepare()
            self._find(keep_place=self._waiting)
        if not (chosen := self._list.chosen):
            raise FlashnnError("No card is listed.")
        return chosen

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "search" or self.focused is not self._box

    def action_search(self) -> None:
        self.remove_class("-enlarged")
        self.set_focus(self._box)

    def action_list(self) -> None:
        self.set_focus(self._list)

    def action_enlarge(self) -> None:
        self.toggle_class("-enlarged")
        self.set_focus(self._list)

    def action_back(self) -> None:
        if self.has_class("-enlarged"):
            self.remove_class("-enlarged")
        elif self._list.marked:
            self._list.mark_all(False)
        else:
            self.dismiss()

    async def action_move(self, action: str) -> None:
        self.set_focus(self._list)
        await self._list.run_action(action)

    def action_mark(self) -> None:
        self._list.toggle_mark()
        self._list.action_move(1)

    def action_mark_all(self) -> None:
        self._chosen()
        self._list.mark_all(len(self._list.marked) < len(self._list.card_ids))

    def action_suspend(self) -> None:
        self._changed(self._actions.suspend(self._chosen(), time.time()))

    def action_unsuspend(self) -> None:
        self._changed(self._actions.unsuspend(self._chosen(), time.time()))

    def action_reset(self) -> None:
        self._changed(self._actions.reset(self._chosen(), time.time()))

    def action_reschedule(self) -> None:
        chosen = self._chosen()

        def apply(when: str) -> str:
            return self._actions.reschedule(chosen, when, time.time())

        heading = f"Reschedule {plural(len(chosen), 'card')}"
        field = Input("0", id="when", max_length=20, compact=True)
        self.app.push_screen(Prompt(heading, WHEN, field, apply, width=64), self._changed)

    def action_undo(self) -> None:
        self._changed(self._actions.undo(self._list.card_ids.tolist(), time.time()))

    def action_join(self) -> None:
        self.app.push_screen(JoinDialog(self.collection, self.current()), self._changed)

    def action_practise(self) -> None:
        chosen = self._chosen()
        card_ids = chosen if self._list.marked else self._list.card_ids.tolist()
        screen = StudyScreen(Drill(self.collection, EVERYTHING, card_ids))
        self.app.push_screen(screen, lambda _: self.cards_changed())

    def action_add(self) -> None:
        self.add_card(self.current().topic if self._list.current else "")

    def action_demo(self) -> None:
        note = self.current().card.note
        open_demo_of(self.app, note, note.demo, note.look)
