"""flashnn's log and progress as the rows of Anki's `revlog` and `cards` tables."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from flashnn.memory.progress import (
    MAX_DURATION,
    MAX_INTERVAL,
    MAX_WAIT,
    Act,
    Phase,
    Progress,
)
from flashnn.memory.replay import order_by_card

EASE = 2500  # Anki's starting factor. FSRS has none, and 0 would mark a row as a reset
_KINDS = np.array([0, 0, 1, 2])  # of a row, by the phase that the card was in
_MANUAL = 4
_ROWS_AT_ONCE = 20_000


def revlog_rows(entries: Any, first_id: int) -> Iterator[tuple[int, ...]]:
    """Answers and resets in time order, as an Entry of arrays. A card is `first_id` plus its id."""
    seconds = (entries.due_at - entries.at // 1000).clip(1, MAX_WAIT)
    days, reset = (entries.due_day - entries.day).clip(0, MAX_INTERVAL), entries.act == Act.RESET
    interval = np.where(entries.due_at > 0, -seconds, days) * ~reset
    by_card, last_interval = order_by_card(entries.card_id), np.zeros_like(interval)
    last_interval[by_card[1:]] = interval[by_card[:-1]] * (np.diff(entries.card_id[by_card]) == 0)
    # A row's id is its time, so rows of the same millisecond are moved on by one each.
    steps = np.arange(len(interval))
    columns = (
        np.maximum.accumulate(entries.at - steps) + steps,
        entries.card_id + first_id,
        np.zeros_like(steps),
        entries.rating,
        interval,
        last_interval,
        EASE * ~reset,
        entries.duration.clip(0, MAX_DURATION),
        np.where(reset, _MANUAL, _KINDS[entries.phase_before]),
    )
    for start in range(0, len(steps), _ROWS_AT_ONCE):
        yield from zip(
            *(each[start : start + _ROWS_AT_ONCE].tolist() for each in columns), strict=True
        )


def schedule_fields(card: Progress, position: int, day_zero: int, steps: int) -> tuple[int, ...]:
    """The columns of `cards` from `type` to `left`."""
    if card.phase == Phase.NEW:
        queue, due = 0, position
    elif card.due_at:
        queue, due = 1, card.due_at
    else:
        queue, due = 2 if card.phase == Phase.REVIEW else 3, card.due_day - day_zero
    interval = max(card.due_day - card.last_day, 1) if card.last_day else 1
    left = (
        max(steps - card.step, 1)
        if card.phase == Phase.LEARNING
        else card.phase == Phase.RELEARNING
    )
    return (
        card.phase,
        -1 if card.suspended else queue,
        due,
        interval if card.phase >= Phase.REVIEW else 0,
        EASE if card.phase else 0,
        card.reviews,
        card.lapses,
        left,
    )


def memory_field(card: Progress, answered_at: int) -> str:
    """The column `data`."""
    memory = f'"s":{card.stability:.4f},"d":{card.difficulty:.3f},"lrt":{answered_at}'
    return f"{{{memory if card.stability else ''}}}"
