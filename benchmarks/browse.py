"""Search beside Anki's on the same cards, and how quickly the browser opens and answers keys."""

import shutil
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from anki.collection import Collection as AnkiCollection

from benchmarks.large import large_home
from benchmarks.measure import FLASHNN, Row, Terminal, medians
from benchmarks.transfer import anki_import, large_package
from flashnn.home import Home
from flashnn.store.collection import Collection, open_collection
from flashnn.store.search import CACHE_FILE, Search

# Each reads the same in Anki, which by default heeds accents and so has less to do.
QUERIES = {
    "a rare word": "kolumi",
    "two common letters": "ba",
    "a CJK character": "一",
    "three words": "partial frac -kolu",
    "a state and a word": "is:new bace",
}
ROUNDS = 5


def rows(scratch: Path) -> Iterator[Row]:
    home = large_home(scratch)
    collection, anki = open_collection(Home(home)), AnkiCollection(str(_anki_file(scratch)))
    for name, query in QUERIES.items():
        own, theirs = medians(
            partial(_own_search, collection, query),
            partial(_seconds, partial(anki.find_cards, query)),
            rounds=ROUNDS,
        )
        yield Row(f"Search, large: {name}", own, "Anki", theirs, 0.5)
    anki.close()
    collection.db.close()

    (home / CACHE_FILE).unlink()
    yield Row("The first search ever, large", _browse(home)[1])
    opening, search, paging = map(
        statistics.median, zip(*map(_browse, [home] * ROUNDS), strict=True)
    )
    yield Row("Open the browser, large", opening)
    yield Row("The first key of a search to its results on screen, large", search)
    yield Row("End key to the last of 100,000 lines", paging)


def _anki_file(scratch: Path) -> Path:
    file = scratch / "search.anki2"
    if not file.exists():
        anki_import("import", scratch, large_package(scratch))
        shutil.move(scratch / "transfer-anki/collection.anki2", file)
    return file


def _own_search(collection: Collection, query: str) -> float:
    search = Search(collection)  # a new one, which remembers no earlier word
    search.prepare()
    return _seconds(lambda: search.find(query, time.time()))


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _browse(home: Path) -> tuple[float, float, float]:
    with Terminal(FLASHNN, home) as terminal:
        terminal.wait_for("All topics")
        opening = terminal.press("b").wait_for("#0.")
        search = terminal.press("#").wait_for("100,000 of")
        terminal.press("\r").wait_for("Mark")
        return opening, search, terminal.press("\x1b[F").wait_for("#99999.")
