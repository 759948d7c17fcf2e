"""Lifts a card's formulas out, so that Markdown never reads `_`, `*` or `|` in one."""

import re

from flashnn.cards.marks import GAP_CLOSE, GAP_OPEN
from flashnn.cards.scanner import Formula as Formula
from flashnn.cards.scanner import scan

_SLOT_OPEN, _SLOT_CLOSE = "\U0010fff2", "\U0010fff3"
SLOT = re.compile(f"{_SLOT_OPEN}([0-9]{{1,6}}){_SLOT_CLOSE}")

_FENCE_OR_COMMENT = r"""
    ^[ \t>]*+(?:[-*+][ ]+|\d+[.)][ ]+)?(?P<fence>`{3,}+(?=[^`\n]*+$)|~{3,}+)
        (?s:.*?)(?:\n[ \t>]*+(?P=fence)[`~]*+[ \t]*+$|\Z)
    | (?P<comment>(?P<alone>^[ \t]*+)?<!--(?>(?:(?!<!--|-->)(?s:.))*)-->(?(alone)(?:[ \t]*\n)?))
"""


def lift(markdown: str) -> tuple[str, list[Formula]]:
    """The text without comments and with a numbered slot in place of each formula."""
    markdown = markdown.replace(_SLOT_OPEN, "\ufffd")
    formulas: list[Formula] = []
    pieces = []
    copied = 0
    for span, formula in scan(markdown, also=_FENCE_OR_COMMENT):
        if span["comment"]:
            indent = "" if span[0].endswith("\n") else span["alone"] or ""
            stand_in = indent + "".join(c for c in span[0] if c in (GAP_OPEN, GAP_CLOSE))
        elif formula:
            stand_in = f"{_SLOT_OPEN}{len(formulas)}{_SLOT_CLOSE}"
            formulas.append(formula)
        else:
            continue
        pieces += [markdown[copied : span.start()], stand_in]
        copied = span.end()
    return "".join(pieces) + markdown[copied:], formulas


def put_back(text: str, formulas: list[Formula]) -> str:
    """For the places where a formula is not one after all, such as indented code."""
    return SLOT.sub(lambda slot: formula_in(slot, formulas).typed, text)


def formula_in(slot: re.Match[str], formulas: list[Formula]) -> Formula:
    number = int(slot[1])  # entities can spell a slot that was never made
    return formulas[number] if number < len(formulas) else Formula("?", False, "?")
