"""What every built-in card must have, and what docs/decks.md says of the decks."""

import re
from collections import Counter
from pathlib import Path

from flashnn.cards.card import Kind
from flashnn.cards.deck import read_deck

ROOT = Path(__file__).parents[1]
TOPICS = [
    *("basics", "activations", "mlp", "loss", "backprop", "optimizers", "batches"),
    *("cnn", "rnn", "autoencoders", "transformers"),
]
COPIED = 7  # words in a row

DECKS = sorted(map(read_deck, (ROOT / "decks").rglob("*.md")), key=lambda deck: deck.order)
CARDS = {deck.topic: [cards for _, cards in deck.cards(deck.sections)] for deck in DECKS}
NOTES = [cards[0].note for sections in CARDS.values() for cards in sections]
GUIDE = (ROOT / "docs" / "decks.md").read_text("utf-8")


def words(text):
    return re.findall(r"[^\W_]+", text.casefold())


def runs(text):
    found = words(text)
    return {" ".join(found[i : i + COPIED]) for i in range(len(found) - COPIED + 1)}


def repeated(items):
    return [item for item, count in Counter(items).items() if count > 1]


def test_the_eleven_topics_hold_250_cards():
    assert [deck.topic for deck in DECKS] == TOPICS
    assert [problem for deck in DECKS for problem in deck.all_problems] == []
    assert sum(len(cards) for sections in CARDS.values() for cards in sections) >= 250


def test_every_note_has_an_id_a_demo_and_a_look_line():
    assert [note.question for note in NOTES if not (note.id and note.demo and note.look)] == []


def test_no_two_notes_share_an_id_or_a_question():
    assert repeated(note.id for note in NOTES) == []
    assert repeated(" ".join(words(note.question)) for note in NOTES) == []


def test_no_reversed_card_shows_its_answer():
    cards = (card for sections in CARDS.values() for cards in sections for card in cards)
    notes = [card.note for card in cards if card.kind is Kind.REVERSED]
    terms = {note.id: " ".join(words(note.question.partition("(")[0])) for note in notes}
    assert terms
    assert [note.id for note in notes if terms[note.id] in " ".join(words(note.answer))] == []


def test_the_guide_names_cards_that_exist():
    named = set(re.findall(rf"`((?:{'|'.join(TOPICS)})-[a-z-]+)`", GUIDE))
    named -= {alias for deck in DECKS for alias in deck.aliases}
    assert len(named) >= 20
    assert named - {note.id for note in NOTES} == set()


def test_the_guide_counts_the_cards():
    for deck in DECKS:
        cards = [card for cards in CARDS[deck.topic] for card in cards]
        extra = sum("extra" in card.note.tags for card in cards)
        assert f"| `{deck.topic}` | {len(cards)} | {extra} | {', '.join(deck.aliases)} |" in GUIDE


def test_no_sentence_is_taken_from_the_study_notes(shared):
    sources = [path.read_text("utf-8") for path in (shared / "notes").iterdir()]
    theirs = set().union(*map(runs, sources))
    assert theirs
    for text in (*(deck.text for deck in DECKS), GUIDE):
        assert runs(text) & theirs == set()
