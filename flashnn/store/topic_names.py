"""The names of the topics, found without writing anything."""

import sqlite3
from contextlib import suppress
from pathlib import Path

from flashnn.cards.deck import clean_topic, read_deck
from flashnn.cards.ordinary import is_ordinary_note
from flashnn.store.database import peeking
from flashnn.store.deck_files import DeckFile, find_deck_files
from flashnn.store.deck_rows import decks_with_cards, listed_decks
from flashnn.system.home import Home
from flashnn.system.settings import peek_settings


def topic_names(home: Home) -> list[str]:
    """With each topic, those above it. Only files that the index lacks are read."""
    indexed = _indexed_topics(home)
    topics = {
        indexed[key, file.stamp] if (key, file.stamp) in indexed else _read_topic(file)
        for key, file in find_deck_files(home, peek_settings(home)).items()
    }
    paths = [topic.split("/") for topic in topics if topic]
    return sorted({"/".join(path[: depth + 1]) for path in paths for depth in range(len(path))})


def _indexed_topics(home: Home) -> dict[tuple[str, str], str]:
    with suppress(sqlite3.Error), peeking(home.database) as db:
        used = decks_with_cards(db)
        return {(d.key, d.stamp): d.topic * (d.id in used) for d in listed_decks(db)}
    return {}


def _read_topic(file: DeckFile) -> str:
    deck = read_deck(Path(file.path))
    if not deck.sections or (file.may_be_ordinary and is_ordinary_note(deck)):
        return ""
    return deck.topic or clean_topic(file.topic)
