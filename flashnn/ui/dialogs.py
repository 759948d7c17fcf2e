"""Boxes that open on top of any screen: a list to choose from, or a line to type."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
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

    def __init__(self, heading: str) -> None:
        super().__init__()
        self._heading = heading

    def on_mount(self) -> None:
        box = self.query_one(".box")
        box.border_title, box.border_subtitle = Content(inert(self._heading)), "Esc closes"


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

    DEFAULT_CSS = "Prompt #refusal { color: $error; }"

    def __init__(self, heading: str, question: str, field: Input, apply: Callable[[str], T]):
        super().__init__(heading)
        self._question, self._field, self._apply = question, field, apply

    def compose(self) -> ComposeResult:
        with Vertical(classes="box"):
            yield from (Static(Content(inert(self._question))), self._field, Static(id="refusal"))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            self.dismiss(self._apply(event.value.strip()))
        except EXPLAINED as error:
            self.query_one("#refusal", Static).update(Content(inert(explain(error))))
