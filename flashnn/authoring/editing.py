"""Adding a card to a deck, and saving an edit of one."""

import json
import re
from itertools import count
from pathlib import Path
from typing import NamedTuple

from flashnn.cards.card import Card, cards_of
from flashnn.cards.deck import clean_topic, front_matter_for
from flashnn.cards.fences import find_fences
from flashnn.cards.note import CardError
from flashnn.cards.reader import parse_note, scan
from flashnn.cards.syntax import STRUCTURE
from flashnn.formats.names import deck_key
from flashnn.store.cards import StoredCard, load_card
from flashnn.store.collection import Collection
from flashnn.store.database import transaction
from flashnn.store.deck_files import BUILTIN, SKIPPED, path_of
from flashnn.store.deck_rows import decks_with_cards, listed_decks, restamp, stamps
from flashnn.store.deck_writing import ChangedElsewhere, DeckOnDisk
from flashnn.store.topics import fold
from flashnn.system.errors import FlashnnError, UsageError
from flashnn.system.files import write_whole
from flashnn.system.text import inert

DEFAULT_TOPIC = "inbox"
LONGEST_TOPIC = 200


class Added(NamedTuple):
    topic: str
    path: Path
    line: int
    cards: int


def cards_in(source: str) -> list[Card]:
    """The cards that a typed section makes, or the reason why it cannot be saved."""
    if re.search("[\ud800-\udfff]", source):
        raise UsageError("The text is not valid in your terminal's encoding.")
    sources = [section.source for section in scan(source)]
    if not sources or not source.startswith(sources[0]):
        raise UsageError("A card starts with a line like '## Question'.")
    if sources != [source]:
        raise UsageError("This is more than one card. Put \\ before a # that is meant as text.")
    try:
        return cards_of(parse_note(source))
    except CardError as error:
        raise UsageError(f"{str(error)[0].upper()}{str(error)[1:]}.") from None


def tidied(typed: str) -> str:
    return typed.replace("\r\n", "\n").replace("\r", "\n").strip()


def add_card(collection: Collection, topic: str, typed: str) -> Added:
    """Appends to the user's deck of that topic, which is made if there is none."""
    source = tidied(typed)
    cards = cards_in(source)
    with transaction(collection.db):  # keeps another window from appending at the same moment
        collection.refresh()
        topic = _known_topic(collection, topic)
        deck = _deck_for(collection, topic)
        if twin := next((s for s in deck.sections if s.source == source), None):
            raise FlashnnError(f"That card is already at {deck.path}:{twin.line}.")
        line = deck.append(source)
        collection.refresh()
    return Added(topic, deck.path, line, len(cards))


def is_builtin(stored: StoredCard) -> bool:
    return stored.deck_key.startswith(BUILTIN)


def draft_of(stored: StoredCard) -> str:
    """The text to edit. A built-in card's id is flashnn's business."""
    source = stored.source
    if is_builtin(stored):
        for line in find_fences(source).outside(STRUCTURE, source):
            if line["key"] == "id" and not line["escapes"]:
                return source[: line.start() - 1] + source[line.end() :]
    return source


def save_edit(collection: Collection, stored: StoredCard, typed: str) -> str:
    """Gives the card its new text and keeps its history. Returns a sentence for the learner."""
    source = tidied(typed)
    if source == tidied(draft_of(stored)):
        return "Nothing was changed."
    cards_in(source)
    try:
        with transaction(collection.db):
            collection.refresh()
            now = load_card(collection.db, stored.id)
            if now is None or now.source != stored.source:
                raise ChangedElsewhere("The card was changed elsewhere meanwhile.")
            if is_builtin(now):
                return _save_own_version(collection, now, source)
            deck = DeckOnDisk(path_of(now.deck_key, collection.home))
            deck.replace(deck.index_of(now.source, now.line), source)
            follow_edit(collection, now, source)
    except ChangedElsewhere as error:
        kept = keep_draft(collection, source)
        raise ChangedElsewhere(f"{error} That edit stands; yours is kept in {kept}.") from None
    return "Saved."


def follow_edit(collection: Collection, stored: StoredCard, source: str) -> None:
    """Tells the index which card the new text in the file is, so that it need not guess."""
    with transaction(collection.db):
        # Another window may have indexed the file already, so it is read again in any case.
        restamp(collection.db, stored.deck_key, "edited")
        collection.refresh({source: stored.note_id})


def keep_draft(collection: Collection, source: str) -> Path:
    """Puts the text in a file under drafts/, which is not studied."""
    data = f"{source}\n".encode()
    paths = (collection.home.root / "drafts" / f"draft-{number}.md" for number in count(1))
    path = next(path for path in paths if not path.exists() or path.read_bytes() == data)
    write_whole(path, data)
    return path


def _save_own_version(collection: Collection, stored: StoredCard, source: str) -> str:
    note, name = parse_note(source), stored.card.note.id
    if note.replaces not in ("", name):
        raise UsageError("Take out the 'replaces' comment: flashnn writes it for you.")
    deck = _deck_for(collection, stored.topic)
    source = source if note.replaces else f"{source}\n<!-- replaces: {name} -->"
    deck.append(source)
    follow_edit(collection, stored, source)
    return f"Saved as your own version, in {deck.path.name}."


def _known_topic(collection: Collection, name: str) -> str:
    """The topic as the decks spell it, which the name may be an alias of."""
    name = clean_topic(name) or DEFAULT_TOPIC
    if len(name.encode(errors="replace")) > LONGEST_TOPIC or inert(name) != name:
        raise UsageError(f"A topic is plain text of at most {LONGEST_TOPIC} bytes.")
    decks = listed_decks(collection.db)
    named = [deck.topic for deck in decks if fold(deck.topic) == fold(name)]
    named += [deck.topic for deck in decks if fold(name) in map(fold, json.loads(deck.aliases))]
    return named[0] if named else name


def _deck_for(collection: Collection, topic: str) -> DeckOnDisk:
    decks = [deck for deck in listed_decks(collection.db) if deck.stamp != SKIPPED]
    used, taken = decks_with_cards(collection.db), stamps(collection.db)
    in_home = [deck for deck in decks if deck.key.startswith("decks/")]
    outside = [deck for deck in decks if deck.id in used and not deck.key.startswith(BUILTIN)]
    for deck in in_home + outside:
        if fold(deck.topic) == fold(topic):
            return DeckOnDisk(path_of(deck.key, collection.home))
    keys = (deck_key(topic, copy) for copy in count(1))
    key = next(
        key for key in keys if key not in taken and not path_of(key, collection.home).exists()
    )
    opening = "" if key == f"decks/{topic}.md" else front_matter_for(topic)
    return DeckOnDisk(path_of(key, collection.home), opening)
