from datetime import date

import pytest

from flashnn.memory.progress import Phase
from flashnn.store.cards import list_cards

DECK = "# Title\n\n## What is an epoch?\nOne pass.\n\n## What is a batch?\nSome examples.\n"
TABLE = "front,back\nWhat is an epoch?,One pass\nWhat is a batch?,Some examples\nIs it linear?,No\n"


def counts(result):
    return [result.json[key] for key in ("added", "updated", "unchanged")]


def listed(run, *keys):
    return [tuple(card[key] for key in keys) for card in run("cards", "--json").json]


def test_a_deck_is_kept_as_it_is_and_broken_cards_are_reported(source, run, home_folder):
    path = source(f"{DECK}\n## No answer?\n")
    report = run("import", path, "--json").json
    assert (report["added"], report["files"][0]["format"]) == (2, "flashnn")
    assert report["skipped"] == [{"where": f"{path}:9", "reason": "the card has no answer"}]
    assert (home_folder / "decks/deck.md").read_text() == path.read_text()


def test_the_index_is_what_reading_the_files_gives(source, run, collection):
    run("import", source('q,a\n"two\nlines?","## a\r\n\n"\nb {{c}},d\n', "t.csv"), "-t", "a:b")
    assert not collection.refresh()
    before = run("cards", "--json").json
    for table in ("card_keys", "cards", "notes", "decks"):
        collection.db.execute(f"DELETE FROM {table}")
    assert run("cards", "--json").json == before != []


def test_a_dry_run_shows_the_cards_and_changes_nothing(source, run, home_folder):
    result = run("import", source(DECK), "--dry-run")
    assert "What is an epoch?\n    One pass." in result.out and "Would add 2 cards" in result.out
    assert run("cards", "--json").json == [] and not (home_folder / "decks").exists()


def test_a_topic_overrides_the_decks_own_and_is_remembered(source, run):
    path = source(f"---\ntopic: own\naliases: [other]\n---\n{DECK}")
    run("import", path, "--topic", "ml/basics")
    run("import", path)
    assert listed(run, "topic") == [("ml/basics",)] * 2
    assert len(run("cards", "--json", "--topic", "other").json) == 2


def test_a_folder_keeps_its_shape_and_reports_what_it_leaves(source, run):
    folder = source(DECK, "ml/a.md").parent
    source("x,y\n", "ml/deep/b.csv"), source("", "ml/paper.pdf"), source("?", "ml/bad.apkg")
    source(DECK, "ml/.trash/c.md"), source("q,a\nIs it?,Yes\n", "ml/node_modules/lib/d.csv")
    skipped = run("import", folder, "--json").json["skipped"]
    assert listed(run, "topic") == [("ml/a",), ("ml/a",), ("ml/deep/b",)]
    assert {skip["where"] for skip in skipped} == {f"{folder}/paper.pdf", f"{folder}/bad.apkg"}


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ([], 1, "no cards"),
        (["--format", "ankii"], 2, "Did you mean 'anki'"),
        (["no"], 1, "no file"),
    ],
)
def test_a_failure_names_its_cause(source, run, arguments, status, words):
    result = run("import", source(""), *arguments)
    assert result.status == status and words in result.err


def test_a_repeat_is_skipped_with_both_places(source, run):
    path = source(f"{TABLE}Is it linear?,No\nIs it linear?,Yes\n", "t.csv")
    report = run("import", path, "--json").json
    assert report["added"] == 4
    assert report["skipped"] == [{"where": f"{path}:5", "reason": "it repeats line 4"}]


@pytest.mark.parametrize("name", ["t.csv", "other/t.csv"])
def test_another_source_of_the_same_name_replaces_nothing(source, run, name):
    run("import", source(TABLE, "t.csv"))
    other = source("gato,cat\nperro,dog\n", name)
    assert counts(run("import", other, "--json")) == [2, 0, 0]
    assert counts(run("import", other, "--json")) == [0, 0, 2]
    assert len(listed(run)) == 5


def test_a_deck_that_the_user_wrote_is_neither_replaced_nor_repeated(source, run, write_deck):
    own = write_deck(DECK)
    assert counts(run("import", own, "--json")) == [0, 0, 2]
    assert counts(run("import", source("## Other?\nYes\n"), "--json")) == [1, 0, 0]
    assert own.read_text() == DECK and listed(run, "topic") == [("deck",)] * 3


def test_a_topic_is_the_same_however_its_accents_are_stored(source, run, write_deck):
    write_deck(DECK, "cafe\u0301.md")  # as a Mac may name it
    assert counts(run("import", source(DECK), "--topic", "caf\xe9", "--json")) == [0, 0, 2]


def test_no_topic_puts_its_deck_where_decks_are_not_looked_for(source, run):
    run("import", source(DECK), "--topic", "js/node_modules/x")
    assert listed(run, "topic") == [("js/node_modules/x",)] * 2


def test_pictures_are_copied_and_never_replace_each_other(source, run, home_folder):
    for folder in ("one", "two"):
        source(folder, f"{folder}/img/a.png")
        run("import", source(f"## {folder}?\n![](img/a.png)\n", f"{folder}/{folder}.md"))
    (first,), (second,) = listed(run, "back")
    assert first == "![](img/a.png)"
    assert [(home_folder / "decks" / b[4:-1]).read_text() for b in (first, second)] == [
        "one",
        "two",
    ]


def test_no_file_outside_the_sources_folder_is_taken(source, run, home_folder):
    private = source("private", "private.png")
    path = source(f"## Q?\n![](../private.png) ![]({private}) ![](link.png)\n", "shared/deck.md")
    (path.parent / "link.png").symlink_to(private)
    assert "3 media files" in run("import", path).out
    assert [file.name for file in (home_folder / "decks").iterdir()] == ["deck.md"]
    assert listed(run, "back") == [("![](private.png) ![](private.png) ![](link.png)",)]


def test_control_codes_do_not_reach_the_terminal(source, run):
    result = run(
        "import", source("## \x1b[2JQ?\nA\x1b]0;x\x07\n" + DECK, "\x1b[1m.md"), "--dry-run"
    )
    assert "Would add 3" in result.out and "\x1b" not in result.out + result.err


def test_a_schedule_in_a_text_file_becomes_the_cards_due_date(source, run, collection):
    path = source("#flashcards\n\ngato:::cat\n<!--SR:!2027-01-09,4,270!2000-01-01,1,250-->\n")
    for _ in range(2):
        run("import", path)
        first, second = (stored.progress for stored in list_cards(collection.db))
        assert (first.due_day, first.due_day - first.last_day) == (date(2027, 1, 9).toordinal(), 4)
        assert second.phase == Phase.NEW
    assert collection.db.execute("SELECT count(*) FROM log").fetchone() == (1,)


def test_only_a_guessed_encoding_is_named(run, tmp_path, configure):
    configure()
    for encoding, is_guessed in (("utf-8", False), ("utf-16", False), ("cp1252", True)):
        table = tmp_path / f"{encoding}.csv"
        table.write_text("front,back\nl’été,summer\nélève,pupil\n", encoding)
        assert ("was read as" in run("import", table, "--dry-run").out) == is_guessed
