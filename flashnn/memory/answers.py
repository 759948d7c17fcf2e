"""The answers that FSRS can be fitted to and judged by: those whose whole history is known."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from flashnn.memory import fsrs
from flashnn.memory.histories import Floats, Integers, batches, memories
from flashnn.memory.progress import Act, Entry, Mark
from flashnn.memory.replay import Entries, order_by_card


class Answers(NamedTuple):
    """In time order. A card starts a new `history` whenever its memory does."""

    history: Integers
    card_id: Integers
    day: Integers
    rating: Integers

    def take(self, which: Any) -> Answers:
        return Answers(*(column[which] for column in self))


def answers_of(entries: Entries) -> Answers:
    """Leaves out the histories whose memory was guessed from an imported interval."""
    entry: Any = Entry._make(entries)
    card_id, act, rating = map(np.ascontiguousarray, (entry.card_id, entry.act, entry.rating))
    history = card_id.copy()
    usable = (act == Act.ANSWER) & (rating >= fsrs.AGAIN) & (rating <= fsrs.EASY)

    afresh = (act == Act.RESET) | (entry.marks & Mark.AFRESH.value > 0)
    stated = (act == Act.MEMORY) | (entry.marks & Mark.STATED.value > 0)
    interrupted = np.flatnonzero(np.isin(card_id, card_id[(act != Act.ANSWER) | afresh]))
    places = interrupted[order_by_card(card_id[interrupted])]
    begins = (np.diff(card_id[places], prepend=-1) != 0) | afresh[places]
    history[places] = card_id.max(initial=0) + np.cumsum(begins)
    guessed = (act[places] == Act.SCHEDULE) & (entry.interval[places] > 0)
    shaping = places[guessed | usable[places]]
    names, firsts = np.unique(history[shaping], return_index=True)
    usable &= ~np.isin(history, names[act[shaping[firsts]] == Act.SCHEDULE])
    usable &= ~np.isin(history, history[stated])
    return Answers(history, card_id, entry.day, rating).take(usable)


def predictions(w: Sequence[float], answers: Answers) -> Floats:
    """The chance of recall at each answer on a later day than the card's last; otherwise NaN."""
    recall = np.full(len(answers.day), np.nan)
    for batch in batches(answers.history, answers.day, answers.rating):
        stability, _ = memories(np.array(w), batch)
        later = batch.elapsed > 0
        recall[batch.place[later]] = fsrs.retrievability(w, batch.elapsed[later], stability[later])
    return recall
