"""Anki's gaps in a field. Unlike flashnn's, one ends at the first `}}` whatever braces it holds."""

import re
from collections.abc import Callable

from flashnn.cards.gaps import MAX_NESTING

_TOKEN = re.compile(r"\{\{c([0-9]{1,4}(?:,[0-9]{1,4})*)::|\}\}|::")
OPENER = re.compile(r"\{\{c([0-9]{1,4}(?:,[0-9]{1,4})*)::")
_ONLY_SIMPLE_GAPS = re.compile(r"(?:[^{}]++|\{\{c[1-9][0-9]?::[^{}:][^{}]*+\}\})*+").fullmatch


def gap_numbers(field: str) -> set[int]:
    return {int(n) for numbers in OPENER.findall(field) for n in numbers.split(",")} - {0}


def with_all_gaps(field: str) -> str:
    return field if _ONLY_SIMPLE_GAPS(field) else keep_gaps(field, bool)


def keep_gaps(field: str, wanted: Callable[[int], bool]) -> str:
    """The other gaps become their text. `{{c1,2::x}}` becomes one gap inside another."""
    if "{{" not in field:
        return field
    stack = [_Open("")]
    copied, last_close = 0, field.rfind("}}")
    for token in _TOKEN.finditer(field):
        gap = stack[-1]
        gap.add(field[copied : token.start()])
        copied = token.end()
        # As in `{{c1::\(\frac{1}{\sqrt{d}}\)}}`, which Anki would cut short.
        closes_a_brace = gap.braces >= 2 and copied <= last_close
        if token[1] and len(stack) <= MAX_NESTING + 1:  # one more, for the deck's reader to refuse
            stack.append(_Open(token[1]))
        elif gap.numbers and token[0] == "::" and len(gap.sides) == 1:
            gap.sides.append([])
            gap.braces = 0
        elif gap.numbers and token[0] == "}}" and not closes_a_brace:
            stack.pop()
            stack[-1].add(gap.closed(wanted))
        else:
            gap.add(token[0])
    stack[-1].add(field[copied:])
    # Anki leaves a gap that is never closed off the front, as it holds the answer.
    if len(stack) == 2 and stack[1].braces <= 0 and field.count(f"{{{{c{stack[1].numbers}::") > 1:
        stack[0].add(stack.pop().closed(wanted))
    return "".join("::".join(map("".join, gap.sides)) for gap in stack)


class _Open:
    def __init__(self, numbers: str) -> None:
        self.numbers = numbers
        self.sides: list[list[str]] = [[]]  # the pieces of its text, and then of its hint
        self.braces = 0  # left open on the last side

    def add(self, text: str) -> None:
        self.sides[-1].append(text)
        self.braces += text.count("{") - text.count("}")

    def closed(self, wanted: Callable[[int], bool]) -> str:
        text, *hint = map("".join, self.sides)
        numbers = dict.fromkeys(filter(None, map(int, self.numbers.split(","))))
        for number in filter(wanted, numbers):
            text = f"{{{{c{number}::{'::'.join([text or '…', *hint])}}}}}"
        return text
