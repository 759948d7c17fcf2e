"""Where each of the four answers would put a card: on a learning step, or some days away."""

import random
from bisect import bisect
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate

import numpy as np

from flashnn.memory import fsrs
from flashnn.memory.days import study_day
from flashnn.memory.progress import Outcome, Phase, Progress, Rating
from flashnn.system.settings import Settings

Load = Callable[[int, int], Mapping[int, int]]
"""The number of cards due on each day from a first to a last, both included."""

DAY_SECONDS = 86400
RATINGS = np.array(list(Rating))
SHORTEST_FUZZED = 2.5
# (from, to, share): fuzz reaches one day, plus this share of the part of the interval in each band.
FUZZ_BANDS = ((SHORTEST_FUZZED, 7.0, 0.15), (7.0, 20.0, 0.1), (20.0, float("inf"), 0.05))
LONGEST_BALANCED = 365  # further out, today's counts say little about how busy a day will be


def outcomes(
    card: Progress,
    *,
    now: float,
    today: int,
    seed: int,
    w: fsrs.Parameters,
    settings: Settings,
    load: Load,
) -> tuple[Outcome, Outcome, Outcome, Outcome]:
    """The outcomes of Again, Hard, Good and Easy. Nothing is due beyond the maximum interval."""
    stability, _ = fsrs.next_memory(
        w, card.stability, card.difficulty, today - card.last_day, RATINGS
    )
    ideals = fsrs.interval(w, stability, settings.desired_retention).tolist()
    is_learning = card.phase in (Phase.NEW, Phase.LEARNING)
    step_phase = Phase.LEARNING if is_learning else Phase.RELEARNING
    steps = _next_steps(
        card, settings.learning_seconds if is_learning else settings.relearning_seconds
    )
    last_interval = card.due_day - card.last_day if card.phase == Phase.REVIEW else 0
    draw = random.Random(f"{seed} {card.reviews}").random()
    longest = settings.maximum_interval

    results = []
    shortest = 1
    for rating, ideal in zip(Rating, ideals, strict=True):
        if rating in steps:
            step, wait = steps[rating]
            outcome = _on_step(step_phase, step, now + wait, today, settings)
            shortest = max(shortest, outcome.due_day - today)
        else:
            if round(ideal) > last_interval:  # fuzz must not turn growth into shrinkage
                shortest = max(shortest, last_interval + 1)
            days = _choose_day(_fuzz_range(ideal, shortest, longest), today, draw, load)
            outcome = Outcome(Phase.REVIEW, 0, today + days, 0)
            shortest = days if rating == Rating.AGAIN else days + 1
        results.append(outcome)
    again, hard, good, easy = results
    return again, hard, good, easy


def fitting_intervals(w: fsrs.Parameters, stability: float, settings: Settings) -> range:
    """The intervals that a review card with this stability could be given."""
    ideal = fsrs.interval(w, stability, settings.desired_retention)
    return _fuzz_range(ideal, 1, settings.maximum_interval)


def step_among(count: int, step: int) -> int:
    """A negative step counts from the end. The steps may have been shortened since."""
    return max(min(step + count * (step < 0), count - 1), 0)


def _next_steps(card: Progress, waits: Sequence[int]) -> dict[Rating, tuple[int, int]]:
    """The step, and its wait in seconds, for each rating that leaves the card on a step."""
    if not waits:
        return {}
    steps = {Rating.AGAIN: (0, waits[0])}
    if card.phase == Phase.REVIEW:
        return steps
    step = step_among(len(waits), card.step)
    hard_wait = waits[step] if step else _first_hard_wait(waits)
    if step + 1 < len(waits):
        steps[Rating.GOOD] = (step + 1, waits[step + 1])
        hard_wait = min(hard_wait, waits[step + 1])
    steps[Rating.HARD] = (step, hard_wait)
    return steps


def _first_hard_wait(waits: Sequence[int]) -> int:
    """On the first step, Hard lies between Again and Good, so that it differs from both."""
    if len(waits) > 1:
        wait = (waits[0] + waits[1]) // 2
    else:
        wait = waits[0] + min(waits[0] // 2, DAY_SECONDS)
    # Whole days, so that the due day does not depend on the hour of the answer.
    return wait if wait <= DAY_SECONDS else (wait + DAY_SECONDS // 2) // DAY_SECONDS * DAY_SECONDS


def _on_step(phase: Phase, step: int, due_at: float, today: int, settings: Settings) -> Outcome:
    due_day = study_day(due_at, settings.rollover_hour)
    if due_day <= today:
        return Outcome(phase, step, today, int(due_at))
    return Outcome(phase, step, min(due_day, today + settings.maximum_interval), 0)


def _fuzz_range(ideal: float, shortest: int, longest: int) -> range:
    """The intervals that are near enough to the ideal one. `longest` wins over `shortest`."""
    ideal = min(max(ideal, shortest), longest)
    reach = 0.0
    if ideal >= SHORTEST_FUZZED:
        reach = 1 + sum(share * max(min(ideal, to) - start, 0) for start, to, share in FUZZ_BANDS)
    first = min(max(round(ideal - reach), shortest), longest)
    return range(first, min(round(ideal + reach), longest) + 1)


def _choose_day(intervals: range, today: int, draw: float, load: Load) -> int:
    """One of the intervals, chosen by a draw in [0, 1); lighter days get more of the draws."""
    if len(intervals) == 1 or intervals[0] > LONGEST_BALANCED:
        return intervals[int(draw * len(intervals))]
    due = load(today + intervals[0], today + intervals[-1])
    ends = list(accumulate((1 + due.get(today + days, 0)) ** -2 for days in intervals))
    return intervals[bisect(ends[:-1], draw * ends[-1])]
