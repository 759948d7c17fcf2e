"""Cuts text into rows of cells, each with the line on which it starts."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

QUOTING_SEPARATORS = ("\t", ",", ";", "|", " ", ":")  # those that spreadsheets and Anki write

_FENCED = re.compile(r"\s*+```\w*+ *+\n")

Row = list[str]


class Records(NamedTuple):
    rows: list[Row]
    lines: Sequence[int]

    def after(self, count: int) -> Records:
        return Records(self.rows[count:], self.lines[count:])


def unfenced(text: str) -> str:
    """A table that was copied with the code fence around it. Lines keep their numbers."""
    opening = _FENCED.match(text)
    inside = text[opening.end() :].rstrip() if opening else ""
    if not opening or not inside.endswith("\n```") or inside.count("```") > 1:
        return text
    return "\n" * opening[0].count("\n") + inside.removesuffix("```")


def split_records(text: str, separator: str, first_line: int = 1) -> Records:
    if '"' not in text or separator not in QUOTING_SEPARATORS:
        rows = [line.split(separator) for line in text.split("\n")]
        return Records(rows, range(first_line, first_line + len(rows)))
    rows = _well_quoted(text, separator) or _as_typed(text, separator)
    if len(rows) == text.count("\n") + (not text.endswith("\n")):
        return Records(rows, range(first_line, first_line + len(rows)))
    return _numbered(rows, separator, first_line)


def usual_width(rows: list[Row]) -> int:
    """The commonest number of cells, of two or more; of equally common ones, the smallest."""
    widths = Counter(len(row) for row in rows[:1000] if len(row) > 1)
    return max(sorted(widths), key=widths.__getitem__, default=1)


def _well_quoted(text: str, separator: str) -> list[Row]:
    """Nothing if a quotation mark may be part of the text."""
    if separator == "\t":
        return []
    spaced = _is_spaced(text, separator)
    table = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=spaced, strict=True)
    try:
        return list(table)
    except csv.Error:
        return []


def _is_spaced(text: str, separator: str) -> bool:
    """Whether a space stands between the separator and a quoted cell."""
    if re.match(rf'(?:.*\n)?(?:"[^"]*+"|[^"\n{separator}]*+)[{separator}] "', text):
        return True
    unquoted = re.sub(r'"[^"]*+"', '"', text[:3000].rpartition("\n")[0])
    return separator in unquoted and not re.search(rf"[{separator}]\S", unquoted)


def _as_typed(text: str, separator: str) -> list[Row]:
    """Quotation marks count only around a whole cell."""
    cell = rf'(?:("(?:[^"]++|"")*+") *+(?![^\n{separator}])|([^\n{separator}]*+))(.|\n|\Z)'
    cells = re.findall(cell.replace(" *+", "") if separator == " " else cell, text)
    # A program that quotes cells quotes all that hold a quotation mark. A person quotes words.
    by_hand = separator == "\t" and any('"' in bare for _, bare, _ in cells)
    rows: list[Row] = [[]]
    for quoted, bare, end in cells:
        inner = quoted[1:-1]
        is_speech = by_hand and not ("\n" in inner or "\t" in inner or '"' in inner)
        rows[-1].append(bare or (quoted if is_speech else inner.replace('""', '"')))
        if not end:
            break
        if end == "\n":
            rows.append([])
    return rows[:-1] if text.endswith("\n") else rows


def _numbered(rows: list[Row], separator: str, line: int) -> Records:
    width = usual_width(rows)
    kept: list[Row] = []
    lines: list[int] = []
    for row in rows:
        breaks = "".join(row).count("\n")
        if breaks and len(row) != width and (parts := _run_together(row, separator, width)):
            kept += parts
            lines += range(line, line + len(parts))
        else:
            kept.append(row)
            lines.append(line)
        line += breaks + 1
    return Records(kept, lines)


def _run_together(row: Row, separator: str, width: int) -> list[Row]:
    """The rows between two stray quotation marks, which only look like one long cell."""
    typed = separator.join(f'"{cell}"' if "\n" in cell else cell for cell in row)
    parts = [line.split(separator) for line in typed.split("\n")]
    return parts if all(len(part) == max(width, 2) for part in parts) else []
