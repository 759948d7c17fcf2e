"""Anki's review log as flashnn's entries. SQL keeps a million rows out of Python."""

from pathlib import Path
from typing import Any

lazy from sqlalchemy import (
    ColumnElement,
    Insert,
    Integer,
    Update,
    case,
    cast,
    delete,
    func,
    insert,
    literal,
    select,
    tuple_,
    union_all,
    update,
)

from flashnn.memory.days import day_start, study_day
from flashnn.memory.progress import (
    LAST_TIME,
    MAX_DURATION,
    MAX_EASE,
    MAX_INTERVAL,
    MAX_WAIT,
    Act,
    Mark,
    Phase,
)
from flashnn.store.anki.file import opened
from flashnn.store.anki.kinds import (
    DAY,
    FILTERED,
    LEARN,
    MANUAL,
    RELEARN,
    REVIEW,
    Whole,
    is_answer,
    is_dated,
    is_landmark,
    is_reset,
    one_row,
    within,
)
from flashnn.store.incoming import receiving
from flashnn.store.query import Query, Statement
lazy from flashnn.store.anki.tables import cards, revlog
lazy from flashnn.store.schema import given, incoming, insert_rows, study_days, unindexed

_NO_ROW = -1


def _kind_beside(later: bool = False) -> Whole:
    """The kind of the card's previous row, or of its next."""
    row = revlog.alias()
    kind = one_row(row, revlog.c.cid, row.c.type)
    if later:
        kind = kind.where(row.c.id > revlog.c.id).order_by(row.c.id)
    else:
        kind = kind.where(row.c.id < revlog.c.id).order_by(row.c.id.desc())
    return func.coalesce(kind.scalar_subquery(), _NO_ROW)


def _was_in_review() -> ColumnElement[bool]:
    return (revlog.c.type == REVIEW) | ((revlog.c.type == FILTERED) & (revlog.c.lastIvl > 0))


def _entries(condition: ColumnElement[bool], act: Act, **fields: Any) -> Insert:
    """An entry for each such row."""
    at = revlog.c.id
    fields |= {"source": given("source"), "card": revlog.c.cid, "at": at, "seq": at}
    fields |= {"act": literal(act.value), "day": study_days.c.day}
    rows = select(*fields.values()).where(at >= study_days.c.start, at < study_days.c.end)
    in_order = rows.where(condition).order_by(unindexed(revlog.c.cid), unindexed(at))
    return insert(incoming).prefix_with("OR IGNORE").from_select(list(fields), in_order)


def _answers() -> Insert:
    kind, ease, wait = revlog.c["type", "ease", "ivl"]  # days or, if negative, seconds
    # The first scheduler had no Hard while learning, so its 2 and 3 were Good and Easy.
    lacked_hard = (given("first_scheduler") == 1) & kind.in_((LEARN, RELEARN)) & ease.in_((2, 3))
    relearns = _was_in_review() | (kind == RELEARN)
    due_at = func.min(revlog.c.id // 1000 + within(-wait, MAX_WAIT), LAST_TIME)
    days_later = (due_at * 1000 - study_days.c.end + DAY) // DAY
    return _entries(
        is_answer(revlog),
        Act.ANSWER,
        rating=case((lacked_hard, ease + 1), else_=cast(ease, Integer)),
        duration=within(revlog.c.time, MAX_DURATION),
        phase_before=case(
            (_was_in_review(), Phase.REVIEW.value),
            (kind == RELEARN, Phase.RELEARNING.value),
            (_kind_beside().in_((LEARN, FILTERED)), Phase.LEARNING.value),
            ((kind == FILTERED) & _kind_beside().in_((REVIEW, RELEARN)), Phase.LEARNING.value),
            else_=Phase.NEW.value,
        ),
        phase=case(
            (wait > 0, Phase.REVIEW.value),
            (relearns, Phase.RELEARNING.value),
            else_=Phase.LEARNING.value,
        ),
        due_day=study_days.c.day + case((wait > 0, within(wait, MAX_INTERVAL)), else_=days_later),
        due_at=case((wait > 0, 0), else_=due_at),
        interval=within(wait, MAX_INTERVAL),
        marks=case(
            (kind == FILTERED, Mark.FILTERED.value),
            ((kind == LEARN) & _kind_beside().not_in((LEARN, _NO_ROW)), Mark.AFRESH.value),
            else_=0,
        ),
        ease=within(revlog.c.factor, MAX_EASE),
    )


def _resets() -> Insert:
    """Any manual row that sent its card back to learning was one, whatever its factor."""
    sent_back = (revlog.c.type >= MANUAL) & (_kind_beside(later=True) == LEARN)
    return _entries(is_reset(revlog) | sent_back, Act.RESET)


def _mark_stated() -> Update:
    """Where a log begins after learning, its first interval of a day or more tells of a memory."""
    row, reset = revlog.alias(), revlog.alias()

    def first_after(card: Whole, at: Whole) -> Statement:
        first = one_row(row, card, row.c.id).where(row.c.id > at, is_landmark(row))
        return select(first.order_by(row.c.id).scalar_subquery())

    firsts = union_all(
        first_after(cards.c.id, literal(0)).select_from(cards),
        first_after(reset.c.cid, reset.c.id).where(is_reset(reset)),
    )
    stated = select(given("source"), revlog.c.cid, revlog.c.id).where(
        revlog.c.id.in_(firsts), revlog.c.type.between(REVIEW, FILTERED)
    )
    is_stated = tuple_(*incoming.c["source", "card", "at"]).in_(stated)
    return update(incoming).where(is_stated).values(marks=incoming.c.marks + Mark.STATED.value)


_ROWS = Query(lambda: select(func.count()).select_from(revlog))
_ENDS = [
    Query(lambda end: select(getattr(func, end)(revlog.c.id)).where(is_dated(revlog)), end)
    for end in ("min", "max")
]
_CLEAR_DAYS = Query(lambda: delete(study_days))
_ADD_DAY = Query(lambda: insert_rows(study_days, "day", "start", "end"))
_ANSWERS = Query(_answers)
_RESETS = Query(_resets)
_MARK_STATED = Query(_mark_stated)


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
        _MARK_STATED(db, source=source)
        return answers, _ROWS.value(db) - answers - resets
