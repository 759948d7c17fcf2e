"""Lets the user join a card to a history that lost its card, or part it from a wrong one."""

import time
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Input, OptionList

from flashnn.practice.joining import Mending, mendings_for
from flashnn.store.cards import StoredCard
from flashnn.store.collection import Collection
from flashnn.store.search.text import folded
from flashnn.system.errors import FlashnnError
from flashnn.system.text import inert
from flashnn.ui.chores import failures_notified
from flashnn.ui.dialogs import Dialog
from flashnn.ui.themes import MUTED

LISTED = 100


class JoinDialog(Dialog[str]):
    """Returns a sentence on what was done."""

    HINT = "↑↓ choose · ⏎ does it · Esc closes"
    DEFAULT_CSS = """
    JoinDialog OptionList, JoinDialog OptionList:focus {
        max-height: 18; margin-top: 1; padding: 0; border: none; background: $surface;
        text-wrap: nowrap; text-overflow: ellipsis;
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, f"move('cursor_{key}')", show=False) for key in ("up", "down")
    ]

    def __init__(self, collection: Collection, stored: StoredCard) -> None:
        super().__init__("Which history is this card's?")
        self._collection, self._all = collection, mendings_for(collection, stored)
        if not self._all:
            raise FlashnnError("No history is without its card, and this card continues no other.")
        self._list, self._listed = OptionList(), self._all

    def compose(self) -> ComposeResult:
        field = Input(placeholder="Type to narrow the list", compact=True)
        yield Vertical(field, self._list, classes="box")

    def on_mount(self) -> None:
        self._narrow("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._narrow(folded(event.value))

    def _narrow(self, typed: str) -> None:
        self._listed = [one for one in self._all if typed in folded(one.summary + one.detail)]
        self._list.set_options(map(_prompt, self._listed[:LISTED]))
        self._list.highlighted = 0

    async def action_move(self, action: str) -> None:
        await self._list.run_action(action)

    def on_input_submitted(self) -> None:
        self._list.action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        chosen = self._listed[event.option_index]
        with failures_notified(self.app):
            chosen.carry_out(*self._collection.when(time.time()))
            is_join = chosen.verb == "Join to"
            self.dismiss(
                "Joined. J parts them again." if is_join else "Parted. J joins them again."
            )


def _prompt(mending: Mending) -> Content:
    summary, detail = (inert(" ".join(text.split())) for text in mending[1:3])
    return Content.assemble((f"{mending.verb:10}", "bold"), summary, (f"\n{'':10}{detail}", MUTED))
