import subprocess
import sys
from datetime import datetime

import pytest

DECK = "## One\nFirst\n<!-- demo: slope x=1 -->\n\n## Two {{a}} {{b}}\n"


@pytest.fixture(autouse=True)
def deck(configure, write_deck):
    configure()
    return write_deck(DECK, "ml/deck.md")


def test_cards_lists_each_scheduled_card(run, deck):
    run("study", typed="\n4\nq\n")
    one, gap, _ = run("cards", "--json").json
    assert (one["topic"], one["kind"], one["front"], one["back"]) == (
        "ml/deck",
        "basic",
        "One",
        "First",
    )
    assert (one["demo"], one["file"], one["line"], one["reviews"]) == ("slope", str(deck), 1, 1)
    assert datetime.fromisoformat(one["due"]) > datetime.now().astimezone()
    assert one["stability"] == pytest.approx(8.2956)
    assert [gap[key] for key in ("due", "stability", "difficulty", "demo")] == [None] * 4
    assert gap["suspended"] is False


def test_topics_counts_cards(run):
    run("study", typed="\n1\nq\n")
    [topic] = run("topics", "--json").json
    assert [topic[key] for key in ("name", "cards", "due", "new")] == ["ml/deck", 3, 1, 2]


def test_an_unknown_topic_gets_a_suggestion(run):
    result = run("study", "--topic", "dekc")
    assert (result.status, result.out) == (2, "")
    assert "Did you mean 'deck'" in result.err


def test_a_broken_card_is_reported_at_every_command_and_fails_check(run, write_deck):
    path = write_deck("## Fine\nYes\n\n## Broken\n", "bad.md")
    for _ in range(2):
        result = run("cards", "--json")
        assert (result.status, len(result.json)) == (0, 4)
        assert result.err == f"{path}:4: the card has no answer\n"
    checked = run("check")
    assert checked.status == 1
    assert checked.out.startswith(f"{path}:4: the card has no answer\n")


@pytest.mark.parametrize(
    ("text", "status", "message"),
    [
        ("<!-- demo: slop -->", 1, "'slope'"),
        ("<!-- demo: slope y=1 -->", 1, "'y'"),
        ("<!-- demo: slope x=3 -->", 1, "steeper"),
        ("<!-- reversed -->", 0, ":3: warning: this comment does nothing"),
        ("so <!-- reverse -->", 0, "on a line of its own"),
        ("##Next\nB", 0, "## and a space"),
        ("## Q\nA", 0, "the same card stands at line 1"),
        ("<!-- id: a -->\n## R\nB\n<!-- id: a -->", 1, "also used at line 1"),
    ],
)
def test_check_finds_bad_demos_and_slips(run, write_deck, text, status, message):
    result = run("check", write_deck(f"## Q\nA\n{text}\n"))
    assert result.status == status
    assert message in result.out


def test_plain_study_goes_from_the_first_card_to_the_summary(run):
    out = run("study", "--plain", typed="d\n4\n\nu\n\n4\n\n4\n\n").out
    assert out.index("Answer: First") < out.index("tanh")
    assert "1 Again (1m)" in out
    assert "Undid Easy." in out
    assert "2 answers on 2 cards" in out
    assert "Nothing more is due. Next: " in out


def test_control_codes_in_a_deck_never_reach_the_terminal(run, write_deck):
    write_deck('---\ntopic: "a\\e]0;x\\a"\n---\n## \x1b[2J Q &#27;\n\x9b31m A', "a.md")
    for command in (["cards"], ["topics"], ["study"], ["cards", "--json"]):
        assert not {"\x1b", "\x9b", "\a"} & set(run(*command, typed="\n").out)


def test_the_first_card_needs_no_heavy_library(run):
    run("topics")
    script = """
import sys, time
import flashnn.cli.study, flashnn.ui.app, flashnn.ui.study
from flashnn.store.collection import open_collection
from flashnn.store.cards import EVERYTHING
assert flashnn.cli.study.Study(open_collection(), EVERYTHING).advance(time.time())
print({"numpy", "pydantic", "sqlalchemy", "alembic", "PIL", "chardet", "yaml"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_output_survives_an_encoding_without_greek(write_deck, monkeypatch):
    write_deck("## What is σ?\nThe sigmoid")
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert b"What is \\u03c3?" in subprocess.check_output(
        [sys.executable, "-m", "flashnn", "cards"]
    )
