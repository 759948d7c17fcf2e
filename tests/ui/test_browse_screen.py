import pytest
from textual.events import Paste

from flashnn.practice.study import Study
from flashnn.store.cards import EVERYTHING, list_cards
from flashnn.ui import browse, topic_screen
from flashnn.ui.app import FlashnnApp
from flashnn.ui.browse import BrowseScreen
from flashnn.ui.home import HomeScreen
from flashnn.ui.study import StudyScreen
from flashnn.ui.widgets.card_list import CardList
from flashnn.ui.widgets.search_box import SearchBox
from tests.screens import text_of

DECK = "## [bold]Cat?\nMiaow ![](cat.png)\n\n## Dog?\nWoof\n\n## Cow?\nMoo\n"


async def settled(pilot, *keys):
    await pilot.press(*keys)
    await pilot.pause(2 * browse.PREVIEW_PAUSE)
    await pilot.pause()
    return text_of(pilot.app)


def suspended(collection):
    return [stored.progress.suspended for stored in list_cards(collection.db)]


@pytest.fixture
def deck(collection, write_deck):
    path = write_deck(DECK)
    collection.refresh()
    return path


async def test_search_mark_act_and_undo(deck, collection):
    async with FlashnnApp(lambda: HomeScreen(collection)).run_test() as pilot:
        assert (await settled(pilot, "b")).count("[bold]Cat?") == 2
        shown = await settled(pilot, "o", "o")
        assert "2 of 3 cards" in shown
        assert "Woof" in shown
        await pilot.press("enter", "asterisk", "s")
        assert suspended(collection) == [0, 1, 1]
        assert "Undid suspending 2 cards." in await settled(pilot, "u")
        assert "number of days" in await settled(pilot, "r", "x", "enter")
        shown = await settled(pilot, "backspace", "5", "enter", "enter")
        assert all(part in shown for part in ("in 5d", "Forgetting curve", "Rescheduled → 5d"))
        assert "2 left" in await settled(pilot, "p")


async def test_marks_on_cards_that_a_search_hides_are_dropped(deck, collection):
    async with FlashnnApp(lambda: BrowseScreen(collection)).run_test() as pilot:
        await pilot.click(CardList, offset=(1, 0))
        await pilot.click(CardList, offset=(1, 1))
        assert "2 marked" in await settled(pilot)
        await pilot.press("slash", "w", "o", "enter", "s")
        assert suspended(collection) == [0, 1, 0]


async def test_help_and_the_palette_work_from_the_search_box(deck, collection):
    async with FlashnnApp(lambda: BrowseScreen(collection)).run_test() as pilot:
        assert "Reset: make new again" in await settled(pilot, "question_mark")
        assert "1 of 3 cards" in await settled(pilot, "escape", "g", "question_mark")
        commands = {c.title: c for c in pilot.app.get_system_commands(pilot.app.screen)}
        await commands["Suspend, or bring back if suspended"].callback()
        assert suspended(collection) == [0, 1, 0]


async def test_only_the_lines_in_view_are_loaded(collection, write_deck, monkeypatch):
    write_deck("".join(f"## Q{n}.\nA\n" for n in range(2000)))
    collection.refresh()
    loaded, real = [], browse.load_card
    monkeypatch.setattr(browse, "load_card", lambda db, n: loaded.append(n) or real(db, n))
    async with FlashnnApp(lambda: BrowseScreen(collection)).run_test() as pilot:
        assert (await settled(pilot, "enter", "end")).count("Q1999.") == 2
        assert len(set(loaded)) < 50
        write_deck("## Saved elsewhere\nA")
        await pilot.app.screen.run_action("reload")
        assert "Saved elsewhere" in await settled(pilot)


async def test_an_edit_in_study_keeps_what_was_typed_until_it_is_sound(deck, collection):
    study = Study(collection, EVERYTHING)
    async with FlashnnApp(lambda: StudyScreen(study)).run_test() as pilot:
        card_id = study.shown.stored.id
        assert "A card starts with" in await settled(pilot, "space", "e", "delete", "ctrl+s")
        assert "Esc again discards" in await settled(pilot, "escape")
        assert deck.read_text() == DECK
        shown = await settled(pilot, "#", "end", "!", "ctrl+s")
        assert all(part in shown for part in ("Cat?!", "Saved.", "3 Good"))
        assert study.shown.stored.id == card_id
    assert deck.read_text() == DECK.replace("Cat?", "Cat?!")


async def test_the_add_form_previews_and_stays_open(deck, collection):
    async with FlashnnApp(lambda: HomeScreen(collection)).run_test() as pilot:
        assert "x²" in await settled(pilot, "down", "a", *"$x^2$")
        assert "no answer" in await settled(pilot, "ctrl+s")
        assert "Added 2 cards" in await settled(pilot, "tab", "y", "ctrl+r", "ctrl+s")
        assert "Today" in await settled(pilot, "escape")
    assert deck.read_text() == f"{DECK}\n## $x^2$\ny\n<!-- reverse -->\n"


async def test_study_opens_only_media_in_view_and_reaches_the_browser(
    deck, collection, monkeypatch
):
    opened = []
    monkeypatch.setattr(topic_screen, "open_media", lambda media: opened.append(media.name))
    async with FlashnnApp(lambda: StudyScreen(Study(collection, EVERYTHING))).run_test() as pilot:
        await pilot.press("o", "space", "o")
        assert opened == ["cat.png"]
        assert "Dog?" in await settled(pilot, "slash", "enter", "s", "q")


async def test_a_huge_paste_does_not_enter_the_search_box(deck, collection):
    async with FlashnnApp(lambda: BrowseScreen(collection)).run_test() as pilot:
        await settled(pilot, "d")
        pilot.app.post_message(Paste("cat " * 250_000))
        await settled(pilot)
        assert 0 < len(pilot.app.screen.query_one(SearchBox).value) <= 500
