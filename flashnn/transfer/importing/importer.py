"""Reads every source, then changes decks and progress in one step."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from flashnn.cards.card import cards_of
from flashnn.cards.deck import clean_topic
from flashnn.cards.reader import parse_note
from flashnn.formats.registry import reader_of
from flashnn.formats.source import Options, Skip, Source
from flashnn.store import journal
from flashnn.store.anki_notes import save_note_types
from flashnn.store.collection import Collection
from flashnn.store.database import transaction
from flashnn.store.deck_files import BUILTIN
from flashnn.store.last_import import LastImport, new_batch, record_import
from flashnn.store.origins import settle_before
from flashnn.system.errors import FlashnnError, UsageError, explain
from flashnn.system.progress import OnProgress, unwatched
from flashnn.system.text import inert, plural
from flashnn.transfer.importing.advice import settings_notice
from flashnn.transfer.importing.deck_changes import DeckChanges
from flashnn.transfer.importing.finding import Wanted, files_in, read_source
from flashnn.transfer.importing.ledger import Ledger
from flashnn.transfer.importing.media import MediaStore, SourceMedia
from flashnn.transfer.importing.merging import Merge
from flashnn.transfer.importing.offer import Offer, offer_of
from flashnn.transfer.importing.recognising import Aim
from flashnn.transfer.importing.report import FileReport, Report
from flashnn.transfer.importing.review_logs import ReviewLogs
from flashnn.transfer.importing.staging import staging_area
from flashnn.transfer.importing.undoing import changes_of
lazy from flashnn.transfer.importing.history import bring_history

STOPPED = "Stopped. Nothing was imported."


class Request(NamedTuple):
    paths: Sequence[Path]
    topic: str = ""
    format: str = ""
    options: Options = Options()
    dry_run: bool = False
    update: str = ""  # the deck that the source is a version of
    prune: bool = False
    bring_back: bool = False


class _Read(NamedTuple):
    format: str
    source: Source
    offers: list[Offer]  # one for each draft


class _CalledOff(Exception):
    """Rolls a dry run back."""


def import_files(
    collection: Collection,
    request: Request,
    now: float,
    progress: OnProgress = unwatched,
    committing: Callable[[], None] = lambda: None,
) -> Report:
    """Until `committing` is called, an exception stops the import, which then changes nothing."""
    if request.format:
        reader_of(request.format)
    if request.topic and not clean_topic(request.topic):
        raise UsageError(f"{request.topic!r} is no topic. Give a name, such as ml/cnn.")
    report = Report(request.dry_run)
    wanted = files_in(request.paths, report.skipped)
    if not wanted:
        report.skipped += [Skip(str(p), "no cards: it holds no deck files") for p in request.paths]
    db = collection.db
    with (
        staging_area(collection, now) as staging,
        ReviewLogs(staging.folder) as logs,
        suppress(_CalledOff),
    ):
        job = _Import(collection, request, MediaStore(staging), logs, report, progress)
        sources = job.read_all(wanted)
        with transaction(db):
            collection.refresh()
            job.merge_all(sources, now)
            progress("Saving", 0.9)
            if request.dry_run:
                raise _CalledOff
            committing()
            staging.promise(db)
        journal.finish(db, collection.home)
    return report


class _Import:
    def __init__(
        self,
        collection: Collection,
        request: Request,
        media: MediaStore,
        logs: ReviewLogs,
        report: Report,
        progress: OnProgress,
    ) -> None:
        self.collection, self.request, self.media = collection, request, media
        self.logs, self.report, self.progress = logs, report, progress

    def read_all(self, wanted: list[Wanted]) -> list[_Read]:
        """A named file that cannot be read stops the import; one found in a folder is skipped."""
        sources = []
        for index, file in enumerate(wanted):
            try:
                sources.append(self._read(file, index, 1 / len(wanted) / 2))
            except (FlashnnError, PermissionError) as error:
                if not file.folder:
                    raise
                self.report.skipped.append(Skip(str(file.path), explain(error)))
        return sources

    def _read(self, file: Wanted, number: int, share: float) -> _Read:
        done = number * share

        def reading(part: float) -> None:
            self.progress(f"Reading {file.path.name}", done + share * part * 0.8)

        reading(0)
        hour = self.collection.settings.rollover_hour
        options = self.request.options._replace(rollover_hour=hour, progress=reading)
        name, source = read_source(file.path, self.request.format, options, self.logs)
        if file.folder:
            self.logs.counts(file.path)  # a damaged package is skipped, so it must show now
        media = SourceMedia(self.media, source, file.folder or file.path.parent)
        offers = []
        for index, draft in enumerate(source.drafts):
            part = 0.8 + 0.2 * index / len(source.drafts)
            self.progress(f"Making the cards of {file.path.name}", done + share * part)
            offers.append(offer_of(draft, source, media))
            draft.notes, draft.prepared, draft.places, draft.originals = [], [], [], []
        filled = [offer for offer in offers if offer.sections]
        for offer in filled:
            offer.topic = self._topic(file, offer.name, alone=len(filled) == 1)
        if media.missing:
            names = ", ".join(name[:60] for name in sorted(media.missing)[:3])
            source.notices.append(
                f"{plural(len(media.missing), 'media file')} that its cards name did not come "
                f"with it: {names}{', …' if len(media.missing) > 3 else ''}"
            )
        if not filled:
            why = source.why_empty or ("all were skipped" if source.skipped else "none was found")
            source.skipped.append(Skip(str(file.path), f"no cards: {why}"))
        return _Read(name, source, offers)

    def _topic(self, file: Wanted, own: str, *, alone: bool) -> str:
        given = self.request.topic
        if not file.folder:
            topic = given if given and alone else f"{given}/{own or file.path.stem}"
        elif own:
            topic = f"{given}/{own}"
        else:
            inside = file.path.relative_to(file.folder).with_suffix("").as_posix()
            topic = f"{given or file.folder.resolve().name}/{inside}"
        return clean_topic(inert(topic)) or "imported"

    def merge_all(self, sources: list[_Read], now: float) -> None:
        collection, report, request, db = (
            self.collection,
            self.report,
            self.request,
            self.collection.db,
        )
        changes, batch = DeckChanges(collection, self.media.staging), new_batch(db, now)
        ledger, total, has_history = Ledger(db, batch), len(sources), False
        named = _deck_to_update(changes, request.update, sources) if request.update else ""
        while sources:  # each is let go once it is stored
            done = 0.9 - 0.4 * len(sources) / total
            name, source, offers = sources.pop(0)
            self.progress(f"Storing the cards of {source.path.name}", done)
            filled = [offer for offer in offers if offer.sections]
            aim = Aim(str(source.path.resolve()), bool(request.topic), named)
            merge = Merge(changes, self.media, ledger, report, filled, aim)
            merge.run(now, prune=request.prune, bring_back=request.bring_back)
            decks = [offer.deck for offer in filled if offer.deck]
            save_note_types(db, source.note_types)
            cards = sum(offer.card_count for offer in filled)
            report.files.append(FileReport(str(source.path), name, cards, decks))
            report.skipped += source.skipped
            for offer in filled:
                if report.dry_run:
                    made = (card for text in offer.sections for card in cards_of(parse_note(text)))
                    report.preview += [(offer.topic, card) for card in made]
                offer.outlines.clear()
            if any(draft.schedules for draft in source.drafts):
                self.progress(f"Storing the history of {source.path.name}", done + 0.2 / total)
                answers, is_new = bring_history(collection, source, self.logs, offers, now, batch)
                report.reviews += answers
                has_history |= is_new
            source.notices += merge.notices + settings_notice(source.settings, collection.settings)
            report.notices += [f"{source.path}: {notice}" for notice in source.notices]
        report.media = len(self.media.placed)
        if changes.digests or has_history or report.media:
            about = LastImport(batch, now, [path.name for path in request.paths])
            record_import(db, about, changes_of(changes, self.media.placed))
            settle_before(db, batch)


def _deck_to_update(changes: DeckChanges, name: str, sources: list[_Read]) -> str:
    """`name` is a topic, or a deck's file."""
    offers = [offer for source in sources for offer in source.offers if offer.sections]
    if len(offers) > 1:
        raise UsageError(f"--update is for a source of one deck, and this has {len(offers):,}.")
    home = changes.collection.home
    paths = {(base / name).resolve() for base in (Path(), home.root, home.decks)}
    decks = {deck for deck in changes.files if (home.root / deck).resolve() in paths}
    found = sorted(d for d in decks or changes.decks_of(name) if not d.startswith(BUILTIN))
    if len(found) != 1:
        choice = f"It may be {' or '.join(found)}." if found else "`flashnn topics` lists them."
        raise UsageError(f"{name!r} does not name one deck of yours. {choice}")
    for offer in offers:
        offer.topic = changes.topics[found[0]]
    return found[0]
