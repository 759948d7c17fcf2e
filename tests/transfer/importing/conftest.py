import time

import pytest

from flashnn.memory.progress import Entry, Phase, Rating
from flashnn.store import log
from flashnn.store.cards import list_cards


@pytest.fixture
def source(tmp_path, configure):
    """Writes a file outside the home, which has no built-in decks."""
    configure()

    def write(text, name="deck.md"):
        path = tmp_path / "sources" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def answer_all(collection):
    """Answers each card once."""

    def answer():
        collection.refresh()
        now = time.time()
        entry = Entry(0, int(now * 1000), collection.day(now), 0, Rating.GOOD, phase=Phase.REVIEW)
        entry = entry._replace(due_day=entry.day + 3)
        log.record(collection.db, [entry._replace(card_id=c.id) for c in list_cards(collection.db)])

    return answer


@pytest.fixture
def listed(run):
    """These keys of every card."""
    return lambda *keys: [tuple(card[key] for key in keys) for card in run("cards", "--json").json]
