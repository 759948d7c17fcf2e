"""The tables, and the expressions that queries share. Import it lazily: it loads SQLAlchemy.

A change to a table needs a migration in alembic/, and a test holds the two together.
"""

from typing import Any

import sqlalchemy as sa
from sqlalchemy import Column, ColumnElement, Float, Index, Integer, Table, Text
from sqlalchemy.dialects import sqlite

from flashnn.memory.progress import Act
from flashnn.store.query import Statement

metadata = sa.MetaData()


def _whole(*names: str) -> list[Column[int]]:
    return [Column(name, Integer, nullable=False, server_default=sa.text("0")) for name in names]


def _words(*names: str, default: str = "") -> list[Column[str]]:
    return [Column(name, Text, nullable=False, server_default=default) for name in names]


decks = Table(
    "decks",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("key", Text, nullable=False, unique=True),  # see `deck_files.py`
    *_words("sort_key"),  # the key, such that "chapter 2" comes before "Chapter 10"
    *_words("stamp"),  # changes with the file; empty while the file is missing
    *_words("topic"),
    Column("rank", Float),  # the front matter's `order`
    *_words("aliases", "problems", default="[]"),
    *_words("replaces", default="[]"),  # ids of built-in cards of which it has its own version
    Column("front_matter", Text),  # as it was last read, if it was sound
    *_words("macros", default="{}"),  # the front matter's LaTeX macros
)

notes = Table(
    "notes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("uid", Integer, nullable=False, unique=True),  # see `cards/keys.py`; it never changes
    *_words("source"),
    sqlite_autoincrement=True,
)

cards = Table(
    "cards",
    metadata,
    Column("id", Integer, primary_key=True),
    *_whole("note_id", "slot"),  # the slot and the note's uid make the id that users see
    *_whole("key"),  # what new log entries call it; negative if it dates from release 0.1.0
    *_whole("family"),  # shared by the cards that are siblings
    *_words("kind"),
    *_whole("gap", "deck_id", "line"),
    *_words("label"),  # see `cards/siblings.py`; empty while its note's text has the card
    *_whole("present"),  # 0 while a card that has a history is in no deck
    # The rest is `memory.progress.Progress`.
    *_whole("phase", "step", "due_day", "due_at"),
    Column("stability", Float, nullable=False, server_default=sa.text("0")),
    Column("difficulty", Float, nullable=False, server_default=sa.text("0")),
    *_whole("reviews", "lapses", "last_day", "suspended", "buried_on", "missed", "last_at"),
    *_whole("ease"),
    Index("cards_by_note", "note_id", "slot", unique=True),
    Index("cards_by_deck", "deck_id", "phase", "line"),
    Index(
        "cards_by_due_day",
        "phase",
        "due_day",
        sqlite_where=sa.text("phase > 0 AND present = 1 AND suspended = 0"),
    ),
    Index("cards_by_last_day", "last_day"),
    Index("cards_missed", "id", sqlite_where=sa.text("missed = 1")),
    Index("cards_gone", "id", sqlite_where=sa.text("present = 0")),
    sqlite_autoincrement=True,  # a second window may still hold a deleted card's id
)

card_keys = Table(
    "card_keys",  # each card's key and those that it continues; see `lineage.py`
    metadata,
    Column("card_id", Integer, primary_key=True),
    Column("key", Integer, primary_key=True),
    Index("card_keys_by_key", "key"),
    sqlite_with_rowid=False,
)

log = Table(
    "log",  # `log.Row` explains the columns
    metadata,
    *(Column(name, Integer, primary_key=True) for name in ("card", "at", "origin", "seq")),
    *_whole("day", "act", "rating", "duration", "phase_before"),
    *_whole("phase", "step", "due_day", "due_at", "interval", "marks", "ease", "amount"),
    *_whole("lag", "operation", "target", "target_seq"),
    *_words("was"),
    Index("log_by_operation", "operation", "act", sqlite_where=sa.text("operation > 0")),
    Index("log_undos", "target", "target_seq", sqlite_where=sa.text(f"act = {Act.UNDO:d}")),
    sqlite_with_rowid=False,  # so a card's rows lie together, and need no second index
)

quiz_answers = Table(
    "quiz_answers",
    metadata,
    Column("id", Integer, primary_key=True),
    *_whole("quiz"),  # when the quiz began, in Unix milliseconds
    # The deck is kept here too, so that a score outlives the card.
    *_whole("card_id", "deck_id", "day", "correct"),
    Index("quiz_answers_by_card", "card_id"),
)

plans = Table(
    "plans",  # `exams.Plan`
    metadata,
    Column("day", Integer, primary_key=True),
    Column("topics", Text, primary_key=True),  # a JSON list
    *_whole("minutes"),
)

origins = Table(
    "origins",  # `origins.Origin`
    metadata,
    Column("id", Integer, primary_key=True),
    *_words("deck", "path", "name", "topic", "written", "checksums"),
)

source_notes = Table(
    "source_notes",  # `origins.SourceNote`
    metadata,
    Column("id", Integer, primary_key=True),
    *_whole("origin", "note_id", "family"),
    *_words("text"),
    *_whole("changed_at", "layout_at"),
    *_words("original"),
    *_whole("added_by", "replaced_by"),  # imports, so that the last one can be taken back
)

anki_versions = Table(
    "anki_versions",  # `anki_notes.Version`
    metadata,
    Column("id", Integer, primary_key=True),
    *_whole("uid", "changed_at"),
    *_words("text", "numbers"),
    *_whole("front", "back", "added_by"),
)

anki_types = Table(
    "anki_types",  # the note types of imported notes
    metadata,
    Column("id", Integer, primary_key=True),
    *_whole("changed_at"),
    *_words("layout"),  # a `NoteType` as JSON
)

meta = Table(
    "meta",
    metadata,
    Column("key", Text, primary_key=True),
    *_words("value"),  # JSON
)

# An import's scratch file, which is attached under this name. See `incoming.py`.
scratch = sa.MetaData(schema="incoming")
incoming = Table(
    "entries",
    scratch,
    *(Column(name, Integer, primary_key=True) for name in ("source", "card", "at", "seq")),
    *_whole("day", "act", "rating", "duration", "phase_before"),
    *_whole("phase", "due_day", "due_at", "interval", "marks", "ease"),
    sqlite_with_rowid=False,
)
arrivals = Table(
    "arrivals",  # where each of a source's cards is here
    scratch,
    Column("key", Integer, primary_key=True),
    *_whole("card", "logged_at", "card_id", "origin"),
)
study_days = Table("study_days", scratch, *_whole("day", "start", "end"))  # Unix milliseconds

placed_cards = cards.join(notes, notes.c.id == cards.c.note_id).join(
    decks, decks.c.id == cards.c.deck_id
)
is_builtin = decks.c.key.startswith("builtin/")
# The order in which a learner meets decks: their own first.
deck_order = (is_builtin, decks.c.rank.is_(None), decks.c.rank, decks.c.sort_key, decks.c.key)
is_present = cards.c.present == 1
is_active = is_present & (cards.c.suspended == 0)

is_held = log.c.card == card_keys.c.key  # joins each card to its entries
_undo = log.alias("undo")
stands = ~sa.exists().where(
    _undo.c.act == Act.UNDO, _undo.c.target == log.c.origin, _undo.c.target_seq == log.c.seq
)
is_answer = (log.c.act == Act.ANSWER) & stands
shapes_progress = ~log.c.act.between(Act.UNDO, Act.CONTINUE) & stands
turn = log.c.at + log.c.lag  # a card's entries are replayed in this order


def given(name: str) -> ColumnElement[Any]:
    """A value that the query is called with."""
    return sa.literal_column(f":{name}")


def nth(place: int) -> ColumnElement[Any]:
    """A value of the row, counted from 0, in `Query.each`."""
    return sa.literal_column(f"?{place + 1}")


def among(name: str) -> Statement:
    """A list of any length that the query is called with."""
    return sa.select(sa.func.json_each(given(name)).table_valued("value").c.value)


def unindexed(column: ColumnElement[Any]) -> ColumnElement[Any]:
    """Keeps SQLite from starting the query at this column's index."""
    return sa.UnaryExpression(column, operator=sa.sql.operators.custom_op("+"), type_=Integer())


def in_scope(
    deck_id: ColumnElement[int] = cards.c.deck_id, card_id: ColumnElement[int] = cards.c.id
) -> ColumnElement[bool]:
    """Call the query with a `Scope`'s fields."""
    in_decks = given("deck_ids").is_(None) | deck_id.in_(among("deck_ids"))
    return in_decks & (given("card_ids").is_(None) | card_id.in_(among("card_ids")))


def holder_in_scope() -> ColumnElement[bool]:
    """As `in_scope`, for the card that `card_keys` names."""
    deck_id = sa.select(cards.c.deck_id).where(cards.c.id == card_keys.c.card_id).scalar_subquery()
    return in_scope(deck_id, card_keys.c.card_id)


def insert_rows(table: Table, *names: str) -> sqlite.Insert:
    """For `Query.each`, with rows that hold these columns."""
    return sqlite.insert(table).inline().values({name: nth(n) for n, name in enumerate(names)})


def update_rows(table: Table, *names: str) -> sa.Update:
    """For `Query.each`, with rows that hold an id and then these columns."""
    values = {name: nth(n) for n, name in enumerate(names, 1)}
    return sa.update(table).where(table.c.id == nth(0)).values(values)


def as_lists(*columns: ColumnElement[Any]) -> Statement:
    """One row for `arrays.arrays_of`, with each whole-number column as a list."""
    return sa.select(*map(sa.func.group_concat, columns))
