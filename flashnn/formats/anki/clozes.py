"""Anki's gaps in a field. Unlike flashnn's, one ends at the first `}}` whatever braces it holds."""

import re
from collections.abc import Callable

_TOKEN = re.compile(r"\{\{c([0-9]{1,4}(?:,[0-9]{1,4})*)::|\}\}|::")
_OPENER = re.compile(r"\{\{c([0-9]{1,4}(?:,[0-9]{1,4})*)::")


def gap_numbers(field: str) -> set[int]:
    return {int(n) for numbers in _OPENER.findall(field) for n in numbers.split(",")} - {0}


def keep_gaps(field: str, wanted: Callable[[int], bool]) -> str:
    """The other gaps become their text. `{{c1,2::x}}` becomes one gap inside another."""
    if "{{" not in field:
        return field
    stack: list[tuple[str, list[str]]] = [("", [""])]  # each open gap's numbers, text and hint
    copied = 0
    for token in _TOKEN.finditer(field):
        numbers, sides = stack[-1]
        sides[-1] += field[copied : token.start()]
        copied = token.end()
        if token[1]:
            stack.append((token[1], [""]))
        elif numbers and token[0] == "::" and len(sides) == 1:
            sides.append("")
        elif numbers and token[0] == "}}" and not _closes_a_brace(sides[-1], field, copied):
            stack.pop()
            text, hint = sides[0], "".join(f"::{hint}" for hint in sides[1:])
            for number in filter(wanted, filter(None, map(int, numbers.split(",")))):
                text = f"{{{{c{number}::{text or '…'}{hint}}}}}"
            stack[-1][1][-1] += text
        else:
            sides[-1] += token[0]
    return "".join("::".join(sides) for _, sides in stack) + field[copied:]


def _closes_a_brace(text: str, field: str, at: int) -> bool:
    r"""As in `{{c1::\(\frac{1}{\sqrt{d}}\)}}`, which Anki would cut short."""
    return text.count("{") >= text.count("}") + 2 and field.find("}}", at) >= 0
