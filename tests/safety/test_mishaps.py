"""A read-only home, missing decks, a wrong clock, a journey and a closed terminal."""

import resource
import shutil
import signal

import pytest

from benchmarks.measure import FLASHNN, Terminal
from tests.safety.homes import answering, answers, assert_whole, contents, files, query
from tests.safety.processes import DAY, NOW, flashnn, obey_permissions


@pytest.mark.parametrize("name", [".", "flashnn.db"])
@pytest.mark.parametrize("command", [["study"], ["backup"], ["restore", "latest"]])
def test_a_read_only_home_is_named_before_the_first_card(home, name, command):
    before = files(home)
    (home / name).chmod(0o555)
    ended = flashnn(home, *command, typed=answering(1), setup=[obey_permissions])
    (home / name).chmod(0o755)
    assert ended.says(f"{home / name} is read-only") and ended.out == ""
    assert files(home) == before


def test_a_home_on_an_unplugged_disk_is_named(home_folder, tmp_path):
    home_folder.symlink_to(tmp_path / "unplugged")
    assert flashnn(home_folder, "study").says(home_folder, "missing")


@pytest.mark.parametrize("trouble", ["gone", "unreadable", "dangling link"])
def test_progress_waits_for_its_decks(home, tmp_path, trouble):
    decks, before = home / "decks", flashnn(home, "cards", "--json").json
    away = decks.rename(tmp_path / "away")
    if trouble == "unreadable":
        decks.mkdir(0)
    elif trouble == "dangling link":
        decks.symlink_to(tmp_path / "unplugged")
    for command in ("study", "stats", "backup"):
        ended = flashnn(home, command, setup=[obey_permissions])
        assert ended.status == 0
    assert trouble == "gone" or str(decks) in flashnn(home, "topics", setup=[obey_permissions]).err
    decks.unlink() if decks.is_symlink() else decks.exists() and decks.rmdir()
    away.rename(decks)
    assert flashnn(home, "cards", "--json").json == before


@pytest.mark.parametrize("error", [-3600, -400 * DAY, -NOW + DAY, 20 * 365 * DAY])
def test_a_wrong_clock_drops_and_reorders_nothing(home, error):
    expected = [rating for _, rating in answers(home)]
    for now in (NOW, NOW + error, NOW + 60):
        ended = flashnn(home, "study", typed="\n4\n\n3\n\n2\nu\n", now=now)
        assert (ended.status, ended.err) == (0, "")
        expected += [4, 3]
        assert [rating for _, rating in answers(home)] == expected
    assert all(flashnn(home, name).status == 0 for name in ("stats", "optimize", "cards"))
    assert flashnn(home, "restore", "latest", "--json").json["restored"]["answers"] == 11
    assert_whole(home)


def test_a_new_time_zone_leaves_the_past_as_it_was(home):
    flashnn(home, "study", typed="\n4\n" * 3, zone="<+14>-14")
    before = contents(home)
    assert flashnn(home, "stats", zone="<-11>+11").status == 0
    assert contents(home) == before
    assert flashnn(home, "study", typed="\n4\n", zone="<-11>+11").status == 0
    assert contents(home)["log"][:-1] == before["log"]
    days = [day for (day,) in query(home, "SELECT day FROM log ORDER BY seq")]
    # Noon UTC is 02:00 tomorrow in the east and 01:00 today in the west; days start at 04:00.
    assert [day - days[0] for day in days[5:]] == [1, 1, 1, 0]
    assert_whole(home)


def answer(terminal, number):
    terminal.press(" ").wait_for("Easy")
    terminal.press("4").wait_for(f"Card {number + 1}?")


def test_the_screen_outlives_a_full_disk_and_a_closed_terminal_loses_nothing(home):
    (home / "flashnn.db").unlink()  # its answers were given by the tests' clock
    shutil.rmtree(home / "backups")
    with Terminal([*FLASHNN, "study"], home) as terminal:
        terminal.wait_for("Card 0?")
        answer(terminal, 0)
        room = resource.prlimit(
            terminal.child.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY)
        )
        terminal.press(" ").wait_for("Easy")
        terminal.press("4").wait_for("disk is full")
        resource.prlimit(terminal.child.pid, resource.RLIMIT_FSIZE, room)
        terminal.press("4").wait_for("Card 2?")
        terminal.child.ptyproc.fileobj.close()
        terminal.child.wait()
        assert terminal.child.signalstatus == signal.SIGHUP
    assert flashnn(home, "topics").err == ""
    assert answers(home) == [("Card 0?", 4), ("Card 1?", 4)]
    assert_whole(home)
