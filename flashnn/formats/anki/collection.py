"""Reads the collection in an Anki package: its notes, its schedules and its review log."""

from array import array
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from flashnn.cards.note import Note
from flashnn.formats.anki.catalog import Catalog, open_database, read_catalog
from flashnn.formats.anki.notes import Converted, convert_notes, mask_names
from flashnn.formats.anki.occlusion import Mask, masked
from flashnn.formats.anki.package import Package, reading
from flashnn.formats.anki.schedules import Cards, read_cards, read_log, schedules_of
from flashnn.formats.source import Draft, History, Opener, Options, Source
from flashnn.memory.progress import Act, Phase
from flashnn.parallel import in_parallel
from flashnn.text import plural

_NOTES_AT_ONCE = 2000


def read_package(path: Path, options: Options) -> Source:
    source, hour = Source(path), options.rollover_hour
    with reading(path), TemporaryDirectory(prefix="flashnn-") as folder:
        package, database = Package(path), Path(folder, "collection")
        package.unpack_collection(database)
        with closing(open_database(database)) as db:
            catalog = read_catalog(db)
            cards = read_cards(db, catalog)
            if not cards.id.size:
                return Source(path, why_empty="the Anki collection in it is empty")
            drafts, parts = _Drafts(source, catalog, package, len(cards.id)), _in_parts(cards)
            with in_parallel(partial(convert_notes, database, catalog), parts) as results:
                log = read_log(db, cards.id, catalog, hour)
                for done, converted in enumerate(results, 1):
                    drafts.add(converted)
                    options.progress(done / len(parts))
        places = np.array(drafts.places)
        schedules = schedules_of(cards, places[1:], catalog, hour)
    source.media = partial(_media, package, drafts.masks)
    source.history = History(places[0], schedules, log.entries)
    left_out = (places[0][log.entries[0]] < 0) & (log.entries[3] != Act.SCHEDULE)
    without_card = log.without_card + int(np.sum(left_out))
    for count, why in ((log.not_answers, "not answers"), (without_card, "of no card imported")):
        if count:
            source.notices.append(f"Left out {plural(count, 'row')} of the review log: {why}.")
    return source


def _in_parts(cards: Cards) -> list["array[int]"]:
    """Studied notes as they were made, then new ones in the order that Anki would show them."""
    notes, note_of_card = np.unique(cards.note, return_inverse=True)
    positions = np.full(len(notes), np.iinfo(np.int64).max)
    np.minimum.at(positions, note_of_card, np.where(cards.phase == Phase.NEW, cards.due, -1))
    order = np.lexsort((cards.ordinal, cards.note, positions[note_of_card]))
    rows = np.stack([cards.note[order], order, cards.ordinal[order], cards.deck[order]], axis=1)
    starts = np.flatnonzero(np.diff(rows[:, 0])) + 1
    parts = np.split(rows, starts[_NOTES_AT_ONCE - 1 :: _NOTES_AT_ONCE])
    return [array("q", part.tobytes()) for part in parts]


def _media(package: Package, masks: dict[str, Mask], name: str) -> Opener | None:
    if (mask := masks.get(name)) and (picture := package.media(mask.picture)):
        return partial(masked, picture, mask)
    return package.media(name)


class _Drafts:
    """Fills `source.drafts`, one for each deck that holds cards, and notes where each card went."""

    def __init__(self, source: Source, catalog: Catalog, package: Package, cards: int) -> None:
        self.source, self.catalog, self.package = source, catalog, package
        self.places = [[-1] * cards, [0] * cards, [0] * cards]  # draft, note and sibling
        self.masks: dict[str, Mask] = {}
        self._by_deck: dict[int, int] = {}
        self._by_topic: dict[str, int] = {}

    def add(self, converted: Converted) -> None:
        self.masks |= converted.masks
        for _, place, reason in converted.skipped:
            self.source.skip(place, reason)
        drafts, notes, siblings = self.places
        for note_id, deck, note, cards in converted.made:
            if converted.masks and isinstance(note, Note) and self._lacks_picture(note):
                self.source.skip(
                    f"note {note_id}", "the picture that it masks is not in the package"
                )
                continue
            index = self._by_deck[deck] if deck in self._by_deck else self._draft_for(deck)
            draft = self.source.drafts[index]
            for card, sibling in cards:
                drafts[card], notes[card], siblings[card] = index, len(draft.places), sibling
            draft.prepared.append(note)
            draft.places.append(f"note {note_id}")

    def _lacks_picture(self, note: Note) -> bool:
        mask = self.masks.get(mask_names(note.id)[0])
        return bool(mask and not self.package.media(mask.picture))

    def _draft_for(self, deck: int) -> int:
        levels = self.catalog.decks.get(deck, [])
        topic = "" if levels == ["Default"] else "/".join(p.replace("/", "-") for p in levels)
        if topic not in self._by_topic:
            self._by_topic[topic] = len(self.source.drafts)
            self.source.drafts.append(Draft(topic))
        self._by_deck[deck] = self._by_topic[topic]
        return self._by_deck[deck]
