import re

import pytest

from flashnn.system.errors import FlashnnError
from flashnn.system.home import Home
from flashnn.system.settings import Settings, default_config, load_settings


def settings_from(folder, text):
    (folder / "config.toml").write_text(text)
    return load_settings(Home(folder))


def test_a_new_home_gets_a_file_that_shows_the_defaults(tmp_path):
    assert load_settings(Home(tmp_path)) == Settings()
    assert (tmp_path / "config.toml").read_text() == default_config()
    spelled_out = settings_from(tmp_path, re.sub(r"# (\w+ = )", r"\1", default_config()))
    assert (spelled_out.new_per_day, spelled_out.learning_seconds) == (20, (60, 600))


def test_a_change_is_seen_at_once_and_at_later_launches(tmp_path):
    for value in (0.8, 0.85, 0.85):
        assert settings_from(tmp_path, f"desired_retention = {value}").desired_retention == value


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("new_per_dya = 5", "'new_per_dya' is not a setting. Did you mean 'new_per_day'"),
        ("new_per_day = -1", "new_per_day is -1, but it should be greater than or equal to 0"),
        ('new_per_day = "many"', "new_per_day is 'many'"),
        ("new_per_day = true", "new_per_day is True"),
        ("desired_retention = 90", "desired_retention is 90, but it should be less than"),
        ("desired_retention = nan", "desired_retention is nan"),
        ('learning_steps = ["ten"]', "learning_steps holds 'ten'"),
        ('learning_steps = "1m"', "learning_steps is '1m'"),
        ('deck_folders = "~/notes"', "deck_folders is '~/notes'"),
        ('theme = "pink"', "'dark' or 'light'"),
        ("theme = dark", "line 1"),
    ],
)
def test_a_wrong_key_or_value_is_named(tmp_path, line, message):
    with pytest.raises(FlashnnError, match=message):
        settings_from(tmp_path, f"{line}\n")
