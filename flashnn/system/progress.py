"""How a long job tells how far it is."""

from collections.abc import Callable

type OnProgress = Callable[[str, float], None]  # what is being done, and the share that is done


def unwatched(doing: str, done: float) -> None:
    """For a job that no one watches."""
