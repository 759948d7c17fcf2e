from textual.events import Paste
from textual.widgets import Input, Static

from flashnn.store.cards import list_cards
from flashnn.ui.app import FlashnnApp
from flashnn.ui.home import HomeScreen
from flashnn.ui.widgets.topic_tree import TopicTree


async def outcome_of(pilot, key):
    await pilot.press(key)
    await pilot.app.workers.wait_for_complete()
    await pilot.pause()
    return str(pilot.app.screen.query_one("#outcome", Static).content)


async def test_a_dropped_file_is_previewed_and_imported(collection, tmp_path):
    (path := tmp_path / "my deck.md").write_text("## Is [bold] shown?\nYes\n")
    app = FlashnnApp(lambda: HomeScreen(collection))
    async with app.run_test() as pilot:
        await pilot.press("i", *"nothing")
        assert "There is no file or folder nothing" in await outcome_of(pilot, "enter")
        app.screen.query_one("#path", Input).value = f"'{path}' "
        assert "Is [bold] shown?" in await outcome_of(pilot, "ctrl+r")
        assert list(list_cards(collection.db)) == []
        assert "Added 1 card" in await outcome_of(pilot, "enter")
        await pilot.press("escape")
        tree = app.screen.query_one(TopicTree)
        assert "my deck" in "".join(tree.render_line(y).text for y in range(3))


async def test_pasted_text_is_previewed_and_imported_once(collection):
    app = FlashnnApp(lambda: HomeScreen(collection))
    async with app.run_test() as pilot:
        await pilot.press("i")
        app.post_message(Paste("cat\tKatze\rdog\tHund\r"))
        await pilot.pause()
        assert "Would add 2 cards" in await outcome_of(pilot, "home")
        assert "Added 2 cards" in await outcome_of(pilot, "enter")
        await outcome_of(pilot, "enter")
        assert len(list(list_cards(collection.db))) == 2
