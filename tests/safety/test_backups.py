import os
import shutil
import sqlite3
import stat
import time
from contextlib import closing
from functools import partial
from random import Random
from zipfile import ZipFile

import pytest
from textual.screen import Screen

from flashnn.store import auto_backup as automatic
from flashnn.store.backups import making, restoring
from flashnn.store.backups.catalog import list_backups
from flashnn.store.connecting import PAGE_BYTES
from flashnn.system.home import Home
from flashnn.ui.app import FlashnnApp
from flashnn.ui.home import HomeScreen
from tests.safety.homes import answering, answers, assert_whole, cards, contents, files
from tests.safety.processes import DAY, NOW, Process, flashnn, obey_permissions


def names(home):
    return [backup.name for backup in list_backups(Home(home))]


def set_constant(module, name, value):
    return partial(_set, module.__name__, name, value)


def _set(module, name, value):
    setattr(__import__(module, fromlist=[name]), name, value)


def test_a_backup_follows_answers_and_not_a_look(home):
    for command in ("topics", "cards", "study"):
        flashnn(home, command)
    assert names(home) == ["2027-01-14-120000-automatic"]
    flashnn(home, "study", typed=answering(2))
    assert [row["answers"] for row in flashnn(home, "backup", "--list", "--json").json] == [7, 5]


@pytest.mark.parametrize("constant", ["SMALL_DATABASE_BYTES", "EARLY_AFTER_SECONDS"])
def test_a_large_home_and_a_long_session_are_backed_up_by_another_process(home, constant):
    window = Process(home, "study", setup=[set_constant(automatic, constant, 0)])
    if constant == "SMALL_DATABASE_BYTES":
        window.type(answering(1)).end()
    deadline = time.monotonic() + 100
    while len(names(home)) < 2:
        assert time.monotonic() < deadline
        time.sleep(0.02)
    if window.is_running:
        window.end()
    assert flashnn(home, "restore", "latest").status == 0  # which waits for that process
    assert len(answers(home)) == 5 + (constant == "SMALL_DATABASE_BYTES")


def back_up_on(home, days):
    for day in days:
        automatic.back_up_and_rotate(Home(home), NOW + day * DAY)


def test_rotation_keeps_days_weeks_and_months(home):
    flashnn(home, "backup")
    flashnn(home, back_up_on, home, [*range(0, 130, 10), *range(130, 152), 151.01, 151.02, 151.03])
    assert [name[5:15] for name in names(home)] == [
        *("06-15-1243", "06-15-1228", "06-15-1214"),
        *(f"06-{day:02}-1200" for day in range(14, 8, -1)),
        "06-06-1200",  # the last of its week
        "05-31-1200",  # of its month
        "05-30-1200",  # of its week
        *("04-25-1200", "03-26-1200"),  # of their months
        "01-15-1200",  # asked for
    ]


@pytest.mark.parametrize("lost", ["decks/deck.md", "flashnn.db"])
def test_the_last_backup_before_a_loss_is_never_rotated_away(home, lost):
    [name], before = names(home), contents(home)
    (home / lost).unlink()
    assert (f"flashnn restore {name}" in flashnn(home, "topics").err) == (lost == "flashnn.db")
    flashnn(home, back_up_on, home, range(0, 300, 25))
    assert flashnn(home, "restore", name).status == 0
    assert contents(home) == before


async def test_a_failed_backup_is_told_of_until_one_succeeds(home, open_home):
    flashnn(home, "study", typed=answering(1), setup=[set_constant(making, "SPARE_BYTES", 2**60)])
    notice = "The last automatic backup failed. The disk is nearly full."
    assert notice in flashnn(home, "topics").err
    collection = open_home()
    async with (app := FlashnnApp(lambda: HomeScreen(collection))).run_test() as pilot:
        await pilot.pause()
        assert notice in str(app.screen.query_one("#today").content)
    flashnn(home, "study", typed=answering(1))
    assert flashnn(home, "topics").err == ""


def test_a_backup_moves_a_whole_home_to_another_machine(home, tmp_path):
    (home / "decks/média").mkdir()
    (home / "decks/média/猫.png").write_bytes(b"picture")
    saved = flashnn(home, "backup", tmp_path, "--json").json["file"]
    assert flashnn(home, "backup", saved).says("exists already")
    assert flashnn(home, "backup", f"{tmp_path}/unplugged/").says("no folder")
    assert flashnn(other := tmp_path / "other", "restore", saved).status == 0
    assert contents(other) == contents(home)


@pytest.mark.parametrize(
    ("part", "keys"), [("decks", {"decks"}), ("settings", {"settings"}), ("progress", {"log"})]
)
def test_a_part_is_restored_alone(home, part, keys):
    old = contents(home)
    (home / "decks/deck.md").write_text(cards(151))
    (home / "config.toml").write_text("builtin_decks = false")
    flashnn(home, "study", typed=answering(1))
    (home / "flashnn.db").chmod(0o600)
    new = contents(home)
    assert flashnn(home, "restore", "2027-01-14", "--only", part).status == 0
    for key in ("decks", "settings", "log"):
        assert contents(home)[key] == (old if key in keys else new)[key]
    assert stat.S_IMODE((home / "flashnn.db").stat().st_mode) == 0o600


def test_no_restore_while_a_window_is_open(home):
    window = Process(home, "study").wait_for("Card 5?")
    impatient = [set_constant(restoring, "WINDOW_SECONDS", 0)]
    assert flashnn(home, "restore", "latest", setup=impatient).says("Close it")
    window.type(answering(1)).end()
    assert len(answers(home)) == 6


def test_a_restore_that_could_not_finish_does_not_begin(home):
    (folder := home / "decks/locked").mkdir()
    (folder / "later.md").write_text(cards(1))
    flashnn(home, "study", typed=answering(1))
    before = contents(home)
    folder.chmod(0o555)
    ended = flashnn(home, "restore", "2027-01-14", setup=[obey_permissions])
    folder.chmod(0o755)
    assert ended.says(folder, "nothing was restored") and contents(home) == before


def spoil(data, how):
    noise = Random(0).randbytes
    return {
        "emptied": b"",
        "cut short": data[: len(data) // 2],
        "overwritten": noise(len(data)),
        "all but its first page": data[:PAGE_BYTES] + noise(len(data) - PAGE_BYTES),
    }[how]


@pytest.mark.parametrize("how", ["emptied", "cut short", "overwritten", "all but its first page"])
def test_a_damaged_database_is_kept_and_the_newest_good_backup_named(home, how):
    flashnn(home, "study", typed=answering(1))
    good, before = names(home)[0], contents(home)
    flashnn(home, "study", typed=answering(1), now=NOW + 60)
    newest = home / "backups" / f"{names(home)[0]}.zip"
    newest.write_bytes((data := newest.read_bytes())[:2000] + bytes(50) + data[2050:])
    (database := home / "flashnn.db").write_bytes(damaged := spoil(database.read_bytes(), how))
    for command in ("study", "backup"):
        assert flashnn(home, command, typed=answering(1)).says(f"`flashnn restore {good}`")
    assert database.read_bytes() == damaged
    saved = flashnn(home, "restore", good, "--json").json["saved"]["file"]
    with ZipFile(saved) as archive:
        assert archive.read("damaged/flashnn.db") == damaged
    assert flashnn(home, "topics").err == "" and contents(home) == before


def test_damage_that_study_does_not_meet_is_found_by_the_backup(home):
    with closing(sqlite3.connect(database := home / "flashnn.db")) as db:
        query = "SELECT rootpage FROM sqlite_master WHERE name = 'quiz_answers_by_card'"
        (page,) = db.execute(query).fetchone()
    with database.open("r+b") as file:
        os.pwrite(file.fileno(), bytes(PAGE_BYTES), (page - 1) * PAGE_BYTES)
    [good] = names(home)
    assert flashnn(home, "study", typed=answering(1)).status == 0
    damaged = database.read_bytes()
    assert flashnn(home, "study", typed=answering(1)).says("is damaged", good)
    assert (names(home), database.read_bytes()) == ([good], damaged)
    database.unlink()
    assert flashnn(home, "study", typed=answering(1)).status == 0


def test_a_failure_while_a_screen_opens_reaches_the_command(tmp_path):
    class Failing(Screen):
        def on_mount(self):
            sqlite3.connect(tmp_path / "no/such.db")

    with pytest.raises(sqlite3.OperationalError):
        FlashnnApp(Failing).run(headless=True)


def test_a_newer_database_is_refused_by_every_command_and_in_a_backup(home, tmp_path):
    other = shutil.copytree(home, tmp_path / "other")
    with closing(sqlite3.connect(home / "flashnn.db")) as db, db:
        db.execute("UPDATE alembic_version SET version_num = '9999'")
    before = files(home)
    for command in (["study"], ["add", "Q?", "A"], ["optimize"], ["backup"]):
        assert flashnn(home, *command).says("newer flashnn", "Upgrade")
    assert files(home) == before
    saved = flashnn(home, "restore", "latest", "--json").json["saved"]["file"]
    assert flashnn(other, "restore", saved).says(saved, "newer flashnn")
    assert contents(other) == contents(home)


@pytest.mark.parametrize(
    "change",
    [
        {"../outside.md": b"x"},
        {"decks/../../outside.md": b"x"},
        {"decks/deck.md/inside.md": b"x"},
        {"flashnn.db": b"not a database"},
        {"flashnn.db": None},
        {"backup.json": b"[]"},
        {"backup.json": None},
        {"backup.json": b'{"number": "first"}'},
        {"media.json": b'{"../outside.png": ["%s", "", 420]}' % (b"0" * 64)},
        {"media.json": b'{"decks/a.png": ["../../config.toml", "", 420]}'},
    ],
)
def test_a_bad_backup_changes_nothing(home, tmp_path, change):
    with ZipFile(*home.glob("backups/*.zip")) as good, ZipFile(tmp_path / "bad.zip", "w") as bad:
        for name, data in ({name: good.read(name) for name in good.namelist()} | change).items():
            if data is not None:
                bad.writestr(name, data)
    before = files(tmp_path)
    assert flashnn(home, "restore", tmp_path / "bad.zip").says("bad.zip")
    assert files(tmp_path) == before
    assert_whole(home)
