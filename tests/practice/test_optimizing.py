import asyncio
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import closing

import pytest
from pytest import approx

from benchmarks.learners import simulate
from flashnn.memory import fsrs
from flashnn.memory.parameters import DEFAULT_PARAMETERS
from flashnn.memory.progress import Act, Entry, Phase
from flashnn.practice import autofit, optimizing
from flashnn.practice.rescheduling import reschedule
from flashnn.store import log
from flashnn.store.connecting import connect
from flashnn.store.database import set_meta, transaction
from flashnn.store.memories import MemoryLog, read_memory_log, save_parameters
from flashnn.store.parameters import parameters
from flashnn.store.replaying import rebuild
from flashnn.system.errors import FlashnnError
from flashnn.ui.app import FlashnnApp
from flashnn.ui.statistics.screen import StatisticsScreen
from tests.histories import add_answers, untidy_history, whole_histories

OTHER = (0.05, 0.2, 0.4, 1.0, *DEFAULT_PARAMETERS[4:8], 1.2, *DEFAULT_PARAMETERS[9:20], 0.5)
KILLED_WHILE_SAVING = """
import os
from flashnn.practice import autofit, optimizing
from flashnn.store.collection import open_collection
autofit.set_notice = lambda *_: os.kill(os.getpid(), 9)
optimizing.fit_to_learner(open_collection().db)
"""


def rows(db, columns="*"):
    return db.execute(f"SELECT {columns} FROM cards ORDER BY id").fetchall()


def assert_replayed(db):
    found = rows(db)
    rebuild(db)
    assert found == [approx(row) for row in rows(db)]


@pytest.fixture
def learner(collection, write_deck):
    """A collection whose learner is unlike the defaults."""
    card, day, rating = simulate(OTHER, 2500, 1, days=60)
    write_deck("".join(f"## Card {n}?\nYes\n" for n in range(card.max() + 1)))
    collection.refresh()
    day += collection.day(time.time()) - 1 - day[-1]
    add_answers(collection.db, card + 1, day, rating)
    return collection


@pytest.fixture
def started(monkeypatch):
    """The processes that are started, each waited for."""
    children, start = [], subprocess.Popen

    def start_and_wait(*args, **kwargs):
        children.append(start(*args, **kwargs))
        assert children[-1].wait() == 0

    monkeypatch.setattr(subprocess, "Popen", start_and_wait)
    return children


def test_the_fit_gets_only_whole_histories(collection, write_deck):
    untidy_history(collection, write_deck, 740_000)
    answers, found = read_memory_log(collection.db).answers(), defaultdict(list)
    for history, card, day, rating in zip(*(column.tolist() for column in answers), strict=True):
        found[history].append((card, day, rating))
    expected = [[(card, *answer) for answer in run] for card, run in whole_histories(collection.db)]
    assert sorted(found.values()) == sorted(expected)
    assert len(expected) > len({run[0][0] for run in expected})  # a reset split some card
    assert len(answers.day) < sum(reviews for (reviews,) in rows(collection.db, "reviews"))


def test_new_parameters_leave_the_cards_as_a_rebuild_does(collection, write_deck):
    untidy_history(collection, write_deck, 740_000)
    before = rows(collection.db)
    save_parameters(collection.db, OTHER, read_memory_log(collection.db).memories(OTHER))
    assert rows(collection.db) != before
    assert_replayed(collection.db)


def test_adopting_and_reverting(learner, run):
    before, due = rows(learner.db), rows(learner.db, "due_day")
    fit = run("optimize", "--json").json
    assert fit["adopted"] and fit["log_loss_after"] < fit["log_loss_before"]
    assert tuple(fit["parameters"]) == parameters(learner.db) != DEFAULT_PARAMETERS
    assert rows(learner.db, "due_day") == due
    assert_replayed(learner.db)

    again = run("optimize", "--json").json
    assert (again["adopted"], again["parameters"]) == (False, fit["parameters"])
    assert tuple(run("optimize", "--revert", "--json").json["parameters"]) == DEFAULT_PARAMETERS
    assert rows(learner.db) == [approx(row) for row in before]
    assert run("optimize", "--revert")[:2] == (1, "")


def test_a_short_log_changes_nothing(collection, run):
    fit = run("optimize", "--json").json
    assert (fit["adopted"], tuple(fit["parameters"])) == (False, DEFAULT_PARAMETERS)
    assert "there are 0 so far" in run("optimize", "--reschedule").out


def test_rescheduling_follows_the_memory_and_is_one_undo(learner, run):
    db, now = learner.db, time.time()
    today, due = learner.day(now), rows(db, "due_day")
    moved = run("optimize", "--reschedule", "--json").json["rescheduled"]
    assert moved == sum(a != b for a, b in zip(due, rows(db, "due_day"), strict=True)) > 100
    for stability, last_day, due_day in rows(db, "stability, last_day, due_day"):
        ideal = fsrs.interval(parameters(db), stability, 0.9)
        assert abs(max(due_day, today) - max(last_day + ideal, today)) <= 2 + 0.15 * ideal
    assert reschedule(learner, now) == []
    assert_replayed(db)
    assert "Undid rescheduling" in run("study", "--plain", typed="u\nq\n").out
    assert rows(db, "due_day") == due


@pytest.mark.parametrize("interruptions", [1, optimizing.TRIES_WITHOUT_LOCK])
def test_another_window_answers_while_the_log_is_replayed(learner, monkeypatch, interruptions):
    replay, left = MemoryLog.memories, list(range(interruptions))
    today = learner.day(time.time())

    def replay_while_answering(self, w):
        if left:
            entry = Entry(left.pop() + 1, 1, today, Act.ANSWER, 1, 0, Phase.REVIEW, Phase.REVIEW)
            log.record(other, [entry])
        return replay(self, w)

    with closing(connect(learner.home)) as other:
        other.execute("PRAGMA busy_timeout = 0")  # so that a held lock fails the test
        monkeypatch.setattr(MemoryLog, "memories", replay_while_answering)
        assert optimizing.fit_to_learner(learner.db).adopted
    assert_replayed(learner.db)


def test_the_automatic_fit_gives_way_to_another_windows_parameters(learner, monkeypatch):
    fit = optimizing.optimize

    def fit_too_late(*arguments):
        set_meta(learner.db, "parameters", OTHER)
        return fit(*arguments)

    monkeypatch.setattr(optimizing, "optimize", fit_too_late)
    with pytest.raises(FlashnnError, match="Another window"):
        optimizing.fit_to_learner(learner.db, announce=True)
    assert parameters(learner.db) == OTHER


def test_a_fit_that_is_asked_for_survives_the_automatic_one(learner, monkeypatch):
    fit = optimizing.optimize

    def fit_too_late(*arguments):
        monkeypatch.setattr(optimizing, "optimize", fit)
        assert optimizing.fit_to_learner(learner.db, announce=True).adopted
        return fit(*arguments)

    monkeypatch.setattr(optimizing, "optimize", fit_too_late)
    assert tuple(optimizing.fit_to_learner(learner.db).parameters) == parameters(learner.db)


@pytest.mark.skipif(sys.platform == "win32", reason="no signal 9")
def test_a_kill_while_saving_changes_nothing(learner):
    before = list(learner.db.iterdump())
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING]).returncode == -9
    assert list(learner.db.iterdump()) == before


def test_it_runs_by_itself_after_a_session_and_says_so(learner, run, started):
    run("study", "--plain", typed="q\n")
    assert not started
    assert autofit.NOTICE not in run("study", "--plain", typed="\n\nq\n").out
    assert parameters(learner.db) != DEFAULT_PARAMETERS
    assert autofit.NOTICE in run("study", "--plain", typed="\n\nq\n").out
    assert len(started) == 1
    log.record(learner.db, [Entry(1, 1, learner.day(time.time()) + 1, Act.BURY)])
    assert not autofit.fit_notice(learner.db)


@pytest.mark.parametrize(("reverted", "wait"), [(False, 250), (True, 1250)])
def test_the_next_fit_waits_for_the_log_to_grow(learner, reverted, wait):
    optimizing.fit_if_due(learner.home)
    if reverted:
        optimizing.revert(learner.db)
        optimizing.fit_if_due(learner.home)
        assert parameters(learner.db) == DEFAULT_PARAMETERS
        assert not autofit.fit_notice(learner.db)
    with transaction(learner.db):
        add_answers(learner.db, *[[1] * (wait - 1)] * 3)
    assert not autofit.is_due(learner.db)
    add_answers(learner.db, [1], [1], [1])
    assert autofit.is_due(learner.db)


async def test_the_statistics_screen_fits_reschedules_and_reverts(learner):
    async def choose(*keys):
        period = screen.figures.period
        await pilot.press("o", *keys, "enter")
        async with asyncio.timeout(60):
            while screen.figures.period is period:
                await pilot.pause(0.02)

    screen, due = StatisticsScreen(learner, []), rows(learner.db, "due_day")
    async with FlashnnApp(lambda: screen).run_test() as pilot:
        await choose()
        assert parameters(learner.db) != DEFAULT_PARAMETERS
        assert rows(learner.db, "due_day") == due
        await choose("down")
        assert rows(learner.db, "due_day") != due
        await choose("down", "down")
        assert parameters(learner.db) == DEFAULT_PARAMETERS
