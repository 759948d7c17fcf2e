"""Reads the grammar of LaTeX math: rows, arguments, scripts and brackets."""

import re
from collections.abc import Callable, Mapping

from flashnn.cards.marks import GAP_CLOSE, GAP_OPEN
from flashnn.render.math.letters import in_font
from flashnn.render.math.symbols import FUNCTIONS, atom_for
from flashnn.render.math.tokens import END, Tokens, is_blank
from flashnn.render.math.tree import (
    Atom,
    Binomial,
    Fenced,
    Fraction,
    Gap,
    Grid,
    Group,
    Kind,
    Node,
    Row,
    Scripts,
    Unsupported,
    bare,
    kind_of,
    text_of,
)

MAX_DEPTH = 30

_ROW_ENDS = {END, "}", "&", "\\\\", r"\cr", r"\newline", r"\right", r"\end", "$"}
_NUMBER = re.compile(r"(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+")
_LETTERS = re.compile(r"[a-zA-Z]+")
_NAME = re.compile(r"[a-zA-Z][a-zA-Z0-9]*(?:-[a-zA-Z]{2,})*")
_EXPECTS_OPERAND = (Kind.BINARY, Kind.RELATION, Kind.COMMA, Kind.OPEN, Kind.LARGE, Kind.SLASH)

type Reader = Callable[[Parser, str], Node | None]  # reads the arguments of the command it is given


def parse(latex: str, readers: Mapping[str, Reader]) -> Row:
    parser = Parser(Tokens(latex), readers)
    rows = parser.rows()
    if parser.tokens.peek() != END:
        raise Unsupported(f"a stray {parser.tokens.peek()}")
    if len(rows) == 1 and len(rows[0]) == 1:
        return rows[0][0]
    return [Grid(rows, "aligned" if any(len(row) > 1 for row in rows) else "lines")]


class Parser:
    def __init__(self, tokens: Tokens, readers: Mapping[str, Reader]) -> None:
        self.tokens = tokens
        self.readers = readers
        self.font = ""
        self.depth = 0

    def rows(self) -> list[list[Row]]:
        r"""Cells between & and \\."""
        tokens = self.tokens
        rows = [[self.row()]]
        while tokens.peek() in ("&", "\\\\", r"\cr", r"\newline"):
            if tokens.take() != "&":
                rows.append([])
                if re.match(r"\[-?[\d.]+ ?(pt|em|ex|mm|cm)\]", tokens.ahead(12)):
                    tokens.until("]")
            rows[-1].append(self.row())
        return [row for row in rows if row != [[]]] or [[[]]]

    def row(self, closer: str = END, *, gap_only: bool = False) -> Row:
        tokens, font, depth = self.tokens, self.font, self.depth
        items: Row = []
        openers: list[int] = []
        start = tokens.position
        while (token := tokens.peek()) not in _ROW_ENDS and token != closer:
            if gap_only and tokens.position > start and not tokens.gap_goes_on():
                break
            self.depth = depth + 1 + len(openers)
            if token in (r"\over", r"\choose"):
                tokens.take()
                self._descend()
                items = [(Fraction if token == r"\over" else Binomial)(items, self.row(closer))]
                break
            self._add_item(items, openers, gap_only=gap_only)
        self.font, self.depth = font, depth
        return items

    def argument(self) -> Row:
        """A braced group, a single token, or a gap that starts here."""
        tokens = self.tokens
        if tokens.peek() != "{" and tokens.in_gap[tokens.position] and not tokens.gap_goes_on():
            self._descend()
            items = self.row(gap_only=True)
            self.depth -= 1
            return items
        node = self._node(single=True)
        return _spliced(node) if node else []

    def optional(self) -> Row:
        if not self.tokens.skip("["):
            return []
        items = self.row("]")
        self.tokens.expect("]")
        return items

    def _descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unsupported("nested too deeply")

    def _add_item(self, items: Row, openers: list[int], *, gap_only: bool) -> None:
        tokens = self.tokens
        start = tokens.position
        node = Atom("") if tokens.peek() in "^_" else self._node(single=False)
        if node is None:
            return
        node = _paired(node, items, openers)
        if not gap_only or tokens.gap_goes_on():
            scripted = self._with_scripts(node)
            whole = scripted is not node and isinstance(node, Gap) and tokens.gap_since(start)
            node = Gap(scripted) if whole else scripted
        if isinstance(bare(node), Atom) and kind_of(node) in (Kind.OPEN, Kind.BAR):
            openers.append(len(items))
        items += _spliced(node)

    def _with_scripts(self, base: Node) -> Node:
        tokens = self.tokens
        scripts: dict[str, Row] = {}
        while (token := tokens.peek()) in ("^", "_", "'", r"\limits", r"\nolimits"):
            tokens.take()
            if token in scripts:
                raise Unsupported("a double script")
            if token == "'":
                prime = Gap(Atom("′")) if tokens.in_gap[tokens.position - 1] else Atom("′")
                self._descend()
                base = Scripts(base, [], [prime])
            elif token in "^_":
                scripts[token] = self.argument()
            elif isinstance(base, Atom):
                base = base._replace(limits=token == r"\limits")
        below, above = scripts.get("_", []), scripts.get("^", [])
        return Scripts(base, below, above) if below or above else base

    def _node(self, *, single: bool) -> Node | None:
        """None for a command that only changes how things look."""
        tokens, depth = self.tokens, self.depth
        self._descend()
        token = tokens.peek()
        start = tokens.position
        node: Node | None
        if token in _ROW_ENDS or token in ("^", "_", "\\"):
            raise Unsupported(f"a stray {token}")
        if tokens.skip("{"):
            items = self.row()
            tokens.expect("}")
            node = Atom(",") if items == [atom_for(",")] else Group(items)
        elif token in self.readers:
            node = self.readers[tokens.take()](self, token)
        else:
            atom = (None if single else self._run()) or atom_for(tokens.take())
            node = (
                atom._replace(text=in_font(self.font, atom.text))
                if self.font and not is_blank(token)
                else atom
            )
        self.depth = depth
        return Gap(node) if node and tokens.gap_since(start) else node

    def _run(self) -> Atom | None:
        """A number, word or sign that is typed as several characters."""
        first = self.tokens.peek()
        if len(first) > 1 or not (first.isalnum() or first in ".:!"):
            return None
        ahead = self.tokens.ahead(40)
        word = (_NAME if self.font == "UPRIGHT" else _LETTERS).match(ahead)
        if ahead.startswith(("...", ":=")):
            atom = Atom("...") if first == "." else Atom(":=", Kind.RELATION)
        elif ahead.startswith("!= ") and self.tokens.previous() == " ":  # but n!=6 is a factorial
            atom = Atom("!=", Kind.RELATION)
        elif number := _NUMBER.match(ahead):
            atom = Atom(number[0], Kind.NUMBER)
        elif word and word[0] in FUNCTIONS and not self.tokens.previous().isalpha():
            atom = FUNCTIONS[word[0]]
        elif word and self.font == "UPRIGHT" and len(word[0]) > 1:
            atom = Atom(word[0], Kind.TEXT)
        elif word and len(word[0]) > 3 and not self.font:
            atom = Atom(word[0], Kind.LETTERS)
        else:
            return None
        self.tokens.position += len(atom.text)
        return atom


def _spliced(node: Node) -> Row:
    """Braces are invisible, so a group's items take their place in the row around it."""
    core = bare(node)
    if not isinstance(core, Group):
        return [node]
    return core.items if core is node else [Gap(bare(item)) for item in core.items]


def _paired(node: Node, items: Row, openers: list[int]) -> Node:
    """A closing bracket takes back the items since its opener. Any two pair, as in [0, 1)."""
    kind = kind_of(node)
    if kind not in (Kind.CLOSE, Kind.BAR) or not isinstance(bare(node), Atom):
        return node
    if text_of(node) in "|‖":
        if not openers or text_of(items[openers[-1]]) != text_of(node):
            return node
        if kind is Kind.BAR and (
            openers[-1] == len(items) - 1 or kind_of(items[-1]) in _EXPECTS_OPERAND
        ) and text_of(items[-1]) != "·":  # fmt: skip
            return node
    else:
        while openers and kind_of(items[openers[-1]]) is Kind.BAR:  # as in p(a|b)
            openers.pop()
        if not openers:
            return node
    start = openers.pop()
    left, *body = items[start:]
    del items[start:]
    inner = body[0] if len(body) == 1 else None
    if isinstance(inner, Fenced) and inner.left == inner.right == _bracket(left) == "|":
        return Fenced("‖", inner.body, "‖")
    return Fenced(_bracket(left), body, _bracket(node))


def _bracket(node: Node) -> str:
    return f"{GAP_OPEN}{text_of(node)}{GAP_CLOSE}" if isinstance(node, Gap) else text_of(node)
