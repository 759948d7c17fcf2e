"""Lets a long command clean up, and say how things stand, when it is told to stop."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from flashnn.system.errors import FlashnnError

# Ctrl+C, `kill` and a closed terminal
_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def stoppable(message: str) -> Iterator[Callable[[], None]]:
    """Call what it gives once the message would be false: the work then runs to its end."""
    too_late = False

    def see_through() -> None:
        nonlocal too_late
        too_late = True

    def stop(*_: object) -> None:
        if not too_late:
            see_through()  # so that a second Ctrl+C does not cut the cleaning short
            raise KeyboardInterrupt  # which no `except` on the way takes for a bad file

    heeded = [each for each in _SIGNALS if signal.getsignal(each) != signal.SIG_IGN]  # nohup
    before = {each: signal.signal(each, stop) for each in heeded}
    try:
        yield see_through
    except KeyboardInterrupt:
        raise FlashnnError(message) from None
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)
