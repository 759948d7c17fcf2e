import errno
import os
import subprocess
import sys
import time

import pytest

from flashnn.memory.progress import Act, Entry
from flashnn.store import log
from flashnn.store.cards import list_cards
from flashnn.transfer.importing.importer import Request, import_files
from flashnn.transfer.importing.staging import Staging

IMPORTING = "flashnn.transfer.importing"
OLD = "## What is an epoch?\nOne pass.\n"
NEW = "## What is an epoch?\nOne pass. ![](a.png)\n"

# Runs a command in a process that gets the signal at the given call of the given function.
KILLED = """
import pkgutil, signal, sys
from flashnn.cli import main
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
sent = signal.Signals[sys.argv.pop()]
owner, name, calls = pkgutil.resolve_name(sys.argv.pop()), sys.argv.pop(), int(sys.argv.pop())
real = getattr(owner, name)
def dying(*args, **kwargs):
    global calls
    calls -= 1
    if not calls:
        signal.raise_signal(sent)
    return real(*args, **kwargs)
setattr(owner, name, dying)
main()
"""


@pytest.fixture
def files(source, run):
    """A new version of an imported deck, with a picture, and a second deck."""
    run("import", source(OLD))
    source("picture", "a.png")
    return [source(NEW), source("## Other?\nYes\n", "other.md")]


def signalled(*arguments):
    command = [sys.executable, "-c", KILLED, *arguments]
    return subprocess.run(command, check=False, capture_output=True, text=True)


def state(run, home):
    cards = [card["back"] for card in run("cards", "--json").json]
    return cards, {path.name: path.read_text() for path in (home / "decks").rglob("*.*")}


UNCHANGED = (["One pass."], {"deck.md": OLD})
IMPORTED = (
    ["One pass. ![](a.png)", "Yes"],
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
    assert signalled("import", *files, *where, "SIGKILL").returncode == -9
    assert state(run, home_folder) == expected
    assert run("import", *files).status == 0
    assert state(run, home_folder) == IMPORTED and not (home_folder / ".importing").exists()


@pytest.mark.parametrize("sent", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_stopped_import_says_how_things_stand(files, run, home_folder, sent):
    early = signalled("import", *files, "1", "apply", f"{IMPORTING}.deck_changes:DeckChanges", sent)
    assert (early.returncode, early.stderr) == (1, "flashnn: Stopped. Nothing was imported.\n")
    assert not (home_folder / ".importing").exists() and state(run, home_folder) == UNCHANGED

    late = signalled("import", *files, "2", "rename", "pathlib:Path", sent)
    assert (late.returncode, late.stderr) == (0, "") and "Added 1 card" in late.stdout
    assert not (home_folder / ".importing").exists() and state(run, home_folder) == IMPORTED


def test_no_copy_of_a_collection_outlives_a_stop(files, run, home_folder, tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    package = tmp_path / "cards.apkg"
    stopped = signalled("export", package, "1", "pack", "flashnn.transfer.anki_export", "SIGTERM")
    assert "Stopped" in stopped.stderr and not list(tmp_path.rglob("collection*"))

    run("export", package)
    signalled("import", package, "1", "read_catalog", f"{IMPORTING}.anki", "SIGKILL")
    assert list(tmp_path.rglob("collection*"))
    run("import", package)
    assert not list(tmp_path.rglob("collection*"))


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
