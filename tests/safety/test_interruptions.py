"""Each kind of work is killed, and runs out of disk. `make soak` sets KILLS higher."""

import os
import re
import shutil
from functools import partial
from itertools import count
from random import Random

import pytest

from tests.safety.processes import kill_near_write, room_for
from tests.safety.scenarios import SCENARIOS

KILLS = int(os.environ.get("KILLS", 2 * len(SCENARIOS)))


@pytest.fixture(scope="module", params=SCENARIOS)
def scenario(request, studied_home, tmp_path_factory):
    return request.param(studied_home, tmp_path_factory.mktemp("scenario"))


def test_a_kill_loses_nothing(scenario, tmp_path):
    random, wanted, kills = Random(type(scenario).__name__), -(-KILLS // len(SCENARIOS)), 0
    for trial in count():
        # One kill falls in each stretch of the work.
        write = 1 + int((kills + random.random()) / wanted * len(scenario.writes))
        late = random.choice([{"calls": random.randrange(12)}, {"seconds": random.random() / 500}])
        home = scenario.copy(tmp_path / str(trial))
        ended = scenario.run(home, partial(kill_near_write, write, **late))
        assert ended.status in (-9, 0) and trial < 2 * wanted + 10
        assert scenario.launch(home) == "", (write, late)
        scenario.check(home, ended)
        shutil.rmtree(home)
        if (kills := kills + (ended.status == -9)) == wanted:
            break


def test_a_kill_at_the_worst_moment_loses_nothing(scenario, tmp_path):
    """As the first deck is put in place, as a table is altered, or else at the last commit."""
    numbered = list(enumerate(scenario.writes, 1))
    risky = [n for n, name in numbered if re.search(r"/decks/[^.]*\.md'|ALTER TABLE", name)]
    write = risky[0] if risky else max(n for n, name in numbered if "COMMIT" in name)
    calls = 0 if "/decks/" in scenario.writes[write - 1] else 7  # enough to let a statement run
    home = scenario.copy(tmp_path / "home")
    ended = scenario.run(home, partial(kill_near_write, write, calls))
    assert ended.status == -9 and scenario.launch(home) == ""
    scenario.check(home, ended)


def test_a_full_disk_is_named_and_loses_nothing(scenario, tmp_path):
    failures = 0
    for kibibytes in (0, 36):  # SQLite's shared memory takes 32
        home = scenario.copy(tmp_path / str(kibibytes))
        ended = scenario.run(home, room_for(kibibytes * 1024))
        assert ended.status == 0 or ended.says("disk is full"), ended.err
        assert "damaged" not in scenario.launch(home)
        scenario.check(home, ended)
        failures += ended.status
    assert failures
