"""Code blocks, highlighted when they name a language."""

from collections.abc import Iterator
from functools import cache
from itertools import accumulate

from rich.cells import chop_cells
from rich.style import Style
from rich.text import Span, Text
lazy from pygments.lexer import Lexer
lazy from pygments.lexers import get_lexer_by_name
lazy from pygments.token import Comment, Keyword, Name, Number, Operator, String
lazy from pygments.util import ClassNotFound

from flashnn.cards.marks import unmarked
from flashnn.render.inline import Pen
from flashnn.render.palette import Palette

MAX_HIGHLIGHTED = 5_000  # characters; some lexers are slow on odd input


def code_lines(code: str, info: str, width: int, pen: Pen) -> list[Text]:
    text = Text()
    pen.write(text, "\n".join(line.expandtabs(4) for line in code.rstrip("\n").split("\n")))
    if pen.plain:
        return list(text.split("\n", allow_blank=True))
    language = unmarked(info).strip().partition(" ")[0].lower()
    if language and len(text) <= MAX_HIGHLIGHTED:
        text.spans = [*_colours(text.plain, language, pen.palette), *text.spans]  # the gap on top
    gutter, continued = ("│ ", "┆ ") if width > 8 else ("", "")
    room = width - len(gutter)
    lines = []
    for line in text.split("\n", allow_blank=True):
        ends = list(accumulate(len(piece) for piece in chop_cells(line.plain, room)))
        for index, piece in enumerate(line.divide(ends[:-1])):
            piece.truncate(room)
            lines.append(Text.assemble((continued if index else gutter, pen.palette.faint), piece))
    return lines


def _colours(code: str, language: str, palette: Palette) -> Iterator[Span]:
    if not (lexer := _lexer(language)):
        return
    styles: dict[object, Style] = {
        Comment: palette.faint,
        Keyword: palette.keyword,
        Operator.Word: palette.keyword,
        String: palette.string,
        Number: palette.number,
        **dict.fromkeys((Name.Function, Name.Class, Name.Builtin, Name.Tag), palette.name),
    }
    for start, kind, word in lexer.get_tokens_unprocessed(code + "\n"):
        style = next((styles[general] for general in kind.split() if general in styles), None)
        if style and start < len(code):
            yield Span(start, min(start + len(word), len(code)), style)


@cache
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(language)
    except ClassNotFound:
        return None
