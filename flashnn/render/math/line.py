"""Writes a formula on one line."""

import re
import unicodedata

from flashnn.cards.marks import GAP_CLOSE, GAP_OPEN, unmarked
from flashnn.render.math import grouping
from flashnn.render.math.letters import ACCENTS, small
from flashnn.render.math.spacing import OPERANDS, spaces
from flashnn.render.math.symbols import SPACE, WIDE_SPACE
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
    Unsupported,
    bare,
    kind_of,
    nucleus,
    text_of,
)

# A script with no end that can be seen, as in x_θ or Q*.
_OPEN_SCRIPT = re.compile(r"(?:[_^][^\s()[\]]+|\*)\Z")
_WORD = re.compile(r"[^\W_]+|[\d.]+")
_HALF = ("1/2", f"{GAP_OPEN}1/2{GAP_CLOSE}")
_BEFORE_A_COEFFICIENT = (Kind.RELATION, Kind.BINARY, Kind.COMMA, Kind.LARGE)


def marked(text: str) -> str:
    return f"{GAP_OPEN}{unmarked(text)}{GAP_CLOSE}"


def line(items: Row, *, compact: bool = False) -> str:
    pieces: list[str] = []
    for index, (item, space) in enumerate(zip(items, spaces(items, compact=compact), strict=False)):
        text = node_text(item, compact=compact)
        if _needs_parentheses(items, index, text):
            before = grouping.neighbour(items, index, -1)
            leading = before is None or kind_of(before) in _BEFORE_A_COEFFICIENT
            text = "½" if text in _HALF and leading else f"({text})"
            text = marked(text) if isinstance(item, Gap) else text
            space = space and kind_of(items[index - 1]) is not Kind.FUNCTION
        elif index and isinstance(bare(item), Fraction):
            space = space or kind_of(items[index - 1]) in (Kind.SYMBOL, Kind.NUMBER)
        if index and (space or runs_on(items[index - 1], pieces[-1], item)):
            pieces.append(" ")
        pieces.append(text)
    return "".join(pieces)


def runs_on(before: Node, written: str, after: Node) -> bool:
    """Whether the next item would seem to continue the script of the one before."""
    if not isinstance(bare(before), Scripts | Brace) or text_of(after).startswith((" ", ".", "!")):
        return False
    power = text_of(before) == "e" or kind_of(before) is Kind.NUMBER  # unlike V^π(s)
    if kind_of(after) not in OPERANDS or (isinstance(nucleus(after), Fenced) and not power):
        return False
    return bool(_OPEN_SCRIPT.search(unmarked(written)))


def _needs_parentheses(items: Row, index: int, text: str) -> bool:
    node = bare(items[index])
    if not isinstance(node, Fraction | Root | Brace):
        return False
    before, after = grouping.neighbour(items, index, -1), grouping.neighbour(items, index, 1)
    if isinstance(node, Brace):
        if not grouping.may_bracket(before, node.body, after):
            raise Unsupported("brackets would regroup it")
        return False
    if isinstance(node, Fraction):
        captured = grouping.captures(before, node) or grouping.follows_open_operand(items, index)
        return captured or grouping.binds(after)
    if node.degree and before is not None and kind_of(before) in (*OPERANDS, Kind.FUNCTION):
        return True  # xⁿ√y
    return grouping.is_factor(after) and not unmarked(text).endswith(")")


def node_text(node: Node, *, compact: bool = False) -> str:
    match node:
        case Atom(text):
            return text
        case Gap(inner):
            return marked(node_text(inner, compact=compact))
        case Group(items):
            return line(items, compact=compact)
        case Scripts():
            return _scripts(node, compact)
        case Fenced():
            return _fenced(node, compact)
        case Fraction(top, bottom):
            dividend, divisor = line(top, compact=compact), line(bottom, compact=compact)
            dividend = dividend if grouping.is_product(top) else f"({dividend})"
            return f"{dividend}/{divisor if grouping.is_divisor(bottom, top) else f'({divisor})'}"
        case Binomial(top, bottom):
            return f"({_whole(top, compact)} choose {_whole(bottom, compact)})"
        case Root():
            return _root(node, compact)
        case Accent(body, name):
            return accented_letter(node) or f"{name.replace('vec', 'vector')}({line(body)})"
        case Brace():
            return _brace(node, compact)
    return f"[{_cells(node)}]" if node.form == "matrix" else _cells(node)


def _whole(items: Row, compact: bool) -> str:
    text = line(items, compact=compact)
    return text if len(items) == 1 and grouping.is_unit(items[0]) else f"({text})"


def script_text(sign: str, items: Row) -> str:
    """In small letters if they exist; else after ^ or _, in parentheses unless it is one thing."""
    if not items:
        return ""
    text = line(items, compact=True)
    if tiny := small(sign, text):
        return tiny
    flat = all(isinstance(bare(item), Atom | Accent) for item in items)
    only = bare(items[0]) if len(items) == 1 else None
    if isinstance(only, Fenced):
        # The index in x^{(K+1)} must not look like the power in x^{K+1}.
        operated = any(kind_of(item) in (Kind.BINARY, Kind.SLASH) for item in only.body)
        one_thing = grouping.is_unit(only) and not (operated and unmarked(only.left) == "(")
    elif only and flat:
        one_thing = grouping.is_unit(only) or len(unmarked(text)) == 1
    else:
        one_thing = False
    index_word = sign == "_" and flat and _WORD.fullmatch(unmarked(text))
    return sign + text if one_thing or index_word else f"{sign}({text})"


def joined_scripts(base: Node, below: str, above: str) -> str:
    """σ²_B rather than σ_B², where the 2 would seem to be B's."""
    raised_first = below.startswith("_") and not above.startswith("^")
    return above + below if raised_first and kind_of(base) is not Kind.LARGE else below + above


def _scripts(node: Scripts, compact: bool) -> str:
    base = node_text(node.base, compact=compact)
    if not grouping.takes_scripts(node.base, above=not node.below):
        base = f"({base})"
    below, above = script_text("_", node.below), script_text("^", node.above)
    if kind_of(node.base) is Kind.LARGE and above and below[:1] == "_" and above[0] != "^":
        above = "^" + _whole(node.above, compact=True)
    return base + joined_scripts(node.base, below, above)


def _fenced(node: Fenced, compact: bool) -> str:
    grid = bare(node.body[0]) if len(node.body) == 1 else None
    if not node.left and node.right == "|":  # evaluated at
        return _whole(node.body, compact) + "|"
    if not isinstance(grid, Grid) or not node.left:
        return node.left + line(node.body, compact=compact) + node.right
    cells = marked(_cells(grid)) if isinstance(node.body[0], Gap) else _cells(grid)
    return node.left + cells + (node.right or {"{": "}", "[": "]", "(": ")"}.get(node.left, ""))


def is_plain_radicand(body: Row) -> bool:
    """√2 and √dₖ, but not √x², which could be the square of a root."""
    if len(body) != 1 or not grouping.is_unit(body[0]):
        return False
    only = bare(body[0])
    return not (isinstance(only, Root) or (isinstance(only, Scripts) and only.above))


def _root(node: Root, compact: bool) -> str:
    body = line(node.body, compact=compact)
    body = body if is_plain_radicand(node.body) else f"({body})"
    degree = small("^", line(node.degree, compact=True))
    if degree is None:
        return f"({body}^(1/{_whole(node.degree, compact=True)}))"
    return f"{degree}√{body}"


def accented_letter(node: Accent) -> str | None:
    """None if the accent covers more than a letter and its index: the mean of x² is not x̄²."""
    only = bare(node.body[0]) if len(node.body) == 1 else None
    if isinstance(only, Scripts) and not only.above:
        only = bare(only.base)
    if isinstance(only, Accent) and len(only.body) == 1:
        only = bare(only.body[0])
    if not isinstance(only, Atom) or len(only.text) != 1:
        return None
    # After the letter and any accent that it has already.
    pattern = f"{re.escape(only.text)}[\u0300-\u036f\u20d7]*"
    text = unicodedata.normalize("NFD", line(node.body))
    accented, count = re.subn(pattern, lambda at: at[0] + ACCENTS[node.name][0], text, count=1)
    return unicodedata.normalize("NFC", accented) if count else None


def _brace(node: Brace, compact: bool) -> str:
    if not node.label:
        return _whole(node.body, compact)
    return f"[{line(node.body, compact=compact)}]_({line(node.label, compact=True)})"


def grid_lines(grid: Grid) -> list[str]:
    if grid.form == "matrix":
        return [", ".join(map(line, row)).replace(", │,", " │") for row in grid.rows]
    if grid.form == "cases":
        return [_case([line(cell).strip() for cell in row if cell]) for row in grid.rows]
    lines = []
    for row in grid.rows:
        items: Row = []
        for index, cell in enumerate(row):
            new_equation = index and index % 2 == 0 and cell
            if new_equation or (items and cell and kind_of(cell[0]) in OPERANDS):
                items.append(WIDE_SPACE if new_equation else SPACE)
            items += cell
        lines.append(line(items if row[0] else [Atom(""), *items]).strip())
    return lines


def _case(cells: list[str]) -> str:
    text = cells[0] if cells else ""
    for cell in cells[1:]:
        worded = re.match(r"(if|for|when|otherwise|else)\b", unmarked(cell))
        text += (" " if worded or unmarked(text).endswith(",") else ", ") + cell
    return text


def _cells(grid: Grid) -> str:
    """Rows end at a semicolon, unless the next one carries on with = or +."""
    text = ""
    for index, (row, written) in enumerate(zip(grid.rows, grid_lines(grid), strict=True)):
        first = next(
            (item for cell in row for item in cell if kind_of(item) is not Kind.SPACE), None
        )
        carries_on = first is not None and (
            kind_of(first) is Kind.RELATION or (kind_of(first) is Kind.BINARY and not row[0])
        )
        if index:
            text = text + " " if carries_on and grid.form != "matrix" else text.rstrip(",;") + "; "
        text += written.strip()
    return text
