"""Merges another program's reviews and due dates into the log. Doing it again changes nothing."""

import sqlite3
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from flashnn.memory.days import study_days
from flashnn.memory.progress import Act, Entry, Outcome, Phase, Progress
from flashnn.memory.replay import Entries, States, advance, entries_at
from flashnn.store import log
from flashnn.store.bulk import Integers, indexes_rebuilt, insert_columns
from flashnn.store.database import among
from flashnn.store.log_columns import read_log
from flashnn.store.packed_answers import pack

# Queries for today's answers, or for the latest, need not look among the packed ones.
LATEST_AS_ROWS = 1000
_CLOCK_SLACK = 1000  # milliseconds: Anki stamps a card in whole seconds


class Standing(NamedTuple):
    """Where the other program has each card. The ids are in ascending order."""

    card_id: Integers
    outcome: Any  # an Outcome of arrays
    interval: Integers
    suspended: Integers
    reviewed_at: Integers  # Unix milliseconds; counts for a card that comes with no entries
    changed_at: Integers


class _Known(NamedTuple):
    """What the log already holds about each card."""

    ids: Integers  # as if every entry had been imported
    own_at: Integers  # the time of the user's latest act in flashnn
    imported_at: Integers
    imported_answer_at: Integers
    own_suspension: Any


def merge_history(
    db: sqlite3.Connection,
    standing: Standing,
    entries: Entries,
    replayed: Callable[[], tuple[Integers, States]],
    rollover_hour: int,
    now: float,
) -> int:
    """Returns how many answers were new.

    `entries` is in time order, and `replayed` waits for their replay.
    """
    cards = standing.card_id
    known = _known(db, cards)
    last_at = np.zeros_like(cards)
    last_at[_positions(cards, entries[0])] = entries[1]
    if known.ids.size:
        entries = entries_at(entries, ~np.isin(log.imported_id(*entries[:2]), known.ids))
    _store(db, entries, now)
    states = np.zeros((len(Progress._fields), len(cards)))
    with_entries, progress = replayed()
    states[:, _positions(cards, with_entries)] = progress
    if (had_log := (known.own_at > 0) | (known.imported_at > 0)).any():
        states[:, had_log] = _with_earlier_entries(db, cards[had_log], entries[0])
    _take_standing(db, states, standing, known, last_at, rollover_hour)
    touched = np.flatnonzero(states.any(axis=0) | (known.imported_at > 0))
    with indexes_rebuilt(db, "cards", 2 * len(touched), having="phase"):
        for start in range(0, len(touched), 10_000):  # in pieces, which keeps memory low
            part = touched[start : start + 10_000]
            log.save_states(db, cards[part].tolist(), states[:, part])
    return int(np.count_nonzero(entries[3] == Act.ANSWER))


def _take_standing(
    db: sqlite3.Connection,
    states: States,
    standing: Standing,
    known: _Known,
    last_at: Integers,
    rollover_hour: int,
) -> None:
    """Logs each due date and suspension that the entries alone do not give."""
    cards = standing.card_id
    # Neither a card studied here since, nor one from a newer file, goes back.
    at = np.maximum(standing.changed_at, last_at + 1)
    reviewed_at = np.where(last_at > 0, last_at, standing.reviewed_at)
    current = (known.own_at <= reviewed_at) & (at + _CLOCK_SLACK >= known.imported_at)
    current &= last_at >= known.imported_answer_at
    at = np.maximum(at, np.maximum(known.imported_at, known.own_at) + 1)
    card: Any = Progress._make(states)
    # A deck that was shared without its scheduling calls every card new.
    current &= (standing.outcome.phase != Phase.NEW) | (last_at > 0) | (card.phase == Phase.NEW)
    moved = np.any([getattr(card, n) != getattr(standing.outcome, n) for n in Outcome._fields], 0)
    act = np.where(standing.outcome.phase == Phase.NEW, Act.RESET, Act.SCHEDULE)
    day = study_days(at // 1000, rollover_hour)
    due = Entry(cards, at, day, act, 0, 0, card.phase, *standing.outcome, standing.interval)  # type: ignore
    _apply(db, states, due, current & moved)
    act = np.where(standing.suspended, Act.SUSPEND, Act.UNSUSPEND)
    switched = (card.suspended != standing.suspended) & ~known.own_suspension
    _apply(db, states, Entry(cards, at + 1, day, act), current & switched)  # type: ignore[arg-type]


def _positions(cards: Integers, card_ids: Any) -> Integers:
    table = np.zeros(cards[-1] + 1, np.int32)
    table[cards] = np.arange(len(cards))
    return table[card_ids]  # type: ignore[no-any-return]


def _known(db: sqlite3.Connection, cards: Integers) -> _Known:
    fields = ("id", "at", "card_id", "operation", "act")
    asked = cards if log.last_id(db) else cards[:0]  # a long list is slow to ask for
    ids, at, card_ids, operation, act = read_log(db, fields, cards=asked)
    position, own = _positions(cards, card_ids), (operation > 0).astype(np.int8)
    latest = np.zeros((2, len(cards)), np.int64)
    np.maximum.at(latest, (own, position), ids >> log.ID_BITS)
    own_suspension = np.zeros(len(cards), bool)
    own_suspension[position[(own == 1) & (act == Act.SUSPEND)]] = True
    answer_at, answers = np.zeros_like(cards), (own == 0) & (act == Act.ANSWER)
    np.maximum.at(answer_at, position[answers], ids[answers] >> log.ID_BITS)
    return _Known(log.imported_id(card_ids, at), latest[1], latest[0], answer_at, own_suspension)


def _store(db: sqlite3.Connection, entries: Entries, now: float) -> None:
    entry: Any = Entry._make(entries)
    old = (entry.act == Act.ANSWER) & (entry.at < log.id_before_today(now) >> log.ID_BITS)
    old[np.flatnonzero(old)[-LATEST_AS_ROWS:]] = False
    pack(db, entries, np.flatnonzero(old))
    _append(db, entries_at(entries, np.flatnonzero(~old)))


def _append(db: sqlite3.Connection, entries: Entries) -> None:
    with indexes_rebuilt(db, "log", len(entries[0])):
        ids = log.imported_id(*entries[:2])
        insert_columns(db, "log", {"id": ids, **Entry._make(entries)._asdict()})


def _with_earlier_entries(db: sqlite3.Connection, cards: Integers, added_to: Any) -> States:
    """The progress of cards that had a log, since the new entries may fall between the old."""
    log.rebuild(db, np.intersect1d(cards, added_to).tolist())
    query = f"""SELECT {", ".join(Progress._fields)} FROM cards
        WHERE id IN {among(cards.tolist())} ORDER BY id"""
    return np.array(db.execute(query).fetchall()).T


def _apply(db: sqlite3.Connection, states: States, entry: Entry, chosen: Any) -> None:
    """Logs the chosen cards' entry, which is later than any they have."""
    entries = [field[chosen].astype(np.int64) for field in np.broadcast_arrays(*entry)]
    _append(db, entries_at(entries, np.argsort(entries[1], kind="stable")))
    changed = states[:, chosen]
    advance(log.parameters(db), changed, entries)
    states[:, chosen] = changed
