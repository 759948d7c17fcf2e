"""Turns log entries into progress. One rule serves a single answer and a million."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flashnn.memory import fsrs
from flashnn.memory.progress import (
    LAST_DIFFICULTY_EASE,
    USUAL_EASE,
    Act,
    Entry,
    Mark,
    Outcome,
    Phase,
    Progress,
    Rating,
)

# A row for each field of Entry or Progress, and a column for each entry or card.
Entries = NDArray[np.integer] | Sequence[NDArray[np.integer]]
States = NDArray[np.float64]


def advance(w: Sequence[float], states: States, entries: Entries) -> None:
    """Applies one entry to each card, in place."""
    card: Any = Progress._make(states)
    entry: Any = Entry._make(entries)
    answered, scheduled = entry.act == Act.ANSWER, entry.act == Act.SCHEDULE
    reset = entry.act == Act.RESET

    if answered.any():
        at = slice(None) if answered.all() else answered
        card.stability[entry.marks & Mark.AFRESH.value > 0] = 0
        elapsed = np.maximum(entry.day[at] - card.last_day[at], 0)  # a clock can be set back
        card.stability[at], card.difficulty[at] = fsrs.next_memory(
            w, card.stability[at], card.difficulty[at], elapsed, entry.rating[at]
        )
        card.last_day[at] = entry.day[at]
        card.reviews[at] += 1
        card.lapses[at] += ((entry.phase_before == Phase.REVIEW) & (entry.rating == Rating.AGAIN))[
            at
        ]

    def estimate(at: Any, stability: Any) -> None:
        ease = np.where(entry.ease[at], entry.ease[at], USUAL_EASE) / 1000
        card.stability[at], card.difficulty[at] = fsrs.memory_from_interval(w, stability, ease)

    if (at := entry.marks & Mark.STATED.value > 0).any():
        estimate(at, np.maximum(entry.interval[at], 1))
    if (at := scheduled & (card.stability == 0) & (entry.interval > 0)).any():
        estimate(at, entry.interval[at])
        card.last_day[at] = (entry.due_day - entry.interval)[at]
    if (at := entry.act == Act.MEMORY).any():
        estimate(at, entry.amount[at] / 1000)
        card.last_day[at] = entry.day[at]
    for count, act in ((card.reviews, Act.REVIEWS), (card.lapses, Act.LAPSES)):
        np.maximum(count, entry.amount, out=count, where=entry.act == act)
    np.copyto(card.ease, entry.ease, where=entry.ease > LAST_DIFFICULTY_EASE)

    moved = answered | scheduled | reset
    for name in Outcome._fields:
        np.copyto(getattr(card, name), getattr(entry, name), where=moved)
    for forgotten in (card.stability, card.difficulty, card.lapses, card.last_day, card.ease):
        forgotten[reset] = 0
    card.last_at[:] = entry.at
    card.missed[moved] = 0
    card.missed[entry.act == Act.MISS] = 1
    card.suspended[entry.act == Act.SUSPEND] = 1
    card.suspended[entry.act == Act.UNSUSPEND] = 0
    np.copyto(card.buried_on, entry.day, where=entry.act == Act.BURY)


def order_by_card(card_ids: NDArray[np.integer]) -> NDArray[np.int64]:
    """A stable argsort. Sorting the ids with their places attached is several times faster."""
    return np.sort(card_ids.astype(np.int64) << 32 | np.arange(len(card_ids))) & 2**32 - 1


def entries_at(entries: Entries, places: NDArray[Any]) -> Entries:
    return [field[places] for field in entries]


def replay(w: Sequence[float], entries: Entries) -> tuple[NDArray[Any], States]:
    """The ids and final states of the cards in `entries`, which is in log order for each card."""
    by_card = order_by_card(entries[0])
    card_ids, starts, counts = np.unique(entries[0][by_card], return_index=True, return_counts=True)
    # With the longest histories first, the cards that still have a k-th entry are one slice.
    longest = np.argsort(-counts, kind="stable")
    starts, counts = starts[longest], counts[longest]
    states = np.zeros((len(Progress._fields), len(card_ids)))
    for k in range(counts.max(initial=0)):
        active = np.searchsorted(-counts, -k)
        advance(w, states[:, :active], entries_at(entries, by_card[starts[:active] + k]))
    return card_ids[longest], states
