"""The study screen: one card at a time."""

import time
from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content

from flashnn.memory.progress import Phase, Rating
from flashnn.practice.autofit import fit_notice, start_if_due
from flashnn.practice.session import Session, Shown
from flashnn.practice.study import Study
from flashnn.store.cards import StoredCard
from flashnn.store.deck_files import path_of
from flashnn.system.errors import FlashnnError
from flashnn.ui.chores import preload
from flashnn.ui.themes import MUTED
from flashnn.ui.topic_screen import CardScreen
from flashnn.ui.widgets.answer_buttons import AnswerButtons
from flashnn.ui.widgets.bars import KeyBar, TitleBar
from flashnn.ui.widgets.card_view import CardView
lazy from flashnn.ui.demo import open_demo_of
lazy from flashnn.ui.summary import SummaryScreen

_CARD_ACTIONS = {"reveal_or_good", "rate", "bury", "suspend", "edit", "edit_outside", "open_media"}


class StudyScreen(CardScreen):
    HELP = (
        "Recall the answer before you look, then say honestly how it went. Under each button is "
        "when the card will come back. Every answer is saved at once. Arrows scroll a long card."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space,enter", "reveal_or_good", "Show the answer, then Good", show=False),
        Binding("1", "rate(1)", "Again: you did not recall it", show=False),
        Binding("2", "rate(2)", "Hard: you recalled it with effort", show=False),
        Binding("3", "rate(3)", "Good: you recalled it", show=False),
        Binding("4", "rate(4)", "Easy: you recalled it at once", show=False),
        Binding("d", "demo", "Demo", tooltip="Open the card's live demo"),
        Binding("u", "undo", "Undo", tooltip="Undo, as many steps as you like"),
        Binding("e", "edit", "Edit", tooltip="Edit the card"),
        Binding("E", "edit_outside", "Edit the card in your own editor", show=False),
        Binding("o", "open_media", "Open the card's picture or sound", show=False),
        Binding("a", "add", "Add a card", show=False),
        Binding("slash", "app.open('browse')", "Browse and search the cards", show=False),
        Binding("b", "bury", "Bury", tooltip="Bury the card until tomorrow"),
        Binding("s", "suspend", "Suspend", tooltip="Suspend the card until you bring it back"),
        Binding("q,escape", "dismiss", "Quit", tooltip="End the session"),
    ]

    def __init__(self, session: Session, notice: str = "") -> None:
        super().__init__(session.collection)
        self.session = session
        self.revealed = False
        self._notice = notice
        self._title, self._card, self._buttons = TitleBar(), CardView(), AnswerButtons()

    def compose(self) -> ComposeResult:
        yield from (self._title, self._card, self._buttons, KeyBar())

    def on_mount(self) -> None:
        self.next_card(self._notice or fit_notice(self.collection.db))
        preload(self, "memory.scheduler")

    def on_unmount(self) -> None:
        self._fit_if_due()

    def _fit_if_due(self) -> None:
        if self.session.answers:
            start_if_due(self.collection)

    def action_reload(self) -> None:
        if self.collection.refresh():
            self.cards_changed(self.session.problems_notice())

    def cards_changed(self, notice: str = "") -> None:
        self.session.decks_changed()
        before = self.session.shown
        after = self.session.advance(time.time())
        same = bool(before and after and before.stored.id == after.stored.id)
        self._show(after, notice, revealed=self.revealed and same)

    def next_card(self, notice: str = "") -> None:
        self._show(self.session.advance(time.time()), notice, revealed=False)

    def _show(self, shown: Shown | None, notice: str, *, revealed: bool) -> None:
        self.revealed = revealed
        if shown is None:
            self._summarise()
            return
        front, back, back_repeats_front = shown.faces
        parts = [front] if not revealed else [back] if back_repeats_front else [front, back]
        folder = path_of(shown.stored.deck_key, self.collection.home).parent
        self._card.show(*parts, folder=folder)
        self._buttons.show(self.session.waits(time.time()) if revealed else (), notice)
        if not revealed or notice:
            self._show_title(shown)

    def _show_title(self, shown: Shown) -> None:
        left, done = self.session.left(), len(self.session.answers)
        if isinstance(self.session, Study):
            detail = Phase(shown.stored.progress.phase).name.lower()
            counts = zip(left, left._fields, ("$primary", "$warning", "$success"), strict=True)
        else:
            detail = "practice: the schedule is not changed"
            counts = zip([sum(left)], ["left"], ["$primary"], strict=True)
        if shown.stored.progress.lapses >= self.collection.settings.leech_lapses:
            detail += " · leech"
        status = Content("  ").join(
            Content.assemble((f"{count:,}", f"bold {colour}"), (f" {name}", MUTED))
            for count, name, colour in counts
        )
        self._title.show(shown.stored.topic, detail, status, done / max(done + sum(left), 1))

    def _summarise(self) -> None:
        self.app.push_screen(SummaryScreen(self.session), self._after_summary)
        self.call_later(self._fit_if_due)  # many close the window from here

    def _after_summary(self, session: Session | None) -> None:
        if session is None:
            self.dismiss()
        else:
            self.session = session
            self.next_card()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # A key typed ahead can arrive after the last card.
        return self.session.shown is not None or action not in _CARD_ACTIONS

    def action_reveal_or_good(self) -> None:
        if self.revealed:
            self.action_rate(Rating.GOOD)
        else:
            self._show(self.session.shown, "", revealed=True)

    def action_rate(self, rating: int) -> None:
        if self.revealed:
            self.next_card(self.session.answer(Rating(rating), time.time()))
        else:
            self._buttons.show((), "Press Space to see the answer first.")

    def action_demo(self) -> None:
        if shown := self.session.shown:
            self._show(shown, "", revealed=True)  # a demo would give the answer away
            open_demo_of(self.app, shown.stored.card.note, shown.demo, shown.look)

    def current(self) -> StoredCard:
        if not self.session.shown:
            raise FlashnnError("No card is in view.")
        return self.session.shown.stored

    def sides(self) -> Sequence[str]:
        return self.session.shown.faces[:2][: 1 + self.revealed] if self.session.shown else ()

    def action_add(self) -> None:
        self.add_card(self.session.shown.stored.topic if self.session.shown else "")

    def action_undo(self) -> None:
        self.next_card(self.session.undo(time.time()))

    def action_bury(self) -> None:
        self.next_card(self.session.bury(time.time()))

    def action_suspend(self) -> None:
        self.next_card(self.session.suspend(time.time()))
