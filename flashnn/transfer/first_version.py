"""The version of a note that Anki had when it was last imported from there."""

from flashnn.formats.anki.note_rows import checksums
from flashnn.formats.originals import Original
from flashnn.store.anki_notes import Version
from flashnn.store.origins import SourceNote


def first_version(uid: int, row: SourceNote, original: Original) -> Version:
    return Version(uid, row.changed_at, row.text, "", *checksums(original.type_id, original.fields))
