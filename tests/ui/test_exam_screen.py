import asyncio
import time

from flashnn.store.exams import standing_plans
from flashnn.ui.app import FlashnnApp
from flashnn.ui.home import HomeScreen
from tests.screens import text_of


async def test_a_plan_is_set_made_to_fit_cancelled_and_brought_back(collection, write_deck):
    write_deck("".join(f"## Q{n}\nA\n\n" for n in range(150)), "[b]nets, deep.md")
    collection.refresh()
    app = FlashnnApp(lambda: HomeScreen(collection))

    def plans():
        return standing_plans(collection.db, collection.day(time.time()))

    async with app.run_test() as pilot:

        async def press(*keys):
            await pilot.press(*keys)
            async with asyncio.timeout(60):
                while "Working out" in text_of(app):
                    await pilot.pause(0.02)
            await pilot.pause()
            return text_of(app)

        assert "The date is missing" in await press("down", "x", "enter")
        assert "does not fit in 20 minutes" in await press(*"tomorrow", "enter")
        assert plans()[0].topics == ("[b]nets, deep",)
        assert "It fits" in await press("m")
        (plan,) = plans()
        assert plan.minutes > 20
        assert "There is no exam plan" in await press("c")
        assert plans() == []
        await press("u")
        assert plans() == [plan]
        assert "7 min a day" in await press("e", "tab", "tab", "7", "enter")
        assert len(plans()) == 1
        assert "Q0" in await press("enter")
        assert "(tomorrow): [b]nets, deep, 7 min a day" in await press("q", "q")
        assert isinstance(app.screen, HomeScreen)
