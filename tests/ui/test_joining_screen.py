from flashnn.memory.progress import Rating
from flashnn.practice.study import Study
from flashnn.store import log
from flashnn.store.cards import EVERYTHING, list_cards
from flashnn.ui.app import FlashnnApp
from flashnn.ui.browse import BrowseScreen
from tests.safety.homes import assert_whole
from tests.screens import text_of

NOW = 1_800_000_000
RIVER, MONEY = "## bank\nthe side of a river\n\n", "## bank\na firm that keeps money\n\n"


def answer_all(collection, rating, now):
    collection.refresh()
    study = Study(collection, EVERYTHING)
    for _ in list(list_cards(collection.db)):
        assert study.advance(now)
        study.answer(rating, now)


def ratings(collection):
    collection.refresh()
    db = collection.db
    return {c.card.back: [entry.rating for entry in log.history(db, c.id)] for c in list_cards(db)}


async def mend(collection, *keys):
    """Returns the dialog's text, and the browser's afterwards."""
    async with FlashnnApp(lambda: BrowseScreen(collection)).run_test() as pilot:
        await pilot.press("enter", "J", *keys)
        await pilot.pause()
        offered = text_of(pilot.app)
        await pilot.press("enter")
        await pilot.pause()
        return offered, text_of(pilot.app)


async def test_a_rewritten_card_is_joined_to_its_history(collection, write_deck):
    write_deck(f"{RIVER}## [b]Other\nthing")
    answer_all(collection, Rating.EASY, NOW)
    write_deck("")
    collection.refresh()
    write_deck("## shore\nland along water")
    assert ratings(collection) == {"land along water": []}
    offered, after = await mend(collection, *"river")
    assert "bank → the side of a river" in offered and "Other" not in offered
    assert "Joined." in after and ratings(collection) == {"land along water": [4]}
    offered, _ = await mend(collection)
    assert "Part from bank" in offered and "[b]Other → thing" in offered
    assert ratings(collection) == {"land along water": []}
    assert_whole(collection.home.root)


async def test_parting_leaves_each_card_its_own_answers(collection, write_deck):
    write_deck(RIVER)
    answer_all(collection, Rating.EASY, NOW)
    write_deck(MONEY)  # which looks like a corrected answer
    answer_all(collection, Rating.HARD, NOW + 99 * 86_400)
    assert ratings(collection) == {"a firm that keeps money": [4, 2]}
    assert "Parted." in (await mend(collection))[1]
    write_deck(MONEY + RIVER)
    assert ratings(collection) == {"a firm that keeps money": [2], "the side of a river": [4]}
    assert_whole(collection.home.root)
