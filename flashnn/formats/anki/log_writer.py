"""flashnn's log and progress as the rows of Anki's `revlog` and `cards` tables."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from flashnn.memory.progress import (
    MAX_DURATION,
    MAX_INTERVAL,
    MAX_WAIT,
    USUAL_EASE,
    Act,
    Mark,
    Phase,
    Progress,
)
from flashnn.memory.replay import order_by_card

_KINDS = np.array([0, 0, 1, 2])  # of a row, by the phase that the card was in
_FILTERED, _MANUAL = 3, 4
_ROWS_AT_ONCE = 20_000


def revlog_rows(entries: Any, first_id: int) -> Iterator[tuple[int, ...]]:
    """Answers and resets in time order, as an Entry of arrays. A card is `first_id` plus its id."""
    seconds = (entries.due_at - entries.at // 1000).clip(1, MAX_WAIT)
    days, reset = (entries.due_day - entries.day).clip(0, MAX_INTERVAL), entries.act == Act.RESET
    interval = np.where(entries.due_at > 0, -seconds, days) * ~reset
    by_card, last_interval = order_by_card(entries.card_id), np.zeros_like(interval)
    last_interval[by_card[1:]] = interval[by_card[:-1]] * (np.diff(entries.card_id[by_card]) == 0)
    kind = np.where(entries.marks & Mark.FILTERED.value, _FILTERED, _KINDS[entries.phase_before])
    # A row's id is its time, so rows of the same millisecond are moved on by one each.
    steps = np.arange(len(interval))
    columns = (
        np.maximum.accumulate(entries.at - steps) + steps,
        entries.card_id + first_id,
        np.zeros_like(steps),
        entries.rating,
        interval,
        last_interval,
        np.where(entries.ease, entries.ease, USUAL_EASE) * ~reset,  # 0 marks a reset
        entries.duration.clip(0, MAX_DURATION),
        np.where(reset, _MANUAL, kind),
    )
    for start in range(0, len(steps), _ROWS_AT_ONCE):
        yield from zip(
            *(each[start : start + _ROWS_AT_ONCE].tolist() for each in columns), strict=True
        )


def schedule_fields(
    card: Progress, position: int, day_zero: int, steps: tuple[int, int]
) -> tuple[int, ...]:
    """The columns of `cards` from `type` to `left`. `steps` counts learning and relearning ones."""
    if card.phase == Phase.NEW:
        queue, due = 0, position
    elif card.due_at:
        queue, due = 1, card.due_at
    else:
        queue, due = 2 if card.phase == Phase.REVIEW else 3, card.due_day - day_zero
    interval = max(card.due_day - card.last_day, 1) if card.last_day else 1
    if relearns := card.phase == Phase.RELEARNING:  # the interval that it will go back to
        interval = max(round(card.stability), 1)
    left = -card.step if card.step < 0 else max(steps[relearns] - card.step, 1)
    return (
        card.phase,
        -1 if card.suspended else queue,
        due,
        interval if card.phase >= Phase.REVIEW else 0,
        (card.ease or USUAL_EASE) if card.phase else 0,
        card.reviews,
        card.lapses,
        left if card.phase in (Phase.LEARNING, Phase.RELEARNING) else 0,
    )


def memory_field(card: Progress, answered_at: int, now: int) -> str:
    """The column `data`."""
    memory = f'"s":{card.stability:.4f},"d":{card.difficulty:.3f},"lrt":{answered_at}'
    # Anki keeps custom data, so a later import can tell that the card was unsuspended there.
    note = rf'"cd":"{{\"flashnn\":{now * 1000}}}"'
    return f"{{{','.join([memory] * bool(card.stability) + [note] * card.suspended)}}}"
