"""Cards forgotten on the day of an exam, by simulated learners whose parameters are not ours.

The plan is `priorities`, which `flashnn study` follows. Every policy has the same cap, in which
learning steps count, the plan's single learning step, and every new card in good time.
"""

from collections.abc import Iterator
from math import ceil
from pathlib import Path

import numpy as np

from benchmarks.learners import FIRST_DAY, true_parameters
from benchmarks.measure import Row
from flashnn.memory.exam.priorities import Cards, priorities
from flashnn.memory.exam.simulation import Habits, ordinary, simulate
from flashnn.memory.exam.steps import with_one_step
from flashnn.memory.parameters import DEFAULT_PARAMETERS
from flashnn.system.settings import Settings

CARDS, DAYS = 300, 21
SEEDS = range(1000, 1100)  # the policy was tuned on seeds below 100
NEW_CARDS_BY = 14  # ordinary scheduling does worse with all new cards at once
ONE_STEP = with_one_step(Settings())


def plan(cards, today, cap):
    return priorities(DEFAULT_PARAMETERS, cards, today, FIRST_DAY + DAYS, cap)


def usual(cards, today, cap):
    """A share of the new cards, what is due at 0.9, and more new cards if there is room."""
    new = np.flatnonzero(cards.stability == 0)
    share = ceil(len(new) / max(FIRST_DAY + NEW_CARDS_BY - today, 1))
    return np.r_[new[:share], ordinary(cards, today, new=0, reviews=CARDS), new[share:]]


def weakest_first(cards, today, cap):
    """New cards have no recall, so they come first."""
    return np.argsort(cards.recall(DEFAULT_PARAMETERS, today), kind="stable")


def habits(seed: int) -> Habits:
    random = np.random.default_rng([seed, 2])
    first, passing = random.dirichlet([3, 1, 6, 1]), random.dirichlet([1.5, 10, 1])
    return Habits(first_ratings=first, passing_ratings=passing)


def trial(policy, cap: int, seeds=SEEDS, settings=ONE_STEP) -> np.ndarray:
    """Over the learners, the mean of the cards forgotten and of the answers given."""
    ends = [
        simulate(
            DEFAULT_PARAMETERS,
            settings,
            Cards(*np.zeros((4, CARDS))),
            lambda cards, today: (policy(cards, today, cap), today),
            [cap] * DAYS,
            first_day=FIRST_DAY,
            habits=habits(seed),
            true_w=true_parameters(seed),
            seed=seed,
        )
        for seed in seeds
    ]
    if any((end.cards.stability == 0).any() for end in ends):
        raise RuntimeError(f"{policy.__name__} left cards unseen, so the comparison is unfair")
    return np.mean([((1 - end.recall).sum(), end.answers) for end in ends], axis=0)


def rows(scratch: Path) -> Iterator[Row]:
    for cap in (100, 150):
        forgotten, answers = trial(plan, cap)
        work = f"Exam plan, {cap} answers a day"
        for name, policy, target in (("ordinary", usual, 0.5), ("weakest first", weakest_first, 1)):
            theirs, spent = trial(policy, cap)
            ours, theirs = (count / CARDS * 1000 for count in (forgotten, theirs))
            yield Row(f"{work}: forgotten on the day", ours, name, theirs, target, "in 1,000")
            yield Row(f"{work}: spent", answers, name, spent, unit="answers")
