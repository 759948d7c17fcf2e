"""Decides as which Anki note each note goes out, so that Anki updates the one that it has."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from flashnn.cards.keys import IMPORTED
from flashnn.cards.reader import parse_note
from flashnn.cards.siblings import match_cards
from flashnn.formats.anki.blank import OWN_TYPES
from flashnn.formats.anki.catalog import note_type_in
from flashnn.formats.anki.fields import FieldWriter
from flashnn.formats.anki.note_rows import Fields, checksums, joined_tags
from flashnn.formats.originals import Original, original_in
from flashnn.formats.source import OWN_GUID, own_uid
from flashnn.store import anki_notes
from flashnn.store.anki_notes import Version
from flashnn.store.note_rows import readable_cards
from flashnn.store.origins import notes_from_anki
from flashnn.transfer.first_version import first_version
lazy from flashnn.formats.anki.restoring import with_edits

_OTHER_TYPE = 2**63  # added to a uid, it names a second Anki note for the same note here

type Pack = Callable[..., str | None]  # given a file's path here, and the name wanted for it


class Outbound(NamedTuple):
    id: int
    uid: int
    source: str
    kind: str
    macros: str  # its deck's, as JSON
    pack: Pack


class Sending:
    """Anki ids are ours, counted from `first`."""

    def __init__(self, db: sqlite3.Connection, first: int, now: int) -> None:
        self.first, self.now = first, now
        self._versions = anki_notes.versions_by_uid(db)
        self.imported = {row.note_id: row for row in notes_from_anki(db)}
        self._types = {n: note_type_in(text) for n, text in anki_notes.note_types(db).items()}
        self.is_first = not self._versions
        self.used_types = dict(OWN_TYPES)
        self.new_versions: list[Version] = []
        self.known_to_anki: set[int] = set()  # note ids
        self.unfit = 0  # imported notes whose edits have no place in Anki's note
        # By note id, unless it is plain: its id in Anki, and the ordinal of each sibling number.
        self.places: dict[int, tuple[int, dict[int, int]]] = {}
        self._numbers: dict[int, dict[int, int]] = {}

    def restore(self, notes: list[Outbound]) -> Iterator[tuple[object, ...]]:
        """The rows of those that go back as the notes that they were. They get their `places`."""
        families: dict[str, list[tuple[Outbound, Original]]] = defaultdict(list)
        for note in notes:
            if row := self.imported.get(note.id):
                original = original_in(row.original)
                later = (
                    v for v in self._versions.get(note.uid, ()) if v.changed_at > row.changed_at
                )
                self._versions[note.uid] = [first_version(note.uid, row, original), *later]
                if not own_uid(original.guid):
                    families[original.guid].append((note, original))
        taken = {self.first + note.id for note in notes}
        for guid, parts in families.items():
            original = max((each for _, each in parts), key=lambda each: each.changed_at)
            anki_id = self.first + parts[0][0].id if original.id in taken else original.id
            taken.add(anki_id)
            fields = self._restored(original, parts, anki_id)
            fitting = [note for note, _ in parts if note.id in self.places]
            self.unfit += len(parts) - len(fitting)
            if fitting:
                yield fields.row(anki_id, guid, self._changed_at(fitting, fields))

    def _restored(
        self, original: Original, parts: list[tuple[Outbound, Original]], anki_id: int
    ) -> Fields:
        kind, text, tags = self._types[original.type_id], original.fields, original.tags
        for name, path in original.media.items():
            text = text.replace(name, parts[0][0].pack(path, name) or name)
        fields = text.split("\x1f")
        for note, its_original in parts if len(fields) == len(kind.fields) else ():
            edited, base = fields, self.imported[note.id].text
            if note.source != base:
                was, ours = parse_note(base), parse_note(note.source)
                if not (
                    edited := with_edits(fields, kind, was, ours, FieldWriter(note.pack)) or []
                ):
                    continue
                tags = tags if ours.tags == was.tags else joined_tags(ours.tags)
            fields, self.used_types[original.type_id] = edited, kind
            self.places[note.id] = anki_id, dict(its_original.ordinals)
        return Fields(original.type_id, "\x1f".join(fields), tags)

    def gap_numbers(self, note: Outbound) -> dict[int, int]:
        """A gap keeps the number that it has in Anki, where that number names its card."""
        versions = self._versions.get(note.uid, ()) if note.kind == "cloze" else ()
        if not versions or (versions[-1].text == note.source and not versions[-1].numbers):
            return {}
        known = _numbers_of(versions[-1])
        old, new = readable_cards(versions[-1].text), readable_cards(note.source)
        kept = {new[n].gap: known.get(old[o].gap) for n, o in match_cards(old, new).items()}
        used = {number for version in versions for number in _numbers_of(version).values()}
        numbers = {}
        for gap in (card.gap for card in new):
            numbers[gap] = kept.get(gap) or (max(used) + 1 if gap in used else gap)
            used.add(numbers[gap])
        self.places[note.id] = self.first + note.id, {g: n - 1 for g, n in numbers.items()}
        self._numbers[note.id] = numbers
        return numbers

    def own_rows(self, notes: Iterable[tuple[Outbound, Fields]]) -> Iterator[tuple[object, ...]]:
        for note, fields in notes:
            # A note from another home's export goes back under the name that it has there.
            has_name = OWN_GUID in note.source
            uid = (
                has_name and own_uid(parse_note(note.source).id.removeprefix(IMPORTED))
            ) or note.uid
            first = self._versions.get(note.uid, ())[:1]
            if first and first[0].text != note.source and not has_name:
                was_cloze = any(card.gap for card in readable_cards(first[0].text))
                uid += _OTHER_TYPE * (was_cloze != (note.kind == "cloze"))
            guid = f"{OWN_GUID}{uid:x}"
            yield fields.row(self.first + note.id, guid, self._changed_at([note], fields))

    def _changed_at(self, notes: list[Outbound], fields: Fields) -> int:
        """Anki takes a note only if it is newer, so an unchanged one keeps its time."""
        sums = checksums(fields.type_id, fields.fields)
        lasts = [self._versions[note.uid][-1] for note in notes if note.uid in self._versions]
        latest = max((last.changed_at for last in lasts), default=0)
        if lasts:
            self.known_to_anki.update(note.id for note in notes)
            if all(_is_same(last, note, sums) for last, note in zip(lasts, notes, strict=True)):
                return latest
        changed_at = max(self.now, latest + 1)
        for note in notes:
            numbers = " ".join(map(str, self._numbers.get(note.id, {}).values()))
            self.new_versions.append(Version(note.uid, changed_at, note.source, numbers, *sums))
        return changed_at

    def place_of(self, note_id: int, sibling: int) -> tuple[int, int]:
        """A card's note in Anki, and its ordinal."""
        anki_id, ordinals = self.places.get(note_id) or (self.first + note_id, {})
        return anki_id, ordinals.get(sibling, sibling - 1)


def _numbers_of(version: Version) -> dict[int, int]:
    gaps = [card.gap for card in readable_cards(version.text) if card.gap]
    return dict(zip(gaps, list(map(int, version.numbers.split())) or gaps, strict=True))


def _is_same(last: Version, note: Outbound, sums: tuple[int, int]) -> bool:
    """A comment that Anki never sees, such as a demo, is no change."""
    if last.text == note.source or (last.front, last.back) != sums:
        return last.text == note.source
    was, now = parse_note(last.text), parse_note(note.source)
    return (was.tags, was.reverse) == (now.tags, now.reverse)
