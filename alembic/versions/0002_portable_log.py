"""One log of plain rows that name cards by key, and tables for exam plans and import origins."""

import json
import re
import struct
from array import array
from collections.abc import Iterator
from hashlib import blake2b
from itertools import chain
from zlib import crc32

import sqlalchemy as sa
from alembic import context, op

revision = "0002"
down_revision = "0001"

ANSWER, UNDO = 0, 7
ID_BITS = 20  # an old id is a time in milliseconds, followed by this many bits
DETAILS = "at day act rating duration phase_before phase step due_day due_at interval"
PACKED = struct.Struct("<qI4i4B")  # as `unpacked` names the fields
OLD_COLUMNS = f"id card_id {DETAILS} operation undone"


def table(name: str, columns: str) -> sa.TableClause:
    return sa.table(name, *map(sa.column, columns.split()))


def numbers(names: str) -> list[sa.Column]:
    zero = sa.text("0")
    return [sa.Column(n, sa.Integer, nullable=False, server_default=zero) for n in names.split()]


def texts(names: str) -> list[sa.Column]:
    return [sa.Column(name, sa.Text, nullable=False, server_default="") for name in names.split()]


def primary(names: str, kind: type = sa.Integer) -> list[sa.Column]:
    return [sa.Column(name, kind, primary_key=True) for name in names.split()]


old_log, packed = table("log", OLD_COLUMNS), table("packed_answers", "count card_ids details")
cards = table("cards", "id note_id slot deck_id key last_at")
notes, decks = table("notes", "id uid source"), table("decks", "id key stamp")
meta = table("meta", "key value")


def log_size(db: sa.Connection) -> tuple[int, int]:
    """The entries and the standing answers of a database that is not upgraded yet."""
    is_answer = (old_log.c.act == ANSWER) & (old_log.c.undone == 0)
    entries, answers = db.execute(sa.select(sa.func.count(), sa.func.total(is_answer))).one()
    more = int(db.scalar(sa.select(sa.func.total(packed.c["count"]))))
    return entries + more, int(answers) + more


def upgrade() -> None:
    db, progress = op.get_bind(), context.config.attributes["progress"]
    op.add_column("decks", sa.Column("front_matter", sa.Text))
    op.add_column("decks", sa.Column("macros", sa.Text, nullable=False, server_default="{}"))
    for column in numbers("key family last_at ease"):
        op.add_column("cards", column)
    op.create_index("cards_by_last_day", "cards", ["last_day"])
    keys = give_keys(db)
    progress(0.1)
    move_log(db, keys, progress)
    move_plans_and_origins(db)
    # Every deck is read again. Its cards then get the keys that any home would give them, each with
    # an entry that says which old key it continues.
    db.execute(decks.update().where(decks.c.stamp != "").values(stamp="upgraded"))


def old_key(*facts: object) -> int:
    """Negative, so that it meets no key of today's."""
    return -1 - (int.from_bytes(blake2b(json.dumps(facts).encode(), digest_size=8).digest()) >> 2)


def give_keys(db: sa.Connection) -> dict[int, int]:
    """An old id could name different cards in two homes, so the text and the deck count too."""
    facts = sa.select(cards.c.id, notes.c.uid, cards.c.slot, notes.c.source, decks.c.key).where(
        notes.c.id == cards.c.note_id, decks.c.id == cards.c.deck_id
    )
    keys = {card_id: old_key(*rest) for card_id, *rest in db.execute(facts)}
    card_keys = op.create_table("card_keys", *primary("card_id key"), sqlite_with_rowid=False)
    op.create_index("card_keys_by_key", "card_keys", ["key"])
    insert(db, card_keys, list(keys.items()))
    own = sa.select(card_keys.c.key).where(card_keys.c.card_id == cards.c.id).scalar_subquery()
    db.execute(cards.update().values(key=sa.func.coalesce(own, 0)))
    return keys


def unpacked(db: sa.Connection) -> Iterator[tuple[int, ...]]:
    """Old imported answers were stored hundreds to a row. This gives a row for each."""
    for card_ids, details in db.execute(sa.select(packed.c.card_ids, packed.c.details)).all():
        pairs = zip(struct.iter_unpack("<i", card_ids), PACKED.iter_unpack(details), strict=True)
        for (card_id,), fields in pairs:
            at, due_at, day, duration, due_day, interval, rating, before, phase, step = fields
            entry = (day, ANSWER, rating, duration, before, phase, step, due_day, due_at, interval)
            yield at << ID_BITS | card_id % 2**ID_BITS, card_id, at, *entry, 0, 0


def move_log(db: sa.Connection, keys: dict[int, int], progress) -> None:
    """An entry keeps its old id as its `seq`, under the origin 0."""
    total, _ = log_size(db)
    log = op.create_table(
        "new_log",
        *primary("card at origin seq"),
        *numbers(f"{DETAILS.removeprefix('at ')} marks ease amount"),
        *numbers("lag operation target target_seq"),
        *texts("was"),
        sqlite_with_rowid=False,
    )
    undoable = sa.select(old_log.c.operation).where(old_log.c.operation > 0).distinct()
    # Operations were numbered by the clock, and are now counted.
    operations = {old: new for new, old in enumerate(sorted(db.scalars(undoable)), 1)}
    last_at: dict[int, int] = {}
    rows = []
    # Progress was a replay in the order of the ids. Within each card, `lag` keeps that order.
    entries = sorted(chain(map(tuple, db.execute(sa.select(old_log))), unpacked(db)))
    entries.sort(key=lambda entry: keys.get(entry[1], 0))  # as the new table keeps them
    for done, (old_id, card_id, at, day, *details, operation, undone) in enumerate(entries, 1):
        key = keys.get(card_id) or old_key(card_id, old_id)
        lag = max(last_at.get(card_id, 0) + 1 - at, 0)
        rows.append(
            (
                key,
                at,
                0,
                old_id,
                day,
                *details,
                0,
                0,
                0,
                lag,
                operations.get(operation, 0),
                0,
                0,
                "",
            )
        )
        if undone:  # nobody noted when
            rows.append((key, at, 0, -old_id, day, UNDO, *[0] * 14, old_id, ""))
        else:
            last_at[card_id] = at + lag
        if len(rows) >= 20_000 or done == len(entries):
            insert(db, log, rows)
            rows.clear()
            progress(0.1 + 0.8 * done / total)
    if last_at:
        chosen = cards.c.id == sa.bindparam("card")
        values = [{"card": card_id, "at": at} for card_id, at in last_at.items()]
        db.execute(cards.update().where(chosen).values(last_at=sa.bindparam("at")), values)
    op.drop_table("log")
    op.drop_table("packed_answers")
    op.rename_table("new_log", "log")
    is_own = sa.text("operation > 0")
    op.create_index("log_by_operation", "log", ["operation", "act"], sqlite_where=is_own)
    is_undo = sa.text(f"act = {UNDO}")
    op.create_index("log_undos", "log", ["target", "target_seq"], sqlite_where=is_undo)


def move_plans_and_origins(db: sa.Connection) -> None:
    plans = op.create_table(
        "plans", *primary("day"), *primary("topics", sa.Text), *numbers("minutes")
    )
    moved = meta.c.key.in_(("exams", "imports"))
    old = {key: json.loads(value) for key, value in db.execute(sa.select(meta).where(moved))}
    insert(db, plans, [(day, json.dumps(topics), n) for day, topics, n in old.get("exams", [])])
    move_origins(db, old.get("imports", {}))
    db.execute(meta.delete().where(moved))


def move_origins(db: sa.Connection, imports: dict[str, list]) -> None:
    """Only checksums were kept of a source's notes, so the unedited notes stand for them."""
    origins = op.create_table(
        "origins", *primary("id"), *texts("deck path name topic written checksums")
    )
    source_notes = op.create_table(
        "source_notes",
        *primary("id"),
        *numbers("origin note_id family"),
        *texts("text"),
        *numbers("changed_at layout_at"),
        *texts("original"),
        *numbers("added_by replaced_by"),
    )
    op.create_table(
        "anki_versions",
        *primary("id"),
        *numbers("uid changed_at"),
        *texts("text numbers"),
        *numbers("front back added_by"),
    )
    op.create_table("anki_types", *primary("id"), *numbers("changed_at"), *texts("layout"))
    for origin, (deck, fields) in enumerate(imports.items(), 1):
        path, name, topic, _, written, _, checksums = (*fields, "")[:7]
        insert(db, origins, [(origin, deck, path, name, topic, written, checksums)])
        in_deck = sa.select(cards.c.note_id).where(
            cards.c.deck_id == decks.c.id, decks.c.key == deck
        )
        found = db.execute(sa.select(notes.c.id, notes.c.source).where(notes.c.id.in_(in_deck)))
        offered = set(array("I", bytes.fromhex(checksums)))
        rows = [
            (None, origin, note_id, family_of(text), text, 0, 0, "", 0, 0)
            for note_id, text in found
            if crc32(text.encode()) in offered
        ]
        insert(db, source_notes, rows)


def family_of(text: str) -> int:
    name = re.search(r"<!-- id: (anki-\w+)", text)
    return int.from_bytes(blake2b(name[1].encode(), digest_size=8).digest()) >> 2 if name else 0


def insert(db: sa.Connection, into: sa.Table, rows: list[tuple]) -> None:
    """Whole rows. Handing the driver tuples is many times quicker than a dictionary for each."""
    if rows:
        db.exec_driver_sql(str(into.insert().compile(db)), rows)
