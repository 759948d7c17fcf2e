"""Launch to the first question, and the making of options on 100,000 cards."""

import statistics
import time
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

from benchmarks.large import CARDS, cached, large_home
from benchmarks.measure import FLASHNN, Row, launch, medians
from benchmarks.study import FIRST_CARD, STUDY
from flashnn.practice.quiz.options import wrong_options
from flashnn.store.cards import load_cards
from flashnn.store.collection import open_collection
from flashnn.system.home import Home


def rows(scratch: Path) -> Iterator[Row]:
    seeds = count()
    for name, home in (("built-in decks", scratch / "builtin"), ("large", large_home(scratch))):
        study, quiz = medians(
            partial(launch, STUDY, home, FIRST_CARD),
            lambda home=home: launch([*FLASHNN, "quiz", "--seed", next(seeds)], home, "Don't know"),
        )
        yield Row(f"Launch to first quiz question, {name}", quiz, "study's first card", study, 1.2)
    few = _option_seconds(cached(scratch, "thousand", cards=1000))
    many = _option_seconds(large_home(scratch))
    yield Row(f"Options for one question, {CARDS:,} cards", many, "1,000 cards", few, 3)


def _option_seconds(folder: Path) -> float:
    db, random, times = open_collection(Home(folder)).db, Random(0), []
    query = """
        SELECT c.id FROM cards c JOIN decks d ON d.id = deck_id
        WHERE d.key LIKE 'decks/%' AND kind = 'basic'"""
    for stored in load_cards(db, random.sample([row[0] for row in db.execute(query)], 100)):
        start = time.perf_counter()
        found = wrong_options(db, stored, (), random)
        if len(found) == 3:
            times.append(time.perf_counter() - start)
    db.close()
    return statistics.median(times)
