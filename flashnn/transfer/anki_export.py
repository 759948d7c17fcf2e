"""Writes an .apkg with the cards, their media, their answers and their due dates."""

from functools import cache, partial
from hashlib import file_digest
from itertools import batched, chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from flashnn.formats.anki.blank import collection_row
from flashnn.formats.anki.log_writer import memory_field, revlog_rows, schedule_fields
from flashnn.formats.anki.note_rows import note_rows
from flashnn.formats.anki.package import pack
from flashnn.formats.names import safe_file_name
from flashnn.memory.days import day_start
from flashnn.memory.progress import Act
from flashnn.store import outgoing
from flashnn.store.anki.file import AnkiFile, created
from flashnn.store.cards import Scope
from flashnn.store.collection import Collection
from flashnn.store.deck_files import path_of
from flashnn.store.deck_rows import DeckRow, decks_with_cards, listed_decks
from flashnn.store.topics import fold
from flashnn.system.parallel import in_parallel
lazy from flashnn.render.media import find_media

_NOTES_AT_ONCE = 1000
_HEADROOM = 10**9  # ids are times in Anki, so ours are counted from a fortnight ago


def write_package(path: Path, collection: Collection, scope: Scope, now: float) -> None:
    db, media, first = collection.db, _Media(), int(now * 1000) - _HEADROOM
    chosen = decks_with_cards(db)
    chosen &= chosen if scope.deck_ids is None else scope.deck_ids
    decks = [deck for deck in listed_decks(db) if deck.id in chosen]
    with TemporaryDirectory(prefix="flashnn-") as folder:
        with created(database := Path(folder, "collection")) as anki:
            plain = []  # notes with no media, which any process can convert
            for deck in decks:
                notes = [(first + note[0], *note[1:]) for note in outgoing.notes_in(db, deck.id)]
                plain += [note for note in notes if "![" not in note[2]]
                pack_file = partial(media.pack, path_of(deck.key, collection.home).parent)
                anki.add(
                    "notes", note_rows(int(now), (n for n in notes if "![" in n[2]), pack_file)
                )
            parts = list(batched(plain, _NOTES_AT_ONCE, strict=False))
            with in_parallel(partial(note_rows, int(now)), parts) as made:
                _add_progress(anki, collection, decks, first, now)
                anki.add("notes", chain.from_iterable(made))
        pack(path, database, media.files)


def _add_progress(
    anki: AnkiFile, collection: Collection, decks: list[DeckRow], first: int, now: float
) -> None:
    db, settings = collection.db, collection.settings
    answered_at = _add_log(anki, collection, decks, first)
    names = {fold(deck.topic): deck.topic.replace("/", "::") for deck in decks}
    numbers = {name: number for number, name in enumerate(names, 2)}
    day_zero = min(outgoing.first_due_day(db), collection.day(now)) - 1
    start = int(day_start(day_zero, settings.rollover_hour))
    anki.add("col", [collection_row(list(names.values()), start, now, settings)])
    position, steps = 0, (len(settings.learning_steps), len(settings.relearning_steps))
    for deck in decks:
        cards, rows, number = outgoing.cards_in(db, deck.id), [], numbers[fold(deck.topic)]
        for card_id, note_id, kind, gap, line, card in cards:
            ordinal = gap - 1 if gap else kind == "reversed"
            place = (first + card_id, first + note_id, number, ordinal, int(now), 0)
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


class _Media:
    """Anki keeps all media in one folder, so two different files of one name are told apart."""

    def __init__(self) -> None:
        self.files: dict[str, Path] = {}
        self._digests: dict[str, str] = {}
        self.pack = cache(self._pack)

    def _pack(self, folder: Path, name: str) -> str | None:
        if not (path := find_media(name, folder)):
            return None
        with path.open("rb") as file:
            digest = file_digest(file, "sha256").hexdigest()
        packed = safe_file_name(path.name.replace("[", "").replace("]", "").replace("^", ""))
        if self._digests.setdefault(packed.casefold(), digest) != digest:
            packed = f"{digest[:10]}-{packed}"
        self.files[packed] = path
        return packed
