"""Reads an Anki package: its notes into drafts, and its review log into the scratch file."""

from functools import partial
from pathlib import Path
from tempfile import mkdtemp

from flashnn.formats.anki.catalog import read_catalog
from flashnn.formats.anki.drafts import Drafts
from flashnn.formats.anki.notes import convert_notes
from flashnn.formats.anki.package import Package, reading
from flashnn.formats.anki.presets import settings_of
from flashnn.formats.anki.schedules import AnkiCard
from flashnn.formats.source import Options, Source
from flashnn.store.anki.file import opened
from flashnn.system.parallel import in_parallel
from flashnn.system.text import plural
from flashnn.transfer.importing.review_logs import ReviewLogs


def read_package(path: Path, options: Options, logs: ReviewLogs) -> Source:
    database, hour = Path(mkdtemp(dir=logs.folder), "collection"), options.rollover_hour
    with reading(path):
        package = Package(path)
        package.unpack_collection(database)
        with opened(database) as anki:
            catalog = read_catalog(anki.rows)
            logs.send(path, database, catalog.is_first_scheduler, hour)
            cards = list(map(AnkiCard._make, anki.cards()))
            drafts = Drafts(package, catalog, cards, hour)
            source, parts = drafts.source, drafts.parts(anki.notes())
            source.settings = settings_of(anki.rows, catalog, [c.deck for c in cards if c.phase])
        if not cards:
            return Source(path, why_empty="the Anki collection in it is empty")
        with in_parallel(partial(convert_notes, catalog), parts) as results:
            for done, converted in enumerate(results, 1):
                drafts.add(converted)
                options.progress(done / len(parts))
    if drafts.moved:
        source.notices.append(
            f"A note's cards share one deck here, so {plural(drafts.moved, 'card')} went to the "
            "deck of the note's first card."
        )
    return source
