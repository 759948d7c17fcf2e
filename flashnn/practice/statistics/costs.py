"""What other retentions would cost this learner, at the learner's own pace."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from flashnn.memory.exam.simulation import Habits
from flashnn.memory.progress import Phase, Rating
from flashnn.memory.workload import Workload, workload_at
from flashnn.practice.statistics.period import YEAR, Period, card_days
from flashnn.store.collection import Collection
from flashnn.store.parameters import parameters
from flashnn.store.statistics import GivenAnswers

RETENTIONS = (0.8, 0.85, 0.9, 0.95)
MONTH = 30
PRIOR_ANSWERS = 10  # the usual habits weigh as much as this many of the learner's answers


class Costs(NamedTuple):
    habits: Habits
    workloads: list[Workload]  # by rising retention, the desired one among them


def costs_of(collection: Collection, period: Period, others: Sequence[float] = ()) -> Costs:
    settings, habits, w = collection.settings, habits_of(period.answers), parameters(collection.db)
    return Costs(
        habits,
        [
            workload_at(w, period.active_cards, habits, settings, retention, YEAR)
            for retention in sorted({*RETENTIONS, *others, settings.desired_retention})
        ],
    )


def habits_of(answers: GivenAnswers) -> Habits:
    usual, (firsts, milliseconds) = Habits(), card_days(answers)
    rating, phase = answers.rating[firsts], answers.phase_before[firsts]
    new, review = phase == Phase.NEW, phase == Phase.REVIEW
    passed = review & (rating > Rating.AGAIN)

    def seconds(which: np.ndarray, prior: float) -> float:
        timed = milliseconds[which & (milliseconds > 0)]  # an imported answer may have no time
        return float(timed.sum() / 1000 + PRIOR_ANSWERS * prior) / (len(timed) + PRIOR_ANSWERS)

    def shares(which: np.ndarray, prior: Sequence[float]) -> list[float]:
        counts = np.bincount(rating[which], minlength=5)[5 - len(prior) : 5]
        weights = counts + PRIOR_ANSWERS * np.array(prior)
        return list(map(float, weights / weights.sum()))

    return Habits(
        seconds(new, usual.new_seconds),
        seconds(passed, usual.recall_seconds),
        seconds(review & ~passed, usual.lapse_seconds),
        shares(new, usual.first_ratings),
        shares(passed, usual.passing_ratings),
    )
