"""One day's study under exam plans. Cards that no plan covers keep their ordinary queue."""

from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import Any

from flashnn.memory.exam.steps import ANSWERS_TO_LEARN, with_one_step
from flashnn.memory.progress import Phase
from flashnn.practice.exam.time import (
    QUICKEST_SECONDS,
    Course,
    count_done,
    course_of,
    seconds_per_answer,
    seconds_spent,
)
from flashnn.practice.queue import Limits, Queue, gather
from flashnn.store import exam_cards
from flashnn.store.cards import Scope, deck_topics
from flashnn.store.collection import Collection
from flashnn.store.database import get_meta, set_meta
from flashnn.store.due import DueCards, Waiting
from flashnn.store.exam_cards import Answered
from flashnn.store.exams import Plan
from flashnn.store.parameters import parameters
lazy from flashnn.memory.exam.priorities import priorities

MORE_MINUTES = 5


class ExamDay:
    def __init__(self, collection: Collection, scope: Scope, now: float, plans: Sequence[Plan]):
        self.collection, self.db, self.today = collection, collection.db, collection.day(now)
        self.settings = with_one_step(collection.settings)  # for the plans' cards
        overtime = self._notes()["overtime"]
        self._courses = [
            course._replace(seconds=overtime.get(repr(course.plan), course.seconds))
            for course in (course_of(self.db, plan) for plan in plans)
        ]
        self._decks = frozenset[int]().union(*(course.decks for course in self._courses))
        chosen = scope.deck_ids
        if chosen is None:
            chosen = frozenset(deck_topics(self.db))
        self.planned = scope._replace(deck_ids=chosen & self._decks)
        self.unplanned = scope._replace(deck_ids=chosen - self._decks)
        self._chosen = chosen
        self._rankings: dict[Course, list[int]] = {}

    def covers(self, card_id: int) -> bool:
        return not self._decks.isdisjoint(exam_cards.decks_of(self.db, [card_id]))

    def may_come_before(self, day: int) -> bool:
        """Whether a plan could bring back a card that is answered now and due on this day."""
        return self.today + 1 < day and self.today < self._courses[-1].plan.day

    def done(self) -> Limits:
        """Today's answers under the plans. They do not count toward the daily limits."""
        return count_done(self._answers(), self._decks)

    def gather(self, now: float, limits: Limits) -> Queue:
        done = self.done()
        limits = Limits(limits.new + done.new, limits.reviews + done.reviews)
        queue = gather(self.collection, self.unplanned, now, limits)
        queue.steps += self.steps()
        self.refill(queue)
        return queue

    def steps(self) -> list[Waiting]:
        missed = set(self._due().missed())
        return [card for card in self._due().learning() if card not in missed]

    def refill(self, queue: Queue) -> None:
        """Gives the queue the quiz misses, and the best cards that fit in the time still left."""
        missed = list(self._due().missed())
        answers, pace = self._answers(), seconds_per_answer(self.db)
        owed = exam_cards.decks_of(self.db, [card.id for card in (*queue.steps, *missed)])
        to_come = [Answered(deck_id, 0, Phase.LEARNING, 0) for deck_id in owed]
        spent = seconds_spent(self._courses, answers + to_come, pace)
        taken: dict[int, Waiting] = {}
        for course, seconds in zip(self._courses, spent, strict=True):
            left = course.seconds - seconds
            for card in self._waiting(course):
                if left < pace / 2:
                    break
                if card.id not in taken:
                    taken[card.id] = card
                    left -= pace * (ANSWERS_TO_LEARN if card.phase == Phase.NEW else 1)
        queue.planned = missed + _siblings_last(list(taken.values()), answers)

    def has_more(self) -> bool:
        """Whether any card is still worth an answer today."""
        return any(next(self._waiting(course), None) for course in self._courses)

    def add_time(self) -> None:
        """For today, to the nearest plan that can use it."""
        spent = seconds_spent(self._courses, self._answers(), seconds_per_answer(self.db))
        for course, seconds in zip(self._courses, spent, strict=True):
            if next(self._waiting(course), None):
                until = max(seconds, course.seconds) + MORE_MINUTES * 60
                self._note("overtime", repr(course.plan), until)
                return

    def offer(self) -> str:
        return f"Study {MORE_MINUTES} more minutes for the exam" if self.has_more() else ""

    def next_up(self) -> str:
        """For when the queue is empty."""
        state = "Today's exam minutes are spent."
        if not self.has_more():
            state = "More study today would not help in the exam."
        ahead = [c for c in self._courses if c.decks & self._chosen and c.plan.day > self.today]
        if any(map(self._is_behind, ahead)):
            return f"{state} At this pace some cards will not be reached: see `flashnn exam`."
        return f"{state} {'The plan goes on tomorrow.' if ahead else 'Good luck!'}"

    def _is_behind(self, course: Course) -> bool:
        """A quick test, with no forecast: the new cards alone need more than the days to come."""
        answers = exam_cards.count_new(self.db, Scope(course.decks)) * ANSWERS_TO_LEARN
        seconds = (course.plan.day - self.today - 1) * course.plan.minutes * 60
        return answers * seconds_per_answer(self.db) > seconds

    def _due(self) -> DueCards:
        return DueCards(self.db, self.planned, self.today, bury_siblings=False)

    def _answers(self) -> list[Answered]:
        return exam_cards.answered_today(self.db, self.today)

    def _waiting(self, course: Course) -> Iterator[Waiting]:
        if course not in self._rankings:
            self._rankings[course] = self._ranking(course) if course.decks & self._chosen else []
        return exam_cards.still_waiting(self.db, self._rankings[course], self.today)

    def _ranking(self, course: Course) -> list[int]:
        """Card ids, best first. Remembered, so that only the day's first launch loads NumPy."""
        scope = self.planned._replace(deck_ids=course.decks & self._chosen)
        w, changes = parameters(self.db), exam_cards.changes(self.db)
        key = sha256(
            repr(
                (course.plan, course.seconds, [*map(sorted, filter(None, scope))], w, changes)
            ).encode()
        ).hexdigest()
        ranking: list[int] | None = self._notes()["rankings"].get(key)
        if ranking is None:
            ids, _, cards = exam_cards.load_material(self.db, scope)
            answers = course.plan.minutes * 60 / seconds_per_answer(self.db)
            new_today = count_done(self._answers(), course.decks & self._chosen).new
            order = priorities(w, cards, self.today, course.plan.day, answers, new_today)
            ranking = ids[order[: int(course.seconds / QUICKEST_SECONDS) + 1]].tolist()
            self._note("rankings", key, ranking)
        return ranking

    def _notes(self) -> Any:
        notes = get_meta(self.db, "exam_day", {})
        is_todays = notes.get("day") == self.today
        return notes if is_todays else {"day": self.today, "rankings": {}, "overtime": {}}

    def _note(self, kind: str, key: str, value: object) -> None:
        notes = self._notes()
        notes[kind][key] = value
        set_meta(self.db, "exam_day", notes)


def _siblings_last(cards: Sequence[Waiting], answers: Sequence[Answered]) -> list[Waiting]:
    """There is no time to bury a note's other cards for a day, so they wait for the others."""
    met = Counter(answer.family for answer in answers)
    turns = {}
    for card in cards:
        turns[card] = met[card.family]
        met[card.family] += 1
    return sorted(cards, key=turns.__getitem__)
