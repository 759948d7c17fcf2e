from contextlib import asynccontextmanager
from dataclasses import replace

from textual.screen import Screen

from flashnn.cards.note import Note
from flashnn.demos.frame import Claim, Frame, Worked
from flashnn.demos.presets import parse
from flashnn.ui.app import FlashnnApp
from flashnn.ui.demo import DemoScreen, open_demo, open_demo_of
from flashnn.ui.gallery import GalleryScreen
from tests.screens import text_of


@asynccontextmanager
async def running(first_screen):
    async with FlashnnApp(first_screen).run_test(notifications=True, size=(80, 24)) as pilot:
        await pilot.pause()
        yield pilot


def demo(spec):
    return running(lambda: DemoScreen(parse(spec)))


async def seen(pilot, *keys):
    await pilot.press(*keys)
    await pilot.pause()
    return text_of(pilot.app)


async def place_of(pilot, text):
    lines = (await seen(pilot)).splitlines()
    return next((line.index(text), y) for y, line in enumerate(lines) if text in line)


def training(run):
    setup = parse("slope")
    return running(lambda: DemoScreen(replace(setup, demo=replace(setup.demo, run=run, pace=100))))


def epoch(number):
    return Frame([[Worked("Work", [])]], {"steeper": Claim("It learns", True)}, {}, f"#{number}#")


async def test_a_knob_breaks_a_claim_and_reset_mends_it():
    async with demo("slope x=1.6") as pilot:
        assert "✓ tanh is steeper" in await seen(pilot)
        assert "✗ Not so: tanh is steeper" in await seen(pilot, "right")
        assert "✓ tanh is steeper" in await seen(pilot, "r")


async def test_a_typed_value_is_checked():
    async with demo("slope") as pilot:
        assert "x must be a number from -5 to 5" in await seen(pilot, "enter", "9", "enter")
        assert "at x = 3" in await seen(pilot, "backspace", "3", "enter")


async def test_steps_keep_their_place_when_a_knob_moves():
    async with demo("backprop") as pilot:
        assert "step 2 of 11" in await seen(pilot, "n", "n", "p")
        assert "step 2 of 11" in await seen(pilot, "s")
        assert pilot.app.screen.setup.knobs.seed == 1
        assert "step 11 of 11" in await seen(pilot, "end")
        assert "All nine parameters" in await seen(pilot, "v")


async def test_lessons_code_and_help():
    async with demo("slope") as pilot:
        assert "✓ tanh is flatter" in await seen(pilot, "l", "down", "enter")
        assert "def tanh_slope" in await seen(pilot, "c")
        assert "New seed" in await seen(pilot, "escape", "question_mark")


async def test_the_mouse_moves_sliders_and_edits_the_kernel():
    async with demo("conv-filter") as pilot:
        x, y = await place_of(pilot, "stride ●")
        await pilot.click(offset=(x + len("stride ") + 4, y))
        assert "Output 3×3" in await seen(pilot)
        x, y = await place_of(pilot, "Kernel")
        await pilot.click(offset=(x, y + 1), button=3)
        await pilot.pause()
        assert pilot.app.screen.setup.knobs.kernel == "-2,0,1,-2,0,2,-1,0,1"


async def test_a_click_on_the_plot_moves_the_tangent():
    async with demo("slope") as pilot:
        x, y = await place_of(pilot, "−5 ")
        await pilot.click(offset=(x + 1, y - 4))
        await pilot.pause()
        assert abs(pilot.app.screen.setup.knobs.x + 5) <= 0.2


async def test_keys_work_during_training_and_claims_wait_for_its_end():
    async with training(lambda knobs: map(epoch, range(10**9))) as pilot:
        assert "… It learns" in await seen(pilot, "space")
        paused_at = pilot.app.screen.playback.position
        assert f"‖ #{paused_at + 1}#" in await seen(pilot, "n")
        assert "‖ #0#" in await seen(pilot, "home")


async def test_a_demo_that_raises_is_reported():
    async with training(lambda knobs: (epoch(1 // (1 - n)) for n in range(3))) as pilot:
        assert "ZeroDivisionError" in await seen(pilot, "n")


async def test_opening_from_a_card():
    async with running(Screen) as pilot:
        card = pilot.app.screen
        open_demo(pilot.app, "slop [b]")
        await pilot.pause(0.1)
        assert "mean 'slope'" in await seen(pilot)
        pilot.app.clear_notifications()
        open_demo(pilot.app, "slope", look="See [b]here[/b]")
        assert "See [b]here[/b]" in await seen(pilot)
        await pilot.press("escape")
        assert pilot.app.screen is card
        open_demo_of(pilot.app, Note("Is tanh steeper than sigmoid?"), "", "")
        assert "Demos that match" in await seen(pilot)
        assert "✓ tanh is steeper" in await seen(pilot, "enter")


async def test_resizing_redraws():
    async with demo("backprop") as pilot:
        await pilot.resize_terminal(12, 5)
        await pilot.resize_terminal(120, 40)
        assert "All nine parameters" in await seen(pilot)


async def test_the_gallery_opens_the_demo_that_it_previews():
    async with running(GalleryScreen) as pilot:
        preview = await seen(pilot, "down")
        await seen(pilot, "enter")
        assert pilot.app.screen.setup.demo.title in preview
        await pilot.press("escape")
        assert isinstance(pilot.app.screen, GalleryScreen)
