"""What opens on top of a demo: its code, or a value to type."""

import inspect
import textwrap
from collections.abc import Callable
from typing import ClassVar

from rich.console import RenderableType
from rich.syntax import Syntax
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Input, Static

from flashnn.demos.demo import Demo
from flashnn.demos.knobs import MAX_TEXT, Knob
from flashnn.system.text import inert
from flashnn.ui.dialogs import Dialog, Prompt


def code_of(demo: Demo, dark: bool) -> Syntax:
    try:
        source = "\n".join(textwrap.dedent(inspect.getsource(part)) for part in demo.code)
    except OSError, TypeError:
        source = "# This demo was installed without its source."
    theme = "github-dark" if dark else "friendly"
    return Syntax(source.rstrip(), "python", theme=theme, word_wrap=True)


class Reader(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("c", "dismiss", "Close")]

    def __init__(self, heading: str, content: RenderableType) -> None:
        super().__init__(heading)
        self._shown = content

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="box"):
            yield Static(self._shown)


class ValueEntry(Prompt[None]):
    DEFAULT_CSS = "ValueEntry > .box { max-width: 70; }"

    def __init__(self, knob: Knob, value: str, apply: Callable[[str], None]) -> None:
        field = Input(inert(value), max_length=MAX_TEXT)
        super().__init__(knob.name, f"{knob.about}. Type {knob.allowed}.", field, apply)
