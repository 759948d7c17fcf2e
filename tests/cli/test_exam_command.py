import time
from datetime import date

import pytest


@pytest.fixture
def when(collection, write_deck):
    write_deck("---\naliases: [convnet]\n---\n## Q\nA\n", "cnn.md")
    write_deck("".join(f"## Q{n}\nA\n\n" for n in range(200)), "rnn.md")
    return lambda days: str(date.fromordinal(collection.day(time.time()) + days))


def plans(run):
    return [(plan["date"], plan["topics"], plan["minutes"]) for plan in run("exam", "--json").json]


def test_plans_are_set_replaced_listed_and_cancelled(run, when):
    assert plans(run) == []
    assert "no exam plan" in run("exam").out
    run("exam", when(9), "--topic", "cnn")
    run("exam", when(9), "--topic", "ConvNet", "--minutes", 5)
    assert "(in 8 days): all topics, 20 min a day" in run("exam", when(8)).out
    assert plans(run) == [(when(8), [], 20), (when(9), ["ConvNet"], 5)]
    refusal = run("exam", "--cancel")
    assert refusal.status == 2
    assert when(9) in refusal.err
    assert run("exam", when(7), "--cancel").status == 1
    assert run("exam", "--cancel", "-t", "cnn", "--json").json[0]["date"] == when(9)
    assert "Cancelled" in run("exam", "--cancel").out
    assert plans(run) == []


def test_a_plan_that_cannot_fit_says_what_would(run, when):
    report = run("exam", when(3), "--minutes", 5, "--json").json
    assert [(t["name"], t["cards"]) for t in report["by_topic"]] == [("cnn", 1), ("rnn", 200)]
    assert not report["fits"]
    assert report["unseen"] >= 201 - 3 * 25
    assert f"{report['minutes_needed']} minutes would do" in run("exam").out
    enough = run("exam", when(3), "--minutes", report["minutes_needed"], "--json").json
    assert enough["fits"]
    assert enough["with_plan"] > 0.85 > 60 / 201 > enough["without_plan"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["2020-01-01"], "in the past"),
        (["03/04/2027"], "ambiguous"),
        (["tomorrow", "--topic", "cnm"], "no topic 'cnm'"),
        (["tomorrow", "--minutes", 0], "from 1 to 720"),
        (["tomorrow", "--minutes", 721], "from 1 to 720"),
        (["--minutes", 30], "date"),
    ],
)
def test_wrong_usage_sets_nothing(run, when, arguments, message):
    result = run("exam", *arguments)
    assert result.status == 2
    assert message in result.err
    assert plans(run) == []


def test_plain_study_follows_the_plan(run, when):
    run("exam", when(5), "--minutes", 6)
    out = run("study", typed="\n" * 200).out
    assert "30 answers on 30 cards" in out
    assert "3 Good (2d or sooner)" in out
