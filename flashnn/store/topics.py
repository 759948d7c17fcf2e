"""Topics: their counts, and finding the one that the user named."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from unicodedata import normalize

from flashnn.cards.deck import Problem, clean_topic
from flashnn.store.cards import DECK_ORDER, EVERYTHING, Scope
from flashnn.store.due import IS_DUE
from flashnn.system.errors import UsageError, did_you_mean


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
    query = f"""
        SELECT d.topic, counts.* FROM decks d JOIN (
            SELECT count(*),
                sum({IS_DUE}),
                sum(phase = 0 AND NOT suspended AND NOT missed),
                sum(phase = 2),
                deck_id
            FROM cards WHERE present GROUP BY deck_id
        ) counts ON deck_id = d.id ORDER BY {DECK_ORDER}"""
    topics: dict[str, Topic] = {}
    for name, *counts, _ in db.execute(query, {"today": today}):
        before = topics.get(fold(name), Topic(name, 0, 0, 0, 0))
        topics[fold(name)] = before.plus(Topic(name, *counts))
    return list(topics.values())


def scope_of(db: sqlite3.Connection, names: Sequence[str]) -> Scope:
    """The decks of the named topics and their sub-topics; with no names, every deck."""
    if not names:
        return EVERYTHING
    topics: dict[int, str] = {}
    aliases: dict[str, set[str]] = {}
    query = "SELECT id, topic, aliases FROM decks WHERE stamp != ''"
    for deck_id, topic, others in db.execute(query):
        topics[deck_id] = fold(topic)
        for alias in json.loads(others) if others != "[]" else ():
            aliases.setdefault(fold(alias), set()).add(fold(topic))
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


def deck_problems(db: sqlite3.Connection) -> Iterator[tuple[str, Problem]]:
    """What kept cards from loading, by deck key."""
    query = "SELECT key, problems FROM decks WHERE problems != '[]' ORDER BY key"
    for key, problems in db.execute(query).fetchall():
        yield from ((key, Problem(*problem)) for problem in json.loads(problems))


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
