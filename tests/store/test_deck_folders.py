import pytest

from flashnn.store.cards import list_cards

MEETING = "## Agenda\nBudget\n\n## What next?\nCall back\n\n## Empty\n"
WORDS = "## Hund\ndog\n"


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return f"deck_folders = ['{folder}']"


def topics(collection):
    return {stored.topic for stored in list_cards(collection.db)}


def test_a_repository_is_decks_apart_from_its_own_papers(open_home, tmp_path):
    files = {"README.md": "## Install\npip", ".git/x.md": WORDS, "node_modules/a/b.md": WORDS}
    listed = put(tmp_path / "repo", files | {"de/words.md": WORDS, "quiz/README.md": "## Why?\nSo"})
    assert topics(open_home(listed)) == {"de/words", "quiz/README"}


@pytest.mark.parametrize(
    ("text", "is_deck"),
    [
        (MEETING, False),
        (WORDS, False),
        ("## {{date:YYYY}}\n{{title}}", False),
        ("---\nflashcards: false\n---\n## Why?\nSo", False),
        ("---\ntags: [work]\nabout: flashcards\n---\n" + WORDS, False),
        ("## Why?\nSo\n\n## Gap\nA {{b}}\n\n" + WORDS, True),
        ("#flashcards/german\n\n" + WORDS, True),
        ("---\nflashcards: true\n---\n" + WORDS, True),
        ("---\ntags:\n  - de\n  - flashcards\n---\n" + WORDS, True),
    ],
)
def test_which_notes_of_a_vault_are_decks(open_home, run, tmp_path, text, is_deck):
    collection = open_home(put(tmp_path / "vault", {".obsidian/app.json": "{}", "note.md": text}))
    assert bool(topics(collection)) == is_deck
    assert run("topics").err == ""
    assert f"in {int(is_deck)} deck" in run("check").out


def test_a_folder_inside_a_vault_is_all_decks(open_home, tmp_path):
    put(tmp_path / "vault", {".obsidian/app.json": "{}"})
    assert topics(open_home(put(tmp_path / "vault/cards", {"words.md": WORDS}))) == {"words"}


def test_an_edit_does_not_turn_a_deck_into_a_note(open_home, tmp_path):
    vault = tmp_path / "vault"
    collection = open_home(put(vault, {".obsidian/app.json": "{}", "a.md": "## Why?\nSo\n"}))
    put(vault, {"a.md": "## Why?\nSo\n" + WORDS})
    collection.refresh()
    assert len(list(list_cards(collection.db))) == 2


def test_a_missing_folder_is_named_and_its_progress_waits(configure, run, tmp_path):
    folder = tmp_path / "stick"
    configure(put(folder, {"words.md": WORDS}))
    run("study", typed="\n4\n")
    folder.rename(tmp_path / "unplugged")
    listed = run("cards", "--json")
    assert listed.json == []
    assert f"{folder} is missing" in listed.err
    assert f"{folder} is missing" in run("check").err
    (tmp_path / "unplugged").rename(folder)
    assert [row["reviews"] for row in run("cards", "--json").json] == [1]


def test_builtin_decks_keep_their_progress_while_off(configure, run):
    configure("builtin_decks = true")
    run("study", typed="\n4\nq\n")
    configure()
    assert run("cards", "--json").json == []
    configure("builtin_decks = true")
    assert [row["reviews"] for row in run("cards", "-is:new", "--json").json] == [1]
