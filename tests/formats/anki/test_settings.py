"""The report names the deck options that a collection was studied with."""

import json
import sqlite3
import tomllib
from contextlib import closing
from zipfile import ZipFile

import pytest

CHOSEN = {
    "rollover_hour": 2,
    "new_per_day": 0,
    "reviews_per_day": 9999,
    "maximum_interval": 3650,
    "leech_lapses": 5,
    "learning_steps": ["30s", "90m", "1d"],
    "relearning_steps": [],
    "desired_retention": 0.85,
}


def studied(anki, count, deck):
    cards = [anki.add(f"{deck} {n}?", "Yes", deck=deck).cards()[0].id for n in range(count)]
    anki.col.sched.set_due_date(cards, "3")


def choose(anki, deck):
    decks = anki.col.decks
    preset = decks.add_config("Own")
    preset["new"] |= {"perDay": 0, "delays": [0.5, 90, 1440]}
    preset["rev"] |= {"perDay": 9999, "maxIvl": 3650}
    preset["lapse"] |= {"leechFails": 5, "delays": []}
    decks.update_config(preset | {"desiredRetention": 0.85})
    decks.set_config_id_for_deck_dict(decks.by_name(deck), preset["id"])
    anki.col.set_config("rollover", 2)


def whole(anki, legacy=False):
    path = anki.folder / "all.colpkg"
    anki.col.export_collection_package(str(path), include_media=False, legacy=legacy)
    anki.col.reopen()
    return path


def advised(run, path):
    notices = run("import", path, "--json").json["notices"]
    advice = "".join(notice.partition("config.toml: ")[2] for notice in notices)
    return tomllib.loads(advice.replace("; ", "\n"))


@pytest.mark.parametrize("legacy", [False, True])
def test_the_options_of_most_studied_cards_are_named_and_not_applied(
    anki, run, home_folder, legacy
):
    studied(anki, 10, "Few")
    studied(anki, 100, "Many")
    choose(anki, "Many")
    config, package = home_folder / "config.toml", whole(anki, legacy)
    before = config.read_text()
    assert advised(run, package) == CHOSEN and config.read_text() == before

    config.write_text("".join(f"{name} = {json.dumps(value)}\n" for name, value in CHOSEN.items()))
    assert advised(run, package) == {}


def test_defaults_and_a_deck_that_was_only_tried_give_no_advice(new_anki, run, home_folder):
    usual, tried = new_anki(), new_anki()
    studied(usual, 100, "Usual")
    studied(tried, 5, "Tried")
    choose(tried, "Tried")
    (home_folder / "config.toml").write_text("new_per_day = 50\n")
    assert advised(run, whole(usual)) == advised(run, whole(tried)) == {}


@pytest.mark.parametrize(
    ("damage", "left_out"),
    [
        ("replace(dconf, '9999', '-1')", {"reviews_per_day"}),
        ("replace(dconf, 'delays', 'gone')", set(CHOSEN) - {"rollover_hour"}),
        ("'[1'", set(CHOSEN) - {"rollover_hour"}),
    ],
)
def test_options_that_make_no_sense_are_left_out(anki, run, tmp_path, damage, left_out):
    studied(anki, 100, "Many")
    choose(anki, "Many")
    with ZipFile(whole(anki, legacy=True)) as package:
        database = package.extract("collection.anki21", tmp_path)
    with closing(sqlite3.connect(database)) as db, db:
        db.execute(f"UPDATE col SET dconf = {damage}")
    with ZipFile(tmp_path / "damaged.apkg", "w") as package:
        package.write(database, "collection.anki21")
    assert set(advised(run, tmp_path / "damaged.apkg")) == set(CHOSEN) - left_out
