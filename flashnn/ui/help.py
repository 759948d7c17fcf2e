"""The `?` screen: the keys of the screen behind it."""

from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.dom import DOMNode
from textual.screen import Screen

from flashnn.ui.dialogs import Reader
from flashnn.ui.themes import MUTED


def described_keys(screen: Screen[Any]) -> list[tuple[DOMNode, str, Binding]]:
    """Each action that flashnn binds on the screen or the app, with all of its keys."""
    actions: dict[str, tuple[DOMNode, list[str], Binding]] = {}
    for node in (screen, screen.app):
        ours = (vars(c) for c in type(node).__mro__ if c.__module__.startswith("flashnn."))
        for binding in Binding.make_bindings(b for own in ours for b in own.get("BINDINGS", [])):
            if binding.description:
                _, keys, _ = actions.setdefault(binding.action, (node, [], binding))
                keys.append(screen.app.get_key_display(binding))
    return [(node, " ".join(dict.fromkeys(keys)), b) for node, keys, b in actions.values()]


class HelpScreen(Reader):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark", "dismiss")]
    DEFAULT_CSS = "HelpScreen > .box { max-width: 76; padding: 0 2; }"

    def __init__(self, about: Screen[Any]) -> None:
        rows = [(keys, b.tooltip or b.description) for _, keys, b in described_keys(about)]
        rows.append(("^p", "Search these commands"))
        width = max(len(keys) for keys, _ in rows) + 2
        lines = [Content.assemble((k.ljust(width), "bold $primary"), text) for k, text in rows]
        if about.HELP:
            lines += [Content(), Content.styled(about.HELP, MUTED)]
        super().__init__("Keys", Content("\n").join(lines))

    def on_click(self) -> None:
        self.dismiss()
