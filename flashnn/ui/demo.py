"""The screen that runs any demo."""

import gc
import inspect
import textwrap
from collections.abc import Mapping
from typing import Any, ClassVar

from rich.syntax import Syntax
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.timer import Timer
from textual.widgets import Input

from flashnn.cards.note import Note
from flashnn.demos import Value, presets, registry
from flashnn.demos.demo import Setup
from flashnn.demos.knobs import MAX_TEXT, knobs_of, show
from flashnn.demos.playback import Playback
from flashnn.system.text import inert
from flashnn.ui.chores import failures_notified
from flashnn.ui.dialogs import Chooser, Prompt, Reader
from flashnn.ui.widgets.bars import KeyBar
from flashnn.ui.widgets.demo.captions import Claims, Heading
from flashnn.ui.widgets.demo.knob_bar import KnobBar
from flashnn.ui.widgets.demo.stage import KnobsMoved, Stage

HURRIED_PACE = 60


def open_demo(app: App[Any], spec: str, look: str = "") -> None:
    with failures_notified(app, "warning"):
        app.push_screen(DemoScreen(presets.parse(spec), look))


def open_demo_of(app: App[Any], note: Note, spec: str, look: str) -> None:
    """For a card that has no demo, offers those that match its text."""
    if spec:
        open_demo(app, spec, look)
        return
    matches = presets.suggest(f"{note.question} {note.answer}")
    heading = "Demos that match this card" if matches else "No demo matches this card; all demos"
    demos, _ = registry.load_all()
    chooser = Chooser(heading, {name: demos[name].title for name in matches or demos})
    app.push_screen(chooser, lambda name: open_demo(app, name) if name else None)


class CodeReader(Reader):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("c", "dismiss", "Close")]


class DemoScreen(Screen[None]):
    HELP = (
        "Click, drag or scroll a knob; some pictures take clicks too. A claim holds (✓), does not "
        "(✗), or waits for the end of the run (…)."
    )
    DEFAULT_CSS = """
    DemoScreen { background: $background; overflow: hidden; }
    DemoScreen > Painted { margin: 0 1; }
    DemoScreen.-tall > Stage { margin: 1; }
    """
    VERTICAL_BREAKPOINTS: ClassVar[list[tuple[int, str]]] = [(0, "-short"), (30, "-tall")]  # type: ignore[misc]
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q", "dismiss", "Back", key_display="esc"),
        Binding("down", "select(1)", "Knob", key_display="↑↓", tooltip="Choose a knob"),
        Binding("tab", "select(1)", show=False),
        Binding("up,shift+tab", "select(-1)", show=False),
        Binding("right", "turn(1)", "Turn", key_display="←→", tooltip="Turn the knob"),
        Binding("left", "turn(-1)", show=False),
        Binding("shift+right", "turn(5)", "Turn it five stops", key_display="shift+←→", show=False),
        Binding("shift+left", "turn(-5)", show=False),
        Binding("enter", "type_value", "Type the knob's value", show=False),
        Binding("space", "play", "Play", key_display="spc", tooltip="Play or pause"),
        Binding("n,full_stop", "step(1)", "Step", tooltip="Next step"),
        Binding("p,comma", "step(-1)", "Previous step", show=False),
        Binding("home", "rewind", "Go to the start", show=False),
        Binding("end", "finish", "Run to the end", show=False),
        Binding("r", "reset", "Reset the knobs and start again", show=False),
        Binding("s", "new_seed", "New seed", show=False),
        Binding("v,pagedown", "page(1)", "More", tooltip="More panels, when they do not all fit"),
        Binding("pageup", "page(-1)", show=False),
        Binding("l", "lessons", "Lesson", tooltip="Choose another point that this demo makes"),
        Binding("c", "code", "Code", tooltip="Show the code that is running"),
    ]

    def __init__(self, setup: Setup, look: str = "") -> None:
        super().__init__()
        self.playback = Playback(setup, setup.lesson.start)
        self._opened_with = setup
        self._card = (setup, look)
        self._timer: Timer | None = None
        self._heading, self._stage, self._claims = Heading(), Stage(), Claims()
        self._knob_bar = KnobBar(setup.knobs)

    @property
    def setup(self) -> Setup:
        return self.playback.setup

    def compose(self) -> ComposeResult:
        yield from (self._heading, self._stage, self._claims, self._knob_bar)
        yield KeyBar()

    def on_mount(self) -> None:
        gc.freeze()  # a collection that walks the whole app would take longer than a frame
        self._begin(self.playback)

    def on_unmount(self) -> None:
        gc.unfreeze()

    def _begin(self, playback: Playback) -> None:
        self._opened_with = playback.setup
        self._stage.view = 0
        self._stage.begin(playback.frames)
        self._claims.begin(len(playback.setup.lesson.claims))
        self._watch(playback)

    def _watch(self, playback: Playback) -> None:
        was_still, self.playback = self.playback.is_still, playback
        self._knob_bar.show(self.setup.knobs)
        self._play(0 if self.setup.demo.stepped else self.setup.demo.pace)
        if playback.is_still != was_still:
            self.refresh_bindings()

    def _play(self, pace: float) -> None:
        """Plays at `pace` frames a second, or pauses at 0, and shows the present frame."""
        if self._timer:
            self._timer.stop()
        playing = pace and not self.playback.at_end
        self._timer = self.set_interval(1 / pace, self._tick) if playing else None
        self._show()

    def _tick(self) -> None:
        if not self.is_current:
            return
        with failures_notified(self.app, "warning"):
            self.playback.forward()
        if self.playback.at_end:
            self._play(0)
        else:
            self._show()

    def _show(self) -> None:
        frame = self.playback.frame
        self._claims.show(self.setup.claims(frame), self.playback.is_judged)
        self._stage.show(frame)
        self._show_heading()

    def _show_heading(self) -> None:
        playback, stage, (card_setup, card_look) = self.playback, self._stage, self._card
        sign = "" if playback.is_still else "▶" if self._timer else "■" if playback.at_end else "‖"
        status = [
            f"{sign} {playback.frame.status}".strip(),
            f"view {stage.view + 1}/{stage.views}" if stage.views > 1 else "",
        ]
        look = card_look if self.setup.lesson_name == card_setup.lesson_name else ""
        self._heading.show(
            self.setup.demo.title, " · ".join(filter(None, status)), look or self.setup.lesson.look
        )

    def on_stage_paged(self) -> None:
        self._show_heading()
        self.refresh_bindings()

    def change(self, changes: Mapping[str, Value]) -> None:
        position = self.playback.position if self.setup.demo.stepped else 0
        playback = Playback(self.setup.changed(changes), position)
        if any(isinstance(value, str) for value in changes.values()):  # a choice may swap panels
            self._stage.begin(playback.frames)
        self._watch(playback)

    def on_knobs_moved(self, message: KnobsMoved) -> None:
        with failures_notified(self.app, "warning"):
            self.change(message.changes)
            return
        self._knob_bar.show(self.setup.knobs)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("play", "step"):
            return not self.playback.is_still
        if action == "lessons":
            return len(self.setup.demo.lessons) > 1
        return action != "page" or self._stage.views > 1

    def action_select(self, by: int) -> None:
        self._knob_bar.select(by)

    def action_turn(self, by: int) -> None:
        self._knob_bar.turn(by)

    def action_type_value(self) -> None:
        if knob := self._knob_bar.selected:
            field = Input(inert(show(getattr(self.setup.knobs, knob.name))), max_length=MAX_TEXT)
            ask = f"{knob.about}. Type {knob.allowed}."
            entry = Prompt(knob.name, ask, field, lambda new: self.change({knob.name: new}), 70)
            self.app.push_screen(entry)

    def action_play(self) -> None:
        if self.playback.at_end:
            self.playback.position = 0
        self._play(0 if self._timer else self.setup.demo.pace)

    def action_step(self, by: int) -> None:
        with failures_notified(self.app, "warning"):
            (self.playback.forward if by > 0 else self.playback.back)()
        self._play(0)

    def action_rewind(self) -> None:
        self.playback.position = 0
        self._play(0)

    def action_finish(self) -> None:
        self.playback.position = len(self.playback.frames) - 1
        self._play(HURRIED_PACE)

    def action_reset(self) -> None:
        self._begin(Playback(self._opened_with, self._opened_with.lesson.start))

    def action_new_seed(self) -> None:
        knob, values = knobs_of(type(self.setup.knobs)).get("seed"), dict(self.setup.knobs)
        if knob is None:
            self.notify("Nothing in this demo is random.")
        else:
            self.post_message(KnobsMoved({"seed": (values["seed"] + 1) % (knob.stops[-1] + 1)}))

    def action_page(self, by: int) -> None:
        self._stage.turn_page(by)

    def action_lessons(self) -> None:
        looks = {name: lesson.look for name, lesson in self.setup.demo.lessons.items()}
        self.app.push_screen(Chooser("Lessons", looks, self.setup.lesson_name), self._open_lesson)

    def _open_lesson(self, name: str | None) -> None:
        if name is None:
            return
        setup = self._card[0]
        with failures_notified(self.app, "warning"):
            if name != setup.lesson_name:
                setup = presets.set_up(setup.name, [f"lesson={name}"])
            self._begin(Playback(setup, setup.lesson.start))

    def action_code(self) -> None:
        try:
            source = "\n".join(textwrap.dedent(inspect.getsource(p)) for p in self.setup.demo.code)
        except OSError, TypeError:
            source = "# This demo was installed without its source."
        theme = "github-dark" if self.app.current_theme.dark else "friendly"
        code = Syntax(source.rstrip(), "python", theme=theme, word_wrap=True)
        self.app.push_screen(CodeReader("The code that is running", code))
