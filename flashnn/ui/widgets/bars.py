"""The lines that frame a screen: a title above and the keys below."""

from textual.binding import Binding
from textual.content import Content
from textual.style import Style
from textual.widget import Widget

from flashnn.system.text import inert
from flashnn.ui.themes import MUTED


def meter(fraction: float, width: int, colour: str = "$primary") -> Content:
    filled = round(width * min(max(fraction, 0), 1))
    return Content.assemble(("━" * filled, colour), ("─" * (width - filled), "$panel"))


def centred(line: Content, width: int) -> Content:
    """Exactly this wide, which `Content.center` is not."""
    indented = line.pad_left(max(width - line.cell_length, 0) // 2)
    return indented.truncate(width, ellipsis=True, pad=True)


class TitleBar(Widget):
    """A title on the left, a status on the right, and below them a line that shows progress."""

    DEFAULT_CSS = "TitleBar { height: 2; padding: 0 1; text-wrap: nowrap; }"
    ALLOW_SELECT = False

    def __init__(self, title: str = "") -> None:
        super().__init__()
        self._title, self._detail, self._status, self._progress = title, "", Content(), 0.0

    def show(
        self, title: str, detail: str = "", status: Content | None = None, progress: float = 0
    ) -> None:
        self._title, self._detail, self._status = title, detail, status or Content()
        self._progress = progress
        self.refresh()

    def render(self) -> Content:
        left = Content.assemble(
            (inert(self._title), "bold $primary"), (f"  {inert(self._detail)}", MUTED)
        )
        room = max(self.size.width - self._status.cell_length - 1, 1)
        left = left.truncate(room, ellipsis=True, pad=True)
        return Content.assemble(
            left, " ", self._status, "\n", meter(self._progress, self.size.width)
        )


class KeyBar(Widget):
    """The screen's shown bindings, clickable. Textual's Footer mounts a widget for each key."""

    DEFAULT_CSS = """
    KeyBar {
        dock: bottom; height: 1; padding: 0 1; background: $surface; text-wrap: nowrap;
        link-style: none; link-color: $text-muted; link-background-hover: $panel;
        link-color-hover: $text; link-style-hover: none;
    }
    """
    ALLOW_SELECT = False

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render(self) -> Content:
        shown: dict[str, Binding] = {}
        for _, binding, _, _ in self.screen.active_bindings.values():
            if binding.show and binding.description:
                shown.setdefault(binding.action, binding)
        keys = [self._key(binding) for binding in shown.values()]
        # Help is last, and stays when the window is too narrow for the rest.
        while len(keys) > 1 and sum(key.cell_length + 2 for key in keys) - 2 > self.size.width:
            del keys[-2]
        return Content("  ").join(keys)

    def _key(self, binding: Binding) -> Content:
        click = Style.from_meta({"@click": f"app.simulate_key({binding.key!r})"})
        key = Content.styled(self.app.get_key_display(binding), "bold $primary")
        return key + Content(f" {binding.description}").stylize(click)
