"""Finds the stored card for each of a source's schedules, and hands its history to the log."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from typing import Any

import numpy as np

from flashnn.formats.source import History, Schedule, Source
from flashnn.memory.days import day_start
from flashnn.memory.progress import Entry, Outcome, Phase
from flashnn.memory.replay import States, entries_at, replay
from flashnn.store.bulk import Integers, positions_in, read_columns
from flashnn.store.collection import Collection
from flashnn.store.log import parameters
from flashnn.store.outside_history import Standing, merge_history
from flashnn.transfer.importing.merging import Whereabouts
from flashnn.transfer.importing.offer import Offer
from flashnn.transfer.importing.shelf import key_of

_FIRST_DAY = 719_170  # a week into 1970: log ids cannot tell an earlier time
_SIBLING_BITS = 24
_NAME_OF_CARD = f"""note_id << {_SIBLING_BITS}
    | CASE kind WHEN 'cloze' THEN gap WHEN 'reversed' THEN 2 ELSE 1 END"""
_NOTES = "SELECT source, n.id FROM cards CROSS JOIN notes n ON n.id = note_id WHERE present"


def bring_history(
    collection: Collection,
    source: Source,
    offers: list[Offer],
    where: Whereabouts,
    now: float,
) -> int:
    """`offers` has one for each draft. Returns how many answers were new."""
    drafts, schedules, entries, notices = (
        source.history.result() if source.history else _of_drafts(source)
    )
    source.notices += notices
    if not any(offer.sections for offer in offers):
        return 0
    source.history = None  # so that the arrays can be freed as they are narrowed
    replaying = ThreadPoolExecutor(1).submit(replay, parameters(collection.db), entries)
    card_ids = _card_ids(collection.db, offers, drafts, schedules, where)
    found, columns = np.unique(card_ids, return_index=True)
    found, columns = found[found > 0], columns[found > 0]
    if not found.size:
        return 0
    chosen = np.zeros(len(card_ids), np.int32)
    chosen[columns] = found
    entries = [chosen[entries[0]], *entries[1:]]
    if not entries[0].all():
        entries = entries_at(entries, entries[0] > 0)
    given: Any = Schedule._make(schedules[:, columns])
    hour = collection.settings.rollover_hour
    last_day = np.clip(given.due_day - given.interval, _FIRST_DAY, collection.day(now))
    days, day_of_card = np.unique(last_day, return_inverse=True)
    starts = np.array([int(day_start(day, hour)) * 1000 for day in days.tolist()])[day_of_card]
    reviewed_at = np.where(given.phase == Phase.NEW, 0, starts)
    changed_at = np.where(given.changed_at > 0, given.changed_at, starts).clip(max=int(now * 1000))
    outcome = Outcome(given.phase, given.step, given.due_day, given.due_at)
    standing = Standing(found, outcome, given.interval, given.suspended, reviewed_at, changed_at)

    def replayed() -> tuple[Integers, States]:
        places, states = replaying.result()
        ids = chosen[places]
        return ids[ids > 0], states[:, ids > 0]

    return merge_history(collection.db, standing, entries, replayed, hour, now)


def _of_drafts(source: Source) -> History:
    rows = [(n, *schedule) for n, draft in enumerate(source.drafts) for schedule in draft.schedules]
    columns = np.array(rows, np.int64).T
    return History(columns[0], columns[1:], np.zeros((len(Entry._fields), 0), np.int64))


def _card_ids(
    db: sqlite3.Connection,
    offers: list[Offer],
    drafts: Integers,
    schedules: Integers,
    where: Whereabouts,
) -> Integers:
    """0 for a card that was skipped, or that the user has deleted."""
    note_ids = _note_ids(db, [text for offer in offers for text in offer.of_note], where)
    if not note_ids.any():
        return np.zeros_like(drafts)
    firsts = np.cumsum([0, *(len(offer.of_note) for offer in offers)])
    wanted = note_ids[firsts[drafts.clip(0)] + schedules[0]] << _SIBLING_BITS | schedules[1]
    rows = f"cards WHERE note_id >= {note_ids[note_ids > 0].min()} AND present"
    names, ids = read_columns(db, rows, [(_NAME_OF_CARD, 64), ("id", 64)], sure=True)
    order = np.argsort(names)
    found = order[positions_in(names[order], wanted)]
    return np.where((names[found] == wanted) & (drafts >= 0), ids[found], 0)


def _note_ids(db: sqlite3.Connection, sections: list[str], where: Whereabouts) -> Integers:
    ids = np.fromiter(map(dict(where.new_notes).get, sections, repeat(0)), np.int64, len(sections))
    if known := [place for place in np.flatnonzero(ids == 0).tolist() if sections[place]]:
        in_deck = f"{_NOTES} AND deck_id = (SELECT id FROM decks WHERE key = ?)"
        everywhere = [(_NOTES, ())] if where.stand_ins else []
        queries = [*everywhere, *((in_deck, (deck,)) for deck in where.decks)]
        stored = {key_of(text): note for query in queries for text, note in db.execute(*query)}
        texts = (where.stand_ins.get(sections[place], sections[place]) for place in known)
        ids[known] = [stored.get(key_of(text), 0) for text in texts]
    return ids
