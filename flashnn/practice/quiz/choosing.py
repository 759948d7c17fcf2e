"""Which cards a quiz asks: a random draw that leans toward the weakest."""

from random import Random

from flashnn.memory import fsrs
from flashnn.practice.quiz.giveaways import Clues, clues_of, fit_in
from flashnn.practice.quiz.questions import is_graded
from flashnn.store.cards import Scope, StoredCard, load_cards
from flashnn.store.collection import Collection
from flashnn.store.parameters import parameters
from flashnn.store.quiz_pool import Candidate, candidates

SAMPLE = 400  # cards weighed, and as many again for every 50 questions
PASSED_OVER = 100  # long answers set aside before the search for short ones ends


def weight(w: fsrs.Parameters, card: Candidate, today: int) -> float:
    """1 for a card that has never been seen."""
    known = 1.0
    if card.stability:
        waited = max(today - card.last_day, 0) + 1
        forgotten = 1 - fsrs.retrievability(w, waited, card.stability)
        known = 0.2 + 8 * forgotten + card.difficulty / 10 + min(card.lapses, 8) / 4
    in_quizzes = (1 + 2 * (card.asked - card.right)) / (1 + card.right)
    return known * min(max(in_quizzes, 0.25), 4) + 4 * card.missed


def choose(
    collection: Collection, scope: Scope, count: int, today: int, random: Random
) -> list[StoredCard]:
    pool = candidates(collection.db, scope, SAMPLE * (1 + count // 50), random)
    w = parameters(collection.db)
    # Shuffle so that cards with more weight tend to come first.
    pool.sort(key=lambda card: random.expovariate(weight(w, card, today)))
    order: list[Clues] = []
    self_graded: list[StoredCard] = []
    for stored in load_cards(collection.db, (card.id for card in pool)):
        if is_graded(stored):
            fit_in(order, clues_of(stored), random)
        else:
            self_graded.append(stored)
        if len(order) == count or len(self_graded) > PASSED_OVER + 4 * count:
            break
    for stored in self_graded:
        if len(order) < count:
            fit_in(order, clues_of(stored), random)
    return [clues.stored for clues in order]
