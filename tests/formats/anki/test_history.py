import time
from datetime import date

import pytest

from flashnn.memory.progress import Act, Entry, Phase, Rating
from flashnn.store import log
from flashnn.store.cards import list_cards
from flashnn.store.due import answers_today
from flashnn.store.replaying import rebuild

DAY = 86400
LEARN, REVIEW, RELEARN, FILTERED, MANUAL, RESCHEDULED = range(6)


def progress(collection):
    return [stored.progress for stored in list_cards(collection.db)]


def assert_progress_is_the_replay(collection):
    stored = progress(collection)
    rebuild(collection.db)
    assert [pytest.approx(card) for card in progress(collection)] == stored


def study_here(collection, card_id, days):
    now = time.time() + 60
    today = collection.day(now)
    outcome = {"phase": Phase.REVIEW, "due_day": today + days}
    log.record(collection.db, [Entry(card_id, int(now * 1000), today, 0, Rating.GOOD, **outcome)])


@pytest.fixture
def studied(anki):
    """A card in each state: new, learning, review, relearning, suspended, and filtered."""
    cards = [anki.add(f"q{n}", f"a{n}").cards()[0] for n in range(6)]
    anki.answer(cards[1], 3)
    for card in cards[2:]:
        anki.log(card, time.time() - 30 * DAY - card.id % 1000, 3, LEARN)
        anki.col.sched.set_due_date([card.id], "12")
    anki.answer(cards[3], 1)
    anki.col.sched.suspend_cards([cards[4].id])
    filtered = anki.col.sched.get_or_create_filtered_deck(0)
    del filtered.config.search_terms[1:]
    filtered.name, filtered.config.search_terms[0].search = "Cram", "q5"
    anki.col.sched.add_or_update_filtered_deck(filtered)
    return anki.cards()


@pytest.mark.parametrize("legacy", [False, True])
def test_due_dates_are_those_that_anki_had(anki, studied, imported, collection, legacy):
    assert studied[5].odid
    cards = sorted(imported(anki.export(legacy=legacy)), key=lambda card: card["front"])
    phases = ["new", "learning", "review", "relearning", "review", "review"]
    assert [card["phase"] for card in cards] == phases
    assert {card["topic"] for card in cards} == {"Deck"}
    assert [card["suspended"] for card in cards] == [n == 4 for n in range(6)]
    in_twelve_days = date.fromordinal(collection.day(time.time()) + 12).isoformat()
    assert [cards[n]["due"][:10] for n in (2, 4, 5)] == [in_twelve_days] * 3
    assert {p.due_at for p in progress(collection)} == {0, studied[1].due, studied[3].due}
    assert_progress_is_the_replay(collection)


def test_only_answers_given_today_count_against_the_limits(anki, studied, imported, collection):
    imported(anki.export())
    now = time.time()
    assert answers_today(collection.db, collection.day(now)) == {Phase.NEW: 1, Phase.REVIEW: 1}


def test_not_every_row_of_the_log_is_an_answer(anki, run, collection):
    [card], start = anki.add("q", "a").cards(), time.time() - 50 * DAY
    rows = [(1, LEARN, 0), (0, MANUAL, 0), (3, LEARN, 0), (2, FILTERED, 0), (0, RESCHEDULED, 2500)]
    for day, (ease, kind, factor) in enumerate([*rows, (0, MANUAL, 2500), (4, FILTERED, 2500)]):
        anki.log(card, start + day * DAY, ease, kind, factor=factor)
    anki.col.sched.set_due_date([card.id], "3")
    assert run("import", anki.export(), "--json").json["reviews"] == 3
    [stored] = list_cards(collection.db)
    history = log.history(collection.db, stored.id)
    acts = [(Act.ANSWER, 1), (Act.RESET, 0), (Act.ANSWER, 3), (Act.ANSWER, 4), (Act.SCHEDULE, 0)]
    assert [(entry.act, entry.rating) for entry in history] == acts
    assert history[2].phase_before == Phase.NEW


@pytest.mark.parametrize("last_interval", [200, 0])
def test_a_log_that_begins_with_a_review_keeps_the_card_mature(
    anki, imported, collection, last_interval
):
    [card] = anki.add("q", "a").cards()
    anki.log(card, time.time() - 400 * DAY, 3, REVIEW, interval=500)
    anki.col.db.execute("UPDATE revlog SET lastIvl = ?", last_interval)
    anki.col.db.execute("UPDATE cards SET type = 2, queue = 2, due = 100, ivl = 500, factor = 2500")
    in_anki = anki.col.compute_memory_state(card.id).stability
    for _ in range(2):
        [here] = imported(anki.export())
        assert (here["stability"], here["reviews"]) == (pytest.approx(in_anki, rel=0.01), 1)
    assert_progress_is_the_replay(collection)


def test_a_card_that_is_back_in_learning_was_reset(anki, imported, collection):
    [card], start = anki.add("q", "a").cards(), time.time() - 400 * DAY
    for day, kind in [(0, LEARN), (3, REVIEW), (20, REVIEW), (90, REVIEW), (390, LEARN)]:
        anki.log(card, start + day * DAY, 3, kind)
    anki.col.sched.set_due_date([card.id], "1")
    [here] = imported(anki.export())
    in_anki = anki.col.compute_memory_state(card.id).stability
    assert (here["stability"], here["reviews"]) == (pytest.approx(in_anki, rel=0.001), 5)
    assert_progress_is_the_replay(collection)


def test_importing_again_adds_nothing(anki, studied, run, collection):
    first = run("import", anki.export(), "--json").json
    entries, before = log.count_entries(collection.db), progress(collection)
    again = run("import", anki.export("other name.apkg", legacy=True), "--json").json
    assert (first["added"], first["reviews"]) == (6, 6)
    assert [again[key] for key in ("added", "updated", "unchanged", "reviews")] == [0, 0, 6, 0]
    assert log.count_entries(collection.db) == entries
    assert progress(collection) == before


def test_a_later_package_updates_text_and_history_and_an_earlier_one_keeps_them(
    anki, studied, run, imported, collection
):
    imported(old := anki.export("old.apkg"))
    note = studied[2].note()
    note.fields = ["wholly", "rewritten"]
    anki.col.update_note(note)
    anki.col.set_deck([studied[2].id], anki.col.decks.id("Moved"))
    anki.col.sched.unsuspend_cards([studied[4].id])
    anki.answer(studied[0], 4)
    anki.col.db.execute("UPDATE cards SET mod = mod + 5")
    time.sleep(1.1)  # Anki's clock ticks in seconds
    report = run("import", anki.export("new.apkg"), "--json").json
    assert [report[key] for key in ("added", "updated", "unchanged", "reviews")] == [0, 1, 5, 1]
    cards = {card["front"]: card for card in run("cards", "--json").json}
    assert (cards["wholly"]["topic"], cards["wholly"]["reviews"], len(cards)) == ("Moved", 1, 6)
    assert cards["q0"]["phase"] == "review" and not cards["q4"]["suspended"]
    before = sorted(progress(collection))
    imported(old)
    assert sorted(progress(collection)) == before
    assert_progress_is_the_replay(collection)


def test_an_edit_made_here_outlasts_changes_to_other_cards(anki, studied, imported, home_folder):
    imported(anki.export())
    deck = home_folder / "decks/Deck.md"
    deck.write_text(deck.read_text().replace("## q0\na0", "## wholly\nmine"))
    anki.answer(studied[0], 4)
    for added in ("q6", "q7"):
        anki.add(added, "later")
        cards = {card["front"]: card for card in imported(anki.export())}
        assert (cards["wholly"]["back"], cards["wholly"]["reviews"]) == ("mine", 1)
        assert added in cards and "q0" not in cards


def test_a_card_moved_here_outlasts_a_change_to_its_new_deck(anki, imported, home_folder):
    for front, deck in (("stays", "A"), ("moves", "A"), ("there", "B")):
        anki.add(front, "answer", deck=deck)
    imported(anki.export())
    a, b = (home_folder / f"decks/{name}.md" for name in "AB")
    rest, heading, moved = a.read_text().rpartition("## ")
    a.write_text(rest)
    b.write_text(f"{b.read_text()}\n{heading}{moved}")
    anki.add("new", "answer", deck="B")
    topics = {card["front"]: card["topic"] for card in imported(anki.export())}
    assert topics == {"stays": "A", "moves": "B", "there": "B", "new": "B"}


def test_progress_made_here_is_not_rolled_back(anki, studied, imported, collection):
    imported(anki.export())
    for stored in list(list_cards(collection.db)):
        study_here(collection, stored.id, 99)
    before = progress(collection)
    anki.col.db.execute("UPDATE cards SET mod = mod + 1000")
    imported(anki.export())
    assert progress(collection) == before


def test_a_package_without_scheduling_resets_nothing(anki, studied, imported, collection):
    anki.col.sched.set_due_date([studied[0].id], "5")  # due, though never answered
    imported(anki.export())
    before = sorted(progress(collection))
    imported(anki.export(scheduling=False))
    assert sorted(progress(collection)) == before


def test_a_package_with_part_of_the_cards_removes_none(anki, studied, imported):
    imported(anki.export())
    anki.col.remove_notes([card.nid for card in studied[1:]])
    assert len(imported(anki.export())) == 6


@pytest.mark.parametrize("as_if_large", [False, True])
def test_anki_gets_back_its_cards_answers_and_due_dates(
    anki, studied, new_anki, imported, run, monkeypatch, as_if_large
):
    if as_if_large:  # in pieces, and in other processes
        monkeypatch.setattr("flashnn.formats.anki.drafts._NOTES_AT_ONCE", 1)
        monkeypatch.setattr("flashnn.transfer.anki_export._NOTES_AT_ONCE", 1)
        monkeypatch.setattr("flashnn.store.replaying.CARDS_AT_ONCE", 2)
    anki.col.media.write_data("cat.png", b"cat")
    anki.add('<img src="cat.png">', r"\(a&lt;b\)", kind="Basic (and reversed card)", deck="A::B")
    anki.answer(anki.add("{{c1::x}} {{c3::y::why}}", kind="Cloze", tags=["t"]).cards()[1], 4)
    imported(anki.export())
    assert run("export", anki.folder / "back.apkg").status == 0
    back = new_anki()
    back.load(anki.folder / "back.apkg")

    def summary(side):
        return sorted(
            (
                note.fields,
                note.tags,
                card.ord,
                side.col.decks.name(card.odid or card.did),
                *standing,
            )
            for card in side.cards()
            for note, standing in [(card.note(), side.standing(card))]
        )

    assert summary(back) == summary(anki)
    assert (back.folder / "collection.media/cat.png").read_bytes() == b"cat"
    problems, sound = back.col.fix_integrity()
    assert sound, problems


@pytest.mark.parametrize("name", ["algorithms-collection", "french-cloze-history-v21"])
def test_public_histories_survive_the_round_trip(shared, new_anki, imported, run, name):
    path, direct, back = shared / f"samples/anki-package/{name}.apkg", new_anki(), new_anki()
    imported(path)
    run("export", back.folder / "back.apkg")
    expected, found = (
        sorted(side.standing(card) for card in side.load(file) if card.type)
        for side, file in ((direct, path), (back, back.folder / "back.apkg"))
    )
    assert found == expected != []


def test_an_export_that_was_studied_in_anki_comes_back_to_its_cards(
    anki, write_deck, collection, run
):
    write_deck("## Here\nanswer\n\n## {{One}} and {{two}}\n")
    collection.refresh()
    study_here(collection, next(list_cards(collection.db)).id, 99)
    run("export", anki.folder / "out.apkg")
    card = anki.load(anki.folder / "out.apkg")[2]
    anki.add("There", "answer", deck="deck")
    assert run("import", anki.export(), "--json").json["added"] == 1
    anki.answer(card, 4)
    report = run("import", anki.export(), "--json").json
    assert [report[key] for key in ("added", "unchanged", "reviews")] == [0, 4, 1]
    cards = [(card["front"], card["reviews"]) for card in run("cards", "--json").json]
    assert sorted(cards) == [("Here", 1), ("One and […]", 1), ("There", 0), ("[…] and two", 0)]
