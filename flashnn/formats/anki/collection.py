"""Reads the collection in an Anki package: its notes, its schedules and its review log."""

from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from flashnn.formats.anki.catalog import open_database, read_catalog
from flashnn.formats.anki.drafts import Drafts
from flashnn.formats.anki.log_reader import ReviewLog, read_review_log
from flashnn.formats.anki.notes import convert_notes
from flashnn.formats.anki.occlusion import Mask, masked
from flashnn.formats.anki.package import Package, reading
from flashnn.formats.anki.presets import settings_of
from flashnn.formats.anki.schedules import read_cards, schedules_of
from flashnn.formats.source import History, Opener, Options, Source
from flashnn.memory.progress import Act, Phase
from flashnn.system.text import plural

# The log is read beside the last few parts, and then while the import stores the notes.
_PARTS_AFTER_LOG = 3


def read_collection(
    package: Package, database: Path, pool: Executor, resources: ExitStack, options: Options
) -> Source:
    """`resources` holds the database and the pool, and is taken over until the log is read."""
    source, hour = Source(package.path), options.rollover_hour
    with closing(open_database(database)) as db:
        catalog = read_catalog(db)
        cards = read_cards(db, catalog)
        source.settings = settings_of(db, catalog, cards.deck[cards.phase != Phase.NEW].tolist())
    if not cards.id.size:
        return Source(package.path, why_empty="the Anki collection in it is empty")
    drafts = Drafts(source, catalog, package, cards)
    parts, convert = drafts.parts(), partial(convert_notes, database, catalog)
    first = pool.map(convert, parts[:-_PARTS_AFTER_LOG])
    log = pool.submit(read_review_log, database, cards.id, catalog, hour)
    for done, converted in enumerate(chain(first, pool.map(convert, parts[-_PARTS_AFTER_LOG:])), 1):
        drafts.add(converted)
        options.progress(done / len(parts))
    source.media = partial(_media, package, drafts.masks)
    whereabouts = drafts.whereabouts

    def history(resources: ExitStack) -> History:
        with reading(package.path), resources:
            schedules = schedules_of(cards, whereabouts[1:], catalog, hour)
            read = log.result()
        return History(
            whereabouts[0], schedules, read.entries, _left_out(read, whereabouts[0] >= 0)
        )

    source.history = ThreadPoolExecutor(1).submit(history, resources.pop_all())
    return source


def _left_out(log: ReviewLog, imported: NDArray[np.bool]) -> list[str]:
    card, _, _, act, *_ = log.entries
    without_card = log.without_card + np.count_nonzero(~imported[card] & (act != Act.SCHEDULE))
    counts = {"not answers": log.not_answers, "of no card imported": int(without_card)}
    left_out = ((plural(count, "row"), why) for why, count in counts.items() if count)
    return [f"Left out {rows} of the review log: {why}." for rows, why in left_out]


def _media(package: Package, masks: dict[str, Mask], name: str) -> Opener | None:
    if (mask := masks.get(name)) and (picture := package.media(mask.picture)):
        return partial(masked, picture, mask)
    return package.media(name)
