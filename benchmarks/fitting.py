"""Optimising and a year's statistics on 1,000,000 reviews, beside Anki on the same log."""

import asyncio
import shutil
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from benchmarks import large
from benchmarks.learners import Log, simulate, true_parameters
from benchmarks.measure import FLASHNN, Cost, Row, medians, run
from benchmarks.review_logs import in_anki
from flashnn.home import Home
from flashnn.memory.days import day_start
from flashnn.memory.parameters import DEFAULT_PARAMETERS
from flashnn.memory.progress import Entry, Phase
from flashnn.store import log
from flashnn.store.bulk import insert_columns
from flashnn.store.collection import Collection, open_collection
from flashnn.store.database import transaction
from flashnn.store.memories import read_memory_log
from flashnn.ui.app import FlashnnApp
from flashnn.ui.home import HomeScreen

ROUNDS = 3
ANKI_OPTIMIZE = """
import sys
from anki.collection import Collection
collection = Collection(sys.argv[1])
fit = collection._backend.compute_fsrs_params(
    search="", current_params=[], ignore_revlogs_before_ms=0, num_of_relearning_steps=1,
    health_check=False,
)
assert fit.params
"""


def rows(scratch: Path) -> Iterator[Row]:
    home = scratch / "learner"
    shutil.rmtree(home, ignore_errors=True)
    shutil.copytree(large.large_home(scratch), home)
    collection = open_collection(Home(home))
    with closing(collection.db):
        yield from _statistics(collection)
        yield from _optimising(collection)
    shutil.rmtree(home)


def _statistics(collection: Collection) -> Iterator[Row]:
    with in_anki(Log(*read_memory_log(collection.db).answers()[1:])) as anki:
        (graphs,) = medians(lambda: _timed(anki._backend.graphs, search="", days=365), rounds=5)
    year, rest = asyncio.run(_open_statistics(collection))
    yield Row("A year's statistics, large, on screen", year, "Anki", graphs, 0.5)
    yield Row("The same with streak, predicted recall, hardest cards and simulator", rest)


def _optimising(collection: Collection) -> Iterator[Row]:
    """The learner differs from the defaults, so the fit is adopted and every card is replayed."""
    home = collection.home.root
    answers = simulate(true_parameters(1), large.CARDS * large.REVIEWS_EACH, 1, days=430)
    with in_anki(replace_log(collection, answers)) as anki:
        anki.close()
        ours, theirs = [], []
        for _ in range(ROUNDS):
            ours.append(run([*FLASHNN, "optimize"], home))
            assert log.parameters(collection.db) != DEFAULT_PARAMETERS, "the fit was not adopted"
            run([*FLASHNN, "optimize", "--revert"], home)
            theirs.append(run([sys.executable, "-c", ANKI_OPTIMIZE, anki.path], home))
    our, their = (Cost(*map(statistics.median, zip(*c, strict=True))) for c in (ours, theirs))
    yield Row("Optimise on 1,000,000 reviews", our.seconds, "Anki", their.seconds, 0.33)
    yield Row("Memory for that", our.mebibytes, "Anki", their.mebibytes, 0.5, "MiB")


def replace_log(collection: Collection, answers: Log) -> Log:
    """Gives a home this history, moved to end yesterday, and returns it as moved."""
    db, (card, day, rating) = collection.db, answers
    day = day + collection.day(time.time()) - 1 - day[-1]
    card_ids = np.array([card_id for (card_id,) in db.execute("SELECT id FROM cards")])
    noons = np.array([int(day_start(each, 12)) for each in range(day[0], day[-1] + 1)])
    at = noons[day - day[0]] * 1000 + np.arange(len(day))
    elapsed, _, (stability, _) = answers.walk(DEFAULT_PARAMETERS)
    before = np.where(elapsed > 0, Phase.REVIEW, Phase.LEARNING)
    before[np.unique(card, return_index=True)[1]] = Phase.NEW
    interval = np.ceil(stability[card]).astype(int)  # only a card's last one has any effect
    duration = np.random.default_rng(0).integers(2000, 15_000, len(day))
    entry = Entry(card_ids[card], at, day, 0, rating, duration, before, Phase.REVIEW)
    entry = entry._replace(due_day=day + interval, interval=interval)
    with transaction(db):
        db.execute("DELETE FROM log")
        db.execute("DELETE FROM meta WHERE key = 'parameters'")
        insert_columns(db, "log", {"id": at << log.ID_BITS, **entry._asdict()})
        log.rebuild(db)
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return Log(card, day, rating)


def _timed(call, **arguments) -> float:
    start = time.perf_counter()
    call(**arguments)
    return time.perf_counter() - start


async def _open_statistics(collection: Collection) -> list[float]:
    """Median seconds from the home screen's action to the drawn page, and to the last figure."""
    app, times = FlashnnApp(lambda: HomeScreen(collection)), []

    async def until(is_there) -> float:
        while not is_there():
            await asyncio.sleep(0.002)
        return time.perf_counter() - start

    async with app.run_test(size=(120, 40)) as pilot:
        for _ in range(6):
            await pilot.pause(0.3)
            start = time.perf_counter()
            app.screen.action_open("statistics.screen:StatisticsScreen")
            drawn = await until(lambda: app.screen._sheet.canvas)
            times.append((drawn, await until(lambda: app.screen.figures.costs)))
            await app.pop_screen()
    return [statistics.median(column) for column in zip(*times, strict=True)]
