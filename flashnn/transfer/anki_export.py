"""Writes an .apkg with the cards, their media, their answers and their due dates."""

import sqlite3
from collections.abc import Iterator
from functools import partial
from itertools import batched, chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from flashnn.cards.keys import IMPORTED
from flashnn.formats.anki.blank import collection_row
from flashnn.formats.anki.catalog import SLASH_IN_NAME
from flashnn.formats.anki.log_writer import memory_field, revlog_rows, schedule_fields
from flashnn.formats.anki.note_rows import own_notes
from flashnn.formats.anki.package import pack
from flashnn.formats.source import OWN_GUID
from flashnn.memory.days import day_start
from flashnn.memory.progress import Act
from flashnn.store import outgoing
from flashnn.store.anki.file import AnkiFile, created
from flashnn.store.anki_notes import Version
from flashnn.store.cards import Scope
from flashnn.store.collection import Collection
from flashnn.store.deck_files import path_of
from flashnn.store.deck_rows import DeckRow, decks_with_cards, listed_decks
from flashnn.store.topics import fold
from flashnn.system.parallel import in_parallel
from flashnn.system.text import plural
from flashnn.transfer.packed_media import PackedMedia
from flashnn.transfer.sending import Outbound, Sending

_NOTES_AT_ONCE = 1000
_HEADROOM = 10**9  # ids are times in Anki, so ours are counted from a fortnight ago


def write_package(
    path: Path, collection: Collection, scope: Scope, now: float
) -> tuple[list[str], list[Version]]:
    """Returns what the user should know, and the notes that Anki has not had in this form."""
    db, media = collection.db, PackedMedia(collection)
    sending = Sending(db, int(now * 1000) - _HEADROOM, int(now))
    chosen = decks_with_cards(db)
    chosen &= chosen if scope.deck_ids is None else scope.deck_ids
    decks = [deck for deck in listed_decks(db) if deck.id in chosen]
    notes = []
    for deck in decks:
        pack_file = partial(media.pack, path_of(deck.key, collection.home).parent)
        notes += [
            Outbound(*note, deck.macros, pack_file) for note in outgoing.notes_in(db, deck.id)
        ]
    with TemporaryDirectory(prefix="flashnn-") as folder:
        with created(database := Path(folder, "collection")) as anki:
            anki.add("notes", sending.restore(notes))
            own = [note for note in notes if note.id not in sending.places]
            # Only this process can pack media.
            plain = [note for note in own if "![" not in note.source]
            with_media = [note for note in own if "![" in note.source]
            written = {
                note.id: (note.source, note.kind, note.macros, sending.gap_numbers(note))
                for note in own
            }
            parts = batched((written[note.id] for note in plain), _NOTES_AT_ONCE, strict=False)
            with in_parallel(own_notes, list(parts)) as made:
                _add_progress(anki, collection, decks, sending, now)
                packed = (own_notes([written[note.id]], note.pack) for note in with_media)
                fields = chain.from_iterable(chain(made, packed))
                anki.add("notes", sending.own_rows(zip(plain + with_media, fields, strict=True)))
        pack(path, database, media.files)
    return list(_notices(db, sending, media, own)), sending.new_versions


def _notices(
    db: sqlite3.Connection, sending: Sending, media: PackedMedia, own: list[Outbound]
) -> Iterator[str]:
    for path in sorted(media.left_out):
        yield f"Left out {path}, which is outside your deck folders."
    if sending.unfit:
        yield (
            f"Your edits of {plural(sending.unfit, 'imported note')} do not fit their note types "
            "in Anki, so they go as new notes beside the originals."
        )
    unknown = (note for note in own if note.id not in sending.imported)
    if nameless := sum(
        f"<!-- id: {IMPORTED}" in n.source and OWN_GUID not in n.source for n in unknown
    ):
        yield (
            f"{plural(nameless, 'note')} from Anki can only go back as new notes. For them to go "
            "as the same ones, import a package of them here first, and export again."
        )
    if sending.is_first and outgoing.dates_from_first_release(db):
        yield "If Anki has notes from an export of flashnn 0.1.0, tick Merge note types there."
    if outgoing.notes_answered_here(db) & sending.known_to_anki:
        yield (
            "Anki takes no progress for cards that it has already. To bring yours over, import "
            "Anki's latest answers here, export again, and delete those notes in Anki before you "
            "import the file there."
        )


def _add_progress(
    anki: AnkiFile, collection: Collection, decks: list[DeckRow], sending: Sending, now: float
) -> None:
    db, settings, first = collection.db, collection.settings, sending.first
    answered_at = _add_log(anki, collection, decks, first)
    names = {
        fold(deck.topic): deck.topic.replace("/", "::").replace(SLASH_IN_NAME, "/")
        for deck in decks
    }
    numbers = {name: number for number, name in enumerate(names, 2)}
    day_zero = min(outgoing.first_due_day(db), collection.day(now)) - 1
    start = int(day_start(day_zero, settings.rollover_hour))
    titles = list(names.values())
    anki.add("col", [collection_row(titles, sending.used_types, start, now, settings)])
    position, steps = 0, (len(settings.learning_steps), len(settings.relearning_steps))
    for deck in decks:
        cards, rows, number = outgoing.cards_in(db, deck.id), [], numbers[fold(deck.topic)]
        for card_id, note_id, kind, gap, line, card in cards:
            anki_id, ordinal = sending.place_of(note_id, gap or 1 + (kind == "reversed"))
            place = (first + card_id, anki_id, number, ordinal, int(now), 0)
            at = answered_at.get(card_id) or start + (card.last_day - day_zero) * 86400
            schedule = schedule_fields(card, position + line, day_zero, steps)
            rows.append((*place, *schedule, 0, 0, 0, memory_field(card, at, int(now))))
        anki.add("cards", rows)
        position += max(card.line for card in cards)


def _add_log(
    anki: AnkiFile, collection: Collection, decks: list[DeckRow], first: int
) -> dict[int, int]:
    """Returns the Unix second of each card's latest answer."""
    entries = outgoing.answers_and_resets(collection.db, [deck.id for deck in decks])
    anki.add("revlog", revlog_rows(entries, first))
    latest = np.zeros(entries.card_id.max(initial=0) + 1, np.int64)
    np.maximum.at(latest, entries.card_id, entries.at // 1000 * (entries.act == Act.ANSWER))
    return dict(enumerate(latest.tolist()))
