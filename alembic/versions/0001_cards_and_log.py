"""The deck index, the review log and stored values."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def numbers(*names: str, kind: type = sa.Integer) -> list[sa.Column]:
    return [sa.Column(name, kind, nullable=False, server_default=sa.text("0")) for name in names]


def texts(*names: str, default: str = "") -> list[sa.Column]:
    return [sa.Column(name, sa.Text, nullable=False, server_default=default) for name in names]


def upgrade() -> None:
    op.create_table(
        "decks",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("key", sa.Text, nullable=False, unique=True),
        *texts("sort_key", "stamp", "topic"),
        sa.Column("rank", sa.Float),
        *texts("aliases", "problems", "replaces", default="[]"),
    )
    op.create_table(
        "notes",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("uid", sa.Integer, nullable=False, unique=True),
        *texts("source"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "cards",
        sa.Column("id", sa.Integer, primary_key=True),
        *numbers("note_id", "slot", "gap", "deck_id", "line", "present"),
        *numbers("phase", "step", "due_day", "due_at"),
        *numbers("stability", "difficulty", kind=sa.Float),
        *numbers("reviews", "lapses", "last_day", "suspended", "buried_on", "missed"),
        *texts("kind", "label"),
        sqlite_autoincrement=True,
    )
    op.create_index("cards_by_note", "cards", ["note_id", "slot"], unique=True)
    op.create_index("cards_by_deck", "cards", ["deck_id", "phase", "line"])
    scheduled = sa.text("phase > 0 AND present = 1 AND suspended = 0")
    op.create_index("cards_by_due_day", "cards", ["phase", "due_day"], sqlite_where=scheduled)
    op.create_index("cards_missed", "cards", ["id"], sqlite_where=sa.text("missed = 1"))
    op.create_index("cards_gone", "cards", ["id"], sqlite_where=sa.text("present = 0"))
    op.create_table(
        "log",
        sa.Column("id", sa.Integer, primary_key=True),
        *numbers("card_id", "at", "day", "act", "rating", "duration", "phase_before"),
        *numbers("phase", "step", "due_day", "due_at", "interval", "operation", "undone"),
    )
    op.create_index("log_by_card", "log", ["card_id"])
    undoable = sa.text("operation > 0 AND undone = 0")
    op.create_index("log_undoable", "log", ["operation"], sqlite_where=undoable)
    op.create_table(
        "packed_answers",
        sa.Column("last_id", sa.Integer, primary_key=True),
        *numbers("count"),
        *(sa.Column(name, sa.LargeBinary, nullable=False) for name in ("card_ids", "details")),
    )
    op.create_table(
        "quiz_answers",
        sa.Column("id", sa.Integer, primary_key=True),
        *numbers("quiz", "card_id", "deck_id", "day", "correct"),
    )
    op.create_index("quiz_answers_by_card", "quiz_answers", ["card_id"])
    op.create_table("meta", sa.Column("key", sa.Text, primary_key=True), *texts("value"))
