"""Optimising and a year's statistics on 1,000,000 reviews, beside Anki on the same log."""

import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.browse import READING_SECONDS, imported_home
from benchmarks.measure import FLASHNN, Cost, Row, Terminal, run
from benchmarks.transfer import anki_collection

ROUNDS = 3
OWN_FIGURES = """
import pathlib, sys, time
from flashnn.system.home import Home
from flashnn.practice.statistics.period import period_of
from flashnn.store.cards import EVERYTHING
from flashnn.store.collection import open_collection
collection = open_collection(Home(pathlib.Path(sys.argv[1])))
work = lambda: period_of(collection, EVERYTHING, time.time())
"""
ANKI_FIGURES = """
import sys
from anki.collection import Collection
collection = Collection(sys.argv[1])
work = lambda: collection._backend.graphs(search="", days=365)
"""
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
    home, anki = scratch / "learner", anki_collection(scratch)
    shutil.rmtree(home, ignore_errors=True)
    shutil.copytree(imported_home(scratch), home)
    yield from _statistics(home, anki)
    yield from _optimising(home, anki)
    shutil.rmtree(home)


def _statistics(home: Path, anki: Path) -> Iterator[Row]:
    """Anki has no window here, so the target is for the figures; drawing has rows of its own."""
    rounds = [
        (*_twice(OWN_FIGURES, home), *_twice(ANKI_FIGURES, anki), *_on_screen(home))
        for _ in range(2 * ROUNDS + 1)
    ]
    first, again, their_first, their_again, drawn, rest = map(
        statistics.median, zip(*rounds, strict=True)
    )
    yield Row("A year's statistics, large: first after launch", first, "Anki", their_first, 0.5)
    yield Row("A year's statistics, large: again", again, "Anki", their_again, 0.5)
    yield Row("Key to the first statistics on screen after launch, large", drawn)
    yield Row("The same with streak, predicted recall and hardest cards", rest)


def _twice(script: str, path: Path) -> list[float]:
    """The seconds of two calls of the script's `work`, in a new process."""
    timing = "import timeit; print(*timeit.repeat(work, number=1, repeat=2))"
    command = [sys.executable, "-c", script + timing, path]
    return list(map(float, subprocess.check_output(command).split()))


def _on_screen(home: Path) -> tuple[float, float]:
    with Terminal(FLASHNN, home) as terminal:
        terminal.wait_for("All topics")
        time.sleep(READING_SECONDS)
        return terminal.press("s").wait_for("Answers a day"), terminal.wait_for("Streak")


def _optimising(home: Path, anki: Path) -> Iterator[Row]:
    """The fit is adopted, so every card is replayed; if it were not, the revert would fail."""
    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours.append(run([*FLASHNN, "optimize"], home))
        run([*FLASHNN, "optimize", "--revert"], home)
        theirs.append(run([sys.executable, "-c", ANKI_OPTIMIZE, anki], home))
    our, their = (Cost(*map(statistics.median, zip(*c, strict=True))) for c in (ours, theirs))
    yield Row("Optimise on 1,000,000 reviews", our.seconds, "Anki", their.seconds, 0.5)
    yield Row("Memory for that", our.mebibytes, "Anki", their.mebibytes, 0.5, "MiB")
