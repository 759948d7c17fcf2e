"""What a home holds, read without flashnn's help, and whether it hangs together."""

import sqlite3
from contextlib import closing

from pytest import approx

from flashnn.memory.progress import Entry, Progress
from flashnn.store.replaying import rebuild
from tests.histories import ENTRIES

RATINGS = "3434243"  # none makes a card due again while the clock stands still


def cards(count, name="Card"):
    return "".join(f"## {name} {n}?\n- [x] Yes {n}\n- [ ] No {n}\n\n" for n in range(count))


def answering(count):
    return "".join(f"\n{RATINGS[n % len(RATINGS)]}\n" for n in range(count))


def query(home, sql):
    with closing(sqlite3.connect(home / "flashnn.db")) as db:
        return db.execute(sql).fetchall()


def dump(home):
    with closing(sqlite3.connect(home / "flashnn.db")) as db:
        return list(db.iterdump())


def answers(home):
    """The question and the rating of each, in order."""
    sql = f"""
        SELECT source, rating FROM ({ENTRIES}) e LEFT JOIN cards c ON c.id = card_id
        LEFT JOIN notes n ON n.id = note_id WHERE act = 0 AND NOT undone ORDER BY operation"""
    return [(source.partition("\n")[0][3:], rating) for source, rating in query(home, sql)]


def files(folder):
    paths = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def contents(home):
    """All that a user would miss."""
    return {
        "decks": files(home / "decks"),
        "settings": (home / "config.toml").read_text(),
        "cards": query(
            home,
            """SELECT uid, slot, source, d.key, line, present, due_day, reviews, round(stability, 6)
            FROM cards JOIN notes n ON n.id = note_id JOIN decks d ON d.id = deck_id
            ORDER BY uid, slot""",
        ),
        "log": query(home, f"SELECT card, {', '.join(Entry._fields[1:])}, undone FROM ({ENTRIES})"),
        "quizzes": query(home, "SELECT * FROM quiz_answers"),
        "parameters": query(home, "SELECT * FROM meta WHERE key LIKE '%parameters'"),
    }


def assert_whole(home):
    """The file is sound, and the progress that it stores is a replay of its log."""
    progress = f"SELECT {', '.join(Progress._fields)} FROM cards ORDER BY id"
    with closing(sqlite3.connect(home / "flashnn.db", isolation_level=None)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        db.execute("BEGIN")
        stored = [value for row in db.execute(progress) for value in row]
        rebuild(db)
        replayed = [value for row in db.execute(progress) for value in row]
        db.rollback()
    assert stored == replayed or stored == approx(replayed)
