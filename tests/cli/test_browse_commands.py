import shlex
import sys

import pytest

DECK = "## Slope of $x^2$?\n$$\\frac{a}{b}$$\n<!-- tags: hard -->\n\n## [bold]Café\x1b[31m\nhot\n"


@pytest.fixture
def deck(configure, write_deck):
    configure()
    return write_deck(DECK)


@pytest.mark.parametrize(
    "query",
    [["cafe"], ["-tag:hard"], ["-topic:x", "-t", "deck", "hot"], ["-slope is:new"], ["--", "-x"]],
)
def test_one_query_serves_cards_show_and_study(deck, run, query):
    assert [row["back"] for row in run("cards", "--json", *query).json] == ["hot"]
    assert [row["back_text"] for row in run("show", "--json", *query).json] == ["hot"]
    assert "1 left]\n[bold]Café" in run("study", *query).out


def test_show_draws_both_sides_and_keeps_text_inert(deck, run):
    shown = run("show").out
    assert "Slope of x²?" in shown
    assert [line.strip() for line in shown.splitlines()][3:6] == ["a", "─", "b"]
    assert "[bold]Café\ufffd[31m" in shown
    assert "Answer: a/b" in run("show", "--plain").out


def test_no_match_and_wrong_usage(deck, run):
    assert run("show", "zebra") == (0, "", "No card matches.\n")
    assert run("study", "zebra").status == 1
    assert run("cards", "--jsno").status == run("cards", "a", "--topic").status == 2


def test_study_all_leaves_the_schedule(deck, run):
    assert "2 answers" in run("study", "--all", typed="\n3\n\n3\n").out
    assert [row["reviews"] for row in run("cards", "--json").json] == [0, 0]


def test_add(deck, run):
    added = run(
        "add", "Hund", "dog\n## no card", "-t", "Deck", "--tag", "de", "--reverse", "--json"
    )
    assert added.json == {"added": 2, "topic": "deck", "file": str(deck), "line": 8}
    assert deck.read_text().startswith(DECK)
    assert [row["back"] for row in run("cards", "tag:de", "--json").json] == [
        "dog\n## no card",
        "Hund",
    ]
    assert "to inbox" in run("add", "--front", "A {{gap}}").out
    assert "already" in run("add", "--front", "A {{gap}}").err


@pytest.mark.parametrize(
    "words", [[], ["Q"], ["Q", "A", "B"], ["Q", "A", "--demo", "slop"], ["\udc80", "A"]]
)
def test_add_refuses(deck, run, words):
    assert run("add", *words).status == 2
    assert list(deck.parent.iterdir()) == [deck]


def test_plain_study_goes_on_with_the_edited_card(deck, run, monkeypatch):
    code = "import sys; open(sys.argv[2], 'r+').write('## Curve')"
    monkeypatch.setenv("VISUAL", f'{sys.executable} -S -c "{code}"')
    assert "Saved.\n\n[deck, 2 left]\nCurve of x²?" in run("study", typed="e\nq\n").out


@pytest.fixture
def complete(run, monkeypatch):
    def offers(line):
        with monkeypatch.context() as patch:
            patch.setenv("_FLASHNN_COMPLETE", "bash_complete")
            patch.setenv("COMP_WORDS", f"flashnn {line}".replace(" ", "\n"))
            patch.setenv("COMP_CWORD", str(len(line.split(" "))))
            return [offer.removeprefix("plain,") for offer in run().out.split("\n") if offer]

    return offers


def test_completion_creates_no_home(complete, run, home_folder):
    assert complete("sh") == ["show"]
    assert complete("study --topic cn") == complete("add -t cn") == ["cnn"]
    assert "slope" in complete("demo sl")
    assert "--json" in complete("cards --j")
    assert "_FLASHNN_COMPLETE" in run("completion", "zsh").out
    assert not home_folder.exists()


def test_completion_sees_new_decks_and_changes_nothing(
    complete, collection, write_deck, home_folder
):
    write_deck(DECK, "ml/a.md")
    collection.refresh()
    collection.db.close()
    write_deck(f"---\ntopic: maths\n---\n{DECK}", "b.md")
    before = {path: path.stat().st_mtime_ns for path in home_folder.rglob("*")}
    assert complete("quiz -t m") == ["maths", "ml", "ml/a"]
    assert {path: path.stat().st_mtime_ns for path in home_folder.rglob("*")} == before


def test_bash_gets_a_topic_as_one_harmless_word(complete, write_deck):
    for number, topic in enumerate(("deep nets", "deep $(x); y")):
        write_deck(f"---\ntopic: {topic}\n---\n{DECK}", f"{number}.md")
    assert sorted(map(shlex.split, complete("study -t dee"))) == [["deep $(x); y"], ["deep nets"]]
    assert complete('study -t "dee') == ["deep nets"]


def test_an_empty_result_names_a_mistyped_term(write_deck, run):
    write_deck(DECK, "maths.md")
    assert "Did you mean 'maths'?" in run("cards", "topic:mats").err
    assert "suspended" in run("show", "is:suspend").err
    assert run("cards", "zzzz", "-topic:mats")[:3] == (0, "", "No card matches.\n")


def test_a_list_shows_a_question_without_its_options(write_deck, run):
    write_deck("## Pick?\n- [x] Yes\n- [ ] No\n## Title\nA {{gap}}.\n## One {{more}}\nNote", "t.md")
    lines = run("cards", "-t", "t").out.splitlines()
    assert [line.partition("  t  ")[2] for line in lines] == ["Pick?", "Title · A […].", "One […]"]
