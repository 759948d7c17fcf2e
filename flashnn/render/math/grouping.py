"""Which parentheses a formula needs on one line, where bars and raised text no longer group."""

from flashnn.cards.marks import unmarked
from flashnn.render.math.spacing import OPERANDS
from flashnn.render.math.symbols import WIDE_SPACE
from flashnn.render.math.tree import (
    Accent,
    Atom,
    Fenced,
    Fraction,
    Grid,
    Group,
    Kind,
    Node,
    Row,
    Scripts,
    bare,
    kind_of,
    nucleus,
    text_of,
)

_LOOSER_THAN_A_FRACTION = ("+", "−", "±", "∓", "·", "×", "*")


def is_unit(node: Node) -> bool:
    """Whether it reads as one thing, whatever stands beside it."""
    core = nucleus(node)
    match core:
        case Atom(text, Kind.TEXT):
            return text.replace("_", "").isalnum() or (text[:1], text[-1:]) == ("[", "]")
        case Atom(_, kind):
            return kind in (Kind.SYMBOL, Kind.NUMBER)
        case Fenced(left, body, right):
            return bool(left and right) or (len(body) == 1 and isinstance(bare(body[0]), Grid))
        case Fraction():
            return core is not bare(node)  # scripts have put it in parentheses
    return not isinstance(core, Group | Grid)


def is_product(items: Row) -> bool:
    """Whether it is factors side by side, so that a slash after it divides them all."""
    factors = [item for item in items if kind_of(item) is not Kind.SPACE]
    if factors and text_of(factors[0]) == "−":
        factors = factors[1:]
    return bool(factors) and all(
        is_unit(item)
        or kind_of(item) is Kind.LETTERS
        or (kind_of(item) is Kind.FUNCTION and _is_call(factors[index : index + 2]))
        for index, item in enumerate(factors)
    )


def is_divisor(items: Row, dividend: Row) -> bool:
    """Whether it may follow a slash as it is: 2, x², n!, p(x), ∂w."""
    items = [item for item in items if kind_of(item) is not Kind.SPACE]
    if len(items) != 2:
        return len(items) == 1 and is_unit(items[0])
    first, second = items
    differential = text_of(first) in ("∂", "Δ") or text_of(first) == "d" == text_of(dividend[0])
    if differential and isinstance(bare(first), Atom):
        return is_unit(second)
    return _is_call(items) or (is_unit(first) and text_of(second) == "!")


def _is_call(pair: Row) -> bool:
    """Only where it cannot be a product: p(x) is a call, but n(n − 1) may not be."""
    if len(pair) != 2 or not isinstance(arguments := nucleus(pair[1]), Fenced):
        return False
    if unmarked(arguments.left) not in ("(", "[") or not is_unit(pair[1]):
        return False
    if kind_of(pair[0]) is Kind.FUNCTION:
        return True
    name = text_of(pair[0])
    if kind_of(pair[0]) is Kind.TEXT:
        return name.isalnum()
    simple = all(kind_of(item) not in (Kind.BINARY, Kind.SLASH) for item in arguments.body)
    usual_name = name in ("f", "g", "h", "p", "q", "σ", "π") or name.isupper()
    return usual_name and simple and isinstance(bare(pair[1]), Fenced)


def neighbour(items: Row, index: int, step: int) -> Node | None:
    """The item before or after, past thin spaces."""
    index += step
    while 0 <= index < len(items) and bare(items[index]) != WIDE_SPACE:
        if kind_of(items[index]) is not Kind.SPACE:
            return items[index]
        index += step
    return None


def binds(node: Node | None) -> bool:
    """Whether, standing after a slash or a root sign's operand, it would seem to belong to it."""
    if node is None or text_of(node) == ".":
        return False
    if kind_of(node) is Kind.BAR:
        return isinstance(bare(node), Scripts)  # evaluated at
    if kind_of(node) is Kind.BINARY:
        return text_of(node) not in _LOOSER_THAN_A_FRACTION
    return kind_of(node) in (*OPERANDS, Kind.FUNCTION, Kind.LARGE, Kind.SLASH, Kind.OPEN)


def is_factor(node: Node | None) -> bool:
    return node is not None and binds(node) and kind_of(node) not in (Kind.BINARY, Kind.SLASH)


def captures(before: Node | None, fraction: Fraction) -> bool:
    """Whether the item before a fraction would seem to take its numerator alone."""
    if before is None or not fraction.top:
        return False
    kind, first = kind_of(before), fraction.top[0]
    if kind in (Kind.RELATION, Kind.COMMA, Kind.OPEN, Kind.BAR, Kind.LARGE):
        return False
    if kind is Kind.FUNCTION and isinstance(limited := bare(before), Scripts):
        return not (isinstance(name := bare(limited.base), Atom) and name.limits)
    if text_of(first) == "−" and is_product(fraction.top):
        return True
    if kind is Kind.BINARY:
        return text_of(before) not in _LOOSER_THAN_A_FRACTION
    if kind is Kind.NUMBER:
        return kind_of(first) is Kind.NUMBER and not is_mixed_number(before, fraction)
    if kind is Kind.TEXT:
        return not text_of(before).endswith(" ")
    operator = text_of(before) in ("∇", "∂", "Δ", "d", "¬", "𝔼")
    return kind is not Kind.SYMBOL or operator or isinstance(bare(before), Fraction)


def follows_open_operand(items: Row, index: int) -> bool:
    """Whether the factors just before it are the end of log x or of a/b."""
    for at in range(index - 1, max(-1, index - 9), -1):
        kind = kind_of(items[at])
        if kind in (Kind.BINARY, Kind.RELATION, Kind.COMMA, Kind.LARGE):
            break
        name = nucleus(items[at])
        if kind is Kind.FUNCTION and isinstance(name, Atom) and not name.limits:
            return not _is_call(items[at : at + 2])
        if kind is Kind.SLASH:
            return True
    return False


def may_bracket(before: Node | None, body: Row, after: Node | None) -> bool:
    """Whether brackets around `body`, which had none, leave the value as it was."""
    if before is None or kind_of(before) in (Kind.RELATION, Kind.COMMA) or text_of(before) == "+":
        if after is None or kind_of(after) in (Kind.RELATION, Kind.COMMA):
            return True
        if text_of(after) in ("+", "−"):
            return True
    return not any(kind_of(item) is Kind.RELATION or text_of(item) in ("+", "−") for item in body)


def is_mixed_number(before: Node, fraction: Fraction) -> bool:
    parts = [bare(part) for part in (before, *fraction.top, *fraction.bottom)]
    return len(parts) == 3 and all(isinstance(p, Atom) and p.text.isdigit() for p in parts)


def takes_scripts(base: Node, *, above: bool) -> bool:
    """Whether a script put straight after it is read as belonging to the whole of it."""
    match bare(base):
        case Atom() | Accent():
            return True
        case Group(items):
            simple = all(isinstance(bare(item), Atom | Accent | Fenced) for item in items)
            if len(items) == 1:
                return takes_scripts(items[0], above=above)
            return simple and all(kind_of(item) in (*OPERANDS, Kind.SPACE) for item in items)
        case Scripts(inner, below, raised):
            primed = all(text_of(item) == "′" for item in raised)
            return takes_scripts(inner, above=above) and primed and (above or not below)
        case Fenced():
            return True
    return False
