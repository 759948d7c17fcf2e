"""The styles of a card on a dark and on a light background."""

from rich.style import Style


class Palette:
    def __init__(
        self,
        *,
        amber: str,
        tint: str,
        blue: str,
        teal: str,
        violet: str,
        green: str,
        grey: str,
        paper: str,
    ) -> None:
        self.gap = Style(color=amber, bold=True, underline=True)
        # No underline, which would hide the _ of a subscript.
        self.gap_in_formula = Style(color=amber, bgcolor=tint, bold=True)
        self.math = Style(color=teal)
        self.code = Style(color=violet)
        self.heading = Style(color=blue, bold=True)
        self.link = Style(color=blue)
        self.faint = Style(color=grey)
        self.marked = Style(bgcolor=tint, italic=True)
        self.keyword = Style(color=violet)
        self.string = Style(color=green)
        self.number = Style(color=teal)
        self.name = Style(color=blue)
        self.paper = paper  # what shows through a transparent picture


DARK = Palette(
    amber="#e5b567",
    tint="#3a3222",
    blue="#7aa7e8",
    teal="#9ad4d6",
    violet="#b49ae6",
    green="#86c58f",
    grey="#8a91a0",
    paper="#e8e8e8",
)
LIGHT = Palette(
    amber="#8a5300",
    tint="#f6e6c2",
    blue="#2a62b5",
    teal="#0f6068",
    violet="#7147b8",
    green="#287a3a",
    grey="#686d78",
    paper="#ffffff",
)
