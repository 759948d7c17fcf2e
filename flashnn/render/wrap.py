"""Breaks styled text into lines: at spaces, between CJK characters, and inside a word at need."""

import re
from collections.abc import Iterator

from rich.cells import cell_len, chop_cells
from rich.text import Text

GLUE = "\u00a0"  # a space that holds its neighbours on one line

_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uff60"
_CLOSING = "、。，．！？：；）」』】》〉ー\u3099\u309a"
_OPENING = "（「『【《〈"
_WORD = re.compile(f"(?:[{_OPENING}]?(?:[{_WIDE}]|[^ {_WIDE}]+)[{_CLOSING}]{{0,2}}| ) *")


def wrap(text: Text, width: int) -> list[Text]:
    lines: list[Text] = []
    for line in text.split("\n", allow_blank=True) if "\n" in text.plain else [text]:
        fits = cell_len(line.plain) <= width
        lines += [line] if fits else line.divide(list(_breaks(line.plain, width)))
    for line in lines:
        line.rstrip()
        if GLUE in line.plain:
            line.plain = line.plain.replace(GLUE, " ")
        if line.cell_len > width:  # a wide character in a single column
            line.truncate(width)
    return lines


def _breaks(line: str, width: int) -> Iterator[int]:
    used = 0
    for word in _WORD.finditer(line):
        ink = word[0].rstrip(" ")
        size = cell_len(ink)
        if used and used + size > width:
            yield word.start()
            used = 0
        if size > width:
            *whole_lines, rest = filter(None, chop_cells(ink, width))
            offset = word.start()
            for piece in whole_lines:
                offset += len(piece)
                yield offset
            size = cell_len(rest)
        used += size + len(word[0]) - len(ink)
