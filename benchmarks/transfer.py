"""Import and export beside Anki's own library, on whole processes, with peak memory."""

import csv
import mmap
import shutil
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from subprocess import DEVNULL, Popen

from benchmarks.large import CARDS, REVIEWS_EACH
from benchmarks.measure import FLASHNN, Cost, Row, environment, run
from flashnn.store.locks import exclusive
from flashnn.store.log import count_answers
from flashnn.system.home import Home

ROUNDS = 7

Measure = Callable[[Sequence[object], Path], Cost]
Trial = Callable[[Measure], Cost]

_OPEN = "import sys; from anki.collection import *; col = Collection(sys.argv[1]); f = sys.argv[2]"
_ANKI = {
    "nothing": "",
    "import": "col.import_anki_package(ImportAnkiPackageRequest(package_path=f, "
    "options=ImportAnkiPackageOptions(with_scheduling=True)))",
    "export": "col.export_anki_package(out_path=f, limit=None, "
    "options=ExportAnkiPackageOptions(with_scheduling=True, with_media=True))",
    "csv": "col.import_csv(ImportCsvRequest(path=f, metadata=col.get_csv_metadata(f, None)))",
}


def anki(work: str, folder: Path, file: object = "", measure: Measure = run) -> Cost:
    script = f"{_OPEN}\n{_ANKI[work]}\ncol.close()"
    return measure([sys.executable, "-c", script, folder / "collection.anki2", file], folder)


def with_workers(command: Sequence[object], home: Path) -> Cost:
    """The peak memory of a process and its workers together. Watching it spoils the time."""
    peak = 0
    with Popen(list(map(str, command)), env=environment(home), stdout=DEVNULL) as process:
        while process.poll() is None:
            with suppress(OSError):  # one of them has just ended
                peak = max(peak, sum(map(_resident_bytes, _family(process.pid))))
            time.sleep(0.005)
    if process.returncode:
        raise SystemExit(f"{command} failed.")
    return Cost(0, peak / 2**20)


def _family(pid: int) -> list[int]:
    """Without a child that has not yet become its own program, and shows its parent's memory."""
    children = map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())
    command = Path(f"/proc/{pid}/cmdline").read_bytes()
    return [pid, *(c for c in children if Path(f"/proc/{c}/cmdline").read_bytes() != command)]


def _resident_bytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * mmap.PAGESIZE


def empty_folder(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def anki_import(work: str, scratch: Path, file: Path, measure: Measure = run) -> Cost:
    folder = empty_folder(scratch / "transfer-anki")
    anki("nothing", folder)
    return anki(work, folder, file, measure)


def own_import(scratch: Path, file: Path, measure: Measure = run) -> Cost:
    home = empty_folder(scratch / "transfer-home")
    (home / "config.toml").write_text("builtin_decks = false\n")  # so that both hold the same cards
    run([*FLASHNN, "topics"], home)
    cost = measure([*FLASHNN, "import", file], home)
    # The backup that follows in the background must not slow the next thing that is timed.
    time.sleep(2)
    with exclusive(Home(home).backup_lock, seconds=300):
        return cost


def anki_collection(scratch: Path) -> Path:
    """An Anki collection with 100,000 cards and 1,000,000 reviews, built on first use."""
    folder = scratch / "large-anki"
    if not folder.exists():
        from benchmarks.large_anki import build

        begun = empty_folder(scratch / "large-anki.partial")
        build(begun / "collection.anki2")
        anki("export", begun, begun / "large.apkg")  # before any benchmark studies in it
        begun.rename(folder)
    return folder / "collection.anki2"


def count_revlog(db: sqlite3.Connection) -> int:
    return db.execute("SELECT count(*) FROM revlog").fetchone()[0]


def check_counts(database: Path, reviews_in: Callable, *expected: int) -> None:
    with closing(sqlite3.connect(database)) as db:
        found = (db.execute("SELECT count(*) FROM cards").fetchone()[0], reviews_in(db))
    if found != expected:
        raise SystemExit(f"{database} holds {found} cards and reviews, and not {expected}.")


def large_table(scratch: Path) -> Path:
    random, table = Random(1), scratch / "large.csv"
    words = ["".join(random.choices("abcdefghilmnoprstu", k=2 + n % 8)) for n in range(20_000)]
    with table.open("w", newline="") as file:
        csv.writer(file).writerows(
            (f"{n}: {' '.join(random.choices(words, k=7))}?", ", ".join(random.choices(words, k=9)))
            for n in range(CARDS)
        )
    return table


def timed(work: str, own: Trial, theirs: Trial, target: float) -> Row:
    rounds = [(own(run).seconds, theirs(run).seconds) for _ in range(ROUNDS)]
    seconds, baseline = map(median, zip(*rounds, strict=True))
    return Row(work, seconds, "Anki", baseline, target)


def compared(work: str, own: Trial, theirs: Trial) -> list[Row]:
    memory, baseline = (trial(with_workers).mebibytes for trial in (own, theirs))
    return [
        timed(work, own, theirs, 0.75),
        Row(f"{work}, peak memory", memory, "Anki", baseline, 1, "MiB"),
    ]


def rows(scratch: Path) -> Iterator[Row]:
    package, table = anki_collection(scratch).with_name("large.apkg"), large_table(scratch)
    home, anki_folder = scratch / "transfer-home", scratch / "transfer-anki"

    def imports(work: str, file: Path) -> tuple[Trial, Trial]:
        return partial(own_import, scratch, file), partial(anki_import, work, scratch, file)

    def check_both(reviews: int) -> None:
        check_counts(home / "flashnn.db", count_answers, CARDS, reviews)
        check_counts(anki_folder / "collection.anki2", count_revlog, CARDS, reviews)

    yield from compared("Import a large .apkg", *imports("import", package))
    check_both(CARDS * REVIEWS_EACH)
    yield from compared(
        "Export a large .apkg",
        lambda measure: measure([*FLASHNN, "export", scratch / "own.apkg"], home),
        partial(anki, "export", anki_folder, scratch / "anki.apkg"),
    )
    anki_import("import", scratch, scratch / "own.apkg")
    check_both(CARDS * REVIEWS_EACH)
    yield timed("Import 100,000 CSV rows", *imports("csv", table), 0.75)
    check_both(0)
