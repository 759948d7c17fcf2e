"""Recall on the day of an exam, predicted by playing through the days before it."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flashnn.memory import fsrs
from flashnn.memory.exam.priorities import Cards, Places, priorities
from flashnn.memory.exam.simulation import Policy, ordinary, simulate
from flashnn.memory.exam.steps import with_one_step
from flashnn.system.settings import Settings

SAMPLE = 2000  # a larger plan is thinned to this many cards, and a smaller one repeated
ROUND_MINUTES = (*range(5, 60, 5), *range(60, 180, 10), *range(180, 721, 30))
NEAR_ENOUGH = 0.01  # to the recall that unlimited time would give


class Forecast(NamedTuple):
    recall: float
    by_topic: list[float]
    minutes: float  # a day, on average
    unseen: int  # cards that are still new at the exam
    overdue: int  # reviews that have been left waiting by then


@dataclass
class Forecaster:
    w: fsrs.Parameters
    settings: Settings
    cards: Cards  # at least one
    topics: NDArray[Any]  # for each card, a number from 0 up
    today: int
    exam_day: int
    seconds_per_answer: float
    seconds_today: float = 0  # already spent
    new_today: int = 0
    reviews_today: int = 0

    def with_plan(self, minutes: float) -> Forecast:
        answers = self._answers(minutes * 60)

        def policy(cards: Cards, day: int) -> tuple[Places, int]:
            new_today = round(self.new_today * self._scale) if day == self.today else 0
            return priorities(self.w, cards, day, self.exam_day, answers, new_today), day

        first = max(answers - self._answers(self.seconds_today), 0)
        return self._play(policy, with_one_step(self.settings), first, answers)

    @cached_property
    def without_plan(self) -> Forecast:
        """Studying every day up to the daily limits, however long that takes."""

        def allowed(limit: int, done: int, day: int) -> int:
            first, days = max(limit - done, 0), day - self.today
            before = first + limit * (days - 1) if days else 0
            return round((first + limit * days) * self._scale) - round(before * self._scale)

        def policy(cards: Cards, day: int) -> tuple[Places, int]:
            new = allowed(self.settings.new_per_day, self.new_today, day)
            reviews = allowed(self.settings.reviews_per_day, self.reviews_today, day)
            return ordinary(cards, day, new, reviews), day

        return self._play(policy, self.settings, 1e9, 1e9)

    def fits(self, forecast: Forecast, minutes: float) -> bool:
        """Every card is seen and recalled as well as desired, and no backlog is added."""
        backlog = forecast.overdue - self.without_plan.overdue
        if forecast.unseen or backlog * self.seconds_per_answer > minutes * 60:
            return False
        return (
            forecast.recall >= self.settings.desired_retention
            or forecast.recall >= self._best_recall - NEAR_ENOUGH
        )

    def minutes_needed(self, more_than: int) -> int | None:
        """The first round number of minutes a day that fits, if one does."""
        choices = [minutes for minutes in ROUND_MINUTES if minutes > more_than]
        first = bisect_left(choices, True, key=lambda m: self.fits(self.with_plan(m), m))
        return choices[first] if first < len(choices) else None

    @cached_property
    def _best_recall(self) -> float:
        return self.with_plan(1e9).recall

    @cached_property
    def _sample(self) -> Places:
        """In deck order, with a card of every topic."""
        count = len(self.topics)
        size = count * (SAMPLE // count) or SAMPLE
        # A random card from each stretch, since a fixed stride can fall in step with the decks.
        offsets = np.random.default_rng(0).integers(count, size=size)
        even = (np.arange(size) * count + offsets) // size
        numbers, firsts = np.unique(self.topics, return_index=True)
        return np.sort(np.concatenate([even, firsts[~np.isin(numbers, self.topics[even])]]))

    @property
    def _scale(self) -> float:
        return len(self._sample) / len(self.topics)

    def _answers(self, seconds: float) -> float:
        return seconds / self.seconds_per_answer * self._scale

    def _play(self, policy: Policy, settings: Settings, first: float, daily: float) -> Forecast:
        days = self.exam_day - self.today
        sample, budgets = self.cards.take(self._sample), [first, *[daily] * days][:days]
        cards, recall, answers, *_ = simulate(
            self.w, settings, sample, policy, budgets, first_day=self.today
        )
        topics, seen = self.topics[self._sample], cards.stability > 0
        by_topic = np.bincount(topics, recall) / np.bincount(topics)
        seconds = answers / self._scale * self.seconds_per_answer + self.seconds_today
        return Forecast(
            recall=float(np.average(by_topic, weights=np.bincount(self.topics))),
            by_topic=by_topic.tolist(),
            minutes=seconds / 60 / max(days, 1),
            unseen=ceil((~seen).sum() * len(self.topics) / len(topics)),
            overdue=round((seen & (cards.due_day < self.exam_day)).sum() / self._scale),
        )
