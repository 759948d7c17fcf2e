"""A table or a deck that is imported a second time."""

import pytest

ANIMALS = "dog,Hund cat,Katze cow,Kuh horse,Pferd"


@pytest.fixture
def table(source, run):
    """Writes the rows under a header, imports the file and gives the report."""

    def imported(rows, *options, name="w.csv"):
        path = source("\n".join(["Front,Back", *rows.split(), ""]).replace("_", " "), name)
        result = run("import", path, "--json", *options)
        assert result.status == 0, result.err
        return result.json

    return imported


@pytest.fixture
def deck(home_folder):
    return home_folder / "decks/w.md"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def counts(report):
    return [report[key] for key in ("added", "updated", "unchanged", "removed")]


def test_a_changed_source_updates_its_cards_in_place(table, listed, answer_all):
    table(ANIMALS)
    answer_all()
    assert counts(table(ANIMALS)) == [0, 0, 4, 0]
    assert counts(table(ANIMALS.replace("Katze", "die_Katze pig,Schwein"))) == [1, 1, 3, 0]
    backs = [("Hund", 1), ("die Katze", 1), ("Schwein", 0), ("Kuh", 1), ("Pferd", 1)]
    assert listed("back", "reviews") == backs


@pytest.mark.parametrize("name", ["largest.csv", "other/w.csv", "w (1).csv"])
def test_a_like_file_at_another_path_changes_no_deck(table, deck, listed, name):
    table("France,Paris Japan,Tokyo Australia,Canberra")
    before = deck.read_text()
    table("France,Paris Japan,Tokyo Australia,Sydney", name=name)
    assert deck.read_text() == before and ("Sydney",) in listed("back")


@pytest.mark.parametrize("topics", [("german", "french"), ("", "")])
def test_a_reused_file_name_makes_another_deck(table, listed, topics):
    for rows, topic in zip((ANIMALS, "dog,chien cat,chat"), topics, strict=True):
        report = table(rows, "--topic", topic)
    assert counts(report) == [2, 0, 0, 0] and len(listed()) == 6
    assert any("--update decks/w.md" in notice for notice in report["notices"]) != bool(topics[0])


@pytest.mark.parametrize("name", ["w", "w.md", "decks/w.md"])
def test_the_user_can_name_the_deck_to_update(table, listed, answer_all, name):
    table(ANIMALS)
    answer_all()
    report = table(ANIMALS.replace("Kuh", "die_Kuh"), "--update", name, name="w (1).csv")
    assert counts(report) == [0, 1, 3, 0] and set(listed("topic", "reviews")) == {("w", 1)}
    assert counts(table(ANIMALS, name="w (1).csv")) == [0, 1, 3, 0]


def test_a_deck_that_was_never_imported_loses_nothing_to_an_update(table, write_deck, listed):
    write_deck("## dog\nder Hund\n\n## cat\nKatze\n", "own.md")
    table("dog,Hund cat,Katze cow,Kuh", "--update", "own")
    assert [back for (back,) in listed("back")] == ["der Hund", "Hund", "Katze", "Kuh"]


def test_an_unknown_deck_to_update_is_named(source, run):
    result = run("import", source("Front,Back\na,b\n", "w.csv"), "--update", "nothing")
    assert result.status == 2 and "'nothing' does not name one deck" in result.err


def test_cards_that_left_the_source_go_only_when_asked(table, deck, listed, answer_all):
    table(ANIMALS)
    answer_all()
    edit(deck, "Kuh", "die Kuh")
    report = table("dog,Hund pig,Schwein")
    assert len(listed()) == 5 and "no longer has 3 cards" in report["notices"][0]
    assert counts(table("dog,Hund pig,Schwein", "--prune")) == [0, 0, 2, 2]
    assert listed("back") == [("Hund",), ("Schwein",), ("die Kuh",)]
    table(f"{ANIMALS} pig,Schwein")
    assert ("Katze", 1) in listed("back", "reviews")


def test_front_matter_introduction_and_deletions_survive(table, deck, listed):
    table("dog,Hund cat,Katze")
    own = "---\ntopic: German\n---\n# Animals\n\nMy words.\n\n## dog\nHund\n"
    deck.write_text(own)
    assert "1 card that you deleted" in table("dog,Hund cat,Katze cow,Kuh")["notices"][0]
    assert deck.read_text() == f"{own}\n## cow\nKuh\n"
    table("dog,Hund cat,Katze cow,Kuh", "--bring-back")
    assert listed("topic", "front") == [("German", word) for word in ("dog", "cat", "cow")]


def test_a_deck_that_was_deleted_whole_is_imported_anew(table, deck):
    table(ANIMALS)
    deck.unlink()
    assert counts(table(ANIMALS)) == [4, 0, 0, 0] and deck.exists()


def test_a_linked_deck_is_updated_where_it_is(table, deck, tmp_path, run):
    table(ANIMALS)
    deck.symlink_to(target := deck.rename(tmp_path / "notes.md"))
    target.chmod(0o640)
    before = target.read_text()
    table(f"{ANIMALS} pig,Schwein")
    assert deck.is_symlink() and "Schwein" in target.read_text()
    assert target.stat().st_mode & 0o777 == 0o640
    run("import", "--undo")
    assert deck.is_symlink() and target.read_text() == before


def test_windows_line_ends_and_a_byte_order_mark_survive(table, deck):
    table("dog,Hund cat,Katze")
    deck.write_text(deck.read_text(), encoding="utf-8-sig", newline="\r\n")
    table("dog,der_Hund cat,Katze cow,Kuh")
    text = "## dog\nder Hund\n\n## cat\nKatze\n\n## cow\nKuh\n"
    assert deck.read_bytes() == text.replace("\n", "\r\n").encode("utf-8-sig")


def test_a_renamed_deck_and_a_moved_card_are_updated_where_they_are(
    table, deck, listed, write_deck
):
    table(ANIMALS)
    edit(deck, "## cow\nKuh\n", "")
    deck.rename(deck.with_name("german.md"))
    write_deck("## cow\nKuh\n", "farm.md")
    table(f"{ANIMALS} pig,Schwein".replace("Kuh", "die_Kuh"))
    assert listed("topic", "back")[0] == ("farm", "die Kuh")
    assert listed("topic")[1:] == [("german",)] * 4 and not deck.exists()


def test_where_both_changed_a_card_both_texts_stay(table, deck, listed, answer_all):
    table(ANIMALS)
    answer_all()
    edit(deck, "Katze", "die Katze")
    changed = ANIMALS.replace("Katze", "Katze_(f)")
    [conflict] = table(changed)["conflicts"]
    assert deck.read_text().split("\n")[conflict["line"]] == "Katze (f)"
    assert conflict["file"] == "decks/w.md"
    both = [("die Katze", [], 1), ("Katze (f)", ["conflict"], 0)]
    assert listed("back", "tags", "reviews")[1:3] == both
    assert table(changed)["conflicts"] == [] and len(listed()) == 5


def test_a_deck_file_follows_its_source_whole_until_the_user_edits_it(source, run, home_folder):
    text = "# One\n\n## Is it a?\nYes\n\n## Is it b?\nNo\n"
    run("import", source(text))
    run("import", source(text := text.replace("One", "Two") + "\n## Is it c?\nMaybe\n"))
    deck = home_folder / "decks/deck.md"
    assert deck.read_text() == text
    edit(deck, "Yes", "Yes, it is")
    run("import", source(text.replace("No", "No, never")))
    assert deck.read_text() == text.replace("No", "No, never").replace("Yes", "Yes, it is")


def test_undo_brings_the_old_files_back_and_a_second_import_does_the_same_again(
    table, deck, run, listed, answer_all
):
    table(ANIMALS)
    answer_all()
    before = deck.read_bytes()
    first = table(changed := "dog,der_Hund cat,Katze cow,Kuh pig,Schwein", "--prune")
    table(changed)  # which changes nothing, and so is not the one that is taken back
    assert "import --undo` takes back the import of w.csv" in run("restore", "--list").out
    assert run("import", "--undo").status == 0
    assert deck.read_bytes() == before and listed("reviews") == [(1,)] * 4
    assert "no import to take back" in run("import", "--undo").err
    assert table(changed, "--prune") == first


def test_undo_leaves_what_the_user_did_since(table, deck, run, write_deck, listed, answer_all):
    write_deck("## Own?\nYes\n", "own.md")
    table("dog,Hund cat,Katze")
    table("dog,der_Hund cat,Katze cow,Kuh pig,Schwein")
    edit(deck, "Schwein", "das Schwein\n\n## Mine?\nIndeed")
    answer_all()
    assert run("import", "--undo", "--json").json["kept"] == 1
    backs = ("Yes", "Hund", "Katze", "das Schwein", "Indeed")
    assert listed("back", "reviews") == [(back, 1) for back in backs]


def test_undo_removes_new_decks_with_their_pictures(source, run, home_folder):
    source("picture", "a.png")
    run("import", source("## What is it?\n![](a.png)\n"), "--topic", "a/b")
    assert run("import", "--undo", "x.csv").status == 2
    assert "1 note removed" in run("import", "--undo").out
    assert not list((home_folder / "decks").iterdir())


def test_a_row_that_moves_to_another_deck_moves_its_card(source, run, listed):
    run("import", source("Front,Back,Deck\ndog,Hund,A\ncow,Kuh,B\n", "w.csv"))
    run("import", source("Front,Back,Deck\ndog,Hund,A\ncow,Kuh,A\npig,Schwein,B\n", "w.csv"))
    assert listed("topic", "front") == [("A", "dog"), ("A", "cow"), ("B", "pig")]


def test_a_card_that_outlives_an_undo_is_known_to_the_next_import(table, deck, run, listed):
    table(ANIMALS)
    edit(deck, "Kuh", "die Kuh")
    run("import", "--undo")
    table(ANIMALS)
    assert sorted(listed("back")) == [("Hund",), ("Katze",), ("Pferd",), ("die Kuh",)]
