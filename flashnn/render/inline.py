"""The text inside one block, with its styles, formulas and gaps."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from markdown_it.token import Token
from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from flashnn.cards.marks import GAP_CLOSE, GAP_OPEN, unmarked
from flashnn.render.formulas import SLOT, Formula, formula_in, put_back
from flashnn.render.media import Media, named_by
from flashnn.render.palette import Palette
from flashnn.render.wrap import GLUE
from flashnn.system.text import inert
lazy from flashnn.render.math.formula import inline
lazy from flashnn.render.math.letters import script

_MARK = re.compile(f"([{GAP_OPEN}{GAP_CLOSE}])")
_BOLD_LETTER = re.compile("([\U0001d400-\U0001d433\U0001d6a8-\U0001d6e1\U0001d7ce-\U0001d7d7])")
_BOLD, _ITALIC = Style(bold=True), Style(italic=True)
_UNBROKEN_FORMULA = 28  # cells; a longer formula may break at its spaces


class Pen:
    """Writes a card's pieces in reading order, and so knows which of them lie in the gap."""

    def __init__(
        self, formulas: list[Formula], palette: Palette, folder: Path | None, *, plain: bool
    ) -> None:
        self.formulas = formulas
        self.palette = palette
        self.folder = folder
        self.plain = plain
        self.in_gap = False
        self._tag_styles = {
            **dict.fromkeys(("strong", "b"), _BOLD),
            **dict.fromkeys(("em", "i"), _ITALIC),
            **dict.fromkeys(("code", "kbd"), palette.code),
            "s": Style(strike=True),
            "u": Style(underline=True),
            "mark": palette.marked,
            "a": palette.link,
        }

    def write(self, line: Text, words: str, style: Style | None = None) -> None:
        for piece in self._between_marks(inert(words).replace("\t", "    ")):
            line.append(piece, self.palette.gap + _shape(style) if self.in_gap else style)

    def write_math(self, line: Text, drawn: str, style: Style | None = None) -> None:
        """Few fonts have 𝐱, so it becomes x in bold, unless plain x would look the same."""
        style = self.palette.math + style
        for piece in self._between_marks(drawn):
            if self.in_gap or self.plain or style.bold:
                line.append(piece, style + self.palette.gap_in_formula if self.in_gap else style)
                continue
            for index, run in enumerate(_BOLD_LETTER.split(piece)):
                if index % 2:
                    line.append(unicodedata.normalize("NFKC", run), style + _BOLD)
                else:
                    line.append(run, style)

    def line(self, tokens: list[Token], width: int) -> Text:
        """Everything in running text, as a table cell needs it."""
        line = Text()
        for part in self.parts(tokens, width, blocks=False):
            assert isinstance(part, Text)
            line.append_text(part)
        return line

    def parts(
        self, tokens: list[Token], width: int, *, blocks: bool = True
    ) -> Iterator[Text | Formula | Media]:
        """Running text, interrupted by the display formulas and pictures in it."""
        line = Text()
        for piece, style in self._pieces(tokens):
            if isinstance(piece, str):
                self.write(line, piece, style)
            elif blocks and (isinstance(piece, Media) or piece.display):
                yield line
                yield piece
                line = Text()
            elif isinstance(piece, Media):
                self.write(line, piece.label(), self.palette.faint)
            else:
                self.write_math(line, _inline_math(piece.latex, width), style)
        yield line

    def _between_marks(self, text: str) -> Iterator[str]:
        for piece in _MARK.split(text):
            if piece in (GAP_OPEN, GAP_CLOSE):
                self.in_gap = piece == GAP_OPEN
            elif piece:
                yield piece

    def _pieces(self, tokens: list[Token]) -> Iterator[tuple[str | Formula | Media, Style | None]]:
        depth = dict.fromkeys(self._tag_styles, 0)
        style = None
        address = ""
        for token in _with_scripts(tokens):
            if token.type == "text":
                yield from ((piece, style) for piece in self._around_formulas(token.content))
            elif token.type == "code_inline":
                yield put_back(token.content, self.formulas), self.palette.code + style
            elif token.type == "image":
                yield named_by(token, self.formulas, self.folder), None
            elif token.type in ("softbreak", "hardbreak"):
                yield "\n", None
            elif token.tag in depth:
                depth[token.tag] += 1 if token.nesting > 0 or token.type == "tag_start" else -1
                styles = [self._tag_styles[tag] for tag in depth if depth[tag] > 0]
                style = Style.combine(styles) if styles else None
            if token.type == "link_open":
                address = "" if token.markup == "autolink" else str(token.attrs["href"])
            elif token.type == "link_close" and address:
                yield f" ({put_back(address, self.formulas)})", self.palette.faint

    def _around_formulas(self, text: str) -> Iterator[str | Formula]:
        copied = 0
        for slot in SLOT.finditer(text):
            yield text[copied : slot.start()]
            yield formula_in(slot, self.formulas)
            copied = slot.end()
        yield text[copied:]


def _shape(style: Style | None) -> Style | None:
    return style.without_color if style else None


def _inline_math(latex: str, width: int) -> str:
    drawn = inline(latex)
    short = cell_len(unmarked(drawn)) <= min(_UNBROKEN_FORMULA, width - 2)
    return drawn.replace(" ", GLUE) if short else drawn


def _with_scripts(tokens: list[Token]) -> Iterable[Token]:
    """Turns <sub> and <sup> into small letters, or into _(…) and ^(…) around styled content."""
    index = 0
    while index < len(tokens):
        token, following = tokens[index], tokens[index + 1 : index + 3]
        index += 1
        if token.tag not in ("sub", "sup"):
            yield token
            continue
        sign = "_" if token.tag == "sub" else "^"
        if token.type == "tag_end":
            content = ")"
        elif [(t.type, t.tag) for t in following] == [("text", ""), ("tag_end", token.tag)]:
            content = script(sign, following[0].content)
            index += 2
        else:
            content = sign + "("
        yield Token("text", "", 0, content=content)
