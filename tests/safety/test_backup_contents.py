"""What backups hold, what they only name, and which one a restore takes."""

import os
import shutil
import stat
import sys
from functools import partial
from pathlib import Path
from zipfile import ZipFile

import pytest

from flashnn.store.backups import making, pool
from tests.safety.homes import answering, answers, cards, files
from tests.safety.processes import NOW, flashnn
from tests.safety.test_backups import back_up_on, names, set_constant


def study(home, times=1, **options):
    for _ in range(times):
        ended = flashnn(home, "study", typed=answering(1), **options)
        assert ended.status == 0
    return ended


def newest(home):
    return home / "backups" / f"{names(home)[0]}.zip"


def pooled(home):
    return sorted(files(home / "backups/media").values())


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("loss", [Path.unlink, partial(Path.write_text, data="")])
def test_the_last_copy_of_a_small_deck_is_kept(home, loss):
    (deck := home / "decks/new.md").write_text(cards(1, "New"))
    study(home)
    last = names(home)[0]
    loss(deck)
    study(home, 4)
    flashnn(home, back_up_on, home, range(1, 300, 25))
    assert flashnn(home, "restore", last, "--only", "decks").status == 0
    assert deck.read_text() == cards(1, "New")


def test_a_moved_or_edited_deck_is_no_loss(home):
    (home / "decks/deck.md").rename(deck := home / "decks/moved.md")
    study(home)
    deck.write_text(cards(140))
    study(home)
    assert all(name.endswith("automatic") for name in names(home))


def test_media_of_any_size_are_saved_once(home, tmp_path):
    sound = os.urandom(21 * 2**20)
    for name, data in {"a.mp3": sound, "copy.mp3": sound, "猫.png": b"cat"}.items():
        (home / "decks" / name).write_bytes(data)
    study(home, 2)
    assert flashnn(home, "backup", "--json").json["has_all_media"]
    assert sum(map(len, files(home / "backups").values())) < 22 * 2**20
    assert flashnn(new := tmp_path / "new", "restore", newest(home), "--json").json["missing"] == []
    assert files(new / "decks") == files(home / "decks")


def report_hashing():
    sys.addaudithook(lambda e, args: e == "open" and "a.png" in str(args[0]) and print("opened"))


def test_only_changed_media_are_read_and_unneeded_ones_let_go(home):
    (picture := home / "decks/a.png").write_bytes(b"old")
    assert "opened" in study(home, setup=[report_hashing]).out
    assert "opened" not in study(home, setup=[report_hashing]).out
    old = names(home)[0]
    picture.write_bytes(b"new")
    study(home)
    assert pooled(home) == [b"new", b"old"]
    saved = flashnn(home, "restore", old, "--json").json["saved"]["name"]
    assert picture.read_bytes() == b"old"
    flashnn(home, "restore", saved)
    assert picture.read_bytes() == b"new"
    for backup in home.glob("backups/*-before-*.zip"):
        backup.unlink()
    study(home, 3)
    for backup in home.glob("backups/*-before-*.zip"):
        backup.unlink()
    study(home)
    assert pooled(home) == [b"new"]


@pytest.mark.parametrize("mishap", ["zip moved alone", "copy deleted", "copy damaged"])
def test_media_that_cannot_be_restored_are_named(home, tmp_path, mishap):
    (home / "decks/a.png").write_bytes(b"picture")
    study(home)
    backup, [copy] = newest(home), (home / "backups" / pool.POOL).iterdir()
    if mishap == "zip moved alone":
        backup = shutil.copy(backup, tmp_path)
    elif mishap == "copy damaged":
        copy.write_bytes(b"pic")
    else:
        copy.unlink()
        assert not flashnn(home, "backup", "--list", "--json").json[0]["has_all_media"]
    assert "decks/a.png" in flashnn(new := tmp_path / "new", "restore", backup).out
    assert flashnn(new, "restore", backup, "--json").json["missing"] == ["decks/a.png"]
    study(home)
    assert pooled(home) == [b"picture"]


def test_progress_is_saved_when_the_disk_has_no_room_for_media(home):
    (home / "decks/a.png").write_bytes(b"picture")
    made = flashnn(home, "backup", "--json", setup=[set_constant(making, "SPARE_BYTES", 2**60)])
    assert (made.json["answers"], made.json["has_all_media"]) == (5, False)
    assert made.json["left_out"] == [str(home / "decks/a.png")]


def assert_named(home, tmp_path, path, has_all_media):
    made = flashnn(home, "backup", tmp_path / "all.zip", "--json").json
    assert (made["left_out"], made["has_all_media"]) == ([str(path)], has_all_media)
    for command in (["backup"], ["backup", "--list"], ["restore", tmp_path / "all.zip"]):
        assert str(path) in flashnn(home, *command).out


@pytest.mark.parametrize("link", ["![]({}/a%20b.png)", "![x](<../../a b.png>)", "![[{}/a b.png]]"])
def test_a_picture_outside_the_decks_is_named(home, tmp_path, link):
    for folder in (tmp_path, home / "decks"):
        (folder / "a b.png").write_bytes(b"picture")
    inside = f"![](a%20b.png) ![[a b.png]] ![]({home}/decks/a%20b.png) ![](gone.png)"
    (home / "decks/p.md").write_text(f"## What?\n{link.format(tmp_path)}\n\n## And?\n{inside}")
    assert_named(home, tmp_path, tmp_path / "a b.png", has_all_media=False)


@pytest.mark.parametrize("answer", ["Words", "![](a.png)"])
@pytest.mark.parametrize("way", ["linked deck", "linked folder", "deck_folders"])
def test_a_deck_kept_elsewhere_is_named_and_never_written(home, tmp_path, way, answer):
    (folder := tmp_path / "elsewhere").mkdir()
    (folder / "a.md").write_text(f"## What?\n{answer}")
    if way == "deck_folders":
        (home / "config.toml").write_text(f"deck_folders = ['{(named := folder)}']")
    else:
        target = folder / "a.md" if way == "linked deck" else folder
        (named := home / "decks" / target.name).symlink_to(target)
    before = files(folder)
    assert_named(home, tmp_path, named, has_all_media=answer == "Words")
    assert files(folder) == before


def test_private_files_stay_private(home, tmp_path):
    decks = home / "decks"
    (decks / "diary").mkdir(0o700)
    private = ["secret.md", "secret.png", "diary/day.md", "diary/day.png"]
    for name in private:
        (decks / name).write_text(cards(1, name))
        (decks / name).chmod(0o644 if "diary" in name else 0o600)
    for number, place in enumerate([(), (tmp_path,)]):
        saved = Path(flashnn(home, "backup", *place, "--json").json["file"])
        flashnn(new := tmp_path / f"new{number}", "restore", saved)
        assert {mode(new / "decks" / name) for name in private} == {mode(saved)} == {0o600}
        assert mode(new / "decks/deck.md") == mode(decks / "deck.md")
    assert {mode(copy) for copy in home.glob("backups/media/*")} == {0o600}
    (decks / "secret.md").write_text("Written anew")
    (decks / "secret.md").chmod(0o644)
    flashnn(home, "restore", saved)
    assert mode(decks / "secret.md") == 0o600


@pytest.mark.parametrize("first", ["topics", "backup"])
def test_the_fuller_backup_is_offered_after_the_database_was_lost(home, first):
    [fuller] = names(home)
    (home / "flashnn.db").unlink()
    flashnn(home, first)
    study(home, 4)
    offer = f"`flashnn restore {fuller.replace('automatic', 'before-loss')}`"
    assert offer in flashnn(home, "topics").err
    assert flashnn(home, "restore", "latest").says(offer, "5 answers", "4 answers")
    flashnn(home, "restore", names(home)[0], "--only", "decks")
    assert offer in flashnn(home, "topics").err
    flashnn(home, "restore", fuller)
    assert len(answers(home)) == 5 and flashnn(home, "topics").err == ""


def test_the_warning_ends_when_the_new_history_is_longer_and_the_old_is_kept(home):
    [old] = names(home)
    (home / "flashnn.db").unlink()
    flashnn(home, "study", typed=answering(6))
    assert flashnn(home, "topics").err == ""
    flashnn(home, back_up_on, home, range(0, 300, 25))
    assert flashnn(home, "restore", old, "--json").json["restored"]["answers"] == 5


def test_going_back_on_purpose_brings_no_warning(home):
    [old] = names(home)
    flashnn(home, "study", typed=answering(4))
    flashnn(home, "restore", old)
    assert study(home, 2, now=NOW + 60).err == ""
    assert flashnn(home, "restore", "latest", "--json").json["restored"]["answers"] == 7


@pytest.mark.parametrize("plan", ["", "{}", '[[], ["../outside.md"]]'])
def test_a_damaged_plan_is_not_carried_out(home, tmp_path, plan):
    (tmp_path / "outside.md").touch()
    (home / ".restoring").mkdir()
    (path := home / ".restoring/plan.json").write_text(plan)
    assert flashnn(home, "topics").says(path) and (tmp_path / "outside.md").exists()
    path.unlink()
    assert flashnn(home, "restore", "latest").status == 0


def test_a_name_that_is_not_unicode_does_not_stop_a_restore(home):
    for name in (b"caf\xe9.md", b"caf\xe9.png"):
        (home / "decks" / os.fsdecode(name)).write_text(cards(1, "Café"))
    (home / "decks" / os.fsdecode(b"link\xe9")).symlink_to("nowhere")
    assert flashnn(home, "restore", "latest").status == 0


def test_a_backup_of_the_first_release_is_listed_and_outlasts_rotation(home):
    with ZipFile(Path(__file__).parents[1] / "released/0.1.0.zip") as released:
        released.extract(name := "backups/2027-01-15-120000-manual.zip", home)
    study(home)
    rows = {row["file"]: row for row in flashnn(home, "backup", "--list", "--json").json}
    row = rows[str(home / name)]
    assert row["has_all_media"] and row["made"] == "2027-01-15T12:00:00+00:00"
