"""The exam plans that stand."""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from flashnn.store.database import get_meta, set_meta


class Plan(NamedTuple):
    day: int
    topics: tuple[str, ...]  # as `--topic` takes them; none for all
    minutes: int


def standing_plans(db: sqlite3.Connection, today: int) -> list[Plan]:
    """The nearest first. A plan stands through the day of its exam."""
    saved = get_meta(db, "exams", [])
    return [Plan(day, tuple(topics), minutes) for day, topics, minutes in saved if day >= today]


def save_plans(db: sqlite3.Connection, plans: Iterable[Plan]) -> None:
    # On one date, a plan for all topics comes after those for some.
    set_meta(db, "exams", sorted(plans, key=lambda plan: (plan.day, not plan.topics, plan.topics)))
