"""The baseline: a Textual app with one Markdown card. Each key repaints one Static."""

from textual.app import App
from textual.widgets import Markdown, Static


class Bare(App):
    presses = 0

    def compose(self):
        yield Markdown("## What is an epoch?\nOne **pass** over the training set.")
        yield Static("Repaint 0.")

    def on_key(self):
        self.presses += 1
        self.query(Static).last().update(f"Repaint {self.presses}.")


Bare().run()
