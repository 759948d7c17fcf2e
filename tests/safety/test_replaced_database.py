"""A sync tool may put another flashnn.db in place while a window has it open."""

import shutil

import pytest

from tests.safety.homes import answering, answers, assert_whole, query
from tests.safety.processes import Process, flashnn


@pytest.mark.parametrize("answers_afterwards", [0, 2])
def test_both_sets_of_answers_survive(home, tmp_path, answers_afterwards):
    before = len(answers(home))
    copy = shutil.copytree(home, tmp_path / "copy")
    flashnn(copy, "add", "Added?", "Yes")
    flashnn(copy, "study", typed=answering(10))
    window = Process(home, "study").type(answering(2)).wait_for("Card 7?")
    (copy / "flashnn.db").replace(home / "flashnn.db")
    ended = window.type(answering(answers_afterwards) + "q\n").end()
    assert ended.status == 0 and "was replaced while it was open" in ended.err
    assert flashnn(home, "topics").err == ""
    total = before + 10 + 2 + answers_afterwards
    assert len(answers(home)) == total
    assert query(home, "SELECT count(*) FROM (SELECT DISTINCT origin, seq FROM log)") == [(total,)]
    assert_whole(home)


def test_answers_survive_the_deletion_of_the_open_database(home):
    before = answers(home)
    window = Process(home, "study").type(answering(1)).wait_for("Card 6?")
    (home / "flashnn.db").unlink()
    assert window.type(answering(1) + "q\n").end().status == 0
    flashnn(home, "topics")
    assert len(answers(home)) == len(before) + 2 and answers(home)[:-2] == before
    assert_whole(home)
