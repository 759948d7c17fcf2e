"""The exam plans that stand."""

import json
import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

lazy from sqlalchemy import delete, select

from flashnn.store.query import Query
lazy from flashnn.store.schema import given, insert_rows, plans


class Plan(NamedTuple):
    day: int
    topics: tuple[str, ...]  # as `--topic` takes them; none for all
    minutes: int


_STANDING = Query(lambda: select(plans).where(plans.c.day >= given("today")))
_CLEAR = Query(lambda: delete(plans))
_ADD = Query(lambda: insert_rows(plans, *Plan._fields))


def standing_plans(db: sqlite3.Connection, today: int) -> list[Plan]:
    """The nearest first. A plan stands through the day of its exam."""
    rows = _STANDING(db, today=today)
    found = [Plan(day, tuple(json.loads(topics)), minutes) for day, topics, minutes in rows]
    # On one date, a plan for all topics comes after those for some.
    return sorted(found, key=lambda plan: (plan.day, not plan.topics, plan.topics))


def save_plans(db: sqlite3.Connection, kept: Iterable[Plan]) -> None:
    _CLEAR(db)
    _ADD.each(db, [(day, json.dumps(topics), minutes) for day, topics, minutes in kept])
