"""Spreads a long job over the processor's cores."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, redirect_stderr
from threading import Thread

MAX_WORKERS = 4
FEWEST_PARTS = 4  # fewer are done sooner than a worker starts


@contextmanager
def in_parallel[Part, Result](
    work: Callable[[Part], Result], parts: Sequence[Part]
) -> Iterator[Iterator[Result]]:
    """The results in order. A long job starts at once, and its work and results must pickle."""
    count = min(os.process_cpu_count() or 1, MAX_WORKERS)
    if count == 1 or len(parts) < FEWEST_PARTS:
        yield map(work, parts)
        return
    os.environ["PYTHONSAFEPATH"] = "1"  # no module is taken from the current folder
    # Starting a process needs the real standard error, which Textual has replaced.
    with redirect_stderr(sys.__stderr__):
        pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        yield pool.map(work, parts)
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """A worker leaves Ctrl+C to the program, and ends if the program is killed."""

    def end_with_it() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_it, daemon=True).start()
