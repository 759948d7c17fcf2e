"""Search beside Anki's on the same cards, and how quickly the browser opens and answers keys."""

import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from anki.collection import Collection as AnkiCollection

from benchmarks.large import large_home
from benchmarks.measure import FLASHNN, Row, Terminal, medians, run
from benchmarks.transfer import anki_collection, empty_folder
from flashnn.store.collection import Collection, open_collection
from flashnn.store.search.finding import CACHE_FILE, Search
from flashnn.system.home import Home

# Each reads the same in Anki, which by default heeds accents and so has less to do.
QUERIES = {
    "a rare word": "kolumi",
    "two common letters": "ba",
    "a CJK character": "一",
    "three words": "partial frac -kolu",
    "a state and a word": "is:new bace",
}
ROUNDS = 5
READING_SECONDS = 0.5  # a user's pause between a screen's opening and the next key


def rows(scratch: Path) -> Iterator[Row]:
    yield from _beside_anki(scratch)
    home = large_home(scratch)
    (home / CACHE_FILE).unlink(missing_ok=True)
    yield Row("The first search ever, large, which fills the cache", _browse(home)[1])
    opening, search, paging = map(
        statistics.median, zip(*map(_browse, [home] * ROUNDS), strict=True)
    )
    yield Row("Open the browser, large", opening)
    yield Row("The first key of a search after launch to its results on screen, large", search)
    yield Row("End key to the last of 100,000 lines", paging)


def imported_home(scratch: Path) -> Path:
    """A home with the cards and the history of the large Anki collection."""
    home = scratch / "large-imported"
    if not home.exists():
        folder = empty_folder(scratch / "large-imported.partial")
        run([*FLASHNN, "import", anki_collection(scratch).with_name("large.apkg")], folder)
        folder.rename(home)
    return home


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _beside_anki(scratch: Path) -> Iterator[Row]:
    collection = open_collection(Home(imported_home(scratch)))
    with closing(collection.db), closing(AnkiCollection(str(anki_collection(scratch)))) as anki:
        for name, query in QUERIES.items():
            own, theirs = medians(
                partial(_first_search, collection, query),
                partial(_seconds, partial(anki.find_cards, query)),
                rounds=ROUNDS,
            )
            yield Row(f"Search, large: {name}", own, "Anki", theirs, 0.5)


def _first_search(collection: Collection, query: str) -> float:
    search = Search(collection)  # a new one, which remembers no earlier word
    search.prepare()  # as the browser does when it opens
    return _seconds(lambda: search.find(query, time.time()))


def _browse(home: Path) -> tuple[float, float, float]:
    with Terminal(FLASHNN, home) as terminal:
        terminal.wait_for("All topics")
        time.sleep(READING_SECONDS)
        opening = terminal.press("b").wait_for("#0.")
        time.sleep(READING_SECONDS)
        search = terminal.press("#").wait_for("100,000 of")
        terminal.press("\r").wait_for("Mark")
        return opening, search, terminal.press("\x1b[F").wait_for("#99999.")
