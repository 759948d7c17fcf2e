import json
import os
import shutil
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from flashnn.cli import main, opening
from flashnn.store.collection import open_collection
from flashnn.store.connecting import connect
from flashnn.system.home import Home

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home_folder(tmp_path, monkeypatch):
    """No test touches the real home."""
    folder = tmp_path / "home"
    monkeypatch.setenv("FLASHNN_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def automatic_backups(monkeypatch):
    """Off in this process, so that none slows a test or outlives it. tests/safety has them on."""
    monkeypatch.setattr(opening, "backing_up", lambda home, db: nullcontext())


@pytest.fixture(scope="session")
def shared():
    """Public sample files kept beside the checkout; tests that need them skip without them."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("../shared is absent")
    return folder


@pytest.fixture
def write_deck(home_folder):
    def write(text, name="deck.md"):
        path = home_folder / "decks" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("empty"))
    connect(home).close()
    return home.database


@pytest.fixture
def configure(home_folder, empty_database):
    """Makes a home with the built-in decks off and the given lines in config.toml."""

    def write(*lines):
        home_folder.mkdir(exist_ok=True)
        if not (home_folder / "flashnn.db").exists():
            shutil.copy(empty_database, home_folder)
        builtin = (
            [] if any("builtin_decks" in line for line in lines) else ["builtin_decks = false"]
        )
        (home_folder / "config.toml").write_text("\n".join([*builtin, *lines]))

    return write


@pytest.fixture
def open_home(configure):
    """Opens the home with the given settings."""
    opened = []

    def open_with(*lines):
        configure(*lines)
        opened.append(open_collection())
        return opened[-1]

    yield open_with
    for collection in opened:
        collection.db.close()


@pytest.fixture
def collection(open_home):
    """A collection without the built-in decks. Call `refresh()` after `write_deck`."""
    return open_home()


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def run(monkeypatch):
    """Runs `flashnn` with these arguments in this process, with no terminal."""

    def invoke(*arguments, typed=""):
        monkeypatch.setattr(sys, "argv", ["flashnn", *map(str, arguments)])
        with CliRunner().isolation(input=typed) as (out, err, _):
            with pytest.raises(SystemExit) as stop:
                main()
            sys.stdout.flush()
            sys.stderr.flush()
            return Result(stop.value.code or 0, out.getvalue().decode(), err.getvalue().decode())

    return invoke
