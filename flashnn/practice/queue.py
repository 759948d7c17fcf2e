"""One day's cards, in the order in which they are shown."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from flashnn.memory.progress import Phase
from flashnn.store.cards import Scope
from flashnn.store.collection import Collection
from flashnn.store.due import DueCards, Waiting, answers_today

LEARN_AHEAD_SECONDS = 20 * 60  # with nothing else left, a step this close is not waited for


class Left(NamedTuple):
    new: int
    learning: int
    review: int


class Limits(NamedTuple):
    new: int
    reviews: int


@dataclass
class Queue:
    day: int
    steps: list[Waiting]  # learning cards, which wait for a time of day
    rest: list[Waiting]
    planned: list[Waiting] = field(default_factory=list)  # for an exam; these come first

    def next(self, now: float, just_shown: int = 0) -> Waiting | None:
        steps = sorted(self.steps, key=lambda card: card.due_at)
        if steps and steps[0].due_at <= now:
            return steps[0]
        if self.planned or self.rest:
            return (self.planned or self.rest)[0]
        soon = [card for card in steps if card.due_at <= now + LEARN_AHEAD_SECONDS]
        return min(soon, key=lambda card: card.id == just_shown, default=None)

    def remove(self, card_id: int) -> None:
        self.steps = [card for card in self.steps if card.id != card_id]
        self.rest = [card for card in self.rest if card.id != card_id]
        self.planned = [card for card in self.planned if card.id != card_id]

    def left(self) -> Left:
        phases = [card.phase for card in (*self.steps, *self.planned, *self.rest)]
        new, review = phases.count(Phase.NEW), phases.count(Phase.REVIEW)
        return Left(new, len(phases) - new - review, review)


def done_today(collection: Collection, now: float) -> Limits:
    done = answers_today(collection.db, collection.day(now))
    return Limits(done.get(Phase.NEW, 0), done.get(Phase.REVIEW, 0))


def due_cards(collection: Collection, scope: Scope, now: float) -> DueCards:
    return DueCards(collection.db, scope, collection.day(now), collection.settings.bury_siblings)


def gather(collection: Collection, scope: Scope, now: float, limits: Limits) -> Queue:
    due = due_cards(collection, scope, now)
    done = done_today(collection, now)
    missed = list(due.missed())
    # Steps begun today are finished, even two siblings', as after a morning in Anki.
    under_way = [card for card in due.under_way() if card not in missed]
    by_note = collection.settings.bury_siblings
    taken = {card.family if by_note else card.id for card in missed + under_way}

    def take(cards: Iterable[Waiting], limit: int | None = None) -> list[Waiting]:
        def is_first(card: Waiting) -> bool:
            before = len(taken)
            taken.add(card.family if by_note else card.id)
            return len(taken) > before

        return list(islice(filter(is_first, cards), None if limit is None else max(limit, 0)))

    learning = under_way + take(due.learning())
    reviews = take(due.reviews(), limits.reviews - done.reviews)
    new = take(due.new(), limits.new - done.new)
    # Shuffled, so that a card's neighbours are no cue, but the same way all day.
    reviews.sort(key=lambda card: hash((card.id, due.today)))
    return Queue(due.today, learning, missed + _spread(new, among=reviews))


def _spread(cards: list[Waiting], among: list[Waiting]) -> list[Waiting]:
    placed = [
        ((index + 1) / (len(group) + 1), card)
        for group in (among, cards)
        for index, card in enumerate(group)
    ]
    return [card for _, card in sorted(placed, key=lambda pair: pair[0])]
