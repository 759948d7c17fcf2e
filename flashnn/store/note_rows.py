"""Adds, rewrites and retires the rows of notes and their cards."""

import sqlite3
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from itertools import count
from typing import NamedTuple

lazy from sqlalchemy import column, exists, select, table, update

from flashnn.cards.card import Card, cards_of
from flashnn.cards.keys import Rows, key_of, outline_of
from flashnn.cards.note import CardError
from flashnn.cards.reader import parse_note
from flashnn.cards.siblings import hidden_in, label_of, match_cards, summary_of
from flashnn.memory.progress import Act
from flashnn.store import log as logbook
from flashnn.store.cards import StoredCard
from flashnn.store.database import Database
from flashnn.store.deck_files import BUILTIN
from flashnn.store.deck_rows import deck_row
from flashnn.store.lineage import forget, has_entries, holders_of, notes_of, trace
from flashnn.store.query import Query
lazy from flashnn.store.replaying import rebuild
lazy from flashnn.store.schema import (
    among,
    card_keys,
    cards,
    given,
    insert_rows,
    is_present,
    log,
    notes,
    update_rows,
)


class Found(NamedTuple):
    """A note in a deck file."""

    deck_id: int
    line: int
    source: str
    builtin: bool
    uid: int  # as its deck and its text give it
    rows: Rows


class Stored(NamedTuple):
    """A note in the index."""

    id: int
    deck_id: int
    line: int
    source: str
    builtin: bool
    key: int  # the least of its cards'


class _Card(NamedTuple):
    id: int
    key: int
    note_id: int
    slot: int
    kind: str
    gap: int
    deck_id: int
    line: int
    family: int
    present: int = 1
    label: str = ""


_LAST_ID = Query(
    lambda: (
        select(column("seq"))
        .select_from(table("sqlite_sequence"))
        .where(column("name") == given("table"))
    )
)
_UID_HOLDERS = Query(lambda: select(notes.c.uid, notes.c.id).where(notes.c.uid.in_(among("all"))))
# The key of a card that has left is free: whichever card wants it has that card's id or very text.
_KEY_KEEPERS = Query(
    lambda: (
        select(card_keys.c.key, cards.c.id)
        .join(cards, cards.c.id == card_keys.c.card_id)
        .where(card_keys.c.key.in_(among("all")), is_present | (cards.c.key != card_keys.c.key))
    )
)
_CARDS_OF = Query(lambda: select(*cards.c[_Card._fields]).where(cards.c.note_id.in_(among("ids"))))
_IN_LOG = Query(
    lambda: select(cards.c.id).where(
        cards.c.id.in_(among("ids")), exists().where(log.c.card == cards.c.key)
    )
)
_WITH_ENTRIES = Query(
    lambda: select(cards.c.note_id).where(cards.c.note_id.in_(among("ids")), has_entries())
)
_ADD_NOTE = Query(lambda: insert_rows(notes, "id", "uid", "source"))
_ADD_CARD = Query(lambda: insert_rows(cards, *_Card._fields))
_SAVE_NOTE = Query(lambda: update_rows(notes, "source"))
_SAVE_CARD = Query(lambda: update_rows(cards, *_Card._fields[1:]))
_HIDE = Query(lambda: update(cards).where(cards.c.note_id.in_(among("ids"))).values(present=0))


def add_notes(db: sqlite3.Connection, appeared: Sequence[Found]) -> list[int]:
    """Returns their cards' ids."""
    note_ids, card_ids = _new_ids(db, "notes"), _new_ids(db, "cards")
    ids = [next(note_ids) for _ in appeared]
    uids = _free(db, _UID_HOLDERS, ids, [found.uid for found in appeared])
    _ADD_NOTE.each(db, zip(ids, uids, (found.source for found in appeared), strict=True))
    rows = [
        _Card(next(card_ids), key_of(uid, card[0]), note_id, *card, deck_id, line, uid)
        for note_id, (deck_id, line, _, _, uid, slots) in zip(ids, appeared, strict=True)
        for card in slots
    ]
    _ADD_CARD.each(db, _with_free_keys(db, rows))
    _take_up_history(db, [row.id for row in rows], [])
    return [row.id for row in rows]


def rewrite_notes(
    db: Database, followed: Sequence[tuple[Stored, Found]], at: int, day: int, sure: Container[int]
) -> None:
    """Gives each note its new text and place, and logs which card continues which.

    In a note that is `sure` to be the same, even wholly rewritten gaps keep their history.
    """
    siblings, card_ids = defaultdict(list), _new_ids(db, "cards")
    for row in map(_Card._make, _CARDS_OF(db, ids=[stored.id for stored, _ in followed])):
        siblings[row.note_id].append(row)
    old = {row.id: row for rows in siblings.values() for row in rows}
    rows, dropped, was = [], [], {}
    for stored, found in followed:
        current, before = _as_stored(stored.source, siblings[stored.id])
        after = cards_of(parse_note(found.source))
        pairs = match_cards(before, after, sure=stored.id in sure)
        gone = {hidden_in(row.label): row for row in set(siblings[stored.id]) - set(current)}
        slots = {row.slot for row in siblings[stored.id]}
        for index, (slot, kind, gap) in enumerate(found.rows):
            key = key_of(found.uid, slot)
            if index in pairs:
                row = current[pairs[index]]
                was[row.id] = _if_changed(before[pairs[index]], after[index])
            elif (hidden := hidden_in(label_of(after[index]))) in gone:
                row = gone.pop(hidden)
            else:
                slots.add(slot := next(free for free in count(slot) if free not in slots))
                row = _Card(next(card_ids), key, stored.id, slot, kind, gap, 0, 0, 0)
            rows.append(_Card(row.id, key, stored.id, row.slot, kind, gap, *found[:2], found.uid))
        lost = set(range(len(before))) - set(pairs.values())
        dropped += [current[o]._replace(present=0, label=label_of(before[o])) for o in lost]
    rows = _with_free_keys(db, rows)
    _SAVE_NOTE.each(db, [(stored.id, found.source) for stored, found in followed])
    _HIDE(db, ids=list(siblings))
    _SAVE_CARD.each(db, dropped + [row for row in rows if row.id in old])
    _ADD_CARD.each(db, [row for row in rows if row.id not in old])
    changed = [row for row in rows if row.id not in old or row.key != old[row.id].key]
    continuations = [
        logbook.Row(0, 0, key, at, day, Act.CONTINUE, target=old[card].key, was=was.get(card, ""))
        for card, key, *_ in changed
        if card in old
    ]
    _take_up_history(db, [row.id for row in changed], logbook.signed(db, continuations))


def kept_for_history(db: sqlite3.Connection, gone: StoredCard) -> StoredCard:
    """A card that left its deck while it was shown. If it was forgotten, it gets a row again."""
    if not (card_ids := holders_of(db, [gone.key])):
        made = readable_cards(gone.source)
        outline, deck_id = (
            outline_of(made, gone.deck_key.startswith(BUILTIN)),
            deck_row(db, gone.deck_key).id,
        )
        found = Found(
            deck_id, gone.line, gone.source, False, int(gone.public_id[:16], 16), outline[2]
        )
        card_ids = add_notes(db, [found])[made.index(gone.card) :]
        _HIDE(db, ids=notes_of(db, card_ids))
    return gone._replace(id=card_ids[0], note_id=notes_of(db, card_ids)[0])


def retire_notes(db: sqlite3.Connection, note_ids: list[int]) -> None:
    """Hides the notes that the log names, and forgets the others."""
    kept = set(_WITH_ENTRIES.column(db, ids=note_ids))
    _HIDE(db, ids=kept)
    forget_notes(db, [note_id for note_id in note_ids if note_id not in kept])


def forget_notes(db: sqlite3.Connection, note_ids: list[int]) -> None:
    forget(db, _CARDS_OF.column(db, ids=note_ids))


def add_gone_card(db: sqlite3.Connection, beside_id: int, key: int, label: str) -> None:
    """A row for a history that has no text any more, in the note of another card."""
    [note_id] = notes_of(db, [beside_id])
    rows = list(map(_Card._make, _CARDS_OF(db, ids=[note_id])))
    slot, card_id = max(row.slot for row in rows) + 1, next(_new_ids(db, "cards"))
    gone = rows[0]._replace(id=card_id, key=key, slot=slot, present=0, label=label)
    _ADD_CARD.each(db, [gone])
    _take_up_history(db, [card_id], [])


def _take_up_history(
    db: sqlite3.Connection, card_ids: list[int], continuations: list[logbook.Row]
) -> None:
    """For cards with new keys. An edit alone changes no progress, so it needs no replay."""
    known = _IN_LOG.column(db, ids=card_ids)
    logbook.add(db, continuations)
    trace(db, card_ids)
    if known:
        rebuild(db, known)


def _as_stored(source: str, rows: Sequence[_Card]) -> tuple[list[_Card], list[Card]]:
    """The rows that the note's stored text has a card for, and those cards."""
    by_place = {(row.kind, row.gap): row for row in rows if not row.label}
    made = [card for card in readable_cards(source) if (card.kind, card.gap) in by_place]
    return [by_place[card.kind, card.gap] for card in made], made


def readable_cards(source: str) -> list[Card]:
    """None if an earlier release stored a text that this one finds a fault in."""
    try:
        return cards_of(parse_note(source))
    except CardError:
        return []


def _if_changed(before: Card, after: Card) -> str:
    return summary_of(before) if before.note[:2] != after.note[:2] else ""


def _new_ids(db: sqlite3.Connection, table: str) -> count[int]:
    return count((_LAST_ID.value(db, table=table) or 0) + 1)


def _with_free_keys(db: sqlite3.Connection, rows: list[_Card]) -> list[_Card]:
    keys = _free(db, _KEY_KEEPERS, [row.id for row in rows], [row.key for row in rows])
    pairs = zip(rows, keys, strict=True)
    return [row if row.key == key else row._replace(key=key) for row, key in pairs]


def _free(
    db: sqlite3.Connection, holders: Query, ids: Iterable[int], wanted: list[int]
) -> list[int]:
    """For each id the number that it wants or, if another has that, the next free one."""
    taken: dict[int, int] = dict(holders(db, all=wanted))
    if not taken and len(set(wanted)) == len(wanted):
        return wanted
    last_given: dict[int, int] = {}  # so that many copies of one note do not each count from it
    numbers = []
    for own_id, first in zip(ids, wanted, strict=True):
        number = last_given.get(first, first)
        while taken.setdefault(number, own_id) != own_id:
            last_given[first] = number = number + 1
            for held, holder in holders(db, all=[number]):
                taken.setdefault(held, holder)
        numbers.append(number)
    return numbers
