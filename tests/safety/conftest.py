import shutil
import sys

import pytest

from tests.safety.homes import cards

if sys.platform == "linux":
    from tests.safety.processes import DAY, NOW, flashnn
else:
    collect_ignore_glob = ["*"]

SETTINGS = "builtin_decks = false\nnew_per_day = 1000\n"


@pytest.fixture(scope="session")
def studied_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("studied")
    (home / "decks").mkdir()
    (home / "decks/deck.md").write_text(cards(150))
    (home / "config.toml").write_text(SETTINGS)
    assert flashnn(home, "study", typed="\n4\n" * 5, now=NOW - DAY).status == 0
    return home


@pytest.fixture
def home(studied_home, home_folder):
    """150 cards, five of them answered yesterday, and the automatic backup that followed."""
    return shutil.copytree(studied_home, home_folder)
