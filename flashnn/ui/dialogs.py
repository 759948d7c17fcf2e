"""Boxes that open on top of any screen: a text to read, a list to choose from, a line to type."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.visual import VisualType
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from flashnn.system.errors import EXPLAINED, explain
from flashnn.system.text import inert


class Dialog[T](ModalScreen[T | None]):
    DEFAULT_CSS = """
    Dialog { align: center middle; }
    Dialog > .box {
        width: 100%; max-width: 106; height: auto; max-height: 100%; padding: 0 1;
        background: $surface; border: round $primary; scrollbar-size-vertical: 1;
    }
    Dialog > OptionList.box:focus { border: round $primary; background-tint: transparent; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "dismiss", "Close")]

    HINT = "Esc closes"

    def __init__(self, heading: str) -> None:
        super().__init__()
        self._heading = heading

    def on_mount(self) -> None:
        box = self.query_one(".box")
        box.border_title, box.border_subtitle = Content(inert(self._heading)), self.HINT


class Reader(Dialog[None]):
    def __init__(self, heading: str, content: VisualType) -> None:
        super().__init__(heading)
        self._shown = content

    def compose(self) -> ComposeResult:
        yield VerticalScroll(Static(self._shown), classes="box")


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


class Prompt[T](Dialog[T]):
    """Stays open, with the reason, until `apply` accepts what was typed. Returns its result."""

    DEFAULT_CSS = """
    Prompt #refusal { color: $error; }
    Prompt #when { margin-top: 1; padding: 0 1; background: $panel; }
    """

    def __init__(self, heading: str, ask: str, field: Input, apply: Callable[[str], T], width: int):
        super().__init__(heading)
        self._apply = apply
        self._box = Vertical(
            Static(Content(inert(ask))), field, Static(id="refusal"), classes="box"
        )
        self._box.styles.max_width = width

    def compose(self) -> ComposeResult:
        yield self._box

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            self.dismiss(self._apply(event.value.strip()))
        except EXPLAINED as error:
            self.query_one("#refusal", Static).update(Content(inert(explain(error))))
