"""A text as lines that know whether they are code, and a line without its code and math."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import NamedTuple

from flashnn.cards.deck import without_front_matter
from flashnn.cards.fences import find_fences
from flashnn.cards.gaps import stretches
from flashnn.cards.note import trim
from flashnn.formats.source import SourceFile

SAMPLE = 60_000  # the characters from which a format is told
CODE, MATH = "\x01", "\x02"

HEADING = re.compile(r" {0,3}(#{1,6})[ \t\xa0]+(?=\S)")
RULE = re.compile(r" {0,3}(?:-{3,}+|\*{3,}+|_{3,}+)\s*+$")
BULLET = re.compile(r"\s*+[-*+•◦▪‣–●○·][ \t\xa0]+")

_SETTING = re.compile(r"\s*---\s*+(?![QC]:|Question)(?:#.*\n\s*+)*+[\w-]+ ?[:=](?!:)")
_BOLD_LINE = re.compile(r"^\*\*\w[^*\n]*+(?<=\S)\*\*", re.MULTILINE)
_QUOTED_FENCE = re.compile(r">[> ]*+(?:```++[^`]*+$|~~~)")
_LABEL_BEFORE_FENCE = re.compile(r"^[QAC]:(?= *(?:```|~~~))", re.MULTILINE)


class Line(NamedTuple):
    number: int
    text: str
    fenced: bool  # in a code fence, or in a comment of several lines
    tags: tuple[str, ...] = ()  # taken off its end

    @property
    def prose(self) -> str:
        """What may be structure."""
        return "" if self.fenced else self.text

    @property
    def is_empty(self) -> bool:
        return not self.fenced and not self.text.strip()


def is_plain_text(file: SourceFile) -> bool:
    """Whether `__init__` and `2*3*4` in it are meant as typed."""
    return file.path.suffix.lower() not in (".md", ".markdown") and not _BOLD_LINE.search(file.text)


def split_lines(text: str) -> tuple[str, list[Line]]:
    """The front matter, and the lines after it."""
    body = without_front_matter(text) if _SETTING.match(text) else text
    front_matter = text[: len(text) - len(body)]
    fences = find_fences(_LABEL_BEFORE_FENCE.sub("  ", body))
    lines, position, is_quoted = [], 0, False
    for number, line in enumerate(body.split("\n"), front_matter.count("\n") + 1):
        is_labelled = line[1:2] == ":" and not fences.covers(position)
        is_edge = bool(_QUOTED_FENCE.match(line))
        is_quoted = line.startswith(">") and is_quoted != is_edge
        is_code = is_edge or is_quoted or (fences.covers(position + 1) and not is_labelled)
        lines.append(Line(number, line, is_code))
        position += len(line) + 1
    return front_matter, lines


def joined(lines: Iterable[Line]) -> str:
    return trim("\n".join(line.text if line.fenced else line.text.rstrip() for line in lines))


def masked(text: str) -> str:
    """As long as the text, with CODE and MATH in place of each character of code and math."""
    if not any(sign in text for sign in "`$\\~"):
        return text
    signs = {"code": CODE, "math": MATH}
    return "".join(
        signs[kind] * (end - start) if kind else text[start:end]
        for start, end, kind in stretches(text)
    )


def replace_in_prose(pattern: re.Pattern[str], text: str, by: Callable[[str], str]) -> str:
    """`by` is given the text of each match that is not in code or math."""
    if not pattern.search(text):
        return text
    pieces, copied = [], 0
    for found in pattern.finditer(masked(text)):
        pieces += [text[copied : found.start()], by(text[found.start() : found.end()])]
        copied = found.end()
    return "".join([*pieces, text[copied:]])


def cut_at(pattern: re.Pattern[str], lines: list[Line]) -> list[list[Line]]:
    """In turn, the lines between two matches and the lines of a match. Code holds none."""
    text = "\n".join(line.text for line in lines)
    mask = "\n".join(masked(line.prose).ljust(len(line.text), CODE) for line in lines)
    edges = [edge for found in pattern.finditer(mask) for edge in found.span()]
    runs, first = [], 0
    for start, end in pairwise([0, *edges, len(text)]):
        pieces = text[start:end].split("\n")
        runs.append([lines[at]._replace(text=piece) for at, piece in enumerate(pieces, first)])
        first += len(pieces) - 1
    return runs


def excerpt(text: str) -> str:
    words = " ".join(text[:200].split())
    return repr(words if len(words) <= 50 else f"{words[:49]}…")
