"""Cloze gaps: finding them in text, and hiding or revealing one."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from flashnn.cards.fences import find_fences
from flashnn.cards.marks import GAP_CLOSE, GAP_OPEN
from flashnn.cards.note import CardError
from flashnn.cards.scanner import scan

MAX_GAPS = 1000
MAX_NESTING = 20

_MAY_BE_INLINE = re.compile(r"[`$\\]").search  # many times quicker than a search for one
_TOKEN = re.compile(r"\{(?:\{[cC](?P<numbers>\d{1,6}(?:,\d{1,6})*+)::)?|\\[\\{}:]|\}|::")
_PLAIN_OPENER = re.compile(r"\{\{(?!\{[cC]\d[\d,]*::)")


@dataclass
class Gap:
    number: int
    parts: list[str | Gap]
    hint: str = ""

    @property
    def text(self) -> str:
        return "".join([part if isinstance(part, str) else part.text for part in self.parts])


Parts = list[str | Gap]


def parse_gaps(text: str, in_code: bool = False) -> Parts:
    """The text as strings and gaps. Gaps with no number get the next free ones."""
    parser = _Parser(text)
    for start, end, context in stretches(text):
        if context != "code" or in_code:
            parser.read(start, end, stretch=start if context else None)
    parts, gaps = parser.finish(), parser.gaps
    if len(gaps) > MAX_GAPS:
        raise CardError(f"the card has more than {MAX_GAPS:,} gaps")
    number = 0
    for gap in gaps:
        if not gap.number:
            gap.number = number = (number or max(other.number for other in gaps)) + 1
    return parts


def all_gaps(parts: Parts) -> list[Gap]:
    gaps = []
    for part in parts:
        if isinstance(part, Gap):
            gaps.append(part)
            gaps += all_gaps(part.parts)
    return gaps


def fill(parts: Parts, instead: Callable[[Gap], str | None]) -> str:
    """The text, with each gap as `instead` gives it or, for None, as its own text."""
    return "".join(
        part if isinstance(part, str) else instead(part) or fill(part.parts, instead)
        for part in parts
    )


def hide(parts: Parts, number: int) -> str:
    return fill(parts, lambda gap: _marked(f"[{gap.hint or '…'}]", gap, number))


def reveal(parts: Parts, number: int) -> str:
    return fill(parts, lambda gap: _marked(gap.text, gap, number))


def _marked(shown: str, gap: Gap, number: int) -> str | None:
    return f"{GAP_OPEN}{shown}{GAP_CLOSE}" if gap.number == number else None


def stretches(text: str) -> Iterator[tuple[int, int, str]]:
    """The whole text, cut into "code", "math" and prose ("")."""
    done = 0
    for fence_start, fence_end in [*find_fences(text).closed, (len(text), len(text))]:
        start, prose = done, text[done:fence_start]
        for span, formula in scan(prose) if _MAY_BE_INLINE(prose) else ():
            if formula or span["code"]:
                yield done, start + span.start(), ""
                done = start + span.end()
                yield start + span.start(), done, "math" if formula else "code"
        yield done, fence_start, ""
        if fence_end > fence_start:
            yield fence_start, fence_end, "code"
        done = fence_end


@dataclass
class _OpenGap:
    gaps: list[Gap]  # `{{c1,2::x}}` is one gap inside another
    stretch: int | None  # the code or formula that it began in, and must end in
    nesting: int
    depth: int = 0
    hint_start: int = 0


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.parts: Parts = []
        self.gaps: list[Gap] = []
        self.open: list[_OpenGap] = []
        self.copied = 0

    def read(self, start: int, end: int, stretch: int | None) -> None:
        for token in _TOKEN.finditer(self.text, start, end):
            at = token.start()
            if at < self.copied:
                continue
            if numbers := token["numbers"]:
                self._begin(at, token.end(), numbers.split(","), stretch)
            elif self.open and self.open[-1].stretch == stretch:
                self._read_inside(token[0], at, self.open[-1])
            elif not self.open and stretch is None and _PLAIN_OPENER.match(self.text, at):
                self._begin(at, at + 2, ["0"], stretch)

    def finish(self) -> Parts:
        if self.open:
            raise CardError(r"a gap's {{ is never closed; for plain braces write \{\{")
        self._copy(len(self.text), 0)
        return self.parts

    def _read_inside(self, token: str, at: int, inner: _OpenGap) -> None:
        if token == "{":
            inner.depth += 1
        elif inner.depth:
            inner.depth -= token == "}"
        elif token == "::" and not inner.hint_start:
            self._copy(at, 2)
            inner.hint_start = at + 2
        elif self.text.startswith("}}", at):
            if inner.hint_start:
                for gap in inner.gaps:
                    gap.hint = self.text[inner.hint_start : at].strip()
                self.copied = at
            self._copy(at, 2)
            self.open.pop()
            if not inner.gaps[0].text.strip():
                raise CardError("a gap is empty")

    def _begin(self, at: int, end: int, numbers: list[str], stretch: int | None) -> None:
        nesting = len(numbers) + (self.open[-1].nesting if self.open else 0)
        if nesting > MAX_NESTING:
            raise CardError(f"gaps are nested more than {MAX_NESTING} deep")
        self._copy(at, end - at)
        target, gaps = self._target(), []
        for number in numbers:
            gaps.append(gap := Gap(int(number), []))
            target.append(gap)
            target = gap.parts
        self.gaps += gaps
        self.open.append(_OpenGap(gaps, stretch, nesting))

    def _copy(self, until: int, skip: int) -> None:
        if until > self.copied:
            self._target().append(self.text[self.copied : until])
        self.copied = until + skip

    def _target(self) -> Parts:
        return self.open[-1].gaps[-1].parts if self.open else self.parts
