"""Topics: their counts, and finding the one that the user named."""

import json
import sqlite3
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

lazy from sqlalchemy import func, select

from flashnn.cards.deck import clean_topic
from flashnn.memory.progress import Phase
from flashnn.store.cards import EVERYTHING, Scope, deck_topics
from flashnn.store.deck_rows import listed_decks
from flashnn.store.due import is_due
from flashnn.store.query import Query
from flashnn.system.errors import UsageError, did_you_mean
lazy from flashnn.store.schema import cards, is_present

_COUNTS = Query(
    lambda: (
        select(
            cards.c.deck_id,
            func.count(),
            func.count().filter(is_due()),
            func.count().filter(cards.c.phase == 0, cards.c.suspended == 0, cards.c.missed == 0),
            func.count().filter(cards.c.phase == Phase.REVIEW),
        )
        .where(is_present)
        .group_by(cards.c.deck_id)
    )
)


class Topic(NamedTuple):
    """The counts are the topic's own, without its sub-topics'."""

    name: str
    cards: int
    due: int
    new: int
    learned: int  # past their learning steps

    def plus(self, other: Topic) -> Topic:
        return Topic(self.name, *(a + b for a, b in zip(self[1:], other[1:], strict=True)))


def list_topics(db: sqlite3.Connection, today: int) -> list[Topic]:
    counts = {row[0]: row[1:] for row in _COUNTS(db, today=today)}
    topics: dict[str, Topic] = {}
    for deck_id, name in deck_topics(db).items():
        if deck_id in counts:
            before = topics.get(fold(name), Topic(name, 0, 0, 0, 0))
            topics[fold(name)] = before.plus(Topic(name, *counts[deck_id]))
    return list(topics.values())


def scope_of(db: sqlite3.Connection, names: Sequence[str]) -> Scope:
    """The decks of the named topics and their sub-topics; with no names, every deck."""
    if not names:
        return EVERYTHING
    topics: dict[int, str] = {}
    aliases: dict[str, set[str]] = {}
    for deck in listed_decks(db):
        topics[deck.id] = fold(deck.topic)
        for alias in json.loads(deck.aliases) if deck.aliases != "[]" else ():
            aliases.setdefault(fold(alias), set()).add(fold(deck.topic))
    deck_ids: set[int] = set()
    for name in names:
        roots = tuple(f"{root}/" for root in (fold(name), *aliases.get(fold(name), ())))
        found = {deck for deck, topic in topics.items() if f"{topic}/".startswith(roots)}
        # Failing that, the name may be a sub-topic's last part.
        found = found or {deck for deck, topic in topics.items() if f"/{roots[0]}" in f"{topic}/"}
        if not found:
            known = {part for topic in topics.values() for part in (topic, *topic.split("/"))}
            hint = did_you_mean(name, sorted(known)) or did_you_mean(name, aliases)
            raise UsageError(
                f"There is no topic {name!r}.{hint or ' `flashnn topics` lists them.'}"
            )
        deck_ids |= found
    return Scope(frozenset(deck_ids))


def grouped(topics: Sequence[str], most: int, fewest: int = 1) -> dict[str, list[int]]:
    """The topics' places by group: sub-topics join their parents, level by level, while there are
    more than `most` groups and at least `fewest` would be left."""
    deepest = max((topic.count("/") for topic in topics), default=0) + 1
    groups = _cut_at(topics, deepest)
    for depth in range(deepest - 1, 0, -1):
        if len(groups) > most and len(coarser := _cut_at(topics, depth)) >= fewest:
            groups = coarser
    return groups


def _cut_at(topics: Sequence[str], depth: int) -> dict[str, list[int]]:
    groups: dict[str, tuple[str, list[int]]] = {}
    for place, topic in enumerate(topics):
        name = "/".join(topic.split("/")[:depth])
        groups.setdefault(fold(name), (name, []))[1].append(place)
    return dict(groups.values())


def fold(topic: str) -> str:
    return normalize("NFC", clean_topic(topic)).casefold()
