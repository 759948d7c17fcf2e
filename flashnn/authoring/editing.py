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
from flashnn.cards.writer import write_note
from flashnn.formats.names import deck_key
from flashnn.store.cards import DECK_ORDER, StoredCard, load_card
from flashnn.store.collection import Collection
from flashnn.store.database import transaction
from flashnn.store.deck_files import BUILTIN, path_of
from flashnn.store.deck_writing import ChangedElsewhere, DeckOnDisk
from flashnn.store.note_rows import Found, outline_of, rewrite_note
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
    cards = cards_in(source)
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
            follow_edit(collection, now, source, cards)
    except ChangedElsewhere as error:
        kept = keep_draft(collection, source)
        raise ChangedElsewhere(f"{error} That edit stands; yours is kept in {kept}.") from None
    return "Saved."


def follow_edit(collection: Collection, stored: StoredCard, source: str, cards: list[Card]) -> None:
    """Tells the index which card the new text in the file is, so that it need not guess."""
    db = collection.db
    with transaction(db):
        # Another window may have indexed the file already, so it is read again in any case.
        db.execute("UPDATE decks SET stamp = 'edited' WHERE key = ?", (stored.deck_key,))
        [(deck_id,)] = db.execute("SELECT id FROM decks WHERE key = ?", (stored.deck_key,))
        if db.execute("SELECT 1 FROM notes WHERE id = ?", (stored.note_id,)).fetchone():
            found = Found(deck_id, stored.line, source, is_builtin(stored), outline_of(cards))
            rewrite_note(db, stored.note_id, found, sure=True)
        collection.refresh()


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
    deck.append(source if note.replaces else f"{source}\n<!-- replaces: {name} -->")
    # The built-in note takes the new text first, and then hands its history to the new note.
    as_builtin = write_note(note._replace(id=name, replaces=""))
    follow_edit(collection, stored, as_builtin, cards_in(as_builtin))
    return f"Saved as your own version, in {deck.path.name}."


def _known_topic(collection: Collection, name: str) -> str:
    """The topic as the decks spell it, which the name may be an alias of."""
    name = clean_topic(name) or DEFAULT_TOPIC
    if len(name.encode(errors="replace")) > LONGEST_TOPIC or inert(name) != name:
        raise UsageError(f"A topic is plain text of at most {LONGEST_TOPIC} bytes.")
    decks = collection.db.execute("SELECT topic, aliases FROM decks WHERE stamp != ''").fetchall()
    named = [topic for topic, _ in decks if fold(topic) == fold(name)]
    named += [topic for topic, aliases in decks if fold(name) in map(fold, json.loads(aliases))]
    return str(named[0]) if named else name


def _deck_for(collection: Collection, topic: str) -> DeckOnDisk:
    query = f"""
        SELECT key, topic FROM decks d WHERE stamp != '' AND key NOT LIKE '{BUILTIN}%'
        AND (key LIKE 'decks/%' OR EXISTS (SELECT 1 FROM cards WHERE deck_id = d.id AND present))
        ORDER BY key NOT LIKE 'decks/%', {DECK_ORDER}"""
    for key, its_topic in collection.db.execute(query).fetchall():
        if fold(its_topic) == fold(topic):
            return DeckOnDisk(path_of(key, collection.home))
    keys = (deck_key(topic, copy) for copy in count(1))
    key = next(key for key in keys if not path_of(key, collection.home).exists())
    opening = "" if key == f"decks/{topic}.md" else front_matter_for(topic)
    return DeckOnDisk(path_of(key, collection.home), opening)
