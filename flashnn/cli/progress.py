"""Shows on standard error how far a long job is."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

lazy from rich.console import Console
lazy from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from flashnn.cli.output import warn
from flashnn.system.progress import OnProgress
from flashnn.system.text import inert


@contextmanager
def progress_bar(*, always: bool = False) -> Iterator[OnProgress]:
    """It appears with the first report. With no terminal, `always` names each step on a line."""
    with ExitStack() as stack:

        @cache
        def bar() -> Progress:
            text = TextColumn("{task.description}", markup=False)
            columns = (BarColumn(24), TimeElapsedColumn(), text)
            shown = Progress(*columns, console=Console(stderr=True), transient=True)
            shown.add_task("", total=1)
            return stack.enter_context(shown)

        def show(doing: str, done: float) -> None:
            if sys.stderr.isatty():
                bar().update(bar().task_ids[0], description=inert(doing), completed=done)
            elif always:
                say_once(f"{doing}…")

        say_once = cache(warn)
        yield show
