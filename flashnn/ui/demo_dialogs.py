"""What opens on top of a demo: its code, a list to choose from, a value to type."""

import inspect
import textwrap
from collections.abc import Callable, Mapping
from typing import ClassVar, TypeVar

from rich.console import RenderableType
from rich.syntax import Syntax
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from flashnn.demos.demo import Demo
from flashnn.demos.knobs import MAX_TEXT, Knob
from flashnn.errors import FlashnnError
from flashnn.text import inert

T = TypeVar("T")


def code_of(demo: Demo, dark: bool) -> Syntax:
    try:
        source = "\n".join(textwrap.dedent(inspect.getsource(part)) for part in demo.code)
    except (OSError, TypeError):
        source = "# This demo was installed without its source."
    theme = "github-dark" if dark else "friendly"
    return Syntax(source.rstrip(), "python", theme=theme, word_wrap=True)


class Dialog(ModalScreen[T | None]):
    DEFAULT_CSS = """
    Dialog { align: center middle; }
    Dialog > .box {
        width: 100%; max-width: 106; height: auto; max-height: 100%; padding: 0 1;
        background: $surface; border: round $primary; scrollbar-size-vertical: 1;
    }
    Dialog > OptionList.box:focus { border: round $primary; background-tint: transparent; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "dismiss", "Close")]

    def __init__(self, heading: str) -> None:
        super().__init__()
        self._heading = heading

    def on_mount(self) -> None:
        box = self.query_one(".box")
        box.border_title, box.border_subtitle = Content(inert(self._heading)), "Esc closes"


class Reader(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("c", "dismiss", "Close")]

    def __init__(self, heading: str, content: RenderableType) -> None:
        super().__init__(heading)
        self._shown = content

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="box"):
            yield Static(self._shown)


class Chooser(Dialog[str]):
    """Returns the name that was chosen."""

    def __init__(self, heading: str, about: Mapping[str, str], current: str = "") -> None:
        super().__init__(heading)
        self._about, self._current = about, current

    def compose(self) -> ComposeResult:
        width = max(map(len, self._about)) + 2
        prompts = {
            name: Content.assemble((inert(name).ljust(width), "bold"), inert(about))
            for name, about in self._about.items()
        }
        options = OptionList(*(Option(text, name) for name, text in prompts.items()), classes="box")
        options.highlighted = list(prompts).index(self._current) if self._current else 0
        yield options

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_id)


class ValueEntry(Dialog[None]):
    """Stays open, with the reason, until `apply` accepts what was typed."""

    DEFAULT_CSS = """
    ValueEntry > .box { max-width: 70; }
    ValueEntry #refusal { color: $error; }
    """

    def __init__(self, knob: Knob, value: str, apply: Callable[[str], None]) -> None:
        super().__init__(knob.name)
        self._knob, self._value, self._apply = knob, value, apply

    def compose(self) -> ComposeResult:
        with Vertical(classes="box"):
            yield Static(Content(inert(f"{self._knob.about}. Type {self._knob.allowed}.")))
            yield Input(inert(self._value), max_length=MAX_TEXT)
            yield Static(id="refusal")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            self._apply(event.value.strip())
        except FlashnnError as error:
            self.query_one("#refusal", Static).update(Content(inert(str(error))))
        else:
            self.dismiss()
