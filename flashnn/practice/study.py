"""A study session: the day's queue, with every answer scheduled and saved."""

from dataclasses import dataclass, field
from functools import partial

from flashnn.memory.progress import Act, Entry, Outcome, Phase, Progress, Rating
from flashnn.practice.queue import Left, Limits, Queue, done_today, due_cards, gather
from flashnn.practice.session import Session, Shown
from flashnn.practice.undo import Steps
from flashnn.practice.wording import days_text, wait_text
from flashnn.store import log
from flashnn.store.cards import Scope, load_card
from flashnn.store.collection import Collection
from flashnn.store.database import outside_changes, transaction
from flashnn.store.due import Waiting, load_by_day
from flashnn.store.exams import standing_plans
from flashnn.store.parameters import parameters
lazy from flashnn.memory.scheduler import outcomes
lazy from flashnn.practice.exam.day import ExamDay
lazy from flashnn.store.note_rows import kept_for_history

type _Exams = ExamDay | None  # a dataclass would load the module to read this annotation

MORE_NEW = 10
MORE_REVIEWS = 50


def exam_day(collection: Collection, scope: Scope, now: float) -> ExamDay | None:
    """None unless an exam plan covers some of the scope."""
    if not (plans := standing_plans(collection.db, collection.day(now))):
        return None
    exams = ExamDay(collection, scope, now, plans)
    return exams if exams.planned.deck_ids else None


@dataclass
class Study(Session):
    _queue: Queue | None = field(default=None, init=False)
    _exams: _Exams = field(default=None, init=False)
    _seen_changes: int = field(default=0, init=False)
    _raised_limits: dict[int, Limits] = field(default_factory=dict, init=False)  # by day
    _next_id: int = field(default=0, init=False)  # the card being shown, or brought back by undo

    def __post_init__(self) -> None:
        self._steps = Steps(self.collection)

    def advance(self, now: float) -> Shown | None:
        db = self.collection.db
        queue = self.queue(now)
        if self._exams:
            self._exams.refill(queue)
        stored = load_card(db, self._next_id) if self._next_id else None
        if stored and self.shown and stored.progress != self.shown.stored.progress:
            stored = None  # suspended, rescheduled or answered elsewhere: the queue decides
        while stored is None:
            waiting = queue.next(now, just_shown=self.answers[-1].card_id if self.answers else 0)
            if waiting is None:
                break
            if (stored := load_card(db, waiting.id)) is None:
                queue.remove(waiting.id)
        self._next_id = stored.id if stored else 0
        return self._show(stored, now)

    def queue(self, now: float) -> Queue:
        """Gathered again on a new day, and after a change made in another window."""
        changes, today = outside_changes(self.collection.db), self.collection.day(now)
        if self._queue is None or self._queue.day != today or changes != self._seen_changes:
            self._exams = exam_day(self.collection, self.scope, now)
            if self._exams:
                self._queue = self._exams.gather(now, self._limits(today))
            else:
                self._queue = gather(self.collection, self.scope, now, self._limits(today))
            self._seen_changes = changes
        return self._queue

    def left(self) -> Left:
        return self._queue.left() if self._queue else Left(0, 0, 0)

    def waits(self, now: float) -> list[str]:
        today = self.collection.day(now)
        exams = self._exams_of_card()
        return [
            wait_text(outcome.due_at - int(now))
            if outcome.due_at
            else days_text(outcome.due_day - today)
            + (" or sooner" if exams and exams.may_come_before(outcome.due_day) else "")
            for outcome in self._outcomes(self._current().stored.progress, now)
        ]

    def answer(self, rating: Rating, now: float) -> str:
        shown, db, today = self._current(), self.collection.db, self.collection.day(now)
        with transaction(db):
            # Read again under the lock: another window may have answered it meanwhile.
            if not (stored := load_card(db, shown.stored.id)):
                stored = kept_for_history(db, shown.stored)
                self.shown = shown = shown._replace(stored=stored)
            before = stored.progress
            outcome = self._outcomes(before, now)[rating - 1]
            duration, interval = int(shown.seconds(now) * 1000), outcome.due_day - today
            details = (rating, duration, before.phase, *outcome, interval)
            operation = log.record(db, [self._entry(Act.ANSWER, now, *details)])
        self._tally(rating, now)
        self._finish(operation, now)
        if outcome.due_day <= today and self._queue:
            self._queue.remove(shown.stored.id)
            waiting = Waiting(shown.stored.id, shown.stored.family, outcome.phase, outcome.due_at)
            self._queue.steps.append(waiting)
        lapsed = rating is Rating.AGAIN and before.phase == Phase.REVIEW
        if lapsed and before.lapses + 1 >= self.collection.settings.leech_lapses:
            return f"That card is a leech: forgotten {before.lapses + 1} times. Rewording may help."
        return ""

    def bury(self, now: float) -> str:
        self._set_aside(Act.BURY, now)
        return "Buried until tomorrow."

    def suspend(self, now: float) -> str:
        self._set_aside(Act.SUSPEND, now)
        return "Suspended."

    def undo(self, now: float) -> str:
        notice, card_ids, was_own_answer = self._steps.undo(self.scope, now)
        if was_own_answer:
            self.answers.pop()
        if card_ids or was_own_answer:
            self._queue, self.shown = None, None
            self._next_id = card_ids[0] if len(card_ids) == 1 else 0
        return notice

    def decks_changed(self) -> None:
        self._queue = None

    def learn_more(self, now: float) -> None:
        """Lifts the first of today's limits that holds cards back: exam minutes, reviews, new."""
        done, today = done_today(self.collection, now), self.collection.day(now)
        limits, scope = self._limits(today), self.scope
        if exams := exam_day(self.collection, scope, now):
            planned, scope = exams.done(), exams.unplanned
            done = Limits(done.new - planned.new, done.reviews - planned.reviews)
        if exams and exams.has_more():
            exams.add_time()
        elif next(due_cards(self.collection, scope, now).reviews(), None):
            self._raised_limits[today] = limits._replace(reviews=done.reviews + MORE_REVIEWS)
        else:
            self._raised_limits[today] = limits._replace(new=done.new + MORE_NEW)
        self._queue = None

    def _limits(self, today: int) -> Limits:
        settings = self.collection.settings
        return self._raised_limits.get(
            today, Limits(settings.new_per_day, settings.reviews_per_day)
        )

    def _exams_of_card(self) -> ExamDay | None:
        return (
            self._exams if self._exams and self._exams.covers(self._current().stored.id) else None
        )

    def _outcomes(self, progress: Progress, now: float) -> tuple[Outcome, ...]:
        return outcomes(
            progress,
            now=now,
            today=self.collection.day(now),
            seed=int(self._current().stored.public_id.replace("-", ""), 16),
            w=parameters(self.collection.db),
            settings=(self._exams_of_card() or self.collection).settings,
            load=partial(load_by_day, self.collection.db),
        )

    def _entry(self, act: Act, now: float, *details: int) -> Entry:
        card_id = self._current().stored.id
        return Entry(card_id, *self.collection.when(now), act, *details)

    def _set_aside(self, act: Act, now: float) -> None:
        self._finish(log.record(self.collection.db, [self._entry(act, now)]), now)
        self._queue = None  # a sibling, or a card past the limit, can now take its place

    def _finish(self, operation: int, now: float) -> None:
        self._steps.add(operation)
        self.queue(now).remove(self._current().stored.id)
        self._next_id, self.shown = 0, None
