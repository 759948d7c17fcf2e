"""flashnn's notes as the rows of Anki's `notes` table."""

from collections.abc import Callable, Iterable
from hashlib import sha1

from flashnn.cards.card import Card, Kind, cloze_of
from flashnn.cards.keys import IMPORTED
from flashnn.cards.marks import unmarked
from flashnn.cards.reader import parse_note
from flashnn.formats.anki import blank
from flashnn.formats.anki.fields import FieldWriter
from flashnn.formats.source import OWN_GUID, own_uid

Stored = tuple[int, int, str, str]  # its id in Anki, its uid, its section and its kind
Row = tuple[object, ...]


def note_rows(
    now: int, notes: Iterable[Stored], pack: Callable[[str], str | None] = lambda name: None
) -> list[Row]:
    """`pack` is as for FieldWriter, and is needed only if a note names media."""
    fields = FieldWriter(pack)
    return [_row(now, fields, *note) for note in notes]


def _row(now: int, fields: FieldWriter, note_id: int, uid: int, source: str, kind: str) -> Row:
    note = parse_note(source)
    if kind == "cloze":
        parts, extra = cloze_of(note)
        note_type, front, back = blank.CLOZE, fields.cloze(parts), fields.html(extra)
    else:
        front, back = note[:2]
        if kind not in ("basic", "reversed"):
            front, back = map(unmarked, Card(note, Kind(kind)).faces()[:2])
        note_type = blank.REVERSED if note.reverse else blank.BASIC
        front, back = fields.html(front), fields.html(back)
    if "\x1f" in source:
        front, back = front.replace("\x1f", " "), back.replace("\x1f", " ")
    tags = f" {' '.join(note.tags)} " if note.tags else ""
    checksum = int.from_bytes(sha1(front.encode(), usedforsecurity=False).digest()[:4])
    # A note that came from another home's export goes back under the name that it has there.
    guid = f"{OWN_GUID}{own_uid(note.id.removeprefix(IMPORTED)) or uid:x}"
    text = f"{front}\x1f{back}"
    return note_id, guid, note_type, now, 0, tags, text, front[:60], checksum, 0, ""
