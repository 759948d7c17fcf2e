"""The review logs of an import's packages, which wait in a scratch file until it stores them."""

from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from pathlib import Path

from flashnn.formats.source import Source
from flashnn.store.database import Database
from flashnn.store.incoming import Added, Sibling, add_sent, receiving
from flashnn.system.text import plural
lazy from flashnn.formats.anki.package import reading
lazy from flashnn.store.anki.review_log import send_review_log


class ReviewLogs(ExitStack):
    """SQLite converts a log on another core while the package's notes are read and stored."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder, self._scratch = folder, folder / "entries"
        self._thread = self.enter_context(ThreadPoolExecutor(1))
        self._sent: dict[Path, tuple[int, Future[tuple[int, int]]]] = {}
        self._is_attached = False

    def send(self, package: Path, database: Path, first_scheduler: bool, hour: int) -> None:
        details = (database, self._scratch, number := len(self._sent), first_scheduler, hour)
        self._sent[package] = number, self._thread.submit(send_review_log, *details)

    def counts(self, package: Path) -> tuple[int, int]:
        """Waits for its answers, and counts them and the rows that are left out."""
        if package not in self._sent:
            return 0, 0
        with reading(package):
            return self._sent[package][1].result()

    def store(
        self, db: Database, source: Source, found: list[tuple[int, int, Sibling]], batch: int
    ) -> Added:
        """`found` is as for `add_sent`."""
        if source.path not in self._sent:
            return Added()
        answers, others = self.counts(source.path)
        if not self._is_attached:
            wait(future for _, future in self._sent.values())
            self.enter_context(receiving(db, self._scratch))
            self._is_attached = True
        added = add_sent(db, self._sent[source.path][0], found, batch)
        lost = answers - added.answers - added.repeats
        for count, why in ((others, "not answers"), (lost, "of no card imported")):
            if count:
                source.notices.append(f"Left out {plural(count, 'row')} of the review log: {why}.")
        return added
