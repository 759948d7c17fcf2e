"""Reads the collection in an Anki package: its notes, its schedules and its review log."""

from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from flashnn.formats.anki.catalog import open_database, read_catalog
from flashnn.formats.anki.drafts import Drafts
from flashnn.formats.anki.log_reader import read_review_log
from flashnn.formats.anki.notes import convert_notes
from flashnn.formats.anki.occlusion import Mask, masked
from flashnn.formats.anki.package import Package, reading
from flashnn.formats.anki.schedules import read_cards, schedules_of
from flashnn.formats.source import History, Opener, Options, Source
from flashnn.memory.progress import Act
from flashnn.parallel import in_parallel
from flashnn.text import plural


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
            drafts = Drafts(source, catalog, package, cards)
            parts = drafts.parts()
            with in_parallel(partial(convert_notes, database, catalog), parts) as results:
                log = read_review_log(db, cards.id, catalog, hour)
                for done, converted in enumerate(results, 1):
                    drafts.add(converted)
                    options.progress(done / len(parts))
        places = drafts.whereabouts
        schedules = schedules_of(cards, places[1:], catalog, hour)
    source.media = partial(_media, package, drafts.masks)
    source.history = History(places[0], schedules, log.entries)
    left_out = (places[0][log.entries[0]] < 0) & (log.entries[3] != Act.SCHEDULE)
    without_card = log.without_card + int(np.sum(left_out))
    for count, why in ((log.not_answers, "not answers"), (without_card, "of no card imported")):
        if count:
            source.notices.append(f"Left out {plural(count, 'row')} of the review log: {why}.")
    return source


def _media(package: Package, masks: dict[str, Mask], name: str) -> Opener | None:
    if (mask := masks.get(name)) and (picture := package.media(mask.picture)):
        return partial(masked, picture, mask)
    return package.media(name)
