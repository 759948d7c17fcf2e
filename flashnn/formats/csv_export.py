"""Writes notes as a table that a spreadsheet keeps as text and an import reads back unchanged.

A table whose header has the column `flashnn` is such an export. Its cells are Markdown already:
the reader gives them to `note_of`, and the topic to `unguarded`, and converts nothing.
"""

import csv
import re
from collections.abc import Iterable
from pathlib import Path

from flashnn.cards.note import Note
from flashnn.cards.reader import parse_note
from flashnn.cards.writer import write_note

COLUMNS = ("front", "back", "topic", "tags", "flashnn")

# A formula, something that would become a number or a date, an indent, or what looks guarded.
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_LIVE = re.compile(
    r"\s*[=+\-@＝＋－＠]|['\s]|(?:true|false)\Z"
    rf"|(?=\D{{0,12}}\d)(?:{_MONTH}|[ap]m|[\d\s.,:/%$€£¥()e+-])++\Z",
    re.IGNORECASE,
)


def write_csv(path: Path, notes: Iterable[tuple[str, Note]]) -> None:
    """A row for each topic and note. The last column holds the note's other comments."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # the mark tells Excel
        table = csv.writer(file)
        table.writerow(COLUMNS)
        for topic, note in notes:
            comments = write_note(Note("-", "", *note[2:])._replace(tags=())).partition("\n")[2]
            cells = (note.question, note.answer, topic, " ".join(note.tags), comments)
            table.writerow([f"'{cell}" if _LIVE.match(cell) else cell for cell in cells])


def unguarded(cell: str) -> str:
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and _LIVE.match(cell, 1) else cell


def note_of(front: str, back: str, tags: str, comments: str) -> Note:
    """Raises CardError if the comments were spoilt."""
    comments = comments.replace("\xa0", " ").strip()
    rest = parse_note(f"## -\n{comments}") if comments else Note("")
    return rest._replace(
        question=unguarded(front), answer=unguarded(back), tags=tuple(unguarded(tags).split())
    )
