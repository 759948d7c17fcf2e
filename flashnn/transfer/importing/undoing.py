"""Takes the last import back. What the user has done since stays."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple
from zlib import crc32

from flashnn.formats.links import link_target
from flashnn.store import journal
from flashnn.store.anki_notes import forget_versions
from flashnn.store.collection import Collection
from flashnn.store.database import transaction
from flashnn.store.incoming import take_back
from flashnn.store.last_import import Changes, last_import, take_changes
from flashnn.store.note_texts import held_notes
from flashnn.store.origins import forget_import
from flashnn.system.errors import FlashnnError
from flashnn.system.text import plural
from flashnn.transfer.importing.deck_changes import DeckChanges
from flashnn.transfer.importing.staging import staging_area


class Undone(NamedTuple):
    sources: list[str]
    removed: int  # these count notes
    restored: int
    kept: int  # edited since
    reviews: int

    def __str__(self) -> str:
        names = ", ".join(self.sources[:3]) + ", …" * (len(self.sources) > 3)
        kept = f" You have edited {plural(self.kept, 'note')} since, which you keep." * bool(
            self.kept
        )
        return (
            f"Took back the import of {names}: {plural(self.removed, 'note')} removed, "
            f"{self.restored:,} restored, {plural(self.reviews, 'review')} removed.{kept}"
        )


def changes_of(changes: DeckChanges, media: list[str]) -> Changes:
    """What `undo_import` needs to know."""
    notes: dict[object, tuple[int, int, str, str]] = {}
    for note_id, old_deck, old_text, _, text in changes.done:
        key = note_id or object()
        before = notes[key][2:] if key in notes else (old_deck, old_text)  # two sources had it
        notes[key] = (note_id, crc32(text.encode()), *before)
    backups = changes.staging.displaced
    decks = {deck: (digest, backups.get(deck, "")) for deck, digest in changes.digests.items()}
    return Changes(decks, list(notes.values()), media)


def undo_import(collection: Collection, now: float, committing: Callable[[], None]) -> Undone:
    """`committing` is as for `import_files`."""
    db, root = collection.db, collection.home.root
    with staging_area(collection, now) as staging:
        with transaction(db):
            collection.refresh()
            if not (last := last_import(db)):
                raise FlashnnError("There is no import to take back; only the last one can be.")
            done, changes = take_changes(db), DeckChanges(collection, staging)
            reviews = take_back(db, last.batch)
            forget_versions(db, last.batch)
            removed, restored, kept = _revert_notes(changes, done)
            forget_import(db, last.batch, kept)
            for deck, (digest, backup) in done.decks.items():
                if staging.digest_of(deck) == digest and (root / backup).exists():
                    changes.write_whole(deck, (root / backup).read_bytes() if backup else None)
            changes.apply(now, {})
            _remove_unused(changes, done.media)
            committing()
            staging.promise(db)
        journal.finish(db, collection.home)
    folders = {up for key in staging.displaced for up in PurePosixPath(key).parents[:-2]}
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):  # only an empty one goes
            (root / folder).rmdir()
    return Undone(last.sources, removed, restored, len(kept), reviews)


def _revert_notes(changes: DeckChanges, done: Changes) -> tuple[int, int, list[int]]:
    """Counts the notes removed and restored, and gives the ids of those edited since."""
    ids = {note_id for note_id, *_ in done.notes}
    held = {note.id: note for note in held_notes(changes.collection.db, "id", ids)}
    removed, restored, kept = 0, 0, []
    for note_id, checksum, deck, text in done.notes:
        note = held.get(note_id)
        if not note_id and text:
            changes.add(deck, text)
            restored += 1
        elif note and crc32(note.text.encode()) != checksum:
            kept.append(note_id)
        elif note:
            # A note that the user has put in another deck since stays there.
            changes.change(note, text, deck if note.deck in done.decks else "")
            restored, removed = restored + bool(text), removed + (not text)
    return removed, restored, kept


def _remove_unused(changes: DeckChanges, media: list[str]) -> None:
    notes = held_notes(changes.collection.db, "deck", set(changes.files)) if media else []
    links = "\n".join(note.text for note in notes if "![" in note.text)
    for key in filter(changes.staging.has, media):
        name = key.rpartition("/")[2]
        if name not in links and link_target(name) not in links:
            changes.staging.displace(key)
