"""What a formula is made of."""

from enum import Enum, auto
from typing import NamedTuple


class Unsupported(Exception):
    """The formula is malformed, past a limit, or could only be shown with another meaning."""


class Kind(Enum):
    """An atom's part in the formula, which decides its spacing and what needs parentheses."""

    SYMBOL = auto()
    NUMBER = auto()
    LETTERS = auto()  # a bare run of letters: a word, or a product
    TEXT = auto()
    FUNCTION = auto()
    LARGE = auto()  # ∑, ∫
    BINARY = auto()
    RELATION = auto()
    SLASH = auto()
    OPEN = auto()
    CLOSE = auto()
    BAR = auto()
    COMMA = auto()
    SPACE = auto()


class Atom(NamedTuple):
    text: str
    kind: Kind = Kind.SYMBOL
    limits: bool = False  # in two dimensions its scripts go above and below


class Group(NamedTuple):
    items: Row


class Scripts(NamedTuple):
    base: Node
    below: Row
    above: Row


class Fraction(NamedTuple):
    top: Row
    bottom: Row


class Binomial(NamedTuple):
    top: Row
    bottom: Row


class Root(NamedTuple):
    body: Row
    degree: Row


class Accent(NamedTuple):
    body: Row
    name: str


class Brace(NamedTuple):
    body: Row
    label: Row
    under: bool


class Fenced(NamedTuple):
    left: str  # either may be empty, or wrapped in gap marks
    body: Row
    right: str


class Grid(NamedTuple):
    rows: list[list[Row]]
    form: str  # matrix, cases, aligned or lines


class Gap(NamedTuple):
    """One item that lies in the card's gap. It means what it would mean outside it."""

    node: Node


type Node = (
    Atom | Group | Scripts | Fraction | Binomial | Root | Accent | Brace | Fenced | Grid | Gap
)
type Row = list[Node]


def bare(node: Node) -> Node:
    while isinstance(node, Gap):
        node = node.node
    return node


def nucleus(node: Node) -> Node:
    """The node without its scripts."""
    node = bare(node)
    return nucleus(node.base) if isinstance(node, Scripts) else node


def kind_of(node: Node) -> Kind:
    core = nucleus(node)
    return core.kind if isinstance(core, Atom) else Kind.SYMBOL


def text_of(node: Node) -> str:
    core = nucleus(node)
    return core.text if isinstance(core, Atom) else ""
