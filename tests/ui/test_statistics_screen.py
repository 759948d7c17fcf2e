import asyncio
import time
from datetime import date

import pytest
from textual.screen import Screen

from flashnn.practice import autofit
from flashnn.practice.study import Study
from flashnn.store.cards import EVERYTHING
from flashnn.ui import study
from flashnn.ui.app import FlashnnApp
from flashnn.ui.home import HomeScreen
from flashnn.ui.statistics.charts import draw_calendar, draw_columns
from flashnn.ui.statistics.pages import PAGES
from flashnn.ui.statistics.screen import StatisticsScreen
from flashnn.ui.widgets.demo.canvas import Canvas
from flashnn.ui.widgets.demo.palette import Palette
from tests.histories import untidy_history
from tests.screens import text_of


async def pages_of(pilot):
    async with asyncio.timeout(60):
        while pilot.app.screen.figures.costs is None:
            await pilot.pause(0.02)
    texts = {}
    for name in PAGES:
        await pilot.pause()
        texts[name] = text_of(pilot.app)
        await pilot.press("right")
    return texts


async def test_every_page_from_the_home_screen(collection, write_deck):
    untidy_history(collection, write_deck, collection.day(time.time()))
    app = FlashnnApp(lambda: HomeScreen(collection))
    async with app.run_test() as pilot:
        await pilot.press("s")
        pages = await pages_of(pilot)
        assert "Streak: 5 days" in pages["Activity"]
        assert "● you" in pages["Memory"] and "Quiz scores (latest" in pages["Memory"]
        assert "maths/calculus ▆" in pages["Cards"]
        assert "french [b]" in pages["Hardest"]
        assert "yours" in pages["Workload"]
        await pilot.press("p", "p")
        assert "the last 30 days" in text_of(app)
        await pilot.resize_terminal(12, 5)
        await pages_of(pilot)
        await pilot.press("escape")
        assert isinstance(app.screen, HomeScreen)


async def test_an_empty_history_says_what_will_come(collection):
    async with FlashnnApp(lambda: StatisticsScreen(collection, [])).run_test() as pilot:
        pages = await pages_of(pilot)
    assert "No answers yet" in pages["Activity"]
    assert "No card comes due" in pages["Workload"]
    assert not any("nan" in text.lower() or "Working" in text for text in pages.values())


async def test_leaving_a_session_starts_a_fit_that_the_next_one_mentions(
    collection, write_deck, monkeypatch
):
    write_deck("## One?\nYes\n## Two?\nYes\n")
    collection.refresh()
    monkeypatch.setattr(study, "start_if_due", lambda own: autofit.set_notice(own.db, True))
    for is_second in (False, True):
        app = FlashnnApp(lambda: study.StudyScreen(Study(collection, EVERYTHING)))
        async with app.run_test() as pilot:
            assert (autofit.NOTICE in text_of(app)) == is_second
            await pilot.press("space", "3", "q")


@pytest.fixture
async def canvas():
    async with FlashnnApp(lambda: Screen()).run_test() as pilot:
        palette = Palette(pilot.app)
    palette.monochrome = True
    return Canvas(18, 9, palette)


def test_the_calendar_puts_each_day_on_its_weekday(canvas):
    draw_calendar(canvas, date(2027, 1, 6).toordinal(), [4, 0, 1, 2, 0, 4])  # Friday to Wednesday
    rows = ["".join(row[4:8]) for row in canvas.chars[2:]]
    assert rows == ["  ▒ ", "  · ", "  █ ", "    ", "█   ", "·   ", "░   "]


def test_columns_are_as_tall_as_their_means(canvas):
    draw_columns(canvas, "Days", 740_000, [0, 0, 0, 1, 12, 12, 4, 8] * 3, "blue")
    columns = ["".join(canvas.chars[1:7, x]).strip() for x in range(6, 10)]
    assert columns == ["", "▂", "██████", "███"]
