"""flashnn's notes as the rows of Anki's `notes` table."""

from collections.abc import Callable, Iterable, Mapping
from hashlib import sha1
from typing import NamedTuple
from unicodedata import normalize
from zlib import crc32

from flashnn.cards.card import Card, Kind, cards_of, cloze_of
from flashnn.cards.gaps import Gap, Parts
from flashnn.cards.macros import stored_macros, with_macros
from flashnn.cards.marks import unmarked
from flashnn.cards.note import Note
from flashnn.cards.reader import parse_note
from flashnn.formats.anki import blank
from flashnn.formats.anki.fields import FieldWriter


class Fields(NamedTuple):
    """A note as Anki stores it."""

    type_id: int
    fields: str
    tags: str

    def row(self, note_id: int, guid: str, changed_at: int) -> tuple[object, ...]:
        first = self.fields.partition("\x1f")[0]
        checksum = int.from_bytes(sha1(first.encode(), usedforsecurity=False).digest()[:4])
        about = (note_id, guid, self.type_id, changed_at, 0)
        return *about, self.tags, self.fields, first[:60], checksum, 0, ""


# A section, its kind, its deck's macros, and the number in Anki of each gap that has another there.
type Written = tuple[str, str, str, Mapping[int, int]]


def own_notes(
    notes: Iterable[Written], pack: Callable[[str], str | None] = lambda name: None
) -> list[Fields]:
    """In flashnn's note types. `pack` is as for FieldWriter."""
    writer = FieldWriter(pack)
    return [
        _own(writer, with_macros(parse_note(source), stored_macros(macros)), Kind(kind), numbers)
        for source, kind, macros, numbers in notes
    ]


def own_fields(source: str) -> tuple[int, str]:
    """As an export would have them, if no two of its media had one name."""
    kind = cards_of(parse_note(source))[0].kind
    return own_notes([(source, kind, "{}", {})], lambda name: name.rpartition("/")[2])[0][:2]


def _own(writer: FieldWriter, note: Note, kind: Kind, numbers: Mapping[int, int]) -> Fields:
    fields = sides_in_html(writer, note, kind, numbers)
    if kind is Kind.CLOZE:
        return Fields(blank.CLOZE, "\x1f".join(fields), joined_tags(note.tags))
    return Fields(blank.BASIC, "\x1f".join([*fields, "y" * note.reverse]), joined_tags(note.tags))


def sides_in_html(
    writer: FieldWriter, note: Note, kind: Kind, numbers: Mapping[int, int] = {}
) -> list[str]:
    if kind is Kind.CLOZE:
        parts, extra = cloze_of(note)
        sides = writer.cloze(_renumbered(parts, numbers) if numbers else parts), writer.html(extra)
    elif kind in (Kind.BASIC, Kind.REVERSED):
        sides = writer.html(note.question), writer.html(note.answer)
    else:
        front, back = map(unmarked, Card(note, kind).faces()[:2])
        sides = writer.html(front), writer.html(back)
    return [side.replace("\x1f", " ") for side in sides]


def _renumbered(parts: Parts, numbers: Mapping[int, int]) -> Parts:
    return [
        part
        if isinstance(part, str)
        else Gap(numbers.get(part.number, part.number), _renumbered(part.parts, numbers), part.hint)
        for part in parts
    ]


def joined_tags(tags: Iterable[str]) -> str:
    return f" {words} " if (words := " ".join(tags)) else ""


def checksums(type_id: int, fields: str) -> tuple[int, int]:
    """Of the question and the answer, or twice of all fields if the two cannot be told apart."""
    data = normalize("NFC", fields).encode()  # as Anki stores it
    front, back, *_ = (*data.split(b"\x1f"), b"") if type_id == blank.BASIC else (data, data)
    return crc32(front), crc32(back)
