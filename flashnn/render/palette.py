"""The styles of a card on a dark and on a light background."""

from typing import NamedTuple

from rich.style import Style


class Palette(NamedTuple):
    gap: Style
    gap_in_formula: Style  # no underline, which would hide the _ of a subscript
    math: Style
    code: Style
    heading: Style
    link: Style
    faint: Style
    marked: Style
    keyword: Style
    string: Style
    number: Style
    name: Style
    paper: str  # what shows through a transparent picture


def _palette(
    *, amber: str, tint: str, blue: str, teal: str, violet: str, green: str, grey: str, paper: str
) -> Palette:
    return Palette(
        gap=Style(color=amber, bold=True, underline=True),
        gap_in_formula=Style(color=amber, bgcolor=tint, bold=True),
        math=Style(color=teal),
        code=Style(color=violet),
        heading=Style(color=blue, bold=True),
        link=Style(color=blue),
        faint=Style(color=grey),
        marked=Style(bgcolor=tint, italic=True),
        keyword=Style(color=violet),
        string=Style(color=green),
        number=Style(color=teal),
        name=Style(color=blue),
        paper=paper,
    )


DARK = _palette(
    amber="#e5b567",
    tint="#3a3222",
    blue="#7aa7e8",
    teal="#9ad4d6",
    violet="#b49ae6",
    green="#86c58f",
    grey="#8a91a0",
    paper="#e8e8e8",
)
LIGHT = _palette(
    amber="#8a5300",
    tint="#f6e6c2",
    blue="#2a62b5",
    teal="#0f6068",
    violet="#7147b8",
    green="#287a3a",
    grey="#686d78",
    paper="#ffffff",
)
