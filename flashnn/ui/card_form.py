"""The forms that add a card and edit one, each with a live preview."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.suggester import SuggestFromList
from textual.widget import Widget
from textual.widgets import Input, Static, TextArea

from flashnn.authoring import editing
from flashnn.cards.macros import stored_macros, with_macros
from flashnn.cards.note import Note
from flashnn.cards.writer import write_note
from flashnn.store.cards import StoredCard
from flashnn.store.collection import Collection
from flashnn.store.deck_files import path_of
from flashnn.store.deck_rows import DeckRow, listed_decks
from flashnn.store.topics import list_topics
from flashnn.system.errors import EXPLAINED, FlashnnError, explain
from flashnn.system.text import inert, plural
from flashnn.ui.themes import MUTED
from flashnn.ui.widgets.bars import KeyBar, TitleBar
from flashnn.ui.widgets.card_view import CardView


class CardForm(Screen[None]):
    """`notice` says, once the form is closed, what came of it."""

    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-wide")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "save", "Save", tooltip="Save the card"),
        Binding("tab", "app.focus_next", "Next field"),
        Binding("escape", "leave", "Close", tooltip="Close; twice to discard"),
    ]
    DEFAULT_CSS = """
    CardForm * { scrollbar-background: $background; }
    CardForm #halves { height: 1fr; margin: 0 1; }
    CardForm #fields { height: 3fr; }
    CardForm CardView { height: 2fr; }
    CardForm.-wide #halves { layout: horizontal; }
    CardForm.-wide #fields, CardForm.-wide CardView { width: 1fr; height: 100%; }
    CardForm TextArea { height: 1fr; scrollbar-size-vertical: 1; }
    CardForm TextArea, CardForm Input, CardForm CardView {
        border: round $panel; border-title-color: $text-muted; background: $background;
        &:focus { border: round $primary; border-title-color: $primary; background-tint: 0%; }
    }
    CardForm Input { padding: 0 1; }
    CardForm #message { margin: 0 2; max-height: 4; }
    """

    def __init__(self, collection: Collection, title: str, folder: Path) -> None:
        super().__init__()
        self.collection, self.notice = collection, ""
        self._title, self._folder = TitleBar(title), folder
        self._preview, self._message = CardView(), Static(id="message")
        self._preview.border_title = "Preview"
        self._previewed: str | None = None
        self._warned = False

    def fields(self) -> Iterator[Widget]:
        raise NotImplementedError

    def source(self) -> str:
        raise NotImplementedError

    def has_unsaved_text(self) -> bool:
        raise NotImplementedError

    def save(self) -> None:
        raise NotImplementedError

    def goes_to(self, deck: DeckRow) -> bool:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield self._title
        yield Container(Vertical(*self.fields(), id="fields"), self._preview, id="halves")
        yield from (self._message, KeyBar())

    def on_mount(self) -> None:
        self.call_after_refresh(self.on_text_area_changed)

    def on_text_area_changed(self) -> None:
        if (source := editing.tidied(self.source())) == self._previewed:
            return
        self._previewed, self._warned = source, False
        try:
            cards = editing.cards_in(source)
        except FlashnnError as error:
            self._preview.show(source.removeprefix("##").lstrip(), folder=self._folder)
            self.tell(str(error) if self.has_unsaved_text() else self.notice, MUTED)
        else:
            decks = listed_decks(self.collection.db) if "\\" in source else []
            macros = stored_macros(next((d.macros for d in decks if self.goes_to(d)), "{}"))
            card = cards[0]._replace(note=with_macros(cards[0].note, macros))
            self._preview.show(*card.faces()[:2], folder=self._folder)
            self.tell(f"Makes {plural(len(cards), 'card')}.", MUTED)

    def tell(self, message: str, style: str) -> None:
        self._message.update(Content.styled(inert(message), style))

    def action_save(self) -> None:
        try:
            self.save()
        except EXPLAINED as error:
            self.tell(explain(error), "$error")

    def action_leave(self) -> None:
        if self.has_unsaved_text() and not self._warned:
            self._warned = True
            self.tell("Not saved. Ctrl+S saves; Esc again discards.", "$warning")
        else:
            self.dismiss()


class AddForm(CardForm):
    HELP = (
        "Both sides are Markdown, with $math$. {{Braces}} in the question make gaps, and lines "
        "like '- [x] right' in the answer make a choice. The form stays open for the next card."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+r", "reverse", "Reverse", tooltip="Also ask the card the other way round")
    ]
    AUTO_FOCUS = "TextArea"
    DEFAULT_CSS = """
    AddForm #filing { layout: horizontal; height: 3; }
    AddForm Input { width: 1fr; }
    """

    def __init__(self, collection: Collection, topic: str = "", start: Note | None = None) -> None:
        super().__init__(collection, "Add a card", collection.home.decks)
        self._note = start = start or Note("")
        known = [t.name for t in list_topics(collection.db, collection.day(time.time()))]
        self._topic = Input(topic, editing.DEFAULT_TOPIC, suggester=SuggestFromList(known))
        self._tags = Input(", ".join(start.tags))
        self._question, self._answer = TextArea(start.question), TextArea(start.answer)
        self._added = 0

    def fields(self) -> Iterator[Widget]:
        self._topic.border_title, self._tags.border_title = "Topic", "Tags"
        self._question.border_title, self._answer.border_title = "Question", "Answer"
        yield from (self._question, self._answer, Container(self._topic, self._tags, id="filing"))

    def source(self) -> str:
        tags = tuple(self._tags.value.replace(",", " ").split())
        question, answer = self._question.text, self._answer.text
        return write_note(self._note._replace(question=question, answer=answer, tags=tags))

    def has_unsaved_text(self) -> bool:
        return bool(self._question.text.strip() or self._answer.text.strip())

    def goes_to(self, deck: DeckRow) -> bool:
        return deck.topic == self._topic.value and deck.macros != "{}"

    def action_reverse(self) -> None:
        self._note = self._note._replace(reverse=not self._note.reverse)
        self._title.show("Add a card", "and its reverse" * self._note.reverse)
        self.on_text_area_changed()

    def save(self) -> None:
        added = editing.add_card(self.collection, self._topic.value, self.source())
        self._added += added.cards
        self.notice = f"Added {plural(self._added, 'card')}, the last to {added.path.name}."
        self._folder = added.path.parent
        self._question.clear()
        self._answer.clear()
        self._question.focus()


class EditForm(CardForm):
    HELP = (
        "This is the card as its deck holds it: '## ' and the question, then the answer. A line "
        "with only '?' ends a longer question. The card keeps its history, whatever you change."
    )
    AUTO_FOCUS = "TextArea"

    def __init__(self, collection: Collection, stored: StoredCard) -> None:
        path = path_of(stored.deck_key, collection.home)
        super().__init__(collection, "", path.parent)
        self._stored, self._draft = stored, editing.draft_of(stored)
        self._text = TextArea(inert(self._draft))
        self._text.border_title = "Markdown"
        builtin = editing.is_builtin(stored)
        where = (
            "built in: saving makes your own version" if builtin else f"{path.name}:{stored.line}"
        )
        self._title.show("Edit", where)

    def fields(self) -> Iterator[Widget]:
        yield self._text

    def source(self) -> str:
        return self._text.text if self.has_unsaved_text() else self._draft

    def has_unsaved_text(self) -> bool:
        return self._text.text != inert(self._draft)

    def goes_to(self, deck: DeckRow) -> bool:
        return deck.key == self._stored.deck_key

    def save(self) -> None:
        self.notice = editing.save_edit(self.collection, self._stored, self.source())
        self.dismiss()
