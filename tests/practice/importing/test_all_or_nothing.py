import errno
import os
import subprocess
import sys
import time

import pytest

from flashnn.memory.progress import Act, Entry
from flashnn.practice.importing.importer import Request, import_files
from flashnn.practice.importing.staging import Staging
from flashnn.store import log
from flashnn.store.cards import list_cards

OLD = "## What is an epoch?\nOne pass.\n"
NEW = "## What is an epoch?\nA whole pass. ![](a.png)\n"

# Imports in a process that dies, with no clean-up, at the given call of the given function.
KILLED = """
import os, pkgutil, signal, sys
from flashnn.cli import main
owner, name, calls = pkgutil.resolve_name(sys.argv.pop()), sys.argv.pop(), int(sys.argv.pop())
real = getattr(owner, name)
def dying(*args, **kwargs):
    global calls
    calls -= 1
    return real(*args, **kwargs) if calls else os.kill(os.getpid(), signal.SIGKILL)
setattr(owner, name, dying)
main()
"""


@pytest.fixture
def files(source, run):
    """A new version of an imported deck, with a picture, and a second deck."""
    run("import", source(OLD))
    source("picture", "a.png")
    return [source(NEW), source("## Other?\nYes\n", "other.md")]


def state(run, home):
    cards = [card["back"] for card in run("cards", "--json").json]
    return cards, {path.name: path.read_text() for path in (home / "decks").rglob("*.*")}


UNCHANGED = (["One pass."], {"deck.md": OLD})
IMPORTED = (
    ["A whole pass. ![](a.png)", "Yes"],
    {"deck.md": NEW, "other.md": "## Other?\nYes\n", "a.png": "picture"},
)


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        (("1", "promise", "flashnn.store.journal"), UNCHANGED),
        (("1", "rename", "pathlib:Path"), IMPORTED),
        (("2", "rename", "pathlib:Path"), IMPORTED),
        (("4", "rename", "pathlib:Path"), IMPORTED),
    ],
)
def test_a_kill_leaves_all_or_nothing(files, run, home_folder, where, expected):
    killed = subprocess.run([sys.executable, "-c", KILLED, "import", *files, *where], check=False)
    assert killed.returncode == -9
    assert state(run, home_folder) == expected
    assert run("import", *files).status == 0
    assert state(run, home_folder) == IMPORTED and not (home_folder / ".importing").exists()


@pytest.mark.parametrize("failing", [(Staging, "stage"), (os, "fsync")], ids=["media", "deck"])
def test_a_full_disk_changes_nothing(files, run, home_folder, monkeypatch, failing):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(*failing, full)
    assert "disk is full" in run("import", *files).err
    assert state(run, home_folder) == UNCHANGED and not (home_folder / ".importing").exists()


def test_one_corrupt_file_stops_the_others(files, source, run, home_folder):
    assert run("import", *files, source("junk", "bad.apkg")).status == 1
    assert state(run, home_folder) == UNCHANGED


def test_a_file_in_the_way_of_a_folder_stops_the_import(files, run, home_folder):
    (home_folder / "decks/ml").write_text("")
    assert run("import", *files, "--topic", "ml/basics").status == 1
    assert state(run, home_folder) == UNCHANGED


def test_another_window_studies_meanwhile(files, open_home):
    importing, studying = open_home(), open_home()
    [card] = list_cards(studying.db)

    def meanwhile(doing, done):
        assert not studying.refresh()
        assert [stored.source for stored in list_cards(studying.db)] == [card.source]
        if doing == "Reading other.md":
            log.record(studying.db, [Entry(card.id, 10**12, 1, Act.SUSPEND)])

    import_files(importing, Request(files), time.time(), meanwhile)
    first, _ = list_cards(studying.db)
    assert (first.id, first.source, first.progress.suspended) == (card.id, NEW.strip(), 1)
