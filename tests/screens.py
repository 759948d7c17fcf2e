"""What the tests of screens share."""

from textual.color import TRANSPARENT
from textual.renderables.background_screen import BackgroundScreen


def text_of(app):
    """The screen in front, as the terminal gets it."""
    whole = BackgroundScreen(app.screen, TRANSPARENT)
    return "".join(segment.text for segment in app.console.render(whole))
