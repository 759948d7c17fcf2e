import pytest

from flashnn.practice.study import Study
from flashnn.store.cards import EVERYTHING, list_cards
from flashnn.ui.app import FlashnnApp
from flashnn.ui.home import HomeScreen
from flashnn.ui.study import StudyScreen
from flashnn.ui.widgets.answer_buttons import AnswerButtons
from tests.screens import text_of

DECK = "## First [bold]question?\nFirst answer\n<!-- demo: slope -->\n\n## Second?\nSecond answer\n"


def reviews(collection):
    return [card.progress.reviews for card in list_cards(collection.db)]


@pytest.fixture
def app(collection, write_deck):
    write_deck(DECK)
    collection.refresh()
    return FlashnnApp(lambda: StudyScreen(Study(collection, EVERYTHING)))


async def test_a_session_from_the_first_card_to_the_summary(app, collection):
    async with app.run_test() as pilot:
        await pilot.press("3")
        assert "First [bold]question?" in text_of(app)
        assert "First answer" not in text_of(app)
        await pilot.press("space")
        assert all(part in text_of(app) for part in ("First answer", "1 Again", "10m"))
        await pilot.press("4", "u")
        assert "Undid Easy." in text_of(app)
        await pilot.press("space", "4", "space", "4")
        assert "2 answers on 2 cards" in text_of(app)
        assert "Drill weak cards" in text_of(app)
        await pilot.press("w")
        assert "the schedule is not changed" in text_of(app)
    assert reviews(collection) == [1, 1]


async def test_a_notice_does_not_move_the_buttons(app):
    def row():
        return text_of(app).partition("Show answer")[0].count("\n")

    async with app.run_test() as pilot:
        before = row()
        await pilot.press("b")
        assert "Buried" in text_of(app) and row() == before


async def test_the_mouse_reveals_and_rates(app, collection):
    async with app.run_test() as pilot:
        await pilot.click(AnswerButtons, offset=(40, 1))
        await pilot.click(AnswerButtons, offset=(70, 2))
        assert "Second?" in text_of(app)
        await pilot.click(offset=(text_of(app).splitlines()[-1].index("Undo"), 23))
        await pilot.pause()
        assert "Undid Easy." in text_of(app)


async def test_the_demo_reveals_the_answer_and_escape_returns(app):
    async with app.run_test() as pilot:
        await pilot.press("d")
        await pilot.pause()
        assert "tanh" in text_of(app)
        await pilot.press("escape")
        assert "First answer" in text_of(app)


async def test_a_deck_saved_elsewhere_is_picked_up(app, write_deck):
    async with app.run_test() as pilot:
        await pilot.press("space")
        write_deck(DECK.replace("First answer", "A better answer"))
        await app.screen.run_action("reload")
        await pilot.pause()
        assert "A better answer" in text_of(app)


async def test_a_long_card_scrolls_and_follows_a_resize(app, collection, write_deck):
    write_deck("## Long\n" + "\n\n".join(f"Paragraph {n}. {'word ' * 12}end" for n in range(30)))
    collection.refresh()
    async with app.run_test() as pilot:
        await pilot.press("space")
        assert "Paragraph 0." in text_of(app)
        await pilot.resize_terminal(40, 20)
        await pilot.press("end")
        await pilot.wait_for_scheduled_animations()
        assert "end" in text_of(app).partition("Paragraph 29.")[2]


async def test_help_lists_the_keys(app):
    async with app.run_test() as pilot:
        await pilot.press("question_mark")
        assert "Bury the card until tomorrow" in text_of(app)


async def test_home_adds_up_subtopics_and_studies_the_chosen_one(collection, write_deck):
    write_deck(DECK, "ml/a.md")
    write_deck("## Third?\nx", "ml/b.md")
    collection.refresh()
    app = FlashnnApp(lambda: HomeScreen(collection))
    async with app.run_test() as pilot:
        await pilot.pause()
        [row] = (line for line in text_of(app).splitlines() if " ml " in line)
        assert row.split()[-5:-2] == ["0", "3", "3"]
        await pilot.press("down", "down", "down", "enter")
        assert "Third?" in text_of(app)
        await pilot.press("space", "4", "q")
        await pilot.pause()
        assert "Today: 2 new cards." in text_of(app)
