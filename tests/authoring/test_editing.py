import codecs
import stat
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flashnn.authoring.editing import add_card, draft_of, save_edit
from flashnn.authoring.outside_editor import edit_outside, editor_command
from flashnn.cards.note import Note
from flashnn.cards.writer import write_note
from flashnn.memory.progress import Act, Entry
from flashnn.store import deck_files, log
from flashnn.store.cards import list_cards, load_card
from flashnn.store.deck_writing import DeckOnDisk
from flashnn.system.errors import FlashnnError

FRENCH = (
    "## Où est le café préféré des élèves ?\nÀ côté de l'hôtel, près de la forêt.  \n\n\n"
    "## Quelle est la réponse déjà donnée ?\nLa deuxième,\névidemment.\n\n# Fin\ntrès bien"
)
OTHER = "## Nothing alike\nAt all"


def answered(collection, index=0):
    collection.refresh()
    card_id = list(list_cards(collection.db))[index].id
    log.record(collection.db, [Entry(card_id, 1, 700_000, Act.ANSWER, 3, phase=2, due_day=700_003)])
    return load_card(collection.db, card_id)


def reviews(collection):
    return [(stored.card.front, stored.progress.reviews) for stored in list_cards(collection.db)]


@pytest.mark.parametrize("index", [0, 1])
@pytest.mark.parametrize(
    ("mark", "codec", "line_end"),
    [
        (b"", "utf-8", "\n"),
        (codecs.BOM_UTF8, "utf-8", "\r\n"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "\r"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n"),
    ],
)
def test_an_edit_changes_only_its_lines(collection, write_deck, index, mark, codec, line_end):
    def encoded(text):
        return mark + text.replace("\n", line_end).encode(codec)

    path = write_deck("")
    path.write_bytes(encoded(FRENCH))
    stored = answered(collection, index)
    save_edit(collection, stored, f"{OTHER}\n")
    expected = FRENCH.replace(stored.source, OTHER)
    assert path.read_bytes() == encoded(expected)
    assert reviews(collection)[index] == ("Nothing alike", 1)
    added = add_card(collection, "DECK", "## Été ?\nChaud")
    assert path.read_bytes() == encoded(f"{expected}\n\n## Été ?\nChaud\n")
    assert added.line == list(list_cards(collection.db))[-1].line


def test_a_link_and_its_permissions_are_kept(collection, home_folder, tmp_path):
    real = tmp_path / "real.md"
    real.write_text(FRENCH)
    real.chmod(0o640)
    (home_folder / "decks").mkdir(exist_ok=True)
    (link := home_folder / "decks/link.md").symlink_to(real)
    save_edit(collection, answered(collection), OTHER)
    assert link.is_symlink()
    assert real.read_text().startswith(OTHER)
    assert stat.S_IMODE(real.stat().st_mode) == 0o640


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("## No answer", "no answer"),
        ("", "starts with"),
        ("words\n## Q\nA", "starts with"),
        ("## Q\nA\n## R\nB", "more than one"),
        ("## Q\nA\n\n# Title\nlost", "more than one"),
        ("## Q\n```\nopen", "never closed"),
    ],
)
def test_a_refused_edit_changes_nothing(collection, write_deck, typed, reason):
    path = write_deck("")
    path.write_bytes(FRENCH.encode())
    stored = answered(collection)
    with pytest.raises(FlashnnError, match=reason):
        save_edit(collection, stored, typed)
    assert path.read_bytes() == FRENCH.encode()
    assert load_card(collection.db, stored.id) == stored


def test_edits_made_elsewhere_stand(collection, write_deck, home_folder):
    path = write_deck(FRENCH)
    stored = answered(collection, 1)
    write_deck(f"## Added above\nx\n\n{FRENCH}")
    save_edit(collection, stored, OTHER)
    assert path.read_text() == f"## Added above\nx\n\n{FRENCH.replace(stored.source, OTHER)}"

    stored = load_card(collection.db, stored.id)
    theirs = path.read_text().replace("At all", "At all, theirs")
    write_deck(theirs)
    with pytest.raises(FlashnnError, match=r"kept in .*draft-1\.md"):
        save_edit(collection, stored, "## Mine\ntyped")
    assert path.read_text() == theirs
    assert (home_folder / "drafts/draft-1.md").read_text() == "## Mine\ntyped\n"


def test_a_save_between_reading_and_writing_stands(write_deck):
    deck = DeckOnDisk(write_deck(FRENCH))
    path = write_deck(OTHER)
    with pytest.raises(FlashnnError, match="saved elsewhere"):
        deck.replace(0, "## Q\nA")
    assert path.read_text() == OTHER


def test_of_two_equal_cards_the_chosen_one_is_edited(collection, write_deck):
    write_deck("## Q\nA\n\n## Q\nA\n")
    save_edit(collection, answered(collection, 1), OTHER)
    assert reviews(collection) == [("Q", 0), ("Nothing alike", 1)]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("## Quite {{other}} words {{here}}", [0, 1]),
        ("## {{Cats}} chase {{mice}} at night", [0, 0]),
        ("## {{First}}: cats {{chase}} mice at {{night}}", [0, 0, 1]),
    ],
)
def test_a_rewritten_gap_keeps_its_history_and_a_moved_one_does_not(
    collection, write_deck, typed, expected
):
    write_deck("## Cats {{chase}} mice at {{night}}")
    save_edit(collection, answered(collection, 1), typed)
    assert [count for _, count in reviews(collection)] == expected


def test_any_sides_are_added_and_read_back(collection):
    line = st.sampled_from(["## x", "?", "```", "<!-- id: 1 -->", "# y", "", "é 猫", "---", "\\?"])

    @given(st.lists(line, max_size=4), st.lists(line, max_size=4))
    def check(question, answer):
        count = len(reviews(collection))
        note = Note("\n".join([*question, f"Q{count}"]).strip(), "\n".join(["A", *answer]).strip())
        add_card(collection, "any", write_note(note))
        assert [stored.card.note for stored in list_cards(collection.db)][count:] == [note]

    check()


@pytest.mark.parametrize(
    "topic", ["../../out", ".hidden", "a:b?", "/etc/x", "taken", "Ünï/猫", "js/node_modules/x"]
)
def test_any_topic_gets_a_deck_under_decks(collection, write_deck, home_folder, topic):
    write_deck("---\ntopic: another\n---\n", "taken.md")
    added = add_card(collection, topic, OTHER)
    assert added.path.resolve().is_relative_to(home_folder / "decks")
    assert [stored.topic for stored in list_cards(collection.db)] == [topic.strip("/")]


@pytest.fixture
def builtin(open_home, tmp_path, monkeypatch):
    """A stand-in for the installed decks, and a collection that studies it."""
    (tmp_path / "release").mkdir()
    deck = tmp_path / "release/a.md"
    deck.write_text("---\ntopic: nets\n---\n## Old\nText\n<!-- id: x -->\n<!-- tags: t -->\n")
    monkeypatch.setattr(deck_files, "bundled", lambda _: deck.parent)
    return deck, open_home("builtin_decks = true")


def test_an_own_version_of_a_builtin_card_survives_an_upgrade(builtin, home_folder):
    deck, collection = builtin
    shipped, stored = deck.read_text(), answered(collection)
    assert draft_of(stored) == "## Old\nText\n<!-- tags: t -->"
    save_edit(collection, stored, OTHER)
    assert deck.read_text() == shipped
    assert (home_folder / "decks/nets.md").read_text() == f"{OTHER}\n<!-- replaces: x -->\n"
    deck.write_text(shipped.replace("Text", "Upgraded"))
    collection.refresh()
    save_edit(collection, load_card(collection.db, stored.id), "## Again\nB\n<!-- replaces: x -->")
    assert reviews(collection) == [("Again", 1)]


def test_a_builtin_card_turned_into_a_gap_keeps_its_history(builtin):
    _, collection = builtin
    save_edit(collection, answered(collection), "## Now a {{gap}}")
    assert [count for _, count in reviews(collection)] == [1]


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """Makes an editor that runs one Python statement on `text`, which it then saves."""

    def use(statement):
        script = tmp_path / "an editor.py"
        script.write_text(
            "import sys, pathlib\nline, path = sys.argv[1], pathlib.Path(sys.argv[2])\n"
            f"text = path.read_text()\n{statement}\npath.write_text(text)"
        )
        monkeypatch.setenv("VISUAL", f"{sys.executable} -S '{script}'")

    return use


def test_the_editor_opens_at_the_line_and_the_history_stays(collection, write_deck, editor):
    write_deck("## One\na\n\n## Two\nb\n")
    editor("text = text.replace('Two\\nb', f'Opened at {line}\\nall new')")
    assert edit_outside(collection, answered(collection, 1)) == "Saved."
    assert reviews(collection) == [("One", 0), ("Opened at +4", 1)]


def test_another_window_may_index_the_editors_save_first(collection, write_deck, editor):
    write_deck("## One\na\n")
    editor(
        f"import subprocess; path.write_text({OTHER!r});"
        "subprocess.run([sys.executable, '-m', 'flashnn', 'topics'], check=True); sys.exit()"
    )
    edit_outside(collection, answered(collection))
    assert reviews(collection) == [("Nothing alike", 1)]


def test_a_card_broken_in_the_editor_is_reported(collection, write_deck, editor):
    write_deck("## One\na\n")
    editor("text = '## One'")
    assert edit_outside(collection, answered(collection)) == "deck.md:1: the card has no answer"


def test_a_builtin_card_in_the_editor(builtin, editor, home_folder):
    _, collection = builtin
    stored = answered(collection)
    editor("pass")
    assert edit_outside(collection, stored) == "Nothing was changed."
    assert not list(home_folder.rglob("*.md"))
    editor("text = '## Half done'")
    with pytest.raises(FlashnnError, match=r"no answer.*draft-1\.md"):
        edit_outside(collection, stored)
    editor("text = text.replace('Old', 'Mine')")
    edit_outside(collection, stored)
    assert reviews(collection) == [("Mine", 1)]
    assert [path.read_text() for path in home_folder.glob("drafts/*")] == ["## Half done"]


def test_editors_that_are_absent_or_take_the_line_differently(collection, write_deck, monkeypatch):
    path = write_deck(OTHER, "{line} $x.md")
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.setenv("EDITOR", "code -n")
    assert editor_command(path, 7)[1:] == ["-n", "--wait", "--goto", f"{path}:7"]
    monkeypatch.setenv("EDITOR", "no-such-editor 'x")
    with pytest.raises(FlashnnError, match="did not start"):
        edit_outside(collection, answered(collection))


def test_a_deck_with_a_stray_byte_is_not_rewritten(collection, write_deck):
    (path := write_deck("")).write_bytes(data := FRENCH.encode() + b"\n## Caf\xe9?\nx\n")
    with pytest.raises(FlashnnError, match="Save it as UTF-8"):
        save_edit(collection, answered(collection), OTHER)
    assert path.read_bytes() == data
