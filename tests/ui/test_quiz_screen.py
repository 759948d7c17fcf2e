import time

import pytest

from flashnn.practice.quiz.quiz import start_quiz
from flashnn.store.cards import EVERYTHING
from flashnn.store.quiz import quiz_scores
from flashnn.ui.app import FlashnnApp
from flashnn.ui.home import HomeScreen
from flashnn.ui.quiz.screen import QuizScreen
from tests.screens import text_of

TYPED = "## Which [bold]word?\nquod erat\n<!-- accept: qed -->\n<!-- demo: slope -->\n"
LONG = f"## Why?\n{'Because of this and that. ' * 5}\n"


async def click(pilot, word):
    y, line = next((y, s) for y, s in enumerate(text_of(pilot.app).split("\n")) if word in s)
    await pilot.click(offset=(line.index(word), y))


@pytest.fixture
def app_on(collection, write_deck):
    def start(deck, **options):
        write_deck(deck)
        collection.refresh()
        quiz = start_quiz(collection, EVERYTHING, "1", time.time(), **options)
        return FlashnnApp(lambda: QuizScreen(quiz))

    return start


async def test_a_typed_answer_from_the_question_to_the_retry(app_on, collection):
    async with (app := app_on(TYPED)).run_test() as pilot:
        await pilot.press("enter", *"dq1 ?", "enter")  # keys that are commands elsewhere
        assert all(part in text_of(app) for part in ("[bold]word", "dq1 ?", "✗ Wrong."))
        await pilot.press("o")
        assert "✓ Right, on your word." in text_of(app)
        await pilot.press("o", "d")
        assert "tanh" in text_of(app)
        await pilot.press("escape", "enter")
        assert "Score: 0/1" in text_of(app) and "next study session" in text_of(app)
        await pilot.press("r", *"qed", "enter", "space")
        assert "Retry: 1/1" in text_of(app)
    assert [score[2:] for score in quiz_scores(collection.db)] == [(0, 1)]


@pytest.mark.parametrize(
    ("deck", "words"),
    [
        ("## Q\n- [x] apple\n- [ ] brick\n- [x] cherry\n", "brick cherry brick apple"),
        ("## Q\n1. apple\n2. brick\n3. cherry\n<!-- order -->", "brick brick apple brick cherry"),
        ("## Q\n- x → apple\n- y → brick\n<!-- match -->", "apple brick"),
    ],
)
async def test_options_are_picked_with_the_mouse(app_on, deck, words):
    async with (app := app_on(deck)).run_test() as pilot:
        for word in [*words.split(), "Answer"]:
            await click(pilot, word)
        await pilot.pause()
        assert "✓ Right." in text_of(app)


async def test_arrows_and_enter_choose(app_on):
    async with (app := app_on("## Q\n- [x] True\n- [ ] False\n  > A reason.")).run_test() as pilot:
        await pilot.press("enter", "9", "d", "down", "down", "enter")
        assert "✗ Wrong." in text_of(app) and "A reason." in text_of(app)


async def test_an_exam_asks_for_open_verdicts_at_its_end(app_on):
    async with (app := app_on(LONG + TYPED, exam=True)).run_test() as pilot:
        await pilot.press("x", "enter")
        assert "2 of 2" in text_of(app) and "Wrong" not in text_of(app)
        await pilot.press("x", "enter")
        assert "Was yours right?" in text_of(app)
        await pilot.press("y")
        assert "Score: 1/2" in text_of(app)
        await pilot.press("enter")
        assert "quod erat" in text_of(app)


async def test_the_clock_ends_the_quiz(app_on):
    async with (app := app_on(TYPED, minutes=1)).run_test() as pilot:
        app.screen.quiz.began -= 60
        await pilot.pause(0.4)
        assert "Time ran out" in text_of(app)


async def test_z_starts_a_quiz_from_home(app_on, collection):
    app_on(TYPED)
    async with (app := FlashnnApp(lambda: HomeScreen(collection))).run_test() as pilot:
        await pilot.press("z")
        assert "Which [bold]word?" in text_of(app)
        await pilot.press("escape")
        assert isinstance(app.screen, HomeScreen)
