"""Finds the cards that match a query."""

import math
import time
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from flashnn import __version__
from flashnn.store.cards import DECK_ORDER
from flashnn.store.collection import Collection
from flashnn.store.database import among
from flashnn.store.search.query import STATES, Term, parse_query
from flashnn.store.search.scan import Mask, Texts
from flashnn.store.search.text import DeckText, TextCache, deck_text, folded
from flashnn.store.topics import scope_of
from flashnn.system.errors import UsageError

CardIds = NDArray[np.int64]

CACHE_FILE = ".search-cache"
CARDS_AT_ONCE = 500  # what `prepare` reads between two pauses


class _Deck(NamedTuple):
    id: int
    version: str  # changes with the deck's text, and with which of its cards are present
    card_ids: CardIds


class Search:
    """The cards as they read when this was made. Their progress is looked up at each search."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._decks = list(self._list_decks())
        self._cache = TextCache(collection.home.root / CACHE_FILE)
        self._read: list[DeckText] = []
        self._reading = self._read_decks()
        self.card_ids: CardIds = np.concatenate([_ids(""), *(d.card_ids for d in self._decks)])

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
            query = "SELECT DISTINCT topic FROM decks WHERE id IN " + among(
                deck.id for deck in self._decks
            )
            return sorted(topic for (topic,) in self._collection.db.execute(query))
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
        return self._texts.holding(folded(term.value).encode(), left)

    def _in_state(self, state: str, now: float) -> Mask:
        collection = self._collection
        values = {"today": collection.day(now), "leech": collection.settings.leech_lapses}
        # Deck by deck, an index finds the cards in one phase; any other state is quicker without.
        cards = "cards NOT INDEXED WHERE"
        if state in ("new", "learning"):
            cards = "cards WHERE deck_id IN (SELECT id FROM decks) AND"
        query = f"SELECT group_concat(id) FROM {cards} {STATES[state]}"
        (listed,) = collection.db.execute(query, values).fetchone()
        ids = _ids(listed)
        found = np.zeros(max(ids.max(initial=0), self.card_ids.max(initial=0)) + 1, np.bool_)
        found[ids] = True
        return found[self.card_ids]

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
        query = f"""
            SELECT id, stamp, (SELECT group_concat(id) FROM (
                SELECT id FROM cards WHERE deck_id = d.id AND present ORDER BY line, gap, slot))
            FROM decks d WHERE stamp != '' ORDER BY {DECK_ORDER}"""
        for deck_id, stamp, listed in self._collection.db.execute(query):
            if listed:
                version = f"{__version__} {deck_id} {stamp} {crc32(listed.encode())}"
                yield _Deck(deck_id, version, _ids(listed))

    def _read_decks(self) -> Iterator[None]:
        cached = self._cache.load()
        for deck in self._decks:
            if deck.version not in cached:
                whole = DeckText(b"", {})
                pieces = []
                for start in range(0, len(deck.card_ids), CARDS_AT_ONCE):
                    piece = deck_text(self._sources(deck.card_ids[start : start + CARDS_AT_ONCE]))
                    pieces.append(piece.text)
                    for tag, positions in piece.tags.items():
                        whole.tags.setdefault(tag, []).extend(start + p for p in positions)
                    yield
                cached[deck.version] = whole._replace(text=b"".join(pieces))
                self._cache.save(deck.id, deck.version, cached[deck.version])
            self._read.append(cached[deck.version])
        self._texts = Texts(b"".join(deck.text for deck in self._read))
        self._read[:] = [deck._replace(text=b"") for deck in self._read]

    def _sources(self, card_ids: CardIds) -> list[str]:
        query = f"""
            SELECT c.id, source FROM cards c JOIN notes n ON n.id = note_id
            WHERE c.id IN {among(card_ids.tolist())}"""
        sources = dict(self._collection.db.execute(query))
        return [sources.get(card_id, "") for card_id in card_ids.tolist()]


def _ids(listed: str | None) -> CardIds:
    """One long string leaves SQLite far faster than a row for each id."""
    return np.fromstring(listed or "", np.int64, sep=",")
