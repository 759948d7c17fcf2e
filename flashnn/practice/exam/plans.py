"""Setting, naming and cancelling exam plans."""

from collections.abc import Sequence
from datetime import date

from flashnn.practice.exam.dates import distance_text, read_day
from flashnn.practice.exam.time import course_of
from flashnn.practice.wording import date_text
from flashnn.store.collection import Collection
from flashnn.store.database import transaction
from flashnn.store.exams import Plan, save_plans, standing_plans
from flashnn.store.topics import fold, scope_of
from flashnn.system.errors import FlashnnError, UsageError

USUAL_MINUTES = 20
MOST_MINUTES = 720


def set_plan(
    collection: Collection,
    when: str,
    topics: Sequence[str],
    minutes: int,
    now: float,
    replacing: Plan | None = None,
) -> Plan:
    """A plan for the same date and topics gives way to it."""
    db, today = collection.db, collection.day(now)
    plan = Plan(read_day(when, today), tuple(dict.fromkeys(topics)), minutes)
    if not 1 <= minutes <= MOST_MINUTES:
        raise UsageError(f"The minutes a day must be a whole number from 1 to {MOST_MINUTES}.")
    scope_of(db, topics)  # refuses an unknown topic
    with transaction(db):
        others = [
            other
            for other in standing_plans(db, today)
            if other != replacing
            and not (other.day == plan.day and _is_about(collection, other, topics))
        ]
        save_plans(db, [*others, plan])
    return plan


def find_plans(collection: Collection, when: str, topics: Sequence[str], now: float) -> list[Plan]:
    """The plans with this date and these topics. With neither given, the only plan."""
    today = collection.day(now)
    plans = standing_plans(collection.db, today)
    if not plans:
        raise FlashnnError("There is no exam plan.")
    if not when and not topics and len(plans) > 1:
        dates = ", ".join(dict.fromkeys(str(date.fromordinal(plan.day)) for plan in plans))
        raise UsageError(f"There are {len(plans)} plans. Say which by its date: {dates}.")
    if when:
        day = read_day(when, today)
        plans = [plan for plan in plans if plan.day == day]
    if topics:
        plans = [plan for plan in plans if _is_about(collection, plan, topics)]
    if not plans:
        raise FlashnnError("No exam plan matches. `flashnn exam` lists the plans.")
    return plans


def cancel_plans(collection: Collection, plans: Sequence[Plan], now: float) -> None:
    with transaction(collection.db):
        standing = standing_plans(collection.db, collection.day(now))
        save_plans(collection.db, [plan for plan in standing if plan not in plans])


def plan_text(plan: Plan, today: int) -> str:
    when = f"{date_text(plan.day)} ({distance_text(plan.day - today)})"
    return f"{when}: {', '.join(plan.topics) or 'all topics'}, {plan.minutes} min a day"


def standing_text(plans: Sequence[Plan], today: int) -> str:
    more = f", and {len(plans) - 1} more" if len(plans) > 1 else ""
    return f"Exam on {plan_text(plans[0], today)}{more}."


def _is_about(collection: Collection, plan: Plan, topics: Sequence[str]) -> bool:
    """By the same names, or by others for the same decks."""
    if set(map(fold, plan.topics)) == set(map(fold, topics)):
        return True
    own, other = (
        course_of(collection.db, plan._replace(topics=t)) for t in (plan.topics, (*topics,))
    )
    return own.decks == other.decks and not own.missing and not other.missing
