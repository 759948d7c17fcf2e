"""Anki's review log as flashnn's entries. SQL keeps a million rows out of Python."""

from pathlib import Path
from typing import Any

lazy from sqlalchemy import (
    ColumnElement,
    FromClause,
    Insert,
    Integer,
    case,
    cast,
    delete,
    func,
    insert,
    literal,
    select,
    union_all,
)

from flashnn.memory.days import day_start, study_day
from flashnn.memory.progress import LAST_TIME, MAX_DURATION, MAX_INTERVAL, MAX_WAIT, Act, Phase
from flashnn.store.anki.file import opened
from flashnn.store.incoming import receiving
from flashnn.store.query import Query, Statement
lazy from flashnn.store.anki.tables import cards, revlog
lazy from flashnn.store.schema import given, incoming, insert_rows, study_days, unindexed

LEARN, REVIEW, RELEARN, FILTERED, MANUAL = range(5)  # the kinds of row
USUAL_GROWTH = 2.5  # of an interval at a review
_DAY = 86_400_000  # milliseconds

type Whole = ColumnElement[int]


def _is_answer(row: FromClause) -> ColumnElement[bool]:
    # A filtered deck that does not reschedule leaves rows that Anki's FSRS ignores too.
    counts = row.c.type.between(LEARN, RELEARN) | ((row.c.type == FILTERED) & (row.c.factor != 0))
    return row.c.ease.between(1, 4) & counts


def _is_reset(row: FromClause) -> ColumnElement[bool]:
    return (row.c.type == MANUAL) & (row.c.factor == 0)


def _is_dated(row: FromClause) -> ColumnElement[bool]:
    return unindexed(row.c.id).between(7 * _DAY, LAST_TIME * 1000)


def _usable(row: FromClause, card: Whole, *columns: Whole) -> Statement:
    """One of a card's answers and resets."""
    is_usable = (_is_answer(row) | _is_reset(row)) & _is_dated(row)
    return select(*columns).where(row.c.cid == card, is_usable).limit(1)


def _kind_before() -> Whole:
    """The kind of the card's previous row, or MANUAL if it has none."""
    row = revlog.alias()
    earlier = _usable(row, revlog.c.cid, row.c.type).where(row.c.id < revlog.c.id)
    return func.coalesce(earlier.order_by(row.c.id.desc()).scalar_subquery(), MANUAL)


def _was_in_review() -> ColumnElement[bool]:
    return (revlog.c.type == REVIEW) | ((revlog.c.type == FILTERED) & (revlog.c.lastIvl > 0))


def _within(value: Whole, most: int) -> Whole:
    return func.min(func.max(func.coalesce(cast(value, Integer), 0), 0), most)


def _entries(
    condition: ColumnElement[bool], act: Act, early: bool = False, **fields: Any
) -> Insert:
    """An entry for each such row. One that the row only implies comes just before it."""
    at = revlog.c.id
    fields |= {"at": at - 1, "seq": -at} if early else {"at": at, "seq": at}
    fields |= {"source": given("source"), "card": revlog.c.cid, "act": literal(act.value)}
    fields.setdefault("day", study_days.c.day)
    rows = select(*fields.values()).where(at >= study_days.c.start, at < study_days.c.end)
    in_order = rows.where(condition).order_by(unindexed(revlog.c.cid), unindexed(at))
    return insert(incoming).prefix_with("OR IGNORE").from_select(list(fields), in_order)


def _answers() -> Insert:
    kind, ease, wait = revlog.c["type", "ease", "ivl"]  # days or, if negative, seconds
    # The first scheduler had no Hard while learning, so its 2 and 3 were Good and Easy.
    lacked_hard = (given("first_scheduler") == 1) & kind.in_((LEARN, RELEARN)) & ease.in_((2, 3))
    relearns = _was_in_review() | (kind == RELEARN)
    due_at = func.min(revlog.c.id // 1000 + _within(-wait, MAX_WAIT), LAST_TIME)
    days_later = (due_at * 1000 - study_days.c.end + _DAY) // _DAY
    return _entries(
        _is_answer(revlog),
        Act.ANSWER,
        rating=case((lacked_hard, ease + 1), else_=cast(ease, Integer)),
        duration=_within(revlog.c.time, MAX_DURATION),
        phase_before=case(
            (_was_in_review(), Phase.REVIEW.value),
            (kind == RELEARN, Phase.RELEARNING.value),
            (_kind_before().in_((LEARN, FILTERED)), Phase.LEARNING.value),
            ((kind == FILTERED) & (_kind_before() != MANUAL), Phase.LEARNING.value),
            else_=Phase.NEW.value,
        ),
        phase=case(
            (wait > 0, Phase.REVIEW.value),
            (relearns, Phase.RELEARNING.value),
            else_=Phase.LEARNING.value,
        ),
        due_day=study_days.c.day + case((wait > 0, _within(wait, MAX_INTERVAL)), else_=days_later),
        due_at=case((wait > 0, 0), else_=due_at),
        interval=_within(wait, MAX_INTERVAL),
    )


def _unlogged_resets() -> Insert:
    """A card that is back in learning was reset."""
    is_back = _is_answer(revlog) & (revlog.c.type == LEARN) & _kind_before().in_((REVIEW, RELEARN))
    return _entries(is_back, Act.RESET, early=True)


def _unlogged_memories() -> Insert:
    """A card whose log begins with a review had a memory, which its interval tells of."""
    row, reset = revlog.alias(), revlog.alias()

    def first_after(card: Whole, at: Whole) -> Statement:
        first = _usable(row, card, row.c.id).where(row.c.id > at).order_by(row.c.id)
        return select(first.scalar_subquery())

    firsts = union_all(
        first_after(cards.c.id, literal(0)).select_from(cards),
        first_after(reset.c.cid, reset.c.id).where(_is_reset(reset)),
    )
    stated = case((revlog.c.lastIvl > 0, revlog.c.lastIvl), else_=revlog.c.ivl / USUAL_GROWTH)
    interval = _within(stated, MAX_INTERVAL)
    begins = _was_in_review() & unindexed(revlog.c.id).in_(firsts) & (interval > 0)
    outcome = {
        "phase": literal(Phase.REVIEW.value),
        "due_day": study_days.c.day,
        "interval": interval,
    }
    return _entries(begins, Act.SCHEDULE, early=True, **outcome)


_ROWS = Query(lambda: select(func.count()).select_from(revlog))
_ENDS = [
    Query(lambda end: select(getattr(func, end)(revlog.c.id)).where(_is_dated(revlog)), end)
    for end in ("min", "max")
]
_CLEAR_DAYS = Query(lambda: delete(study_days))
_ADD_DAY = Query(lambda: insert_rows(study_days, "day", "start", "end"))
_ANSWERS = Query(_answers)
_RESETS = Query(lambda: _entries(_is_reset(revlog), Act.RESET))
_IMPLIED = [Query(_unlogged_resets), Query(_unlogged_memories)]


def send_review_log(
    collection: Path, scratch: Path, source: int, first_scheduler: bool, rollover_hour: int
) -> tuple[int, int]:
    """Puts its entries in the import's scratch file. Counts the answers and the rows left out."""
    with opened(collection) as db, receiving(db, scratch), db:
        db.execute("PRAGMA incoming.synchronous = OFF")
        _CLEAR_DAYS(db)
        if all(ends := [query.value(db) for query in _ENDS]):
            first, last = (study_day(at / 1000, rollover_hour) for at in ends)
            starts = [int(day_start(day, rollover_hour)) * 1000 for day in range(first, last + 2)]
            _ADD_DAY.each(db, zip(range(first, last + 1), starts, starts[1:], strict=False))
        answers = _ANSWERS(db, source=source, first_scheduler=first_scheduler).rowcount
        resets = _RESETS(db, source=source).rowcount
        for query in _IMPLIED:
            query(db, source=source)
        return answers, _ROWS.value(db) - answers - resets
