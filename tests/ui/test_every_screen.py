"""What holds on every screen, in every dialog and in the palette."""

import ast
import inspect
import pkgutil
import sqlite3
from contextlib import asynccontextmanager
from functools import cache
from importlib import import_module
from pathlib import Path

import pytest
from textual.dom import DOMNode
from textual.events import Paste
from textual.screen import Screen
from textual.widgets import Input, TextArea

from flashnn import ui
from flashnn.cards.note import Note
from flashnn.system.errors import FlashnnError
from flashnn.system.text import inert
from flashnn.ui.app import FlashnnApp
from flashnn.ui.card_form import AddForm
from flashnn.ui.chores import in_background
from flashnn.ui.home import HomeScreen
from tests.screens import text_of

# The keys that lead to each from the home screen.
ROUTES = {
    "HomeScreen": "w",  # with a notification on it
    "CommandPalette": "ctrl+p",
    "HelpScreen": "question_mark",
    "StudyScreen": "enter space",
    "SummaryScreen": "enter space 4",
    "Chooser": "enter space o",
    "EditForm": "enter e",
    "AddForm": "a",
    "BrowseScreen": "b",
    "Prompt": "b enter r",
    "ImportScreen": "i",
    "GalleryScreen": "d",
    "DemoScreen": "enter d",
    "CodeReader": "enter d c",
    "StatisticsScreen": "s",
    "ExamForm": "x",
    "ExamScreen": "x t o d a y enter",
    "QuizScreen": "z",
    "ResultsScreen": "z tab enter",
}
WITH_FIELDS = "CommandPalette EditForm AddForm BrowseScreen Prompt ImportScreen ExamForm QuizScreen"
CODES = "\x9d0;HI\x9c\x1b[2J\x07\u202e"
SIZES = [(4, 24), (80, 1), (80, 3), (21, 6), (24, 24), (26, 2), (38, 9), (1, 1)]


@pytest.fixture
def at(collection, write_deck):
    write_deck("## Cat ![](a.png) ![](b.png)?\nMiaow\n<!-- demo: slope -->\n")
    collection.refresh()

    @asynccontextmanager
    async def running(name, size=(80, 24)):
        app = FlashnnApp(lambda: HomeScreen(collection))
        async with app.run_test(size=size, notifications=True) as pilot:
            await pilot.press(*ROUTES[name].split())
            await pilot.pause()
            assert type(app.screen).__name__ == name
            yield pilot

    return running


@pytest.mark.parametrize("name", ROUTES)
async def test_any_size_is_drawn_and_ctrl_c_quits(at, name):
    async with at(name, (1, 1)) as pilot:
        for size in SIZES:
            await pilot.resize_terminal(*size)
            await pilot.pause(0.02)
            assert text_of(pilot.app)
        assert pilot.app.return_code is None
        await pilot.press("ctrl+c")
        assert pilot.app.return_code == 0


@pytest.mark.parametrize("name", WITH_FIELDS.split())
async def test_control_codes_in_a_field_are_inert(at, name):
    async with at(name) as pilot:
        fields = pilot.app.screen.query("Input, TextArea")
        assert fields
        for field in fields:
            field.focus()
            await pilot.pause()
            pilot.app.post_message(Paste(CODES))
            await pilot.press("\x9b", "x")
            held = field.text if isinstance(field, TextArea) else field.value
            assert held == inert(held)
            assert "HI" in held or field.restrict
            assert text_of(pilot.app) == inert(text_of(pilot.app))


async def test_control_codes_that_a_field_starts_with_or_suggests_are_inert(collection, write_deck):
    write_deck('---\ntopic: "ab\\x9dHINT"\n---\n## Q\nA\n')
    collection.refresh()
    app = FlashnnApp(lambda: AddForm(collection, CODES, Note(CODES, CODES, tags=(CODES,))))
    async with app.run_test() as pilot:
        assert "HI" in text_of(app) and text_of(app) == inert(text_of(app))
        app.screen.query(Input).first().focus()
        await pilot.pause()
        await pilot.press("a")
        await pilot.pause()
        assert "HINT" in text_of(app) and text_of(app) == inert(text_of(app))


async def test_a_paste_keeps_its_line_breaks(at):
    async with at("AddForm") as pilot:
        pilot.app.post_message(Paste("a\rb\r\nc"))
        await pilot.pause()
        assert pilot.app.focused.text == "a\nb\nc"


@pytest.mark.parametrize("error", [ValueError("a bug"), FlashnnError("No."), sqlite3.Error("No.")])
@pytest.mark.parametrize("place", ["start", "handler", "timer", "worker", "drawing"])
def test_a_crash_is_raised_for_the_command_to_fail_with(error, place, capfd):
    def fail(*_):
        raise error

    class Failing(Screen):
        def on_mount(self):
            if place == "timer":
                self.set_timer(0.01, fail)
            elif place == "worker":
                self.run_worker(fail, thread=True)
            elif place == "handler":
                fail()

        def render(self):
            return fail() if place == "drawing" else ""

    with pytest.raises(type(error), match=str(error)):
        FlashnnApp(fail if place == "start" else Failing).run(headless=True)
    assert "Traceback" not in capfd.readouterr().err


def test_a_crash_in_the_background_ends_the_app(collection):
    class Failing(Screen):
        def on_mount(self):
            in_background(self.app, collection, lambda own: 1 / 0)

    with pytest.raises(ZeroDivisionError):
        FlashnnApp(Failing).run(headless=True)


def private_names(source):
    nodes = ast.walk(ast.parse(source))
    names = (n.attr if isinstance(n, ast.Attribute) else getattr(n, "name", None) for n in nodes)
    return {name for name in names if name and name[0] == "_" and name[1:2] != "_"}


@cache
def names_of(base):
    return private_names(inspect.getsource(base))


def test_no_class_uses_or_hides_a_private_name_of_textual():
    clashes = []
    for found in pkgutil.walk_packages(ui.__path__, "flashnn.ui."):
        module = import_module(found.name)
        source = Path(module.__file__).read_text()
        assert "textual._" not in source and "-textual-" not in source
        for node in ast.parse(source).body:
            own = getattr(module, node.name) if isinstance(node, ast.ClassDef) else object
            if issubclass(own, DOMNode):
                bases = (base for base in own.__mro__ if base.__module__.startswith("textual."))
                theirs = set().union(*map(names_of, bases)) - {"_replace"}  # a NamedTuple's
                clashes += [(node.name, name) for name in private_names(ast.unparse(node)) & theirs]
    assert clashes == []
