"""Simulated learners whose true memory parameters differ from the defaults."""

from typing import NamedTuple

import numpy as np

from flashnn.memory import fsrs
from flashnn.memory.parameters import DEFAULT_PARAMETERS, LOWER_BOUNDS, UPPER_BOUNDS

FIRST_DAY = 737_500  # in March 2020


class Log(NamedTuple):
    """Answers in time order."""

    card: np.ndarray
    day: np.ndarray
    rating: np.ndarray

    def take(self, which) -> Log:
        return Log(*(column[which] for column in self))

    def walk(self, w) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each answer's days since the last (0 for a first), and the stability before it.

        Also the final stability and difficulty of each card, in order of their numbers.
        """
        names, card = np.unique(self.card, return_inverse=True)
        seen, turn = [0] * len(names), np.empty(len(card), int)
        for place, each in enumerate(card.tolist()):
            turn[place] = seen[each]
            seen[each] += 1
        memory, last_day = np.zeros((2, len(names))), np.zeros(len(names), int)
        elapsed, stability = np.zeros((2, len(card)))
        for step in range(max(seen)):
            places = np.flatnonzero(turn == step)
            cards = card[places]
            elapsed[places] = self.day[places] - last_day[cards] if step else 0
            stability[places] = memory[0, cards]
            memory[:, cards] = fsrs.next_memory(
                w, *memory[:, cards], elapsed[places], self.rating[places]
            )
            last_day[cards] = self.day[places]
        return elapsed, stability, memory

    def log_loss(self, w, start: int = 0) -> float:
        """The mean log loss of the later-day reviews from a place on, without the optimiser."""
        elapsed, stability, _ = self.walk(w)
        scored = (elapsed > 0) & (np.arange(len(elapsed)) >= start)
        recall = fsrs.retrievability(w, elapsed[scored], stability[scored])
        return float(-np.log(np.where(self.rating[scored] > 1, recall, 1 - recall)).mean())


def true_parameters(seed: int, spread: float = 0.35) -> np.ndarray:
    """The defaults, each scaled by a log-normal factor; first stabilities vary the most."""
    random = np.random.default_rng([seed, 0])
    w = np.array(DEFAULT_PARAMETERS) * np.exp(random.normal(0, spread, 21))
    w[:4] = np.sort(w[:4] * np.exp(random.normal(0, 2.5 * spread)))
    w[8] = DEFAULT_PARAMETERS[8] + random.normal(0, spread)  # this one is an exponent already
    return np.clip(w, LOWER_BOUNDS, UPPER_BOUNDS)


def simulate(w, answers: int, seed: int, days: int = 365, unevenness: float = 0.0) -> Log:
    """The first `answers` answers, over about `days` days, of a learner whose memory follows `w`.

    Cards are scheduled with the default parameters, and some days are skipped. With `unevenness`,
    cards and days differ in ways that FSRS does not model: it is the spread of their log odds.
    """
    random = np.random.default_rng([seed, 1])
    new_per_day = max(1, round(answers / days / 7))
    first_ratings = random.dirichlet([3, 1, 6, 1])
    passing_ratings = random.dirichlet([1.5, 10, 1])
    true, believed = np.zeros((2, 2, answers))  # stability and difficulty of every card
    last_day, due_day = np.zeros((2, answers), int)
    card_luck = random.normal(0, unevenness, answers)
    parts, introduced, total, day = [], 0, 0, FIRST_DAY

    def ratings(recall):
        passed = random.choice([2, 3, 4], len(recall), p=passing_ratings)
        return np.where(random.random(len(recall)) < recall, passed, 1)

    while total < answers:
        day += random.geometric(0.85)
        due = np.flatnonzero(due_day[:introduced] <= day)
        new = np.arange(introduced, min(introduced + new_per_day, answers))
        introduced += len(new)
        recall = fsrs.retrievability(w, day - last_day[due], true[0, due])
        odds = recall / (1 - recall) * np.exp(card_luck[due] + random.normal(0, unevenness / 2))
        cards = np.r_[due, new]
        rating = np.r_[
            ratings(odds / (1 + odds)), random.choice([1, 2, 3, 4], len(new), p=first_ratings)
        ]
        while len(cards):
            repeat = (rating == 1) | ((true[0, cards] == 0) & (rating < 4))  # learning steps
            for memory, parameters in ((true, w), (believed, DEFAULT_PARAMETERS)):
                memory[:, cards] = fsrs.next_memory(
                    parameters, *memory[:, cards], day - last_day[cards], rating
                )
            last_day[cards] = day
            wait = believed[0, cards] * random.uniform(0.85, 1.15, len(cards))
            due_day[cards] = day + np.maximum(wait.round(), 1)
            parts.append((cards, np.full(len(cards), day), rating))
            total += len(cards)
            cards = cards[repeat]
            rating = ratings(np.full(len(cards), 0.85))
    return Log(*(np.concatenate(column)[:answers] for column in zip(*parts, strict=True)))
