"""What a session did, and what comes next."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from flashnn.memory.progress import Rating
from flashnn.practice.queue import due_cards
from flashnn.practice.session import Answer
from flashnn.practice.study import MORE_NEW, MORE_REVIEWS, Study, exam_day
from flashnn.practice.wording import date_text, wait_text
from flashnn.store.cards import Scope
from flashnn.store.collection import Collection
from flashnn.store.due import first_due_day, weakest
from flashnn.system.text import plural


class Outlook(NamedTuple):
    next_up: str
    more: str  # what lifting the daily limit would bring; empty if nothing
    can_drill: bool


def session_text(answers: Sequence[Answer]) -> str:
    cards = len({answer.card_id for answer in answers})
    recalled = sum(answer.rating > Rating.AGAIN for answer in answers) / len(answers)
    spent = wait_text(sum(answer.seconds for answer in answers))
    given = f"{plural(len(answers), 'answer')} on {plural(cards, 'card')}"
    return f"{given} in {spent}, {recalled:.0%} recalled."


def today_text(study: Study, now: float) -> str:
    if study.queue(now).next(now) is None:
        return f"Nothing is due. {outlook(study.collection, study.scope, now).next_up}"
    new, learning, review = study.left()
    counts = {plural(review, "review"): review, f"{learning:,} learning": learning}
    counts[plural(new, "new card")] = new
    return f"Today: {', '.join(text for text, count in counts.items() if count)}."


def rating_counts(answers: Sequence[Answer]) -> dict[Rating, int]:
    counts = Counter(answer.rating for answer in answers)
    return {rating: counts[rating] for rating in Rating}


def outlook(collection: Collection, scope: Scope, now: float) -> Outlook:
    """For when the queue is empty."""
    if (exams := exam_day(collection, scope, now)) is None:
        return _ordinary_outlook(collection, scope, now)
    rest = _ordinary_outlook(collection, exams.unplanned, now)
    next_up = exams.next_up()
    if steps := [card.due_at for card in exams.steps()]:
        next_up += f" The next card is due in {wait_text(max(min(steps) - now, 0))}."
    elif rest.can_drill:
        next_up += f"\nOutside the plan · {rest.next_up}"
    can_drill = bool(weakest(collection.db, scope, exams.today, 1))
    return Outlook(next_up, exams.offer() or rest.more, can_drill)


def _ordinary_outlook(collection: Collection, scope: Scope, now: float) -> Outlook:
    due, today = due_cards(collection, scope, now), collection.day(now)
    has_new = next(due.new(), None) is not None
    more = f"Learn {MORE_NEW} more new cards" if has_new else ""
    if held := sum(1 for _ in due.reviews()):
        next_up = f"Today's review limit holds back {plural(held, 'card')}."
        more = f"Review {min(held, MORE_REVIEWS)} more"
    elif steps := [card.due_at for card in due.learning()]:
        next_up = f"The next card is due in {wait_text(max(min(steps) - now, 0))}."
    elif first := first_due_day(collection.db, scope, today):
        day, count = first
        when = f"in {day - today} days, on {date_text(day)}"
        next_up = f"Next: {plural(count, 'review')} {'tomorrow' if day == today + 1 else when}."
        if has_new and collection.settings.new_per_day:
            next_up += " More new cards come tomorrow."
    elif has_new:
        next_up = "The daily limit on new cards is reached."
    else:
        next_up = "No card here is waiting. Buried cards come back tomorrow."
    return Outlook(next_up, more, bool(weakest(collection.db, scope, today, 1)))
