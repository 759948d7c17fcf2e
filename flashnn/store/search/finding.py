"""Finds the cards that match a query."""

import math
import time
from collections.abc import Iterator
from functools import cached_property
from itertools import compress, repeat
from operator import contains
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
lazy from sqlalchemy import select

from flashnn import __version__
from flashnn.memory.progress import Phase
from flashnn.store.arrays import Integers, arrays_of
from flashnn.store.collection import Collection
from flashnn.store.deck_rows import listed_decks
from flashnn.store.due import is_due
from flashnn.store.query import Query, Statement
from flashnn.store.search.query import STATES, Term, parse_query
from flashnn.store.search.text import DeckText, deck_text, folded, load_texts, save_texts
from flashnn.store.topics import scope_of
from flashnn.system.errors import UsageError
lazy from flashnn.store.schema import among, as_lists, cards, decks, given, is_present, notes

CardIds = Integers
Mask = NDArray[np.bool_]

CACHE_FILE = ".search-cache"
CARDS_AT_ONCE = 500  # what `prepare` reads between two pauses


def _in_state(state: str) -> Statement:
    # Deck by deck, the index of decks finds the cards in a phase without reading their rows.
    by_deck = cards.c.deck_id.in_(select(decks.c.id))
    conditions = {
        "due": is_due(),
        "new": by_deck & (cards.c.phase == Phase.NEW),
        "learning": by_deck & cards.c.phase.in_((Phase.LEARNING, Phase.RELEARNING)),
        "review": cards.c.phase == Phase.REVIEW,
        "suspended": cards.c.suspended == 1,
        "buried": cards.c.buried_on == given("today"),
        "leech": cards.c.lapses >= given("leech"),
    }
    return as_lists(cards.c.id).where(conditions[state])


def _in_deck() -> Statement:
    own = select(cards.c.id).where(cards.c.deck_id == given("deck"), is_present)
    return as_lists(own.order_by(cards.c.line, cards.c.gap, cards.c.kind).subquery().c.id)


_IN_STATE = {state: Query(_in_state, state) for state in STATES}
_IN_DECK = Query(_in_deck)
_SOURCES = Query(
    lambda: (
        select(cards.c.id, notes.c.source)
        .join(notes, notes.c.id == cards.c.note_id)
        .where(cards.c.id.in_(among("ids")))
    )
)


class _Deck(NamedTuple):
    id: int
    topic: str
    version: str  # changes with the deck's text, and with which of its cards are present
    card_ids: CardIds


class Search:
    """The cards as they read when this was made. Their progress is looked up at each search."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._decks = list(self._list_decks())
        self._texts: list[str] = []  # one for each of `card_ids`
        self._read: list[DeckText] = []
        self._reading = self._read_decks()
        self.card_ids: CardIds = np.concatenate(
            [np.zeros(0, np.int64), *(d.card_ids for d in self._decks)]
        )

    def find(self, query: str, now: float) -> CardIds:
        """In the order of the decks and their lines."""
        left = np.ones(len(self.card_ids), np.bool_)
        # Fields and long words leave few cards, which makes the other words quick.
        for term in sorted(
            parse_query(query), key=lambda t: (not t.field, t.negated, -len(t.value))
        ):
            if left.any() and (term.field or folded(term.value)):
                matches = self._matching(term, left, now)
                left &= ~matches if term.negated else matches
        return self.card_ids[left]

    def prepare(self, seconds: float = math.inf) -> bool:
        """Reads the cards' text, which `find` would wait for. False if more time is needed."""
        until = time.monotonic() + seconds
        return all(time.monotonic() < until for _ in self._reading)

    @staticmethod
    def must_read_for(query: str) -> bool:
        return any(term.field in ("", "tag") for term in parse_query(query))

    def values(self, field: str) -> list[str]:
        """What may follow `is:`, `tag:` or `topic:`."""
        if field == "topic":
            return sorted({deck.topic for deck in self._decks})
        if field == "tag" and self.prepare(0):
            return sorted(self.tags)
        return list(STATES) if field == "is" else []

    @cached_property
    def tags(self) -> dict[str, list[int]]:
        """The positions in `card_ids` of the cards with each tag."""
        tags: dict[str, list[int]] = {}
        start = 0
        self.prepare()
        for deck, text in zip(self._decks, self._read, strict=True):
            for tag, positions in text.tags.items():
                tags.setdefault(tag, []).extend(start + position for position in positions)
            start += len(deck.card_ids)
        return tags

    def _matching(self, term: Term, left: Mask, now: float) -> Mask:
        match term.field:
            case "is":
                return self._in_state(term.value, now)
            case "topic":
                return self._in_topic(term.value)
            case "tag":
                return self._tagged(folded(term.value).lstrip("#"))
        self.prepare()
        texts = self._texts if left.all() else compress(self._texts, left.tolist())
        found = np.zeros_like(left)
        found[left] = np.fromiter(map(contains, texts, repeat(folded(term.value))), np.bool_)
        return found

    def _in_state(self, state: str, now: float) -> Mask:
        collection = self._collection
        values = {"today": collection.day(now), "leech": collection.settings.leech_lapses}
        [ids] = arrays_of(_IN_STATE[state](collection.db, **values))
        return np.isin(self.card_ids, ids)

    def _in_topic(self, name: str) -> Mask:
        try:
            chosen = scope_of(self._collection.db, [name]).deck_ids or frozenset()
        except UsageError:
            chosen = frozenset()
        sizes = [len(deck.card_ids) for deck in self._decks]
        return np.repeat([deck.id in chosen for deck in self._decks], sizes)

    def _tagged(self, name: str) -> Mask:
        found = np.zeros(len(self.card_ids), np.bool_)
        for tag, positions in self.tags.items():
            if tag == name or tag.startswith((f"{name}/", f"{name}::")):
                found[positions] = True
        return found

    def _list_decks(self) -> Iterator[_Deck]:
        for deck in listed_decks(db := self._collection.db):
            [card_ids] = arrays_of(_IN_DECK(db, deck=deck.id))
            if card_ids.size:
                version = f"{__version__} {deck.id} {deck.stamp} {crc32(card_ids.data)}"
                yield _Deck(deck.id, deck.topic, version, card_ids)

    def _read_decks(self) -> Iterator[None]:
        cached = load_texts(path := self._collection.home.root / CACHE_FILE)
        for deck in self._decks:
            whole = cached.get(deck.version) or DeckText([], {})
            for start in range(len(whole.texts), len(deck.card_ids), CARDS_AT_ONCE):
                card_ids = deck.card_ids[start : start + CARDS_AT_ONCE].tolist()
                sources = dict(_SOURCES(self._collection.db, ids=card_ids))
                piece = deck_text([sources.get(card_id, "") for card_id in card_ids])
                whole.texts.extend(piece.texts)
                for tag, positions in piece.tags.items():
                    whole.tags.setdefault(tag, []).extend(start + p for p in positions)
                yield
            self._read.append(whole)
            self._texts += whole.texts
        read = {deck.version: text for deck, text in zip(self._decks, self._read, strict=True)}
        if read.keys() != cached.keys():
            save_texts(path, read)
