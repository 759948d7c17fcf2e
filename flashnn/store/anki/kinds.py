"""What a row of Anki's review log is, as Anki's own FSRS sees it."""

lazy from sqlalchemy import ColumnElement, FromClause, Integer, cast, func, select

from flashnn.memory.progress import LAST_TIME
from flashnn.store.query import Statement
lazy from flashnn.store.schema import unindexed

LEARN, REVIEW, RELEARN, FILTERED, MANUAL = range(5)
DAY = 86_400_000  # milliseconds

type Whole = ColumnElement[int]


def is_preview(row: FromClause) -> ColumnElement[bool]:
    """From a filtered deck that does not reschedule."""
    return (row.c.type == FILTERED) & (row.c.factor == 0)


def is_answer(row: FromClause) -> ColumnElement[bool]:
    return row.c.ease.between(1, 4) & row.c.type.between(LEARN, FILTERED) & ~is_preview(row)


def is_reset(row: FromClause) -> ColumnElement[bool]:
    return (row.c.type == MANUAL) & (row.c.factor == 0)


def is_dated(row: FromClause) -> ColumnElement[bool]:
    return unindexed(row.c.id).between(7 * DAY, LAST_TIME * 1000)


def is_landmark(row: FromClause) -> ColumnElement[bool]:
    """A reset, or an answer that a memory can start from: in learning, or with a day's wait."""
    can_start = (row.c.type == LEARN) | (row.c.ivl >= 1) | (row.c.ivl <= -DAY // 1000)
    return (is_answer(row) & can_start) | is_reset(row)


def one_row(row: FromClause, card: Whole, value: Whole) -> Statement:
    """The caller says which of the card's rows."""
    return select(value).where(row.c.cid == card, is_dated(row), ~is_preview(row)).limit(1)


def within(value: ColumnElement[float] | Whole, most: int) -> Whole:
    return func.min(func.max(func.coalesce(cast(value, Integer), 0), 0), most)
