"""Every demo by topic, with a picture of the one under the cursor."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from flashnn.demos import presets, registry
from flashnn.demos.playback import Playback
from flashnn.system.text import inert
from flashnn.ui.chores import failures_notified
from flashnn.ui.demo import open_demo
from flashnn.ui.widgets.bars import KeyBar
from flashnn.ui.widgets.demo.captions import Heading
from flashnn.ui.widgets.demo.stage import Stage

PREVIEW_PACE = 20


class GalleryScreen(Screen[None]):
    DEFAULT_CSS = """
    GalleryScreen { background: $background; }
    GalleryScreen OptionList, GalleryScreen OptionList:focus {
        width: 23; height: 100%; max-height: 100%; padding: 0 1; border: none;
        background: $surface; scrollbar-size-vertical: 1;
    }
    GalleryScreen Vertical { margin: 0 1; }
    GalleryScreen Stage { margin-top: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q", "dismiss", "Back", key_display="esc"),
        # The list takes Enter itself. A priority binding would overtake arrows that still wait.
        Binding("space,d", "open", "Open the demo", key_display="⏎"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._heading, self._stage = Heading(), Stage()
        self._preview: Playback | None = None

    def compose(self) -> ComposeResult:
        options, topic = [], ""
        for name, listing in registry.listings().items():
            if listing.topic != topic:
                topic = listing.topic
                options.append(Option(Content.styled(topic, "bold"), disabled=True))
            options.append(Option(Content(f" {inert(name)}"), name))
        with Horizontal():
            yield OptionList(*options)
            yield Vertical(self._heading, self._stage)
        yield KeyBar()

    def on_mount(self) -> None:
        self.query_one(OptionList).action_first()
        self.set_interval(1 / PREVIEW_PACE, self._tick)

    def _tick(self) -> None:
        if self._preview and self.is_current and not self._preview.is_judged:
            with failures_notified(self.app, "warning"):
                self._preview.forward()
            self._stage.show(self._preview.frame)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        with failures_notified(self.app, "warning"):
            setup = presets.set_up(str(event.option_id))
            self._preview = Playback(setup, setup.lesson.start)
            self._heading.show(setup.demo.title, "", setup.demo.summary)
            self._stage.begin(())
            self._stage.show(self._preview.frame)

    def on_option_list_option_selected(self) -> None:
        self.action_open()

    def action_open(self) -> None:
        if (option := self.query_one(OptionList).highlighted_option) and option.id:
            open_demo(self.app, option.id)
