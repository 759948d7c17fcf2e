"""Every release opens the homes of those before it, whole. Never remake one to pass this."""

import json
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from pytest import approx

from flashnn import __version__

if sys.platform != "linux":
    pytest.skip("the processes are forked", allow_module_level=True)

from tests.released.reading import seen_in
from tests.safety.homes import assert_whole
from tests.safety.processes import flashnn

RELEASES = {path.stem: path for path in Path(__file__).parent.glob("*.zip")}


def assert_holds(found, expected):
    """A later release may add keys."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_holds(found[key], value)
    elif isinstance(expected, list):
        for pair in zip(found, expected, strict=True):
            assert_holds(*pair)
    else:
        assert found == (approx(expected) if isinstance(expected, float) else expected)


def test_this_release_has_kept_a_home():
    assert __version__ in RELEASES


@pytest.mark.parametrize("release", sorted(RELEASES))
def test_a_released_home_and_its_backup_open_whole(release, tmp_path):
    home, restored = tmp_path / "home", tmp_path / "restored"
    with ZipFile(RELEASES[release]) as archive:
        archive.extractall(home)
    expected = json.loads(RELEASES[release].with_suffix(".json").read_text("utf-8"))
    assert flashnn(restored, "restore", *home.glob("backups/*.zip")).status == 0
    for folder in (home, restored):
        found = seen_in(folder)
        assert_holds(found, expected)
        assert found["cards"].keys() == expected["cards"].keys()
        assert_whole(folder)
    assert "1 answer on 1 card" in flashnn(home, "study", typed="\n3\nq\n").out
    assert flashnn(home, "optimize", "--revert", "--json").json["reverted"]
