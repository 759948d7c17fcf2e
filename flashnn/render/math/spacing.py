"""Where the items of a row are set apart by a space."""

from flashnn.render.math.tree import Atom, Fenced, Kind, Node, Row, bare, kind_of, nucleus, text_of

OPERANDS = (Kind.SYMBOL, Kind.NUMBER, Kind.LETTERS, Kind.TEXT)
_WORDS = (Kind.LETTERS, Kind.TEXT, Kind.FUNCTION, Kind.LARGE)
_CLINGS_LEFT = tuple(".,;:!?%)-_'’")
_SPACED = (Kind.RELATION, Kind.BINARY, Kind.COMMA)
_DOTS = ("…", "⋯", "...")


def spaces(items: Row, *, compact: bool) -> list[bool]:
    """Whether a space goes before each item. Scripts are compact: operators get no room."""
    roomy = [not compact and _is_infix(items, index) for index in range(len(items))]
    result = [False]
    for index in range(1, len(items)):
        before, after = items[index - 1], items[index]
        left, right = kind_of(before), kind_of(after)
        padded = text_of(before).endswith(" ") or text_of(after).startswith(" ")
        one_sign = right is Kind.RELATION and _starts_a_sign(before, after)
        if padded or one_sign or right in (Kind.COMMA, Kind.CLOSE) or left is Kind.OPEN:
            result.append(False)
        elif left is Kind.COMMA:
            result.append(not compact)
        else:
            result.append(roomy[index - 1] or roomy[index] or _words_apart(before, after))
    return result


def _starts_a_sign(before: Node, after: Node) -> bool:
    """As in >=, == and ->."""
    pair = text_of(before) + text_of(after)
    return isinstance(bare(before), Atom) and (kind_of(before) is Kind.RELATION or pair == "−>")


def _is_infix(items: Row, index: int) -> bool:
    kind = kind_of(items[index])
    if kind is Kind.BAR:  # p(x|y), but p(X = x | Y = y)
        between = 0 < index < len(items) - 1 and isinstance(bare(items[index]), Atom)
        return between and any(
            kind_of(item) in _SPACED for item in items[max(0, index - 9) : index + 9]
        )
    if kind is not Kind.BINARY:
        return kind is Kind.RELATION
    earlier = (kind_of(items[at]) for at in range(index - 1, -1, -1))
    previous = next((kind for kind in earlier if kind is not Kind.SPACE), None)
    followed = index + 1 < len(items) and kind_of(items[index + 1]) not in (Kind.BAR, Kind.COMMA)
    return followed and previous in (*OPERANDS, Kind.CLOSE)


def _words_apart(before: Node, after: Node) -> bool:
    left, right = kind_of(before), kind_of(after)
    if left in (Kind.LARGE, Kind.FUNCTION) and right is Kind.BINARY:
        return True
    if left not in (*OPERANDS, *_WORDS, Kind.CLOSE) or right not in (*OPERANDS, *_WORDS):
        return False
    if text_of(before) in _DOTS or text_of(after) in _DOTS:
        return left is not Kind.NUMBER and text_of(after) != "."
    if text_of(after).startswith(_CLINGS_LEFT) and right is not Kind.NUMBER:
        return False
    if isinstance(fenced := nucleus(after), Fenced):
        scripted_word = left in _WORDS and not isinstance(bare(before), Atom)
        return left is Kind.LARGE or (scripted_word and fenced.left in ("|", "‖"))
    if left is right is Kind.TEXT:  # one phrase, cut by a gap or a change of font
        return not isinstance(bare(before), Atom) or type(before) is type(after)
    return (left in _WORDS or right in _WORDS) and not text_of(before).endswith(("-", "_", "("))
