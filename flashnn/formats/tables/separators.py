"""Finds what stands between a question and its answer, and mends rows that hold it as text."""

import re
from collections.abc import Iterator
from itertools import batched, pairwise
from typing import NamedTuple

from flashnn.formats.tables.headers import named_header
from flashnn.formats.tables.records import (
    QUOTING_SEPARATORS,
    Records,
    Row,
    split_records,
    usual_width,
)

NAMES = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":", "space": " "}
SAMPLE = 30_000  # characters

_OF_TABLES = ("\t", ",", ";", "|")
_OF_LISTS = (" - ", " – ", " — ", " → ", " -> ", " = ", " : ", ": ", "：", " / ")
# The `==` of a pinned version and the `/>` of a tag are no separators.
_MADE_UP = re.compile(r"(?<=[\w?!.)\s])(?![=>~]=\d+\.|/>)[|#@=~;>%/^-]{2,8}(?=[\w\s(])")
_DASH = re.compile(r"[ \xa0][-–—][ \xa0]")


class Fit(NamedTuple):
    """How well one separator explains the start of a text."""

    separator: str
    has_header: bool
    splits: float  # the share of rows that it cuts in two or more
    even: float  # the share that it cuts into the usual number of cells
    in_prose: bool  # it is mostly followed by a space, or stands between digits
    rows: int

    @property
    def rank(self) -> tuple[float, ...]:
        is_tabbed = self.separator == "\t" and self.splits >= 0.5
        merit = self.splits - 0.3 * self.in_prose + 0.2 * self.even
        is_usual = self.separator in _OF_TABLES
        return self.has_header, is_tabbed, round(merit, 2), is_usual, self.even, self.rows


def separator_named(typed: str) -> str:
    return NAMES.get(typed.strip().casefold()) or typed.replace("\\t", "\t")


def name_of(separator: str) -> str:
    return next((name for name, sign in NAMES.items() if sign == separator), repr(separator))


def fits(text: str) -> list[Fit]:
    """The separators that cut at least half of the rows, the best first."""
    sample = text if len(text) <= SAMPLE else text[: text.rfind("\n", 0, SAMPLE) + 1 or SAMPLE]
    made_up = dict.fromkeys(_MADE_UP.findall(sample[:500])[:3])
    found = [_fit(sample, sign) for sign in (*_OF_TABLES, *_OF_LISTS, *made_up) if sign in sample]
    good = [fit for fit in found if fit.splits >= 0.5 or fit.has_header]
    longer = [fit for fit in good if fit.separator in made_up]
    good = [fit for fit in good if not any(_is_part(fit, whole) for whole in longer)]
    return sorted(good, key=lambda fit: fit.rank, reverse=True)


def rivals(found: list[Fit]) -> list[str]:
    """The best separator, and any other of a table that fits just as well."""
    best = found[0]
    if best.separator not in _OF_TABLES:
        return [best.separator]
    return [fit.separator for fit in found if fit.rank == best.rank]


def cut(text: str, separator: str, first_line: int = 1) -> Records:
    """A card is a line, unless it is written in one of Quizlet's other ways."""
    if _DASH.fullmatch(separator):  # a word processor changes some dashes and leaves others
        lines = text.split("\n")
        text = "\n".join(x if separator in x else _DASH.sub(separator, x, 1) for x in lines)
    if f'{separator}"' not in text[:SAMPLE] and f'"{separator}' not in text[:SAMPLE]:
        for end in _ends_of_cards(text[:SAMPLE], separator):
            if records := _cut_at(end, text, separator, first_line):
                return records
    return split_records(text, separator, first_line)


def mended(row: Row, separator: str, width: int, *, at_first: bool) -> Row | None:
    """A row with too many cells as `width` of them, or None if it can be read in several ways."""
    while len(row) > width and not row[-1].strip():
        row = row[:-1]
    if len(row) == width:
        return row
    if separator == "\t" or not separator:
        return [*row[:1], "\n\n".join(filter(None, row[1:]))] if width == 2 else row
    if len(whole := _outside(row)) >= width:
        row = _joined(row, separator, whole)
    # In prose a space follows a comma; the separator has none.
    starts = [at for at, cell in enumerate(row) if not at or not cell.startswith(" ")]
    if len(row) == width:
        return row
    if separator not in QUOTING_SEPARATORS or len(starts) != width:
        asking = [at + 1 for at, cell in enumerate(row[:-1]) if cell.rstrip().endswith("?")]
        is_clear = at_first or asking or len(starts) == 1 or separator not in QUOTING_SEPARATORS
        if width != 2 or not is_clear:
            return None
        starts = [0, asking[0] if asking else 1]
    return _joined(row, separator, starts)


def _joined(row: Row, separator: str, starts: list[int]) -> Row:
    return [separator.join(row[start:end]) for start, end in pairwise([*starts, len(row)])]


def _outside(row: Row) -> list[int]:
    """The cells that do not start inside brackets, code or a formula."""
    starts, depth, ticks, dollars = [], 0, 0, 0
    has_math = "".join(row).count("$") % 2 == 0
    for at, cell in enumerate(row):
        if depth <= 0 and ticks % 2 == 0 and not (has_math and dollars % 2):
            starts.append(at)
        depth += sum(map(cell.count, "([{")) - sum(map(cell.count, ")]}"))
        ticks, dollars = ticks + cell.count("`"), dollars + cell.count("$")
    return starts


def _fit(sample: str, separator: str) -> Fit:
    rows = [row for row in cut(sample, separator).rows if "".join(row).strip()]
    if len(rows) > 1:
        rows = [row for row in rows if len(row) > 1 or not row[0].startswith("#")] or rows
    split = [row for row in rows if len(row) > 1]
    if separator != "|" and 2 * sum(not row[0].strip() for row in split) > len(split):
        split = [row for row in split if sum(map(bool, row)) > 1]  # indented text is no table
    if separator not in _OF_TABLES:
        split = [row for row in split if row[0].strip(" \t-*#") and len(_outside(row)) > 1]
    width = usual_width(split)
    prosaic = sum(_is_punctuation(row, separator) for row in split)
    count = max(len(rows), 1)
    return Fit(
        separator,
        has_header=named_header(rows) is not None,
        splits=len(split) / count,
        even=sum(len(row) == width for row in split) / count,
        in_prose=2 * prosaic > len(split),
        rows=len(split),
    )


def _is_punctuation(row: Row, separator: str) -> bool:
    if separator not in (",", ";"):
        return separator == ": "
    return all(
        (after[:1] == " " and before[-1:] != " ")
        or (separator == "," and before[-1:].isdigit() and after[:1].isdigit())
        for before, after in pairwise(row)
    )


def _is_part(fit: Fit, whole: Fit) -> bool:
    return (
        fit is not whole and fit.separator in whole.separator and whole.splits >= 0.9 * fit.splits
    )


def _ends_of_cards(sample: str, separator: str) -> Iterator[str]:
    """Patterns for what may stand between two cards, in a text whose sides have several lines."""
    if "\n\n" in sample:
        yield r"\n(?:[ \t]*+\n)++"
    side = re.escape(separator)
    for sign in map(re.escape, dict.fromkeys([";", *_MADE_UP.findall(sample[:500])[:3]])):
        before_card = rf"{sign}(?=\S(?:(?!{sign}).){{0,500}}?{side})"
        is_used = re.search(rf"{side}.{{0,500}}?{before_card}|{sign}\s*+\Z", sample)
        if is_used and not re.search(sign, separator):
            yield rf"{before_card}|{sign}\s*+\Z"
    lines = sample.strip("\n").split("\n")
    if separator == "\t" and all(lines) and {line.count("\t") for line in lines} == {0, 1}:
        yield r"\n(?=[^\t\n]++\t)"


def _cut_at(end: str, text: str, separator: str, line: int) -> Records | None:
    """Only if each piece starts with a card and no line further down looks like one."""
    rows, lines = [], []
    for piece, gap in batched([*re.split(f"({end})", text), ""], 2, strict=True):
        first, _, rest = piece.strip("\n").partition("\n")
        if first.strip():
            if separator not in first or separator in rest.replace(", ", "").replace("; ", ""):
                return None
            rows.append(piece.strip("\n").split(separator))
            lines.append(line + len(piece) - len(piece.lstrip("\n")))
        line += (piece + gap).count("\n")
    return Records(rows, lines) if len(rows) > 1 else None
