"""Knob to new frame for every demo at 120×40, and the wait of a key during training.

The time runs from the key event until the new screen has been turned into terminal output.
For some demos only, in CPU time: python -m benchmarks.demos NAME...
"""

import asyncio
import gc
import random
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from textual import events

from benchmarks.measure import Row
from flashnn.demos import presets, registry
from flashnn.demos.knobs import knobs_of
from flashnn.demos.playback import Playback
from flashnn.system.errors import FlashnnError
from flashnn.ui.app import FlashnnApp
from flashnn.ui.demo import DemoScreen
from flashnn.ui.widgets.demo.knob_bar import KnobBar
from flashnn.ui.widgets.demo.layout import Layout
from flashnn.ui.widgets.demo.palette import Palette
from flashnn.ui.widgets.demo.stage import draw_frame

SIZE, STAGE = (120, 40), (118, 30)
FRAME = 1 / 30
REPEATS, KEYS = 3, 20


class Times(NamedTuple):
    usual: float  # of the demo's slowest knob
    costliest: float
    keys: list[float]


def _state(screen):
    return screen.setup.knobs, screen.query_one(KnobBar).selected


class WatchedApp(FlashnnApp):
    """Does the work of writing a frame, which a headless app skips, and says when it is done."""

    awaited = None  # the state that the frame must differ from, and the future to set

    is_headless = False  # its driver still writes nowhere

    def post_display_hook(self):
        if self.awaited and _state(self.screen) != self.awaited[0]:
            self.awaited[1].set_result(None)
            self.awaited = None


def _cpu(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def _draw(frame, palette):
    with np.errstate(all="ignore"):
        draw_frame(frame, Layout(), palette, *STAGE, 0)[0].strips()


def _costliest(setup, palette):
    """Each knob in turn goes to the end, or the choice, at which the first frame takes longest."""

    def cost(candidate):
        return _cpu(lambda: _draw(Playback(candidate).frame, palette))

    for knob in knobs_of(type(setup.knobs)).values():
        candidates = []
        for value in (knob.stops[0], knob.stops[-1]) if knob.is_slider else knob.stops:
            with suppress(FlashnnError):
                candidates.append(setup.changed({knob.name: value}))
        if candidates and knob.name != "seed":
            setup = max(candidates, key=cost)
    return setup


async def _press(app, key, clock, after=1 / 55):
    """The time from a key to the frame that shows it. `after` is past Textual's frame limit."""
    shown, due = asyncio.get_running_loop().create_future(), time.perf_counter() + after
    await asyncio.sleep(after)
    # A step of training that is under way when the key is due delays it, and that counts.
    start = min(due, clock()) if clock is time.perf_counter else clock()
    app.awaited = (_state(app.screen), shown)
    app.post_message(events.Key(key, None))
    await asyncio.wait_for(shown, 10)
    return clock() - start


async def _there_and_back(app, knob, clock):
    at_top = getattr(app.screen.setup.knobs, knob.name) == knob.stops[-1]
    keys = ("left", "right") if at_top else ("right", "left")
    return max([await _press(app, key, clock) for key in keys])


async def _slowest_knob(app, clock):
    screen = app.screen
    knobs, times = list(knobs_of(type(screen.setup.knobs)).values()), []
    for knob in knobs:
        times.append(await _there_and_back(app, knob, clock) if len(knob.stops) > 1 else 0)
        screen.action_select(1)
    slowest = times.index(max(times))
    screen.action_select(slowest)
    again = [await _there_and_back(app, knobs[slowest], clock) for _ in range(REPEATS)]
    screen.action_select(-slowest)
    return statistics.median(again)


async def _keys_in_training(app, clock):
    """Keys that choose another knob, at moments that fall anywhere in a step of the run."""
    screen, waits, moments = app.screen, [], random.Random(0)
    while not (screen.setup.demo.stepped or screen.playback.at_end) and len(waits) < KEYS:
        waits.append(await _press(app, "down", clock, moments.uniform(0.02, 0.09)))
    return waits


async def measure(name, clock):
    app = WatchedApp(lambda: DemoScreen(presets.set_up(name)))
    gc.collect()  # the apps before this one are no part of its cost
    async with app.run_test(size=SIZE) as pilot:
        usual = await _slowest_knob(app, clock)
        app.screen.change(dict(_costliest(app.screen.setup, Palette(app)).knobs))
        await pilot.pause()
        costliest = await _slowest_knob(app, clock)
        return Times(usual, costliest, await _keys_in_training(app, clock))


def _row(work, seconds):
    return Row(work, seconds, "one 30 Hz frame", FRAME, 1)


def summary(times: dict[str, Times]) -> Iterator[Row]:
    for field, knobs in (("usual", "as it opens"), ("costliest", "knobs at their costliest")):
        each = {name: getattr(measured, field) for name, measured in times.items()}
        slowest, median = max(each, key=each.get), statistics.median(each.values())
        yield _row(f"Demo knob to frame, {knobs}: median of {len(each)} demos", median)
        yield _row(f"Demo knob to frame, {knobs}: slowest (`{slowest}`)", each[slowest])
    if waits := [wait for measured in times.values() for wait in measured.keys]:
        work = "Key to frame during training, knobs at their costliest"
        yield _row(f"{work}: median", statistics.median(waits))
        yield _row(f"{work}: 99th percentile of {len(waits)}", float(np.percentile(waits, 99)))


def rows(scratch: Path) -> Iterator[Row]:
    names = registry.listings()
    return summary({name: asyncio.run(measure(name, time.perf_counter)) for name in names})


if __name__ == "__main__":
    names = sys.argv[1:] or registry.listings()
    for row in summary({name: asyncio.run(measure(name, time.process_time)) for name in names}):
        print(row)
