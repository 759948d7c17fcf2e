"""Whatever the user and the source change, a second import loses no text and no answer."""

from random import Random

import pytest

from flashnn.store.log import count_answers


def words(random, count):
    return " ".join("".join(random.choices("bdfgklmnprstaeiou", k=7)) for _ in range(count))


def edited(random, cards):
    """Each card is left, deleted or given a longer answer, and some are added."""
    result = {}
    for question, answer in cards.items():
        luck = random.random()
        if luck > 0.1:
            result[question] = f"{answer} {words(random, 1)}" if luck < 0.35 else answer
    return result | {words(random, 3): words(random, 4) for _ in range(random.randrange(3))}


def as_deck(cards):
    return "".join(f"## {question}\n{answer}\n\n" for question, answer in cards.items())


@pytest.mark.parametrize("name", ["w.csv", "w.md"])
@pytest.mark.parametrize("seed", range(12))
def test_random_edits_on_both_sides(source, run, collection, listed, answer_all, seed, name):
    def imported(cards):
        rows = "".join(f"{question},{answer}\n" for question, answer in cards.items())
        own = f"---\ntopic: w\n---\n{as_deck(cards)}"
        assert (
            run("import", source(own if name == "w.md" else f"Front,Back\n{rows}", name)).status
            == 0
        )

    random, deck = Random(seed), collection.home.decks / "w.md"
    base = {words(random, 3): words(random, 4) for _ in range(14)}
    imported(base)
    ours, theirs = edited(random, base), edited(random, base)
    deck.write_text(as_deck(ours))
    answer_all()
    expected = []
    for question in ours | theirs:
        was, own, offered = (cards.get(question) for cards in (base, ours, theirs))
        if own:
            expected.append((question, offered if offered and own == was else own, 1))
        if offered and (not was or (own and was not in (own, offered))):
            expected.append((question, offered, 0))
    for _ in range(2):
        imported(theirs)
        assert sorted(listed("front", "back", "reviews")) == sorted(expected)
    assert run("import", "--undo").status == 0
    assert deck.read_text() == as_deck(ours) and listed("reviews") == [(1,)] * len(ours)
    assert count_answers(collection.db) == len(ours)
