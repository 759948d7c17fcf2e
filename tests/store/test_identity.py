"""An edit keeps a card's history, and a different card never inherits one."""

import pytest

from benchmarks.identity import builtin_notes, measure, sample_notes
from flashnn.memory.progress import Act, Entry, Phase
from flashnn.store import deck_files, indexing, log
from flashnn.store.cards import list_cards

FILLER = "## Filler one\nFirst filler\n\n## Filler two\nSecond filler\n\n"
EPOCH = "## What is an epoch?\nOne pass over every training example.\n\n"


def study_all(collection):
    """Answers every card, and returns their fronts by id."""
    collection.refresh()
    cards = list(list_cards(collection.db))
    outcome = {"phase": Phase.REVIEW, "due_day": 700_003}
    log.record(collection.db, [Entry(c.id, 1, 700_000, Act.ANSWER, 3, **outcome) for c in cards])
    return {card.public_id: card.card.front for card in cards}


def inherited(collection, before):
    """For each card that is no filler, the front that its history was earned under."""
    collection.refresh()
    return [
        before[card.public_id] if card.progress.reviews else None
        for card in list_cards(collection.db)
        if "Filler" not in card.source
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (EPOCH, "## What is an epcoh?\nOne pass over every training example."),
        (EPOCH, "## What is an epcoh?\nOne pass over evry training example."),
        (EPOCH, "## Define a round of training.\nOne pass over every training example."),
        (EPOCH, "## What is an epoch?\nEach sample has been used once."),
        ("## hosue\ncasa", "## house\ncasa"),
        ("## Capital of France?\nParis", "## Which city is the capital of France?\nParis"),
        ("## A\nB\n<!-- id: 1 -->", "## Wholly\nOther\n<!-- id: 1 -->"),
        ("## The capital of France is {{Lyon}}.", "## The capital of France is {{Paris}}."),
        (
            "## Vectors are dependent if {{one is a combination of the others}}.",
            "## Vectors are called dependent if {{one is a weighted sum of the others}}.",
        ),
        ("## The capital of Frnace is {{Paris}}.", "## The capital of France is {{Paris}}."),
        ("## Pick one\n- [x] tanh\n- [ ] step", "## Pick one\n- [x] tanh\n- [ ] step\n- [ ] sign"),
    ],
)
def test_an_edit_keeps_history(collection, write_deck, old, new):
    write_deck(FILLER + old)
    before = study_all(collection)
    write_deck(f"{new}\n\n{FILLER}")
    assert inherited(collection, before) == [list(before.values())[-1]]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (EPOCH, "## What is a batch?\nSome of the training examples."),
        ("## Is tanh bounded?\nYes", "## Is sigmoid bounded?\nYes"),
        ("## Is ReLU bounded?\nNo", "## Is ReLU not bounded?\nNo"),
        ("## 2+2\n4", "## 1+3\n4"),
        ("## 2+2\n4", "## 2*2\n4"),
        ("## i\nthe imaginary unit", "## I\nthe identity matrix"),
        ("## gato\ncat", "## pato\nbat"),
        (
            "## What is L1?\nThe sum of absolute weights",
            "## What is L2?\nThe sum of squared weights",
        ),
        ("## What does the encoder do?\nIt compresses", "## What does the decoder do?\nIt expands"),
        ("## Language of Peru?\nSpanish", "## Language of Chile?\nSpanish"),
        ("## Who painted ![](lilies.png)\nMonet", "## Who painted ![](bridge.png)\nMonet"),
        ("## Is A ∩ B convex?\nYes", "## Is A ∪ B convex?\nNo"),
        (
            "## Is A ∩ B convex? {{c1::Yes}}, as {{c1::a line between its points stays in it}}.",
            "## Is A ∪ B convex? {{c1::No}}, as {{c1::a line between its points may leave it}}.",
        ),
        ("## {{Tout à fait}}.", "## {{Chacun son truc}}."),
        (
            "## To go, aller, is a verb of the {{third group}}.\nIt looks regular, but is not.",
            "## To take, prendre, is a verb of the {{third group}}.\nIts stem changes twice.",
        ),
        ("## The {{encoder}} is half of the model.", "## The {{decoder}} is the rest of a model."),
        ("## {{Madrid}} lies in {{Spain}}", "## {{Paris}} lies in {{France}}"),
        ("## Which is true?\n- [x] 1 < 2\n- [ ] 3 < 2", "## Which is true?\n- [x] Sky\n- [ ] Mud"),
    ],
)
def test_a_different_card_in_the_same_place_is_new(collection, write_deck, old, new):
    write_deck(FILLER + old)
    before = study_all(collection)
    write_deck(FILLER + new)
    assert set(inherited(collection, before)) == {None}


def test_one_word_in_another_deck_is_another_card(collection, write_deck):
    spanish = write_deck("## cat\ngato", "spanish.md")
    before = study_all(collection)
    spanish.unlink()
    write_deck("## cat\nchat", "french.md")
    assert inherited(collection, before) == [None]


def test_a_renamed_file_keeps_history_through_an_edit(collection, write_deck):
    path = write_deck(FILLER + "## cat\ngatto")
    before = study_all(collection)
    path.unlink()
    write_deck(FILLER + "## cat\nel gato", "es/animals.md")
    assert inherited(collection, before) == ["cat"]


@pytest.mark.parametrize("order", ["cut first", "paste first", "at once"])
def test_a_moved_card_keeps_history(collection, write_deck, order):
    write_deck(FILLER + EPOCH)
    before = study_all(collection)
    steps = [lambda: write_deck(FILLER), lambda: write_deck(EPOCH, "other.md")]
    for step in reversed(steps) if order == "paste first" else steps:
        step()
        if order != "at once":
            collection.refresh()
    assert inherited(collection, before) == ["What is an epoch?"]


@pytest.mark.parametrize("meanwhile", ["", "## What is an epoch?", "## Other\nThing"])
def test_a_card_that_comes_back_finds_its_history(collection, write_deck, meanwhile):
    write_deck(FILLER + EPOCH)
    before = study_all(collection)
    write_deck(FILLER + meanwhile)
    assert not any(inherited(collection, before))
    path = write_deck(EPOCH + FILLER)
    assert inherited(collection, before) == ["What is an epoch?"]
    assert path.read_text() == EPOCH + FILLER


def test_each_gap_keeps_its_own_history(collection, write_deck):
    write_deck("## Red and {{green}} and blue and {{green}} too")
    before = study_all(collection)
    first, second = before.values()
    write_deck("## {{Red}} and {{green}} and blue and {{green}} too")
    assert inherited(collection, before) == [None, first, second]
    write_deck("## {{Red}} and green and blue and {{green}} too")
    assert inherited(collection, before) == [None, second]
    write_deck("## Red and {{green}} and blue and {{green}} too")
    assert inherited(collection, before) == [first, second]


def test_one_question_twice_is_two_cards(collection, write_deck):
    write_deck("## What?\nThe first thing\n\n## What?\nSomething else\n\n## What?\nSomething else")
    assert len(study_all(collection)) == 3


def test_a_reworded_or_replaced_builtin_keeps_progress(
    open_home, write_deck, tmp_path, monkeypatch
):
    monkeypatch.setattr(deck_files, "bundled", lambda _: tmp_path / "release")
    (tmp_path / "release").mkdir()
    (tmp_path / "release/a.md").write_text("## Old\nWords\n<!-- id: x -->")
    collection = open_home("builtin_decks = true")
    before = study_all(collection)
    (tmp_path / "release/a.md").rename(tmp_path / "release/b.md")
    (tmp_path / "release/b.md").write_text("## Entirely\nRewritten\n<!-- id: x -->")
    assert inherited(collection, before) == ["Old"]
    own = write_deck("## My own\nVersion\n<!-- replaces: x -->")
    assert inherited(collection, before) == ["Old"]
    assert [card.card.front for card in list_cards(collection.db)] == ["My own"]
    own.unlink()
    assert inherited(collection, before) == ["Old"]
    assert [card.card.front for card in list_cards(collection.db)] == ["Entirely"]


def test_only_changed_files_are_read(collection, write_deck, monkeypatch):
    write_deck(FILLER)
    collection.refresh()
    read, real = [], indexing.read_deck
    monkeypatch.setattr(indexing, "read_deck", lambda path: read.append(path) or real(path))
    assert not collection.refresh()
    other = write_deck(EPOCH, "other.md")
    assert collection.refresh()
    assert read == [other]


def test_seeded_edits_of_the_builtin_decks():
    score = measure(builtin_notes(), seed=1)
    assert score.kept >= 0.99 * score.edited > 100
    assert score.wrong == 0 < score.replaced


def test_seeded_edits_of_the_sample_decks(shared):
    score = measure(sample_notes(shared / "samples"), seed=1)
    assert score.kept >= 0.99 * score.edited > 100
    assert score.wrong == 0 < score.replaced
