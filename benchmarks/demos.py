"""Knob to new frame for every demo at 120×40: python benchmarks/demos.py [NAME]...

The time runs from the key event until the new screen has been turned into terminal output.
"""

import asyncio
import os
import statistics
import sys
import time

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the flashnn command does

from textual import events

from flashnn.demos import presets, registry
from flashnn.demos.knobs import knobs_of
from flashnn.ui.app import FlashnnApp
from flashnn.ui.demo import DemoScreen

SIZE = (120, 40)
TARGET = 1 / 30
TURNS = 3  # of each knob, each way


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


async def _turn(app, key, clock):
    shown = asyncio.get_running_loop().create_future()
    app.awaited = (app.screen.setup.knobs, shown)
    start = clock()
    app.post_message(events.Key(key, None))
    await asyncio.wait_for(shown, 10)
    return clock() - start


async def _slowest_knob(name, clock):
    app = WatchedApp(lambda: DemoScreen(presets.set_up(name)))
    medians = []
    async with app.run_test(size=SIZE) as pilot:
        await pilot.pause()
        screen = app.screen
        for knob in knobs_of(type(screen.setup.knobs)).values():
            if len(knob.stops) > 1:
                at_top = getattr(screen.setup.knobs, knob.name) == knob.stops[-1]
                times = []
                for key in (["left", "right"] if at_top else ["right", "left"]) * TURNS:
                    await asyncio.sleep(1 / 50)  # past Textual's own frame limit
                    times.append(await _turn(app, key, clock))
                medians.append(statistics.median(times))
            screen.action_select(1)
    return max(medians)


def measure(names=(), clock=time.perf_counter):
    """Seconds by demo name: the median time of its slowest knob."""
    return {name: asyncio.run(_slowest_knob(name, clock)) for name in names or registry.listings()}


if __name__ == "__main__":
    for name, seconds in measure(sys.argv[1:]).items():
        print(f"{name:22}{seconds * 1000:6.1f} ms{'' if seconds <= TARGET else '  over target'}")
