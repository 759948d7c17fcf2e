"""The `?` screen: the keys of the screen behind it."""

from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.dom import DOMNode
from textual.screen import ModalScreen, Screen
from textual.widgets import Static

from flashnn.ui.themes import MUTED


def described_keys(screen: Screen[Any]) -> list[tuple[DOMNode, str, Binding]]:
    """Each action that flashnn binds on the screen or the app, with all of its keys."""
    actions: dict[str, tuple[DOMNode, list[str], Binding]] = {}
    for node in (screen, screen.app):
        bindings = (b for owner in type(node).__mro__ if _is_ours(owner) for b in _bindings(owner))
        for binding in bindings:
            if binding.description:
                _, keys, _ = actions.setdefault(binding.action, (node, [], binding))
                keys.append(screen.app.get_key_display(binding))
    return [(node, " ".join(dict.fromkeys(keys)), b) for node, keys, b in actions.values()]


def _is_ours(owner: type) -> bool:
    return owner.__module__.startswith("flashnn.")


def _bindings(owner: type) -> list[Binding]:
    return list(Binding.make_bindings(vars(owner).get("BINDINGS", [])))


class HelpScreen(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q,question_mark", "dismiss")]
    DEFAULT_CSS = """
    HelpScreen { align: center middle; }
    HelpScreen > VerticalScroll {
        width: 76; max-width: 100%; height: auto; max-height: 100%; padding: 0 2;
        background: $surface; border: round $primary; scrollbar-size-vertical: 1;
    }
    """

    def __init__(self, about: Screen[Any]) -> None:
        super().__init__()
        self.about = about

    def compose(self) -> ComposeResult:
        rows = [(keys, b.tooltip or b.description) for _, keys, b in described_keys(self.about)]
        rows.append(("^p", "Search these commands"))
        width = max(len(keys) for keys, _ in rows) + 2
        lines = [Content.assemble((k.ljust(width), "bold $primary"), text) for k, text in rows]
        if self.about.HELP:
            lines += [Content(), Content.styled(self.about.HELP, MUTED)]
        with VerticalScroll() as box:
            box.border_title, box.border_subtitle = "Keys", "Esc closes"
            yield Static(Content("\n").join(lines))

    def on_click(self) -> None:
        self.dismiss()
