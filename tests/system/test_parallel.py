import operator
import os
import subprocess
import sys
from functools import partial

import pytest

from flashnn.system.parallel import in_parallel


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(os, "process_cpu_count", lambda: 2)


def test_results_keep_their_order():
    with in_parallel(partial(pow, 2), range(20)) as results:
        assert list(results) == [2**n for n in range(20)]


def test_a_long_job_runs_in_other_processes_which_end_with_it(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit")  # a worker must not import this
    monkeypatch.chdir(tmp_path)
    with in_parallel(operator.call, [os.getpid] * 6) as results:
        workers = set(results)
    assert workers and os.getpid() not in workers
    for worker in workers:
        with pytest.raises(ProcessLookupError):
            os.kill(worker, 0)


def test_what_fails_in_a_worker_is_raised_in_the_program():
    with in_parallel(int, [*"123", "x"]) as results, pytest.raises(ValueError, match="'x'"):
        list(results)


def test_workers_end_when_the_program_is_killed():
    script = """
import os, time
from flashnn.system.parallel import in_parallel
with in_parallel(time.sleep, [0, 600, 600, 600]) as results:
    next(results)
    os.kill(os.getpid(), 9)"""
    # Its output ends only when every process that holds it has ended.
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert ended.returncode == -9
