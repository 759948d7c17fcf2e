"""Writes the gaps of another program as flashnn's."""

import re
from typing import NamedTuple

from flashnn.formats.pages.lines import CODE, MATH, masked, replace_in_prose

_BRACES = re.compile(r"\{(?=\{)|(?<=\{)\{")
_HINT_SIGN = re.compile(r"::|:\Z")


class Span(NamedTuple):
    start: int  # with the marks around the gap
    end: int
    text: str
    number: int = 0  # gaps with the same number are asked together
    hint: str = ""


def spans_of(pattern: re.Pattern[str], text: str) -> list[Span]:
    """The gaps outside code and math. The names of the groups start with those of the fields."""
    spans = []
    for gap in pattern.finditer(masked(text)):
        got = {n.rstrip("_"): text[slice(*gap.span(n))] for n in pattern.groupindex if gap[n]}
        spans.append(Span(*gap.span(), got["text"], int(got.get("number", 0)), got.get("hint", "")))
    return spans


def with_gaps(text: str, spans: list[Span]) -> str:
    """Inside a formula or code only a numbered gap counts, and then all are numbered."""
    mask = masked(text)
    if any(mask[span.start] in (CODE, MATH) for span in spans):
        spans = [span._replace(number=span.number or n) for n, span in enumerate(spans, 1)]
    pieces, copied = [], 0
    for span in spans:
        inner = replace_in_prose(_HINT_SIGN, span.text, lambda signs: "\\:" * len(signs))
        number = f"c{span.number}::" if span.number else ""
        hint = f"::{span.hint}" if span.hint else ""
        pieces += [_as_text(text, mask, copied, span.start), "{{", number, inner, hint, "}}"]
        copied = span.end
    return "".join([*pieces, _as_text(text, mask, copied, len(text))])


def _as_text(text: str, mask: str, start: int, end: int) -> str:
    pieces = []
    for brace in _BRACES.finditer(mask, start, end):
        pieces += [text[start : brace.start()], "\\"]
        start = brace.start()
    return "".join([*pieces, text[start:end]])
