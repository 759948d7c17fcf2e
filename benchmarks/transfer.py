"""Import and export beside Anki's own library, on whole processes, with peak memory."""

import csv
import shutil
import sqlite3
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from random import Random

from benchmarks.large import CARDS, REVIEWS_EACH
from benchmarks.measure import FLASHNN, Cost, Row, run
from flashnn.memory.progress import Act

ROUNDS = 3

_OWN_ROWS = (
    "cards c JOIN decks d ON d.id = deck_id WHERE key LIKE 'decks/%'",
    f"log WHERE act = {Act.ANSWER:d}",
)
_ANKI_ROWS = ("cards", "revlog")
_OPEN = "import sys; from anki.collection import *; col = Collection(sys.argv[1]); f = sys.argv[2]"
_ANKI = {
    "nothing": "",
    "import": "col.import_anki_package(ImportAnkiPackageRequest(package_path=f, "
    "options=ImportAnkiPackageOptions(with_scheduling=True)))",
    "export": "col.export_anki_package(out_path=f, limit=None, "
    "options=ExportAnkiPackageOptions(with_scheduling=True, with_media=True))",
    "csv": "col.import_csv(ImportCsvRequest(path=f, metadata=col.get_csv_metadata(f, None)))",
}


def anki(work: str, folder: Path, file: object = "") -> Cost:
    script = f"{_OPEN}\n{_ANKI[work]}\ncol.close()"
    return run([sys.executable, "-c", script, folder / "collection.anki2", file], folder)


def empty_folder(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def anki_import(work: str, scratch: Path, file: Path) -> Cost:
    folder = empty_folder(scratch / "transfer-anki")
    anki("nothing", folder)
    return anki(work, folder, file)


def own_import(scratch: Path, file: Path) -> Cost:
    home = empty_folder(scratch / "transfer-home")
    run([*FLASHNN, "topics"], home)
    return run([*FLASHNN, "import", file], home)


def anki_collection(scratch: Path) -> Path:
    """An Anki collection with 100,000 cards and 1,000,000 reviews, built on first use."""
    folder = scratch / "large-anki"
    if not folder.exists():
        from benchmarks.large_anki import build

        partial = empty_folder(scratch / "large-anki.partial")
        build(partial / "collection.anki2")
        anki("export", partial, partial / "large.apkg")  # before any benchmark studies in it
        partial.rename(folder)
    return folder / "collection.anki2"


def check_counts(database: Path, queries: Sequence[str], *expected: int) -> None:
    with closing(sqlite3.connect(database)) as db:
        found = tuple(db.execute(f"SELECT count(*) FROM {rows}").fetchone()[0] for rows in queries)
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


def compared(work: str, rounds: list[tuple[Cost, Cost]], target: float) -> tuple[Row, Row]:
    own, theirs = (sorted(costs)[len(costs) // 2] for costs in zip(*rounds, strict=True))
    return (
        Row(work, own.seconds, "Anki", theirs.seconds, target),
        Row(f"{work}, peak memory", own.mebibytes, "Anki", theirs.mebibytes, 1, "MiB"),
    )


def rows(scratch: Path) -> Iterator[Row]:
    package, table = anki_collection(scratch).with_name("large.apkg"), large_table(scratch)
    own, theirs = scratch / "transfer-home/flashnn.db", scratch / "transfer-anki/collection.anki2"

    def check_both(reviews: int) -> None:
        check_counts(own, _OWN_ROWS, CARDS, reviews)
        check_counts(theirs, _ANKI_ROWS, CARDS, reviews)

    imports = [
        (own_import(scratch, package), anki_import("import", scratch, package))
        for _ in range(ROUNDS)
    ]
    check_both(CARDS * REVIEWS_EACH)
    yield from compared("Import a large .apkg", imports, 0.5)
    exports = [
        (
            run([*FLASHNN, "export", scratch / "own.apkg"], scratch / "transfer-home"),
            anki("export", scratch / "transfer-anki", scratch / "anki.apkg"),
        )
        for _ in range(ROUNDS)
    ]
    anki_import("import", scratch, scratch / "own.apkg")
    check_both(CARDS * REVIEWS_EACH)
    yield from compared("Export a large .apkg", exports, 0.5)
    tables = [
        (own_import(scratch, table), anki_import("csv", scratch, table)) for _ in range(ROUNDS)
    ]
    check_both(0)
    yield compared("Import 100,000 CSV rows", tables, 0.75)[0]
