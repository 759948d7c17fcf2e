"""Code fences and long comments: the stretches of a deck in which no line is structure."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

_MARK = re.compile(
    r"^(?P<lead>[ \t]*(?:[-*+] +|\d{1,9}[.)] +)?)(?P<run>`{3,}+(?!.*`)|~{3,}+)(?P<info>.*)"
    r"|^ {0,3}(?P<comment><!--)(?!.*-->)"
    r"|-->",
    re.MULTILINE,
)
_OPEN_COMMENT = re.compile(r"<!--(?:[^-<\n]++|(?!-->|<!--).)*+$", re.MULTILINE)
_CARD_START = re.compile(r"\n## ")
_CARD_AFTER_EMPTY_LINE = re.compile(r"\n[ \t]*\n## ")

Span = tuple[int, int]


class Fences(NamedTuple):
    closed: list[Span]
    unclosed: list[int]  # where each fence or comment that never ends begins

    def covers(self, position: int) -> bool:
        index = bisect_right(self.closed, (position, -1)) - 1
        return index >= 0 and position < self.closed[index][1]

    def outside(
        self, pattern: re.Pattern[str], text: str, start: int = 0
    ) -> Iterator[re.Match[str]]:
        matches = pattern.finditer(text, start)
        return (m for m in matches if not self.covers(m.start())) if self.closed else matches


NO_FENCES = Fences([], [])


def find_fences(text: str) -> Fences:
    """One forgotten closing line must not swallow the cards after it, so it is looked for."""
    if "```" not in text and "~~~" not in text and not _OPEN_COMMENT.search(text):
        return NO_FENCES
    marks = list(_MARK.finditer(text))
    fences = _pair(text, marks, end_at_cards=False)
    return _pair(text, marks, end_at_cards=True) if fences.unclosed else fences


def _pair(text: str, marks: list[re.Match[str]], *, end_at_cards: bool) -> Fences:
    fences = Fences([], [])
    opener: re.Match[str] | None = None
    card_inside, seen = False, 0
    for mark in marks:
        if opener:
            card_inside = card_inside or bool(_CARD_START.search(text, seen, mark.start()))
            next_card = end_at_cards and _CARD_AFTER_EMPTY_LINE.search(text, seen, mark.start())
            if next_card or (card_inside and _reopens(mark, opener)):
                fences.unclosed.append(opener.start())
                opener = None
            elif _closes(mark, opener):
                fences.closed.append((opener.start(), mark.end()))
                opener = None
                continue
        if not opener and (mark["run"] or mark["comment"]):
            opener, card_inside = mark, False
        seen = mark.end()
    if opener:
        fences.unclosed.append(opener.start())
    return fences


def _closes(mark: re.Match[str], opener: re.Match[str]) -> bool:
    if opener["comment"]:
        return "-->" in mark[0]
    return (
        (mark["run"] or "").startswith(opener["run"])
        and not (mark["lead"] + mark["info"]).strip()
        and len(mark["lead"]) <= len(opener["lead"]) + 3
    )


def _reopens(mark: re.Match[str], opener: re.Match[str]) -> bool:
    return bool(opener["run"]) and mark["run"] == opener["run"] and bool(mark["info"].strip())
