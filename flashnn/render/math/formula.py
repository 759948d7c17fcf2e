"""LaTeX as terminal text. What cannot be laid out is shown as its source.

Gap marks in the LaTeX come out around the part that they enclosed.
"""

import re
from functools import lru_cache

from flashnn.cards.marks import GAP_CLOSE, GAP_OPEN
from flashnn.render.math.commands import READERS
from flashnn.render.math.line import grid_lines, line
from flashnn.render.math.parser import parse
from flashnn.render.math.tree import Grid, Row, Unsupported
lazy from flashnn.render.math.plane import plane

MAX_LENGTH = 4_000

_SEAM = re.compile(f"{GAP_CLOSE}( ? ?){GAP_OPEN}")


@lru_cache(maxsize=1024)
def inline(latex: str) -> str:
    try:
        return _finished([line(_tree(latex)).strip()], latex)[0]
    except Unsupported:
        return source(latex)


def display(latex: str, width: int) -> list[str]:
    """Rows in two dimensions, or, if those are too wide, lines that the caller may wrap."""
    try:
        items = _tree(latex)
        box = plane(items)
        if box.width <= width:
            return _finished([row.rstrip() for row in box.rows], latex)
        if len(items) == 1 and isinstance(items[0], Grid) and items[0].form != "matrix":
            return _finished(grid_lines(items[0]), latex)
    except Unsupported:
        return [source(latex)]
    return [inline(latex)]


def source(latex: str) -> str:
    return f"${' '.join(latex.split())}$"


def _tree(latex: str) -> Row:
    if len(latex) > MAX_LENGTH:
        raise Unsupported("too long")
    return parse(latex, READERS)


def _finished(rows: list[str], latex: str) -> list[str]:
    """Joins the marked items into one gap, and lets a gap run on past the formula's end."""
    rows = [_SEAM.sub(r"\1", row) for row in rows]
    if GAP_CLOSE in latex.partition(GAP_OPEN)[0]:
        rows[0] = GAP_CLOSE + rows[0]
    if GAP_OPEN in latex.rpartition(GAP_CLOSE)[2]:
        rows[-1] += GAP_OPEN
    return rows
