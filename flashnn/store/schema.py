"""The tables. A change here needs a migration in alembic/, and a test holds the two together."""

from sqlalchemy import (
    Column,
    Float,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)

metadata = MetaData()


def _whole(name: str) -> Column[int]:
    return Column(name, Integer, nullable=False, server_default=text("0"))


def _words(name: str, default: str = "") -> Column[str]:
    return Column(name, Text, nullable=False, server_default=default)


decks = Table(
    "decks",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("key", Text, nullable=False, unique=True),  # see `deck_files.py`
    _words("sort_key"),  # the key, such that "chapter 2" comes before "Chapter 10"
    _words("stamp"),  # changes with the file; empty while the file is missing
    _words("topic"),
    _words("aliases", "[]"),
    Column("rank", Float),  # the front matter's `order`
    _words("problems", "[]"),
    _words("replaces", "[]"),  # ids of the built-in cards that this deck has its own version of
)

notes = Table(
    "notes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("uid", Integer, nullable=False, unique=True),  # a hash of its first text
    _words("source"),
    sqlite_autoincrement=True,
)

cards = Table(
    "cards",
    metadata,
    Column("id", Integer, primary_key=True),
    _whole("note_id"),
    _whole("slot"),  # with the note's uid, the id that users see
    _words("kind"),
    _whole("gap"),
    _words("label"),  # see `cards/siblings.py`; empty while its note's text has the card
    _whole("deck_id"),
    _whole("line"),
    _whole("present"),  # 0 while a card that has a history is in no deck
    # The rest is `memory.progress.Progress`.
    *map(_whole, ("phase", "step", "due_day", "due_at")),
    Column("stability", Float, nullable=False, server_default=text("0")),
    Column("difficulty", Float, nullable=False, server_default=text("0")),
    *map(_whole, ("reviews", "lapses", "last_day", "suspended", "buried_on", "missed")),
    Index("cards_by_note", "note_id", "slot", unique=True),
    Index("cards_by_deck", "deck_id", "phase", "line"),
    Index(
        "cards_by_due_day",
        "phase",
        "due_day",
        sqlite_where=text("phase > 0 AND present = 1 AND suspended = 0"),
    ),
    Index("cards_missed", "id", sqlite_where=text("missed = 1")),
    Index("cards_gone", "id", sqlite_where=text("present = 0")),
    sqlite_autoincrement=True,  # a second window may still hold a deleted card's id
)

log = Table(
    "log",
    metadata,
    Column("id", Integer, primary_key=True),  # see `log.entry_id`
    # `memory.progress.Entry`.
    *map(_whole, ("card_id", "at", "day", "act", "rating", "duration", "phase_before")),
    *map(_whole, ("phase", "step", "due_day", "due_at", "interval")),
    _whole("operation"),  # shared by the entries that one undo takes back; 0 if imported
    _whole("undone"),  # entries are never deleted
    Index("log_by_card", "card_id"),
    Index("log_undoable", "operation", sqlite_where=text("operation > 0 AND undone = 0")),
)

packed_answers = Table(
    "packed_answers",  # more of the log; see `packed_answers.py`
    metadata,
    Column("last_id", Integer, primary_key=True),
    _whole("count"),
    Column("card_ids", LargeBinary, nullable=False),
    Column("details", LargeBinary, nullable=False),
)

quiz_answers = Table(
    "quiz_answers",
    metadata,
    Column("id", Integer, primary_key=True),
    _whole("quiz"),  # when the quiz began, in Unix milliseconds
    # The deck is kept here too, so that a score outlives the card.
    *map(_whole, ("card_id", "deck_id", "day", "correct")),
    Index("quiz_answers_by_card", "card_id"),
)

meta = Table(
    "meta",
    metadata,
    Column("key", Text, primary_key=True),
    _words("value"),  # JSON
)
