"""Spreads a long job over the processor's cores. Run as a module, it is one of the workers.

`multiprocessing` would import modules from the current folder, which may be a stranger's deck,
and would leave its workers behind when the program is killed.
"""

import gc
import os
import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from queue import SimpleQueue
from subprocess import DEVNULL, PIPE, Popen
from typing import TypeVar

MAX_WORKERS = 4
FEWEST_PARTS = 4  # fewer are done sooner than a worker starts

Part = TypeVar("Part")
Result = TypeVar("Result")


@contextmanager
def in_parallel(
    work: Callable[[Part], Result], parts: Sequence[Part]
) -> Iterator[Iterator[Result]]:
    """The results in order. The work starts at once; it, the parts and the results must pickle."""
    count = min(os.cpu_count() or 1, MAX_WORKERS)
    if count == 1 or len(parts) < FEWEST_PARTS:
        yield map(work, parts)
        return
    idle: SimpleQueue[Popen[bytes]] = SimpleQueue()

    def delegate(part: Part) -> Result:
        worker = idle.get()
        assert worker.stdin and worker.stdout
        try:
            pickle.dump((work, part), worker.stdin)
            worker.stdin.flush()
            return pickle.load(worker.stdout)  # type: ignore[no-any-return]
        except (OSError, EOFError, pickle.UnpicklingError):
            return work(part)  # whatever ended the worker is now raised where it can be told
        finally:
            idle.put(worker)

    with ExitStack() as stack:
        for _ in range(count):
            idle.put(stack.enter_context(_worker()))
        threads = ThreadPoolExecutor(count)
        stack.callback(threads.shutdown, cancel_futures=True)
        yield threads.map(delegate, parts)


@contextmanager
def _worker() -> Iterator["Popen[bytes]"]:
    command = [sys.executable, "-P", "-m", __name__]
    # In a session of its own, so that Ctrl+C reaches only the program. It ends with its input.
    worker = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, start_new_session=True)
    try:
        yield worker
    finally:
        worker.kill()
        with suppress(BrokenPipeError), worker:
            pass


def _serve() -> None:
    gc.set_threshold(100_000)  # the work makes many objects and few cycles
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        work, part = pickle.load(sys.stdin.buffer)
        pickle.dump(work(part), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
