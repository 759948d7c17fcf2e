"""The one renderer of a card's Markdown, for every screen and command."""

import re
from pathlib import Path

from rich.text import Text

from flashnn.cards.marks import unmarked
from flashnn.render.blocks import Layout
from flashnn.render.inline import Pen
from flashnn.render.palette import DARK, LIGHT
from flashnn.render.parse import parse
from flashnn.system.text import inert

_UNWRAPPED = 10**9
_MARKUP = re.compile(r"[\\`*_$<&|~\r]|\]\(|!\[|^[ \t]*+(?:[-+>#=]|\d+[.)])", re.MULTILINE)


def render(
    markdown: str, width: int, *, folder: Path | None = None, dark: bool = True
) -> list[Text]:
    """Finished lines, none wider than `width` cells. Pictures are looked for in `folder`."""
    blocks, formulas = parse(markdown)
    pen = Pen(formulas, DARK if dark else LIGHT, folder, plain=False)
    return Layout(pen).blocks(blocks, max(1, width))


def plain(markdown: str, folder: Path | None = None) -> str:
    """The same content unstyled and unwrapped, with formulas on one line.

    Pictures are named, except those found in `folder`: on a front, a name may be the answer.
    """
    blocks, formulas = parse(markdown)
    lines = Layout(Pen(formulas, DARK, folder, plain=True)).blocks(blocks, _UNWRAPPED)
    return "\n".join(line.plain for line in lines)


def one_line(markdown: str) -> str:
    """Plain text on one line, for lists and options."""
    text = unmarked(markdown)
    return " ".join((plain(markdown) if _MARKUP.search(text) else inert(text)).split())
