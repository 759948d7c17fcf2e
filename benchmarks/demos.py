"""Knob to new frame for every demo at 120×40, with its knobs at their costliest.

The time runs from the key event until the new screen has been turned into terminal output.
For some demos only, in CPU time: python -m benchmarks.demos NAME...
"""

import asyncio
import gc
import os
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the flashnn command does

import numpy as np
from textual import events

from benchmarks.measure import Row
from flashnn.demos import presets, registry
from flashnn.demos.knobs import knobs_of
from flashnn.demos.playback import Playback
from flashnn.errors import FlashnnError
from flashnn.ui.app import FlashnnApp
from flashnn.ui.demo import DemoScreen
from flashnn.ui.widgets.demo.layout import Layout
from flashnn.ui.widgets.demo.palette import Palette
from flashnn.ui.widgets.demo.stage import draw_frame

SIZE, STAGE = (120, 40), (118, 30)
FRAME = 1 / 30
REPEATS = 3


class WatchedApp(FlashnnApp):
    """Does the work of writing a frame, which a headless app skips, and says when it is done."""

    awaited = None  # knobs that the frame must differ from, and the future to set

    def _display(self, screen, renderable):
        if renderable is not None:
            renderable.render_segments(self.console)
            if self.awaited and screen.setup.knobs != self.awaited[0]:
                self.awaited[1].set_result(None)
                self.awaited = None
        super()._display(screen, renderable)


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


def _longest_step(setup, palette):
    """Keys are read between frames, so one frame of training is the longest that a key waits."""
    playback, longest = Playback(setup), 0
    while not playback.at_end:
        longest = max(longest, _cpu(playback.forward))
    return longest + _cpu(lambda: _draw(playback.frame, palette))  # the last has the most to draw


async def _turn(app, key, clock):
    await asyncio.sleep(1 / 55)  # past Textual's own frame limit
    shown = asyncio.get_running_loop().create_future()
    app.awaited = (app.screen.setup.knobs, shown)
    start = clock()
    app.post_message(events.Key(key, None))
    await asyncio.wait_for(shown, 10)
    return clock() - start


async def _there_and_back(app, knob, clock):
    at_top = getattr(app.screen.setup.knobs, knob.name) == knob.stops[-1]
    keys = ("left", "right") if at_top else ("right", "left")
    return max([await _turn(app, key, clock) for key in keys])


async def _measure(name, clock):
    """The median time of the slowest knob, and the longest step of the run."""
    app = WatchedApp(lambda: DemoScreen(presets.set_up(name)))
    async with app.run_test(size=SIZE) as pilot:
        screen, palette = app.screen, Palette(app)
        setup = _costliest(screen.setup, palette)
        step = 0 if setup.demo.stepped else _longest_step(setup, palette)
        screen.change(dict(setup.knobs))
        await pilot.pause()
        knobs, times = list(knobs_of(type(setup.knobs)).values()), []
        for knob in knobs:
            times.append(await _there_and_back(app, knob, clock) if len(knob.stops) > 1 else 0)
            screen.action_select(1)
        slowest = times.index(max(times))
        screen.action_select(slowest)
        again = [await _there_and_back(app, knobs[slowest], clock) for _ in range(REPEATS)]
    return statistics.median(again), step


def measured(names, clock) -> Iterator[Row]:
    steps = {}
    for name in names:
        gc.collect()  # the apps before this one are no part of its cost
        turn, steps[name] = asyncio.run(_measure(name, clock))
        yield Row(f"Demo `{name}`: knob to frame", turn, "one 30 Hz frame", FRAME, 1)
    name = max(steps, key=steps.get)
    yield Row(f"Longest step of training (`{name}`, CPU)", steps[name], "one 30 Hz frame", FRAME, 1)


def rows(scratch: Path) -> Iterator[Row]:
    return measured(registry.listings(), time.perf_counter)


if __name__ == "__main__":
    for row in measured(sys.argv[1:] or registry.listings(), time.process_time):
        print(row, flush=True)
