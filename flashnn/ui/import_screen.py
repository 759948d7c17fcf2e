"""Imports a file, a folder or pasted text, or shows the cards that it would give."""

import os
import shlex
import time
from contextlib import closing, suppress
from pathlib import Path
from threading import Event
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalGroup, VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.screen import Screen
from textual.suggester import Suggester
from textual.widgets import Input, Label, Static

from flashnn.formats.source import Options
from flashnn.render.markdown import one_line
from flashnn.store.collection import Collection, open_collection
from flashnn.system.errors import EXPLAINED, FlashnnError, explain
from flashnn.system.text import inert, plural
from flashnn.transfer.importing.importer import STOPPED, Request, import_files
from flashnn.transfer.importing.pasting import import_pasted
from flashnn.transfer.importing.report import Report
from flashnn.ui.themes import MUTED
from flashnn.ui.widgets.bars import KeyBar, TitleBar

LISTED = 200  # lines of each kind
INTRODUCTION = (
    "Anki packages, CSV, Excel, JSON, Word, PDF, notebooks, Markdown and plain notes. Type a path "
    "or drop a file here; → completes a name. Or paste the cards themselves. The source is never "
    "changed."
)
PATH_HINT = "a file, a folder or pasted text"


class PathSuggester(Suggester):
    def __init__(self) -> None:
        super().__init__(use_cache=False, case_sensitive=True)

    async def get_suggestion(self, value: str) -> str | None:
        folder, start = os.path.split(value)
        with suppress(OSError, ValueError, RuntimeError):
            for path in sorted(Path(folder).expanduser().iterdir()):
                if start and path.name.startswith(start) and inert(path.name) == path.name:
                    return value + path.name[len(start) :] + os.sep * path.is_dir()
        return None


class Field(Input):
    # Not a priority binding of the screen's, which would overtake the keys typed before it.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "screen.start(False)", "Import", key_display="⏎")
    ]

    class CardsPasted(Message):
        def __init__(self, text: str) -> None:
            super().__init__()
            self.text = text

    def on_paste(self, event: events.Paste) -> None:
        """An input would keep only the first line."""
        text = event.text.strip()
        is_cards = len(text.splitlines()) > 1 or (self.id == "path" and "\t" in text)
        if is_cards and not all(map(os.path.lexists, _paths(text))):
            event.prevent_default().stop()
            self.post_message(self.CardsPasted(event.text))


class ImportScreen(Screen[None]):
    HELP = (
        "Only the file is needed. Front and back name a table's columns, by title or number, and "
        "the separator is what stands between them; fill them in if a message asks for them."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "start(False)", "Import", key_display="⏎"),
        Binding("ctrl+r", "start(True)", "Preview", tooltip="Show the cards and change nothing"),
        Binding("escape", "leave", "Back", tooltip="Stop the import, or go back"),
        Binding("f1", "app.help", "Help"),
    ]
    DEFAULT_CSS = """
    ImportScreen VerticalGroup { margin: 1 2 0 2; }
    ImportScreen Horizontal { height: 1; margin-bottom: 1; }
    ImportScreen Label { min-width: 7; padding-right: 1; color: $text-muted; }
    ImportScreen Input { width: 1fr; margin-right: 1; }
    ImportScreen VerticalScroll { padding: 0 2; scrollbar-size-vertical: 1; }
    """

    def __init__(self, collection: Collection) -> None:
        super().__init__()
        self.collection = collection
        self._title = TitleBar("Import")
        self._stop: Event | None = None  # there while an import runs
        self._pasted = ""  # imported if no path is typed

    def compose(self) -> ComposeResult:
        yield self._title
        with VerticalGroup():
            with Horizontal():
                yield Label("File")
                yield Field(
                    placeholder=PATH_HINT, id="path", compact=True, suggester=PathSuggester()
                )
            with Horizontal():
                yield Label("Topic")
                yield Field(placeholder="the source's own", id="topic", compact=True)
            with Horizontal():
                for name in ("front", "back", "separator"):
                    yield Label(name.title())
                    yield Field(placeholder="automatic", id=name, compact=True)
        with VerticalScroll():
            yield Static(Content.styled(INTRODUCTION, MUTED), id="outcome")
        yield KeyBar()

    def on_field_cards_pasted(self, event: Field.CardsPasted) -> None:
        if not self._stop:
            self._hold(event.text)
            self.query_one("#path", Input).clear()
            self.action_start(dry_run=True)

    def _hold(self, pasted: str) -> None:
        self._pasted = pasted
        held = f"{plural(len(pasted.strip().splitlines()), 'pasted line')}; ⏎ imports"
        self.query_one("#path", Input).placeholder = held if pasted else PATH_HINT

    def action_start(self, dry_run: bool) -> None:
        typed = {field.id: field.value for field in self.query(Input)}
        pasted = "" if typed["path"].strip() else self._pasted
        if not typed["path"].strip() and not pasted:
            raise FlashnnError("Type the path of a file or a folder first, or paste some cards.")
        if not self._stop:
            options = Options(typed["front"].strip(), typed["back"].strip(), typed["separator"])
            request = Request(_paths(typed["path"]), typed["topic"].strip(), "", options, dry_run)
            stop = self._stop = Event()
            self.query_one("#outcome", Static).update()
            self.run_worker(lambda: self._work(request, pasted, stop), thread=True)

    def _work(self, request: Request, pasted: str, stop: Event) -> None:
        def progress(doing: str, done: float) -> None:
            if stop.is_set():
                raise FlashnnError(STOPPED)
            self.call_later(self._title.show, "Import", doing, progress=done)

        def run(*paths: Path) -> Report:
            collection = open_collection(self.collection.home)  # a connection serves one thread
            with closing(collection.db):
                return import_files(
                    collection, request._replace(paths=paths), time.time(), progress
                )

        try:
            data = pasted.encode(errors="replace")
            report = import_pasted(data, run) if pasted else run(*request.paths)
            if report.found_cards and not request.dry_run:  # a second Enter adds nothing twice
                self.call_later(self._hold, "")
            outcome = _described(report)
        except EXPLAINED as error:
            outcome = Content.styled(inert(explain(error)), "$error")
        self.call_later(self._ended, outcome)

    def _ended(self, outcome: Content) -> None:
        self._stop = None
        self._title.show("Import")
        self.query_one("#outcome", Static).update(outcome)

    def action_leave(self) -> None:
        if self._stop:
            self._stop.set()
        else:
            self.dismiss()

    def on_unmount(self) -> None:
        if self._stop:
            self._stop.set()


def _paths(typed: str) -> list[Path]:
    """A terminal quotes the paths of the files that are dropped on it."""
    names = [typed.strip()]
    with suppress(ValueError):
        words = shlex.split(typed)
        if words and all(os.path.lexists(os.path.expanduser(word)) for word in words):  # noqa: PTH111
            names = words
    return [Path(os.path.expanduser(name)) for name in names]  # noqa: PTH111


def _described(report: Report) -> Content:
    def listed(lines: list[str], style: str = "") -> list[Content]:
        more = [f"… and {len(lines) - LISTED:,} more"] * (len(lines) > LISTED)
        return [Content.styled(inert(line), style) for line in lines[:LISTED] + more]

    lines = [
        *listed([report.headline()], "bold $success" if report.found_cards else "bold $warning"),
        *listed(list(report.file_lines()), MUTED),
        *listed(report.notices),
        *listed([f"Skipped {where}: {reason}" for where, reason in report.skipped], "$warning"),
    ]
    for _, card in report.preview[:LISTED]:
        lines += [Content(), *listed([one_line(card.front)[:300]], "bold")]
        lines += listed([one_line(card.back)[:300]])
    if len(report.preview) > LISTED:
        lines += [Content(), Content(f"… and {len(report.preview) - LISTED:,} more cards")]
    return Content("\n").join(lines)
