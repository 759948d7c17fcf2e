"""Old imported answers are packed. Nothing that a user sees may tell them from rows."""

import json
import shutil
import time
from random import Random

import pytest

from flashnn.memory.progress import Act, Entry, Phase, Rating
from flashnn.practice.exam.time import PACE_ANSWERS
from flashnn.store import log
from flashnn.store.cards import list_cards
from flashnn.store.memories import read_memory_log
from flashnn.store.outside_history import LATEST_AS_ROWS
from flashnn.store.packed_answers import PER_ROW

DAY = 86400
LEARN, REVIEW, RELEARN, _, MANUAL = range(5)
ANSWERS = 3 * PER_ROW


@pytest.fixture
def packages(anki):
    """Two years of a collection; the first package lacks some of the old answers too."""
    random, now, paths = Random(1), time.time(), []
    cards = [anki.add(f"q{n}", "a", deck="AB"[n % 2]).cards()[0] for n in range(40)]
    anki.col.sched.set_due_date([card.id for card in cards], "3-30")
    for name, count in (("first.apkg", ANSWERS), ("second.apkg", PER_ROW)):
        for _ in range(count):
            at, kind = now - random.uniform(0.01, 700) * DAY, random.choice([REVIEW, RELEARN])
            wait = random.choice([-600, 1, 40, 3000])
            anki.log(random.choice(cards), at, random.randint(1, 4), kind, wait)
        anki.log(cards[1], now - random.uniform(100, 200) * DAY, 0, MANUAL, factor=0)
        paths.append(anki.export(name))
    return paths


def packed_count(db):
    return db.execute("SELECT total(count) FROM packed_answers").fetchone()[0]


def test_every_reader_of_the_log_sees_the_same(
    anki, packages, new_anki, run, open_home, home_folder, monkeypatch
):
    now = time.time() + 60
    monkeypatch.setattr("time.time", lambda: now)

    def seen(latest_as_rows):
        monkeypatch.setattr("flashnn.store.outside_history.LATEST_AS_ROWS", latest_as_rows)
        shutil.rmtree(home_folder)
        db = (collection := open_home()).db
        added = [run("import", path, "--json").json["reviews"] for path in (*packages, packages[0])]
        ids = [card.id for card in list_cards(db)]
        own = Entry(ids[0], int(now * 1000), collection.day(now), Act.ANSWER, Rating.AGAIN)
        log.record(db, [own._replace(phase=Phase.RELEARNING)])
        log.undo(db)
        for suffix in ("json", "apkg"):
            assert run("export", anki.folder / f"out.{suffix}").status == 0
        exported, back = json.loads((anki.folder / "out.json").read_text()), new_anki()
        exported["log"][-1].pop("id")  # which is random
        return packed_count(db), {
            "added": added,
            "counts": (log.count_entries(db), log.count_answers(db)),
            "histories": [log.history(db, card) for card in ids],
            "memory": read_memory_log(db).entries.tolist(),
            "statistics": [run("stats", *topic, "--json").json for topic in ((), ("-t", "A"))],
            "json": exported,
            "anki": [back.standing(card) for card in back.load(anki.folder / "out.apkg")],
        }

    (none, as_rows), (most, as_packed) = seen(10**6), seen(10)
    assert none == 0 and most > ANSWERS
    assert as_rows["added"] == [ANSWERS, PER_ROW, 0]
    assert as_packed == as_rows


def test_a_card_whose_answers_are_all_packed_keeps_them_while_it_is_away(
    anki, packages, run, collection, home_folder
):
    [card] = anki.add("Only old?", "a", deck="C").cards()
    anki.log(card, time.time() - 900 * DAY, 3, LEARN, interval=1000)
    anki.col.sched.set_due_date([card.id], "100")
    run("import", anki.export())
    [stored] = (each for each in list_cards(collection.db) if each.topic == "C")
    collection.db.execute("DELETE FROM log WHERE card_id = ?", (stored.id,))
    text = (deck := home_folder / "decks/C.md").read_text()
    for content in ("", text):
        deck.write_text(content)
        collection.refresh()
    [back] = (each for each in list_cards(collection.db) if each.topic == "C")
    assert [entry.rating for entry in log.history(collection.db, back.id)] == [Rating.GOOD]


def test_the_answers_that_set_the_pace_are_never_packed():
    assert PACE_ANSWERS <= LATEST_AS_ROWS


def test_a_row_fits_one_page(packages, run, collection, monkeypatch):
    monkeypatch.setattr("flashnn.store.outside_history.LATEST_AS_ROWS", 1)
    run("import", packages[0])
    query = """SELECT max(length(card_ids) + length(details)), page_size
        FROM packed_answers, pragma_page_size"""
    longest, page = collection.db.execute(query).fetchone()
    assert 0.9 * page < longest < page - 100
