"""Writes the user's edits into the fields of the Anki note that a note was imported from."""

from flashnn.cards.card import Kind, cards_of
from flashnn.cards.note import Note
from flashnn.formats.anki.catalog import NoteType
from flashnn.formats.anki.fields import FieldWriter
from flashnn.formats.anki.note_rows import sides_in_html
from flashnn.formats.html import to_markdown
from flashnn.formats.links import relink


def with_edits(
    fields: list[str], kind: NoteType, base: Note, ours: Note, writer: FieldWriter
) -> list[str] | None:
    """None if the edit has no place: a side is made of several fields, or there is a new card."""
    old, new = cards_of(base), cards_of(ours)
    if old[0].kind != new[0].kind or (new[0].kind is not Kind.CLOZE and len(new) > len(old)):
        return None
    if base[:2] == ours[:2]:
        return fields
    edited, shown = list(fields), [_without_paths(to_markdown(field)) for field in fields]
    templates = "".join(t.front + t.back for t in kind.templates.values())
    free = [n for n, name in enumerate(kind.fields) if f"{name}}}}}" in templates]
    before, after = (sides_in_html(writer, note, old[0].kind) for note in (base, ours))
    for side, was, html in zip(base[:2], before, after, strict=True):
        place = next((n for n in free if shown[n] == _without_paths(side)), None)
        if place is not None:
            free.remove(place)
            edited[place] = fields[place] if html == was else html
        elif html != was:
            return None
    return edited


def _without_paths(markdown: str) -> str:
    return relink(markdown, lambda name: "file")
