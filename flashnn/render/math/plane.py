"""Lays a formula out in two dimensions."""

from itertools import zip_longest

from flashnn.cards.marks import GAP_OPEN, unmarked
from flashnn.render.math import grouping
from flashnn.render.math.box import Box, beside, stacked, text_box, widened
from flashnn.render.math.letters import ACCENTS, small
from flashnn.render.math.line import (
    accented_letter,
    is_plain_radicand,
    joined_scripts,
    line,
    marked,
    node_text,
    runs_on,
    script_text,
)
from flashnn.render.math.spacing import spaces
from flashnn.render.math.tree import (
    Accent,
    Atom,
    Binomial,
    Brace,
    Fenced,
    Fraction,
    Gap,
    Grid,
    Group,
    Kind,
    Node,
    Root,
    Row,
    Scripts,
    bare,
    kind_of,
    nucleus,
    text_of,
)

# Top, filler, middle and bottom.
_TALL = {
    "(": "⎛⎜⎜⎝",
    ")": "⎞⎟⎟⎠",
    "[": "⎡⎢⎢⎣",
    "]": "⎤⎥⎥⎦",
    "{": "⎧⎪⎨⎩",
    "}": "⎫⎪⎬⎭",
    "⌊": "⎢⎢⎢⎣",
    "⌋": "⎥⎥⎥⎦",
    "⌈": "⎡⎢⎢⎢",
    "⌉": "⎤⎥⎥⎥",
    "|": "││││",
    "‖": "║║║║",
}
_SPACE = text_box(" ")


def plane(items: Row) -> Box:
    boxes: list[Box] = []
    for index, (item, space) in enumerate(zip(items, spaces(items, compact=False), strict=False)):
        box = _box(item)
        if index:
            before, last = items[index - 1], boxes[-1]
            padded = text_of(before).endswith(" ") or text_of(item).startswith(" ")
            # A fraction's bar must not touch a minus sign, another bar or a factor.
            barred = any(isinstance(bare(node), Fraction | Brace) for node in (before, item))
            apart = barred and not padded and kind_of(item) is not Kind.COMMA
            rooted = isinstance(bare(before), Root) and last.height > 1 and grouping.binds(item)
            if space or apart or rooted or runs_on(before, last.rows[last.baseline], item):
                boxes.append(_SPACE)
        if _is_loose_root(items, index, box):
            box = text_box(f"({box.rows[0]})")
        boxes.append(box)
    return beside(*boxes)


def _is_loose_root(items: Row, index: int, box: Box) -> bool:
    """A root drawn without its bar, next to something that could be taken for part of it."""
    barless = isinstance(bare(items[index]), Root) and box.height == 1
    return barless and grouping.is_factor(grouping.neighbour(items, index, 1))


def _box(node: Node) -> Box:
    match node:
        case Gap(inner):
            box = _box(inner)
            return box._replace(rows=[marked(row) for row in box.rows])
        case Group(items):
            return plane(items)
        case Fraction(top, bottom):
            return _fraction(plane(top), plane(bottom))
        case Binomial(top, bottom):
            upper = plane(top)
            return _bracketed("(", stacked([upper, _SPACE, plane(bottom)], upper.height), ")")
        case Fenced(left, body, right):
            return _bracketed(left, plane(body), right)
        case Scripts():
            return _scripts(node)
        case Root(body, degree) if degree or not _fits_under_the_sign(body):
            return _root(node)
        case Accent(body, name) if not accented_letter(node):
            return _accent(plane(body), name)
        case Brace():
            return _brace(node)
        case Grid():
            return _grid(node)
    return text_box(node_text(node))


def _fraction(top: Box, bottom: Box) -> Box:
    """The main bar of a compound fraction is the longest."""
    compound = any("─" in row for row in top.rows + bottom.rows)
    bar = text_box("─" * (max(top.width, bottom.width) + 2 * compound))
    return stacked([top, bar, bottom], top.height)


def _bracketed(left: str, body: Box, right: str) -> Box:
    if body.height == 1:
        return beside(text_box(left), body, text_box(right))
    if body.height == 2 and "{" in left:  # a brace needs a row for its point
        body = Box([body.rows[0], " " * body.width, body.rows[1]], 1, body.width)
    margin = text_box(" " if "{" in left else "")
    return beside(_tall(left, body), margin, body, margin, _tall(right, body))


def _tall(bracket: str, body: Box) -> Box:
    if unmarked(bracket) not in _TALL:
        return text_box(bracket)
    top, filler, middle, bottom = list(_TALL[unmarked(bracket)])
    rows = [top, *filler * (body.height - 2), bottom]
    if body.height > 2:
        rows[min(max(body.baseline, 1), body.height - 2)] = middle
    return Box([marked(row) if GAP_OPEN in bracket else row for row in rows], body.baseline, 1)


def _scripts(node: Scripts) -> Box:
    base = _box(node.base)
    core = bare(node.base)
    below, above = (text_box(line(items, compact=True)) for items in (node.below, node.above))
    if isinstance(core, Atom) and core.limits:
        rows = [above] * bool(node.above) + [base] + [below] * bool(node.below)
        return stacked(rows, int(bool(node.above)))
    if not grouping.takes_scripts(node.base, above=not node.below):
        base = _bracketed("(", base, ")")
    if text_of(core) == "∫":
        base = Box([row if core is node.base else marked(row) for row in "⌠⎮⌡"], 1, 1)
    low, high = script_text("_", node.below), script_text("^", node.above)
    if base.height > 1:
        # Full-size text level with a row of the base would be read as part of that row.
        tiny = not high or (not isinstance(core, Atom) and not high.startswith("^"))
        top = [text_box(high)] if tiny else [above] + [text_box("")] * (base.height == 2)
        rows = [*top, *[text_box("")] * (base.height - 2), below]
        if not isinstance(core, Atom) and not low.startswith("_"):
            rows[-1] = text_box(low)
        return beside(base, stacked(rows, base.baseline + len(top) - 1, "left"))
    if not low.startswith("_(") and not high.startswith("^") and kind_of(core) is not Kind.LARGE:
        return beside(base, text_box(joined_scripts(core, low, high)))
    if small("_", below.rows[0]) and kind_of(core) is not Kind.LARGE:
        return beside(base, stacked([above, text_box(low)], 1, "left"))
    rows = [above] * bool(node.above) + [text_box("")] + [below] * bool(node.below)
    return beside(base, stacked(rows, int(bool(node.above)), "left"))


def _fits_under_the_sign(body: Row) -> bool:
    return is_plain_radicand(body) and isinstance(nucleus(body[0]), Atom | Accent)


def _root(node: Root) -> Box:
    body = plane(node.body)
    if body.height == 1:
        sign, roof = Box([" ", "√"], 1, 1), "_" * body.width
    else:
        rows = [" ┌", *[" │"] * (body.height - 1), "╲│"]
        sign, roof = Box(rows, body.baseline + 1, 2), "─" * body.width
    covered = stacked([text_box(roof), body], body.baseline + 1)
    if node.degree:
        degree = text_box(line(node.degree, compact=True))
        raised = Box([degree.rows[0], " " * degree.width], 1, degree.width)
        return beside(_SPACE, raised, sign, covered)
    return beside(sign, covered)


def _accent(body: Box, name: str) -> Box:
    if name == "underline":
        return stacked([body, text_box("‾" * body.width)], body.baseline)
    sign = ACCENTS[name][1]
    spare = max(0, body.width - 2)
    wide = {"bar": "_" * body.width, "tilde": "~" * body.width, "vec": "─" * (spare + 1) + "→"}
    wide["hat"] = "╱" + "‾" * spare + "╲"
    return stacked([text_box(wide.get(name, sign)), body], body.baseline + 1)


def _brace(node: Brace) -> Box:
    body = plane(node.body)
    left, point, right = "╰┬╯" if node.under else "╭┴╮"
    brace = text_box(left + point.center(max(1, body.width - 2), "─") + right)
    label = [text_box(line(node.label))] if node.label else []
    if node.under:
        return stacked([body, brace, *label], body.baseline)
    return stacked([*label, brace, body], body.baseline + 1 + len(label))


def _grid(grid: Grid) -> Box:
    cells = [[_cell(grid, cell, index) for index, cell in enumerate(row)] for row in grid.rows]
    empty = text_box("")
    widths = [max(box.width for box in column) for column in zip_longest(*cells, fillvalue=empty)]
    rows = []
    for row in cells:
        pieces = []
        for index, (box, width) in enumerate(zip(row, widths, strict=False)):
            side, gutter = _column(grid.form, index)
            pieces += [text_box(gutter if index else ""), widened(box, width, side)]
        rows.append(beside(*pieces))
    if any(row.height > 1 for row in rows):
        rows = [box for row in rows for box in (row, empty)][:-1]
    if len(rows) == 1:
        return rows[0]
    return stacked(rows, (sum(row.height for row in rows) - 1) // 2, "left")


def _cell(grid: Grid, items: Row, column: int) -> Box:
    if grid.form == "aligned" and column % 2 and items:
        return plane([Atom(""), *items])  # its first sign has a left operand in the cell before
    return plane(items)


def _column(form: str, index: int) -> tuple[str, str]:
    """The side that a column's cells keep to, and the space before it."""
    if form == "aligned":
        return ("left", "") if index % 2 else ("right", "   ")
    return {"matrix": "right", "cases": "left", "lines": "left"}[form], "  "
