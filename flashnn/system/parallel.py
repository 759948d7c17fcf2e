"""Spreads a long job over the processor's cores. Run as a module, it is one of the workers.

`multiprocessing` would import modules from the current folder, which may be a stranger's deck,
and would leave its workers behind when the program is killed.
"""

import gc
import os
import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from importlib import import_module
from queue import SimpleQueue
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

MAX_WORKERS = 4
FEWEST_PARTS = 4  # fewer are done sooner than a worker starts
_PROTOCOL = 5  # which passes arrays without a copy


class Workers(ThreadPoolExecutor):
    """Each thread hands its work to a process. The work, its arguments and results must pickle."""

    def __init__(self, processes: list[Popen[bytes]]) -> None:
        super().__init__(len(processes))
        self._idle: SimpleQueue[Popen[bytes]] = SimpleQueue()
        for process in processes:
            self._idle.put(process)

    def submit[Result](
        self, work: Callable[..., Result], /, *args: Any, **kw: Any
    ) -> Future[Result]:
        return super().submit(self._delegate, partial(work, *args, **kw))

    def _delegate[Result](self, work: Callable[[], Result]) -> Result:
        worker = self._idle.get()
        assert worker.stdin and worker.stdout
        try:
            pickle.dump(work, worker.stdin, _PROTOCOL)
            worker.stdin.flush()
            return pickle.load(worker.stdout)  # type: ignore[no-any-return]
        except OSError, EOFError, pickle.UnpicklingError:
            return work()  # whatever ended the worker is now raised where it can be told
        finally:
            self._idle.put(worker)


@contextmanager
def workers(module: str, *, worthwhile: bool) -> Iterator[Executor]:
    """They import the module while they wait for work. For a small job, it is one thread."""
    count = min(os.cpu_count() or 1, MAX_WORKERS)
    with ExitStack() as stack:
        pool = (
            Workers([stack.enter_context(_worker(module)) for _ in range(count)])
            if worthwhile and count > 1
            else ThreadPoolExecutor(1)
        )
        stack.callback(pool.shutdown, cancel_futures=True)
        yield pool


@contextmanager
def in_parallel[Part, Result](
    work: Callable[[Part], Result], parts: Sequence[Part]
) -> Iterator[Iterator[Result]]:
    """The results in order. The work starts at once."""
    with workers(__name__, worthwhile=len(parts) >= FEWEST_PARTS) as pool:
        yield pool.map(work, parts)


@contextmanager
def _worker(module: str) -> Iterator[Popen[bytes]]:
    command = [sys.executable, "-P", "-m", __name__, module]
    # In a session of its own, so that Ctrl+C reaches only the program. It ends with its input.
    worker = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, start_new_session=True)
    try:
        yield worker
    finally:
        worker.kill()
        with suppress(BrokenPipeError), worker:
            pass


def _serve(module: str) -> None:
    gc.set_threshold(100_000)  # the work makes many objects and few cycles
    import_module(module)
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        pickle.dump(pickle.load(sys.stdin.buffer)(), sys.stdout.buffer, _PROTOCOL)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve(sys.argv[1])
