"""A second import from Anki, and a second export to it."""

import pytest

from flashnn.memory.progress import Entry, Phase, Rating
from flashnn.store import log
from flashnn.store.cards import list_cards
from flashnn.store.log import count_entries

REVERSED = "Basic (and reversed card)"


def change(anki, note, *fields, tags=None):
    """As if it were edited a while later."""
    note.load()
    later = note.mod + 5
    note.fields[: len(fields)] = fields
    note.tags = note.tags if tags is None else tags
    anki.col.update_note(note)
    anki.col.db.execute("UPDATE notes SET mod = ? WHERE id = ?", later, note.id)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def seen(cards, *keys):
    return [tuple(card[key] for key in keys) for card in cards]


@pytest.fixture
def send(anki, run):
    """Exports, imports the file in Anki, and gives Anki's cards."""

    def sent(to=anki):
        result = run("export", anki.folder / "out.apkg")
        assert result.status == 0, result.err
        sent.said = result.out
        return to.load(anki.folder / "out.apkg")

    return sent


@pytest.fixture
def deck(home_folder):
    return home_folder / "decks/Deck.md"


def test_an_older_package_changes_no_text(anki, imported):
    note = anki.add("dog", "Hunt")
    old = anki.export("old.apkg")
    change(anki, note, "dog", "Hund")
    imported(anki.export("new.apkg"))
    assert seen(imported(old), "back") == [("Hund",)]


def test_a_renamed_deck_is_updated(anki, imported, deck):
    note = anki.add("dog", "Hunt")
    imported(anki.export())
    deck.rename(deck.with_name("German.md"))
    change(anki, note, "dog", "Hund")
    anki.add("cat", "Katze")
    cards = imported(anki.export("other.apkg"))
    assert seen(cards, "topic", "back") == [("German", "Hund"), ("German", "Katze")]


def test_a_slash_and_a_dash_make_two_decks(anki, imported, send, new_anki):
    anki.add("a", "b", deck="A/B"), anki.add("c", "d", deck="A-B")
    assert len(set(seen(imported(anki.export()), "topic"))) == 2
    other = new_anki()
    assert {other.col.decks.name(card.did) for card in send(other)} == {"A/B", "A-B"}


def test_a_move_in_anki_is_followed_unless_the_user_moved_the_card(
    anki, imported, deck, write_deck
):
    notes = [anki.add(word, word.upper()) for word in ("dog", "cat", "cow")]
    imported(anki.export())
    first, _, rest = deck.read_text().partition("\n\n")
    deck.write_text(rest), write_deck(first, "Own.md")
    anki.col.set_deck([note.cards()[0].id for note in notes[:2]], anki.col.decks.id("Pets"))
    places = dict(seen(imported(anki.export()), "front", "topic"))
    assert places == {"dog": "Own", "cat": "Pets", "cow": "Deck"}


def test_a_card_keeps_its_history_when_its_template_changes(anki, imported, collection):
    anki.add("dog", "Hund", kind=REVERSED)
    imported(anki.export())
    collection.refresh()
    answer = Entry(0, 10**12, 730_000, 0, Rating.GOOD, phase=Phase.REVIEW, due_day=730_003)
    log.record(collection.db, [answer._replace(card_id=c.id) for c in list_cards(collection.db)])
    model = anki.col.models.by_name(REVERSED)
    model["tmpls"][1]["qfmt"] = "Say: {{Back}}"
    anki.col.models.update_dict(model)
    cards = imported(anki.export())
    assert seen(cards, "front") == [("dog",), ("Say: Hund",)]
    assert seen(cards, "reviews") == [(1,), (1,)]


def test_a_note_from_two_decks_becomes_one_again(anki, imported):
    second = anki.add("dog", "Hund", kind=REVERSED).cards()[1]
    anki.answer(second, 4)
    anki.col.set_deck([second.id], anki.col.decks.id("Other"))
    assert seen(imported(anki.export()), "topic") == [("Deck",), ("Other",)]
    anki.col.set_deck([second.id], anki.col.decks.id("Deck"))
    assert seen(imported(anki.export()), "topic", "reviews") == [("Deck", 0), ("Deck", 1)]


def test_a_tag_from_anki_and_an_edit_here_both_stay(anki, imported, deck):
    note = anki.add("dog", "Hund")
    imported(anki.export())
    edit(deck, "Hund", "der Hund")
    change(anki, note, tags=["noun"])
    assert seen(imported(anki.export()), "back", "tags") == [("der Hund", ["noun"])]


def test_a_note_deleted_in_anki_goes_only_when_asked(anki, imported, run):
    gone = anki.add("dog", "Hund")
    anki.add("cat", "Katze")
    imported(anki.export())
    anki.col.remove_notes([gone.id])
    assert "no longer has 1 card" in run("import", anki.export()).out
    assert run("import", anki.export(), "--prune", "--json").json["removed"] == 1


def test_undo_takes_answers_back_and_a_second_import_brings_them_again(
    anki, imported, run, collection
):
    card = anki.add("dog", "Hund").cards()[0]
    anki.answer(card, 3)
    first, entries = imported(anki.export()), count_entries(collection.db)
    anki.answer(card, 3), anki.answer(anki.add("cat", "Katze").cards()[0], 4)
    second = imported(anki.export())
    assert run("import", "--undo", "--json").json["reviews"] == 2
    assert run("cards", "--json").json == first and count_entries(collection.db) == entries
    assert imported(anki.export()) == second


def test_edits_in_anki_outlive_an_export_and_are_taken(anki, send, imported, write_deck):
    deck = write_deck("## *dog*\nHund\n<!-- accept: Köter -->\n")
    change(anki, send()[0].note(), "<em>dog</em>", "der Hund", tags=["noun"])
    edit(deck, "Köter", "Hündchen")
    assert send()[0].note().fields[1] == "der Hund"
    for _ in range(2):
        imported(anki.export())
        assert (
            deck.read_text()
            == "## *dog*\nder Hund\n<!-- tags: noun -->\n<!-- accept: Hündchen -->\n"
        )
    edit(deck, "der", "ein")
    assert send()[0].note().fields[1] == "ein Hund"


def test_an_edit_here_outlives_a_package_from_before_it(anki, send, imported, write_deck):
    deck = write_deck("## dog\nHund\n")
    send()
    old = anki.export()
    edit(deck, "Hund", "der Hund")
    assert seen(imported(old), "back") == [("der Hund",)]
    send()
    assert seen(imported(old), "back") == [("der Hund",)]


def test_edits_on_both_sides_of_an_export_are_both_kept(anki, send, imported, write_deck):
    deck = write_deck("## dog\nHund\n")
    change(anki, send()[0].note(), "dog", "ein Hund")
    edit(deck, "Hund", "der Hund")
    for _ in range(2):
        assert seen(imported(anki.export()), "back") == [("der Hund",), ("ein Hund",)]


def test_a_gap_keeps_its_number_in_anki(anki, send, imported, write_deck, run):
    deck = write_deck("## Paris is in {{France}}.\n")
    run("study", typed="\n4\nq\n")
    send()
    edit(deck, "Paris", "{{Paris}}")
    for _ in range(2):
        france, paris = send()
        assert france.note().fields[0] == "{{c2::Paris}} is in {{c1::France}}."
        assert (france.ord, france.reps, paris.ord, paris.reps) == (0, 1, 1, 0)
    anki.answer(france, 3)
    cards = imported(anki.export())
    assert [(card["front"][:5] == "Paris", card["reviews"]) for card in cards] == [
        (False, 0),
        (True, 2),
    ]


def test_a_gap_from_anki_comes_with_its_answer(anki, send, imported, write_deck):
    write_deck("## Paris is in {{France}}.\n")
    change(anki, send()[0].note(), "{{c2::Paris}} is in {{c1::France}}.")
    anki.answer(anki.cards()[1], 4)
    assert seen(imported(anki.export()), "reviews") == [(0,), (1,)]


def test_a_reverse_or_a_first_gap_reaches_anki(send, write_deck):
    deck = write_deck("## dog\nHund\n\n## Paris is in\nFrance\n")
    send()
    edit(deck, "Hund", "Hund\n<!-- reverse -->")
    assert sorted(card.ord for card in send()) == [0, 0, 1]
    edit(deck, "in\nFrance", "in {{France}}")
    assert "[...]" in send()[-1].question()


def test_the_export_says_when_anki_will_not_take_progress(send, write_deck, run):
    write_deck("## dog\nHund\n")
    run("study", typed="\n4\nq\n")
    send()
    assert "no progress" not in send.said
    send()
    assert "Anki takes no progress for cards that it has" in send.said


def test_imported_notes_go_back_as_they_were(anki, new_anki, imported, send):
    anki.col.media.write_data("a b.png", b"picture")
    kind = anki.note_type(["A", "B", "Unused"], "Say {{A}}", "{{B}}")
    anki.add('<img src="a b.png">', "<u>b</u>", "c", kind=kind, tags=["t"])
    anki.add("dog", "Hund", kind=REVERSED), anki.add("{{c1::a}} {{c3::b}}", "c", kind="Cloze")

    def notes(cards):
        found = ((card.note(), card) for card in cards)
        return sorted((n.guid, n.mod, n.fields, n.tags, c.ord, c.question()) for n, c in found)

    before, other = notes(anki.cards()), new_anki()
    imported(anki.export())
    assert notes(send()) == before == notes(send(other))
    assert (other.folder / "collection.media/a b.png").read_bytes() == b"picture"


def test_edits_of_imported_notes_go_into_their_fields(anki, imported, send, deck):
    anki.add("<u>dog</u>", "Hund"), anki.add("{{c1::Paris}} is here", "", kind="Cloze")
    imported(anki.export())
    edit(deck, "Hund", "der **Hund**"), edit(deck, "is here", "is {{c2::here}}\nA city")
    for _ in range(2):
        dog, paris, _ = sorted(card.note().fields for card in send())
        assert dog == ["<u>dog</u>", "der <strong>Hund</strong>"]
        assert paris == ["{{c1::Paris}} is {{c2::here}}", "A city"]
        assert len(imported(anki.export())) == 3


def test_an_edit_that_fits_no_field_goes_as_a_new_note(anki, imported, send, deck):
    anki.add("dog", "Hund", kind=anki.note_type(["A", "B"], "Say {{A}}", "{{B}}"))
    imported(anki.export())
    edit(deck, "Say dog", "Say a dog")
    assert [card.note().fields[0] for card in send()].count("dog") == 1
    assert len(anki.cards()) == 2 and "new notes beside the originals" in send.said
    assert len(imported(anki.export())) == 1


def test_a_second_home_sends_the_same_notes(
    anki, send, imported, write_deck, monkeypatch, tmp_path
):
    write_deck("## dog\nHund\n")
    send()
    (home := tmp_path / "second").mkdir()
    (home / "config.toml").write_text("builtin_decks = false")
    monkeypatch.setenv("FLASHNN_HOME", str(home))
    imported(anki.export())
    edit(home / "decks/deck.md", "Hund", "der Hund")
    assert [card.note().fields[1] for card in send()] == ["der Hund"]


def test_a_picture_outside_the_decks_is_left_out_and_named(anki, send, write_deck, tmp_path):
    (private := tmp_path / "private.png").write_text("private")
    write_deck(f"## What?\n![]({private}) ![](../../private.png)\n")
    send()
    assert f"Left out {private}" in send.said
    assert not list((anki.folder / "collection.media").iterdir())


@pytest.mark.parametrize(
    ("is_loaded", "in_anki", "backs"),
    [
        (False, "Hund (pl. Hunde)", ["Hund (m)", "Hund (pl. Hunde)"]),
        (True, "Hund (m), Hunde", ["Hund (m), Hunde"]),
        (True, "Hund", ["Hund (m)", "Hund"]),
    ],
)
def test_an_export_counts_only_if_anki_shows_that_it_had_it(
    anki, send, imported, write_deck, run, is_loaded, in_anki, backs
):
    deck = write_deck("## dog\nHund\n")
    note = send()[0].note()
    edit(deck, "Hund", "Hund (m)")
    send() if is_loaded else run("export", anki.folder / "unused.apkg")
    change(anki, note, "dog", in_anki)
    for _ in range(2):
        assert [card["back"] for card in imported(anki.export())] == backs


def test_an_own_deck_keeps_its_deletions_and_takes_ankis_new_notes(
    anki, send, imported, write_deck
):
    deck = write_deck("## dog\nHund\n\n## cat\nKatze\n", "Deck.md")
    send()
    edit(deck, "## cat\nKatze\n", "")
    anki.add("cow", "Kuh")
    assert seen(imported(anki.export()), "front") == [("dog",), ("cow",)]
    assert "Kuh" in deck.read_text()


def test_the_pictures_of_latex_go_back_too(anki, new_anki, imported, send):
    note = anki.add("[$]a &lt; b[/$]", "[latex]c<br>d[/latex] [$$]e[/$$]")
    for name in anki.col.media.files_in_str(note.mid, " ".join(note.fields)):
        anki.col.media.write_data(name, name.encode())
    imported(anki.export())
    send(other := new_anki())
    assert len(list((other.folder / "collection.media").glob("latex-*"))) == 3
