"""What other programs and slips of the hand leave among the decks."""

import os
import subprocess
import sys

import pytest

from flashnn.cards.front_matter import MAX_TOPIC_DEPTH, read_front_matter
from flashnn.store.topic_names import topic_names
from flashnn.system.home import Home
from flashnn.system.settings import Settings, peek_settings

CARD = "## One?\nYes\n"


@pytest.fixture(autouse=True)
def own_decks_only(configure):
    configure()


def warnings(run):
    checked = run("check", "--json")
    assert checked.status == 0
    return [(os.path.basename(row["file"]), row["line"]) for row in checked.json]  # noqa: PTH119


def topics(run):
    return [row["topic"] for row in run("cards", "--json").json]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("## Q?\n<<<<<<< HEAD\nA\n=======\nB\n>>>>>>> theirs\n", [2]),
        ("## Q?\nA\n=======\nB\n>>>>>>> theirs\n", [5]),
        ("## Q?\n<<<<<<< HEAD\nA\n\n## R?\n<<<<<<< HEAD\nB\n>>>>>>> x\n", [2, 6]),
        ("## Q?\nTitle\n=======\n```\n<<<<<<< HEAD\n>>>>>>> x\n```\n", []),
        ("![](gone.png)\n\n## Q?\nA\n![[gone.mp3]]\n![x](<a b.png>)\n", [1, 5, 6]),
        ("## Q?\n![](here.png) ![](https://example.org/a.png) `![](code.png)` ![[Note]]", []),
        ("---\ntopics: bio\nAliasses: [b]\nordre: 1\n---\n" + CARD, [2, 3, 4]),
        ("\n---\ntopic: a\ntopics: [b]\nflashcard: true\n---\n" + CARD, [5]),
        (
            "---\ntags: [a]\ncssclasses: b\nfolder: d\ntoc: e\n---\n" + CARD,
            [],
        ),
    ],
)
def test_check_warns_at_the_line(run, write_deck, text, lines):
    write_deck(text).with_name("here.png").touch()
    assert warnings(run) == [("deck.md", line) for line in lines]


@pytest.mark.parametrize(
    "name",
    [
        "b.sync-conflict-1.md",
        "b.sync-conflict-20270105-101500-ABCDEFG.md",
        "b (Ann's conflicted copy 2027-01-05).md",
        "b (conflicted copy 2027-01-05 101500).md",
        "b (In Konflikt stehende Kopie von Ann 2027-01-05).md",
        "b (SFConflict ann 2027-01-05-10-15-00).md",
        "b [conflicted].md",
        "b_conflict-20270105-101500.md",
        "b_laptop_Jan-05-101500-2027_Conflict.md",
        "b_REMOTE_1234.md",
    ],
)
def test_a_conflict_copy_adds_no_cards_while_its_original_is_there(run, write_deck, name):
    original = write_deck(CARD, "b.md")
    write_deck("## Two?\nYes\n", name)
    assert (topics(run), warnings(run)) == (["b"], [(name, 1)])
    assert f"{name}:1: warning: this conflict copy adds no cards" in run("topics").err
    original.unlink()
    assert (topics(run), warnings(run)) == ([name[:-3]], [])


@pytest.mark.parametrize("name", ["b (armed conflict).md", "b-conflict-1914.md", "b 2.md"])
def test_a_deck_about_conflict_is_a_deck(run, write_deck, name):
    write_deck(CARD, "b.md")
    write_deck("## Two?\nYes\n", name)
    assert len(topics(run)) == 2


def test_a_deck_that_icloud_has_not_downloaded_is_named(run, write_deck):
    deck = write_deck(CARD, "sub/a.md")
    run("study", typed="\n4\n")
    deck.rename(placeholder := deck.with_name(".a.md.icloud"))
    for _ in range(2):
        assert "a.md is not there yet" in run("study").err
    assert warnings(run) == [("a.md", 1)]
    assert run("backup", "--json").json["left_out"] == [str(deck)]
    placeholder.rename(deck)
    listed = run("cards", "--json")
    assert ([row["reviews"] for row in listed.json], listed.err) == ([1], "")


@pytest.mark.parametrize(
    ("name", "target"), [("loop", "loop"), ("loop.md", "loop.md"), ("loop", "."), ("loop", "..")]
)
def test_a_link_loop_is_named_and_skipped(run, write_deck, tmp_path, name, target):
    (link := write_deck(CARD).with_name(name)).symlink_to(target)
    (tmp_path / "w.csv").write_text("front,back\nThree?,3\n")
    commands = [["study"], ["topics"], ["add", "Two?", "Yes"], ["check"], ["backup"]]
    for command in [*commands, ["import", tmp_path / "w.csv"], ["export", tmp_path / "a.json"]]:
        ended = run(*command)
        assert ended.status == 0 and str(link) in ended.out + ended.err, command
    assert len(topics(run)) == 3
    assert run("restore", "latest").status == 0


@pytest.mark.parametrize("way", ["front matter", "folders", "import", "import --topic"])
def test_a_topic_is_only_so_deep(run, write_deck, home_folder, tmp_path, way):
    deep, table = "a/" * 9000, tmp_path / "w.csv"
    if way == "front matter":
        for end in "xy":
            write_deck(f"---\ntopic: {deep}{end}\n---\n## {end}?\nYes", f"{end}.md")
    elif way == "folders":
        for end in "xy":
            write_deck(f"## {end}?\nYes", f"{'a/' * 200}{end}.md")
    else:
        given = ["--topic", deep] if "--topic" in way else []
        own = "" if given else deep
        table.write_text(f"front,back,deck\nX?,1,{own}x\nY?,2,{own}y\n")
        assert run("import", table, *given).status == 0
    assert len(topic_names(Home(home_folder))) == MAX_TOPIC_DEPTH + 1
    assert [topic.count("/") + 1 for topic in set(topics(run))] == [MAX_TOPIC_DEPTH] * 2


def test_a_wrong_value_leaves_the_rest_of_the_front_matter():
    read = read_front_matter("Topic: a / b\naliases: {x: y}\norder: nan\n")
    assert read[:3] == ("a/b", (), None) and len(read.problems) == 2


def test_settings_are_peeked_at_without_a_write(home_folder, tmp_path):
    assert peek_settings(Home(tmp_path / "none")) == Settings()
    before = set(tmp_path.rglob("*"))
    assert not peek_settings(Home(home_folder)).builtin_decks
    (home_folder / "config.toml").write_text("deck_folders = 3")
    assert peek_settings(Home(home_folder)) == Settings()
    assert set(tmp_path.rglob("*")) == before


def slow_libraries_after(code, *arguments):
    report = "atexit.register(lambda: print(*{'pydantic', 'yaml', 'zipfile'} & {*sys.modules}))"
    command = [sys.executable, "-c", f"import atexit, sys; {report}; {code}", *arguments]
    return subprocess.check_output(command, input="", text=True).splitlines()[-1].split()


@pytest.mark.parametrize("command", ["topics", "study", "--help"])
def test_an_ordinary_launch_loads_no_slow_library(run, write_deck, command):
    write_deck(f"---\ntopic: a\n---\n{CARD}")
    run("backup")
    run("topics")
    assert slow_libraries_after("from flashnn.cli import main; main()", command) == []


def test_front_matter_is_read_only_when_asked_for():
    code = "from flashnn.cards.deck import parse_deck; parse_deck(sys.argv[1])"
    text = f"---\ntopic: a\n---\n{CARD}"
    assert slow_libraries_after(f"{code}.front_matter", text) == []
    assert {"pydantic", "yaml"} <= set(slow_libraries_after(f"{code}.topic", text))
